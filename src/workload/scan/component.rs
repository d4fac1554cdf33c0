//! An operator works on each component of a vector by itself, so the CPU takes them one at a time.
//! shaders/harness/bench_type.hlsli has the same ones.

use super::bits;
use super::input::hash;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Type};
use crate::model::trial::Trial;

#[derive(Clone, Copy)]
pub struct Component {
    /// With the type of one component.
    pub trial: Trial,
    pub number: u32,
    /// How many an element has.
    count: u32,
}

/// The same work on one component. An affine map is one, with `a` in its low word.
pub fn scalar_work(work: &Work) -> Work {
    let ty = match work.op {
        Op::Affine => Type::U64,
        _ => work.ty.scalar(),
    };
    Work { ty, ..*work }
}

pub fn all(trial: &Trial) -> Vec<Component> {
    let work = scalar_work(&trial.work);
    let count = (trial.work.ty.bytes() / work.ty.bytes()) as u32;
    let component = |number| Component {
        trial: Trial { work, ..*trial },
        number,
        count,
    };
    (0..count).map(component).collect()
}

/// Elements as they lie in memory, from the values of each of their components.
pub fn interleaved(trial: &Trial, values_of: impl Fn(&Component) -> Vec<u64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for component in all(trial) {
        let values = values_of(&component);
        bytes.resize(values.len() * trial.work.ty.bytes() as usize, 0);
        for (index, value) in (0..).zip(values) {
            component.store(&mut bytes, index, value);
        }
    }
    bytes
}

impl Component {
    /// No index reaches 2^30, so no two components have a key in common.
    #[inline]
    pub fn key(&self, index: u32) -> u32 {
        hash(self.trial.seed_word.wrapping_add(self.number << 30), index)
    }

    pub fn load(&self, memory: &[u8], index: u32) -> u64 {
        bits::load(self.trial.work.ty, memory, index * self.count + self.number)
    }

    #[inline]
    pub fn store(&self, memory: &mut [u8], index: u32, value: u64) {
        let offset = index * self.count + self.number;
        bits::store(self.trial.work.ty, memory, offset, value);
    }
}
