//! Finds a kernel's faults, and tells those that show on any device from those that show only
//! where an assumption doesn't hold.

use super::rig::{Fault, Prepared, Rig, Stop, Task, What};
use crate::model::program::assumption::Assumption;
use crate::model::program::build::Module;
use crate::model::program::checksum::Checksum;

/// Those that the simulator can go either way on.
const TRIED: [Assumption; 3] = [
    Assumption::InvocationOrder,
    Assumption::Reconvergence,
    Assumption::ForwardProgress,
];

/// A fault, and what it takes to see it again.
pub struct Sighting {
    pub fault: Fault,
    /// Its place in the task.
    pub trial: usize,
    pub assumed: Vec<Assumption>,
    /// Whether the optimizer hides it.
    pub is_hidden: bool,
}

#[derive(Default)]
pub struct Report {
    /// One that shows with every assumption granted.
    pub fault: Option<Sighting>,
    /// Each with what goes wrong without it.
    pub assumes: Vec<(Assumption, Sighting)>,
    /// Of the last trial, if that ran.
    pub output: Option<(Checksum, Option<u32>)>,
}

/// The modules that ship run every trial as a device would. The first `varied` trials then run
/// with nothing assumed, in those and in what the front end gave.
pub fn examine(task: Task, modules: &[&Module], varied: usize) -> Result<Report, Stop> {
    let words: Vec<_> = modules.iter().map(|it| &*it.words).collect();
    let front_end: Option<Vec<_>> = modules.iter().map(|it| it.front_end.as_deref()).collect();
    let mut shipped = Rig::new(task, &words, front_end.is_some())?;
    let mut front_end = front_end.map(|it| Rig::new(task, &it, false)).transpose()?;
    let mut report = Report::default();
    for (index, trial) in task.trials.iter().enumerate() {
        let mut run = || {
            let prepared = Prepared::new(trial, index as u64)?;
            let fault = sight(&mut shipped, &prepared, index, &TRIED)?;
            let is_last = index + 1 == task.trials.len();
            report.output =
                (shipped.checksum.filter(|_| is_last)).map(|it| (it, prepared.expected.kept));
            if fault.is_some() || report.fault.is_some() || index >= varied {
                return Ok(fault);
            }
            let rigs = front_end.iter_mut().chain([&mut shipped]);
            // The patterns are long, and whatever the optimizer kept is in the other module too.
            for rig in rigs.take(if trial.has_patterns() { 1 } else { 2 }) {
                if let Some(fault) = vary(rig, &prepared, index, &mut report.assumes)? {
                    let is_hidden = true;
                    return Ok(Some(Sighting { is_hidden, ..fault }));
                }
            }
            Ok(None)
        };
        match run() {
            Ok(Some(found)) if matches!(found.fault.what, What::Found(_)) => {
                (report.fault, report.output) = (Some(found), None);
                break;
            }
            // A wrong output is no reason to stop, since a later trial may show its cause.
            Ok(wrong) => report.fault = report.fault.or(wrong),
            Err(Stop::GaveUp(_)) if report.fault.is_some() => break,
            Err(stop) => return Err(stop),
        }
    }
    report.assumes.sort_by_key(|&(assumption, _)| assumption);
    Ok(report)
}

fn sight(
    rig: &mut Rig,
    prepared: &Prepared,
    trial: usize,
    assumed: &[Assumption],
) -> Result<Option<Sighting>, Stop> {
    Ok(rig.run(prepared, assumed)?.map(|fault| Sighting {
        fault,
        trial,
        assumed: assumed.into(),
        is_hidden: false,
    }))
}

/// Runs a trial with only what the kernel is known to assume, and adds what else it turns out to.
/// Returns a fault that no assumption explains.
fn vary(
    rig: &mut Rig,
    prepared: &Prepared,
    trial: usize,
    assumes: &mut Vec<(Assumption, Sighting)>,
) -> Result<Option<Sighting>, Stop> {
    let known: Vec<_> = assumes.iter().map(|&(assumption, _)| assumption).collect();
    if sight(rig, prepared, trial, &known)?.is_none() {
        return Ok(None);
    }
    if let Some(fault) = sight(rig, prepared, trial, &TRIED)? {
        return Ok(Some(fault));
    }
    let mut granted = Vec::from(TRIED);
    for assumption in TRIED.into_iter().filter(|it| !known.contains(it)) {
        granted.retain(|&other| other != assumption);
        if let Some(sighting) = sight(rig, prepared, trial, &granted)? {
            granted.push(assumption);
            assumes.push((assumption, sighting));
        }
    }
    Ok(None)
}
