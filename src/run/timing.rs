//! Takes a group from candidates to checked kernels at one loop count, and samples them.

use anyhow::Result;

use super::bench::{Bench, Watch, constants};
use super::ceilings;
use super::kernels::{Entry, Kernel};
use super::validate::Checker;
use crate::measure::calibrate::common_loops;
use crate::measure::ceiling::Ceilings;
use crate::measure::sampler::Sampler;
use crate::model::axes::Work;
use crate::report::results::{Speedup, Status};
use crate::report::rows;
use crate::shader::inspect;

const MAX_TIME_S: f64 = 0.5;
/// A form whose estimate is this far behind the best one's is not worth a race.
const HOPELESS: f64 = 1.2;

fn loops_for<'a>(bench: &Bench, kernels: impl Iterator<Item = &'a Kernel>) -> u32 {
    let costs: Vec<_> = kernels.filter_map(|kernel| kernel.cost).collect();
    bench
        .settings
        .loops
        .unwrap_or_else(|| common_loops(&costs, bench.max_loops()))
}

/// The place of an entry's fastest candidate.
fn search(bench: &mut Bench, work: &Work, entry: &Entry) -> Result<usize> {
    let loops = loops_for(bench, entry.kernels.iter());
    let estimates: Vec<_> = entry
        .kernels
        .iter()
        .map(|kernel| kernel.cost.map_or(0.0, |cost| cost.at(loops)))
        .collect();
    let best = estimates.iter().copied().fold(f64::INFINITY, f64::min);
    let hopeful: Vec<_> = (0..estimates.len())
        .filter(|&index| estimates[index] <= best * HOPELESS)
        .collect();
    if hopeful.len() < 2 {
        return Ok(hopeful.first().copied().unwrap_or(0));
    }
    let (constants, pipelines) = (
        constants(&bench.trial(work, loops)),
        entry.kernels.iter().map(|kernel| &kernel.pipeline),
    );
    let mut watch = Watch::new(
        &mut bench.workspace,
        &bench.runner.stop,
        constants,
        pipelines.collect(),
    );
    Ok(hopeful[Sampler {
        watch: &mut watch,
        kernels: &hopeful,
        loops,
        rng: &mut bench.rng,
    }
    .fastest()?])
}

/// Leaves each entry with one kernel that has passed its check, or none. Returns the loops.
pub fn settle(bench: &mut Bench, work: &Work, entries: &mut [Entry]) -> Result<u32> {
    bench.calibrate(work, entries, bench.settings.loops)?;
    for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
        let fastest = search(bench, work, entry)?;
        entry.keep(fastest);
    }
    let trial = bench.trial(
        work,
        loops_for(bench, entries.iter().flat_map(|entry| &entry.kernels)),
    );
    let mut checker = Checker::new(bench);
    for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
        entry.record.loops = trial.loops.into();
        match checker.sampled(&entry.kernels[0].pipeline, &trial)? {
            Ok(checksum) => {
                (entry.record.status, entry.record.checksum) =
                    (Status::Pass, Some(checksum.to_string()))
            }
            Err(mismatch) => entry.fail(&mismatch, checker.on_cpu()),
        }
    }
    // The sampled tiles agree with the CPU. If whole outputs differ, someone is wrong elsewhere.
    let mut checksums = entries
        .iter()
        .filter(|entry| entry.is_live())
        .map(|entry| &entry.record.checksum);
    if checksums
        .next()
        .is_some_and(|first| checksums.any(|other| other != first))
    {
        for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
            if let Some(mismatch) =
                checker.whole(&entry.kernels[0].pipeline, &trial, &mut |_| Ok(()))?
            {
                entry.fail(&mismatch, checker.on_cpu());
            }
        }
    }
    Ok(trial.loops)
}

/// Times one group. `known` holds the ceilings that the run has measured so far.
pub fn group(
    bench: &mut Bench,
    work: &Work,
    entries: &mut [Entry],
    known: &mut Vec<Ceilings>,
) -> Result<()> {
    if !entries.iter().any(Entry::is_live) {
        return Ok(());
    }
    // First, since measuring them also brings an idle device up to speed.
    let ceilings = ceilings::for_work(bench, work, known)?;
    let loops = settle(bench, work, entries)?;
    let trial = bench.trial(work, loops);
    bench.load(&trial)?;

    let mut live: Vec<_> = entries.iter_mut().filter(|entry| entry.is_live()).collect();
    let pipelines = live
        .iter()
        .map(|entry| &entry.kernels[0].pipeline)
        .collect();
    let mut watch = Watch::new(
        &mut bench.workspace,
        &bench.runner.stop,
        constants(&trial),
        pipelines,
    );
    let kernels: Vec<_> = (0..live.len()).collect();
    let mut sampler = Sampler {
        watch: &mut watch,
        kernels: &kernels,
        loops,
        rng: &mut bench.rng,
    };
    let samples = sampler.sample(bench.settings.max_time.unwrap_or(MAX_TIME_S))?;

    for (entry, samples) in live.iter_mut().zip(samples) {
        if let Some(doubt) = samples.doubt {
            entry.end(Status::Skipped, doubt);
            continue;
        }
        let shuffles =
            inspect::count_shuffles(&entry.kernels[0].built.module.words) / work.round_copies();
        let record = &mut entry.record;
        (record.stop, record.warmups) = (Some(samples.stop), Some(samples.warmups));
        record.set_samples(samples.ns);
        record.fixed_ns = entry.kernels[0].cost.map(|cost| cost.fixed_ns as u64);
        if let Some(share) = record
            .fixed_share()
            .filter(|&share| share > 0.15 && bench.settings.loops.is_none())
        {
            let remedy = "to time the scan alone, raise --loops or change --elements";
            record.warnings.push(format!(
                "the launch, loads and stores take {:.0}% of the time; {remedy}",
                share * 100.0
            ));
        }
        record.ceiling = ceilings.bound(work, loops, shuffles);
        if entry.kernels[0].built.is_custom()
            && record.ceiling_share().is_some_and(|share| share > 1.0)
        {
            // A user's kernel may branch around shuffles that its module holds.
            record.ceiling = ceilings.bound(work, loops, 0);
        }
    }
    let records: Vec<_> = entries.iter().map(|entry| entry.record.clone()).collect();
    for row in rows::rows(&records) {
        for entry in entries.iter_mut() {
            let over = row.baseline().map(|(baseline, _)| baseline.variant.clone());
            entry.record.speedup = over
                .zip(row.speedup(&entry.record))
                .map(|(over, ratio)| Speedup { over, ratio });
        }
    }
    Ok(())
}
