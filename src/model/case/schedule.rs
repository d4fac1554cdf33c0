//! How work on a whole buffer is shared out. sgb_device.h and sgb_sort.h have the algorithms.

use crate::model::axes::{SEARCHED, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Algorithm {
    TwoPass,
    Direct,
    Pipelined,
}

/// What a kernel is compiled for. The count of workgroups is chosen when it is dispatched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Schedule {
    pub algorithm: Algorithm,
    pub workgroup: u32,
    pub items: u32,
}

impl Work {
    /// With the items and the workgroup that a search chose, if there was one.
    pub fn scheduled(&self, schedule: Option<Schedule>) -> Self {
        schedule.map_or(*self, |schedule| Self {
            items: schedule.items,
            workgroup: schedule.workgroup,
            ..*self
        })
    }
}

impl Schedule {
    /// With so many words for each invocation. `--items` and `--workgroup` replace their part of the shape.
    pub fn for_work(work: &Work, algorithm: Algorithm, workgroup: u32, words: u32) -> Self {
        Self {
            algorithm,
            workgroup: match work.workgroup {
                SEARCHED => workgroup,
                given => given,
            },
            items: match work.items {
                SEARCHED => words * 4 / work.ty.bytes() as u32,
                given => given,
            },
        }
    }

    pub fn tile_size(&self) -> u32 {
        self.workgroup * self.items
    }

    pub fn tiles(&self, elements: u32) -> u32 {
        elements.div_ceil(self.tile_size())
    }

    /// Such as `pipelined.w128.i64`.
    pub fn name(&self) -> String {
        format!("{}.w{}.i{}", self.algorithm, self.workgroup, self.items)
    }

    /// Reads the name at the start of a form's, and returns the rest too.
    pub fn split_from(name: &str) -> Option<(Self, &str)> {
        let mut parts = name.splitn(4, '.');
        let schedule = Self {
            algorithm: parts.next()?.parse().ok()?,
            workgroup: parts.next()?.strip_prefix('w')?.parse().ok()?,
            items: parts.next()?.strip_prefix('i')?.parse().ok()?,
        };
        Some((schedule, parts.next().unwrap_or_default()))
    }
}
