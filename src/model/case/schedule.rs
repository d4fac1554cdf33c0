//! How work on a whole buffer is shared out. sgb_device.h and sgb_sort.h have the algorithms.

use crate::model::axes::values::Type;
use crate::model::axes::{MAX_ITEMS, SEARCHED, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Algorithm {
    TwoPass,
    Direct,
    Pipelined,
    /// For one total of a whole buffer.
    LastGroup,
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

fn items_in(words: u32, ty: Type) -> u32 {
    let items = (words * 4 / ty.bytes() as u32).clamp(1, MAX_ITEMS);
    match ty {
        // Four of them fill accesses of 16 bytes.
        Type::F32x3 if items > 4 => items / 4 * 4,
        _ => items,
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
                SEARCHED => items_in(words, work.ty),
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
