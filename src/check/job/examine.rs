//! Finds a job's faults at one width, and tells those that show on any device from those that
//! show only where an assumption doesn't hold.

use anyhow::Result;
use strum::VariantArray;

use super::findings::{self, Words};
use super::outputs::{self, Outputs, Written};
use super::rig::{Actor, Ended, Found, Rig, Way};
use crate::job::Job;
use crate::job::asked::keys::Expect;
use crate::model::program::assumption::Assumption::{
    self, ForwardProgress, InvocationOrder, Reconvergence,
};
use crate::results::check::{Finding, Kind};
use crate::simulate::dispatch::Interleaving;

/// What most devices do, whatever the order of execution.
const OF_LANES: [Assumption; 2] = [InvocationOrder, Reconvergence];

/// A run that came to its end.
pub struct Baseline {
    pub way: Way,
    pub ended: Ended,
}

pub struct Fault {
    pub finding: Finding,
    /// Those of its run, if that came to its end.
    pub outputs: Option<Outputs>,
}

pub struct Examination<'a> {
    job: &'a Job,
    pub rig: Rig<'a>,
    pub faults: Vec<Fault>,
    /// As a usual device would run it. None if that has a fault.
    pub baseline: Option<Baseline>,
    /// What was accepted, and what it has turned out to need.
    assumed: Vec<Assumption>,
}

impl<'a> Examination<'a> {
    pub fn run(job: &'a Job, rig: Rig<'a>, width: u32, accepted: &[Assumption]) -> Result<Self> {
        let mut own = Self {
            job,
            rig,
            faults: Vec::new(),
            baseline: None,
            assumed: accepted.into(),
        };
        let (way, ran) = own.run_patiently(width, Interleaving::Forward, &OF_LANES)?;
        let ended = match ran {
            Ok(ended) => ended,
            Err(fault) => {
                let fault = own.cause_of(fault, &way)?;
                own.faults.push(fault);
                return Ok(own);
            }
        };
        own.baseline = Some(Baseline { way, ended });
        // Workgroups are starved at an atomic.
        let mut shaders = job.dispatches.iter().map(|it| &it.shader.interface);
        let has_atomics = shaders.any(|it| it.at_addresses.has_atomics)
            || job.buffers.iter().any(|it| it.used.usage.has_atomics);
        for &interleaving in &Interleaving::VARIANTS[1..] {
            if interleaving == Interleaving::Starved && !has_atomics {
                continue;
            }
            if let (way, Err(fault)) = own.run_patiently(width, interleaving, &[])? {
                let plain = own.blame(fault, &way)?;
                if let Some(plain) = plain {
                    own.faults.push(plain);
                    own.baseline
                        .take_if(|_| own.faults.iter().any(|it| it.outputs.is_none()));
                    break;
                }
            }
        }
        Ok(own)
    }

    /// A loop that doesn't end may only be waiting.
    fn run_patiently(
        &mut self,
        width: u32,
        interleaving: Interleaving,
        more: &[Assumption],
    ) -> Result<(Way, Result<Ended, Fault>)> {
        let way = Way {
            width,
            interleaving,
            assumed: [&self.assumed, more].concat(),
        };
        let endless = match self.judge(&way)? {
            Err(fault)
                if fault.finding.kind == Kind::EndlessLoop
                    && !way.assumed.contains(&ForwardProgress) =>
            {
                fault
            }
            other => return Ok((way, other)),
        };
        let way = way.assuming(&[ForwardProgress]);
        let ran = self.judge(&way)?;
        if !ran
            .as_ref()
            .is_err_and(|it| it.finding.kind == Kind::EndlessLoop)
        {
            self.note_assumption(ForwardProgress, endless);
        }
        Ok((way, ran))
    }

    /// Memory may be unwritten only because its writer comes later, which another order shows.
    fn cause_of(&mut self, fault: Fault, way: &Way) -> Result<Fault> {
        if fault.finding.kind != Kind::UndefinedValue || fault.finding.variable.is_none() {
            return Ok(fault);
        }
        let reversed = Way {
            interleaving: Interleaving::Reversed,
            ..way.clone()
        };
        let other = self.judge(&reversed)?.err();
        Ok(other
            .filter(|it| it.finding.kind == Kind::Race)
            .unwrap_or(fault))
    }

