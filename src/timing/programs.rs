//! Times programs that are no workload's, with the same clock and the same care for other programs.

use super::lookout::Lookout;
use super::timer::Timer;
use super::watch::Watch;
use crate::context::device::Context;
use crate::context::error::StepResult;
use crate::measure::sampler::{Sampler, Samples};
use crate::model::outcome::timing::if_low;
use crate::model::outcome::warning::Warning;
use crate::model::program::Program;

pub struct Timed {
    pub samples: Samples,
    /// What the device did meanwhile.
    pub warnings: Vec<Warning>,
}

/// They are sampled in turn, for about so long at most in all.
pub fn time(
    context: &mut Context,
    timer: &mut Timer,
    programs: &[Program],
    limit_s: f64,
) -> StepResult<Vec<Timed>> {
    let mut lookout = Lookout { context, timer };
    lookout.start_clock()?;
    lookout.look_for_neighbour()?;
    loop {
        let (mut samples, mut spoiled, mut clock) = sample(&mut lookout, programs, limit_s)?;
        if lookout.look_interrupted(&samples) {
            (samples, spoiled, clock) = sample(&mut lookout, programs, limit_s)?;
        }
        lookout.mark_spoiled(&samples, &mut spoiled);
        if lookout.has_neighbour_arrived()? {
            continue;
        }
        let each = samples
            .into_iter()
            .zip(spoiled)
            .map(|(samples, is_spoiled)| {
                let warnings = [
                    is_spoiled.then_some(Warning::SharedDevice),
                    if_low(clock).map(Warning::Clock),
                ];
                Timed {
                    samples,
                    warnings: warnings.into_iter().flatten().collect(),
                }
            });
        return Ok(each.collect());
    }
}

/// With whether each has another program's work in it, and the clock as a share of its best.
fn sample(
    lookout: &mut Lookout,
    programs: &[Program],
    limit_s: f64,
) -> StepResult<(Vec<Samples>, Vec<bool>, Option<f64>)> {
    let all: Vec<_> = (0..programs.len()).collect();
    let mut rng = lookout.timer.rng.fork();
    let programs = programs.to_vec();
    let mut watch = Watch::new(lookout.context, lookout.timer, None, move |place, _| {
        programs[place].clone()
    });
    let mut sampler = Sampler {
        watch: &mut watch,
        kernels: &all,
        loops: 1,
        rng: &mut rng,
    };
    let samples = sampler.sample(limit_s)?;
    let spoiled = all.iter().map(|&it| watch.is_spoiled(it)).collect();
    let speed = watch.reading().map(|it| it.adds_per_second);
    watch.finish();
    Ok((samples, spoiled, lookout.timer.share_of_best(speed)))
}
