//! Keeps a kernel's first pass over a large buffer away from a watchdog.

use crate::contest::candidate::Candidate;
use crate::context::device::Context;
use crate::context::error::{StepError, StepResult};
use crate::context::timeline::Purpose;
use crate::measure::calibrate::{ADVISED_NS, WATCHDOG_NS};
use crate::model::device::Kind;
use crate::model::device::unsupported::Unsupported;
use crate::model::trial::Trial;
use crate::workload::interface::Pass;

/// Each length is this many times the last.
const GROWTH: u32 = 8;
/// The first length, as a share of a buffer that overflows the caches: a quarter of it in 32-bit
/// elements, and less where withheld totals make workgroups wait.
const FIRST_SHARE: u64 = 16;
const FIRST_WITHHELD_SHARE: u64 = 256;

/// Runs one round over longer and longer starts of the trial, until the whole is clearly safe.
pub fn check_length(context: &mut Context, candidate: &Candidate, trial: &Trial) -> StepResult<()> {
    let is_watched = context.limits.kind != Kind::Cpu;
    let Some(kernel) = candidate.kernel_for(trial).filter(|_| is_watched) else {
        return Ok(());
    };
    let share = trial.withhold.map_or(FIRST_SHARE, |_| FIRST_WITHHELD_SHARE);
    let mut work = trial
        .work
        .prefix((context.limits.uncached_bytes() / share).max(1) as u32);
    while work != trial.work {
        let start = Trial {
            work,
            loops: 1,
            ..*trial
        };
        let program = context.program_of(&kernel, &start, Pass::Timed);
        let ran = context.run(Some(&start), program, Purpose::WarmUp)?;
        let ns = ran.elapsed.ns as f64;
        let element_ns = ns / f64::from(work.elements);
        let whole_ns = element_ns * f64::from(trial.work.elements);
        if whole_ns * f64::from(GROWTH) < WATCHDOG_NS {
            break;
        }
        work = trial.work.prefix(work.elements.saturating_mul(GROWTH));
        if element_ns * f64::from(work.elements) > WATCHDOG_NS {
            return Err(StepError::kernel(Unsupported::TooLongForWatchdog {
                seconds: whole_ns / 1e9,
                safe_elements: (ADVISED_NS / element_ns) as u32,
            }));
        }
    }
    Ok(())
}
