//! The pipelines that are made from one kernel's module.

use std::sync::Arc;

use crate::model::axes::Work;
use crate::model::case::schedule::Schedule;
use crate::model::device::Kind;
use crate::model::device::limits::Limits;
use crate::model::trial::Trial;
use crate::shader::spirv;

#[derive(Clone, Copy)]
pub enum Twin {
    /// The one that is timed.
    Plain,
    /// The module as it was built. Its hooks let it tell its lanes, and withhold totals.
    Hooked,
    /// The same, in which the driver must preserve infinities.
    Preserving,
}

impl Twin {
    pub fn for_trial(trial: &Trial) -> Self {
        match (trial.has_infinities(), trial.withhold) {
            (true, _) => Self::Preserving,
            (false, Some(_)) => Self::Hooked,
            (false, None) => Self::Plain,
        }
    }

    pub fn words(self, module: &Arc<[u32]>, drops_hooks: bool) -> Arc<[u32]> {
        match self {
            Self::Plain if drops_hooks => spirv::with_switches_off(module).into(),
            Self::Plain | Self::Hooked => Arc::clone(module),
            Self::Preserving => spirv::preserving_infinities(module).into(),
        }
    }
}

/// Whether the plain twin has no hooks, and so is the code that an export has. They change the time of
/// a whole buffer's short scan by up to 4% on an H200. A pipeline keeps them if it has to tell its own
/// width, and on a CPU, which takes long to compile a second one.
pub fn drops_hooks(work: &Work, schedule: Option<Schedule>, limits: &Limits) -> bool {
    let size = schedule.map(|schedule| limits.required_size(work.subgroup, schedule.workgroup));
    limits.kind != Kind::Cpu && matches!(size, Some(Ok(Some(_))))
}
