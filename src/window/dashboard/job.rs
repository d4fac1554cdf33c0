//! What a person came to do. Each job has its own controls.

use super::relevance;
use crate::model::axes::values::{AxisValue, Op, Scope, Type};
use crate::model::settings::Settings;
use crate::results::file::Results;
use crate::workload;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
pub enum Job {
    Scan,
    Compaction,
    Sort,
    Check,
}

impl Job {
    pub fn of(op: Op) -> Self {
        match op {
            Op::Compact => Self::Compaction,
            Op::Sort => Self::Sort,
            _ => Self::Scan,
        }
    }

    pub fn of_run(results: &Results) -> Option<Self> {
        Op::from_saved(&results.cases.first()?.point.op).map(Self::of)
    }

    /// These settings, without the operators of other jobs.
    pub fn part_of(self, all: &Settings) -> Settings {
        let mut own = all.clone();
        own.axes.op.retain(|&op| Self::of(op) == self);
        relevance::reset_what_ceased_to_apply(&all.axes, &mut own.axes);
        own
    }

    /// Its first settings, which keep what the last job's have to say of the machine.
    pub fn settings_after(self, last: &Settings) -> Settings {
        let op = match self {
            Self::Compaction => Op::Compact,
            Self::Sort => Op::Sort,
            Self::Scan | Self::Check => Op::Plus,
        };
        let mut settings = last.clone();
        settings.kernel.clear();
        settings.always.clear();
        settings.loops = None;
        let axes = &mut settings.axes;
        axes.op = vec![op];
        axes.scope = match op.is_scan() {
            true => vec![Scope::Subgroup],
            false => workload::scopes_with_sizes(),
        };
        axes.ty = vec![Type::U32];
        axes.items.clear();
        axes.workgroup.clear();
        relevance::reset_what_ceased_to_apply(&last.axes, axes);
        settings
    }
}
