//! As much of a case as a comparison needs. Two runs of 100,000 are held at once.

use compact_str::CompactString;
use serde::Deserialize;

use crate::model::axes::Point;
use crate::model::outcome::timing::Situation;
use crate::model::outcome::{Cause, Status};
use crate::model::program::build::Size;
use crate::results::change::Rate;
use crate::results::file::HasId;
use crate::results::record::{CaseRecord, ScheduleRecord};
use crate::results::situation::SITUATIONS;

#[derive(Deserialize)]
#[serde(from = "CaseRecord")]
pub struct Brief {
    pub id: Box<str>,
    pub point: Point,
    pub variant: CompactString,
    pub elements: u64,
    pub loops: u64,
    pub status: Status,
    pub is_error: bool,
    pub reason: Option<Box<str>>,
    pub rate: Option<Rate>,
    /// In the other situations, each with the elements that it ran on.
    pub other_rates: Box<[(Situation, u64, Rate)]>,
    pub kernel: Option<Box<Kernel>>,
    pub schedule: Option<Box<ScheduleRecord>>,
}

pub struct Kernel {
    pub form: Option<CompactString>,
    pub sha256: Option<Box<str>>,
    pub size: Size,
    pub build_ms: f64,
}

impl From<CaseRecord> for Brief {
    fn from(case: CaseRecord) -> Self {
        Self {
            rate: Rate::of(&case),
            other_rates: other_rates(&case),
            is_error: case.cause() == Some(Cause::Error),
            kernel: case.build.map(|build| {
                Box::new(Kernel {
                    form: case.form.map(Into::into),
                    sha256: case.spirv_sha256.map(Into::into),
                    size: build.after,
                    build_ms: build.total_ms(),
                })
            }),
            schedule: case.schedule.map(Box::new),
            id: case.id.into(),
            point: case.point,
            variant: case.variant.into(),
            elements: case.elements,
            loops: case.loops,
            status: case.status,
            reason: case.reason.map(Into::into),
        }
    }
}

fn other_rates(case: &CaseRecord) -> Box<[(Situation, u64, Rate)]> {
    let rates = SITUATIONS.into_iter().filter_map(|situation| {
        let elements = situation.own_figure(case)?.elements;
        Some((situation, elements, Rate::in_situation(case, situation)?))
    });
    rates.collect()
}

impl HasId for Brief {
    fn id(&self) -> &str {
        &self.id
    }
}