    /// Notes the assumptions that explain a fault. Returns one that none does.
    fn blame(&mut self, fault: Fault, way: &Way) -> Result<Option<Fault>> {
        let mut open = Vec::from(OF_LANES);
        open.retain(|it| !way.assumed.contains(it));
        let Some(&first) = open.first() else {
            return Ok(Some(fault));
        };
        if let Err(plain) = self.judge(&way.assuming(&open))? {
            return Ok(Some(plain));
        }
        let known = self.faults.len();
        for &assumption in open.iter().filter(|_| open.len() > 1) {
            let others: Vec<_> = open
                .iter()
                .copied()
                .filter(|&it| it != assumption)
                .collect();
            if let Err(without_it) = self.judge(&way.assuming(&others))? {
                self.note_assumption(assumption, without_it);
            }
        }
        if self.faults.len() == known {
            self.note_assumption(first, fault);
        }
        Ok(None)
    }

    fn note_assumption(&mut self, assumption: Assumption, mut fault: Fault) {
        findings::counts_on(&mut fault.finding, assumption);
        self.assumed.push(assumption);
        self.faults.push(fault);
    }

    fn judge(&mut self, way: &Way) -> Result<Result<Ended, Fault>> {
        let (job, words) = (self.job, Words(self.job));
        let ended = match self.rig.run(way, None)? {
            Ok(ended) => ended,
            Err(Found {
                dispatch,
                finding,
                split,
            }) => {
                let mut finding = words.found(way, dispatch, &finding);
                finding.sides.extend(split.map(|it| words.split(&it)));
                return Ok(Err(Fault {
                    finding,
                    outputs: None,
                }));
            }
        };
        let differences = (self.baseline.as_ref())
            .map(|base| {
                (
                    base,
                    outputs::differences(
                        job,
                        &ended.outputs,
                        &base.ended.outputs,
                        outputs::leeway(job),
                    ),
                )
            })
            .filter(|(_, all)| !all.is_empty());
        // What a job expects is for the inputs that it gives.
        let as_given = Some(&ended.outputs).filter(|_| !self.rig.is_randomized);
        let mut finding = if let Some((buffer, written)) =
            as_given.and_then(|it| first_unwritten(job, it))
        {
            words.never_written(way, buffer, &written)
        } else if let Some(difference) = as_given.and_then(|it| outputs::unexpected(job, it)) {
            let writer = writer(&mut self.rig, way, difference.buffer, difference.byte)?;
            words.unexpected(way, &difference, writer)
        } else if let Some((base, all)) = differences {
            let ways = [way, &base.way];
            let [one, other] = ways.map(|it| writer(&mut self.rig, it, all[0].buffer, all[0].byte));
            words.disagreement(ways, &all, [one?, other?])
        } else {
            return Ok(Ok(ended));
        };
        finding.sides.extend(ended.split.map(|it| words.split(&it)));
        Ok(Err(Fault {
            finding,
            outputs: Some(ended.outputs),
        }))
    }
}

/// Runs the job once more, to see who is the last to write this byte of a buffer.
pub fn writer(rig: &mut Rig, way: &Way, buffer: usize, byte: u64) -> Result<Option<Actor>> {
    let ran = rig.run(way, Some((buffer, byte)))?;
    rig.runs -= 1;
    Ok(ran.ok().and_then(|it| it.writer))
}

/// A buffer with no fill has to be written whole if that is expected, or if nothing else has a use for it.
fn first_unwritten(job: &Job, outputs: &Outputs) -> Option<(usize, Written)> {
    let mut places = outputs::in_order_of_writing(job);
    places.retain(|&place| match &job.buffers[place].expect {
        _ if !job.buffers[place].is_result => false,
        None => job.buffers[place].used.usage.loads.is_empty(),
        Some(Expect::Any | Expect::AnyOrder | Expect::File(_)) => false,
        Some(_) => true,
    });
    let mut all = places
        .into_iter()
        .map(|it| (it, outputs::written(&job.buffers[it], &outputs[it].marks)));
    all.find(|(_, written)| written.first_gap.is_some())
}
