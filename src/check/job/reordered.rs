//! Whether two contents of a buffer hold the same things in other places.

use twox_hash::XxHash3_128;

use super::expected::rank;
use super::tolerance::Tolerance;
use crate::job::buffer::Buffer;
use crate::model::shape::{Number, Scalar, bits_at};

type Value = (Scalar, u64);

/// By kind, and then by value.
fn key(&(scalar, bits): &Value) -> (u8, u32, u64) {
    (scalar.number as u8, scalar.width, rank(scalar, bits))
}

pub struct Reordering<'a> {
    pub buffer: &'a Buffer,
    pub tolerance: &'a Tolerance<'a>,
    /// Whether some of its integer words were stored as floats.
    pub has_raw_floats: bool,
}

impl Reordering<'_> {
    pub fn explains(&self, both: [&[u32]; 2]) -> bool {
        self.numbers_match(both) && (!self.has_records() || self.records_match(both))
    }

    /// An element with an array in it may itself be a list whose places are handed out.
    fn has_records(&self) -> bool {
        let view = &self.buffer.view;
        self.buffer.elements > 1 && !view.element.has_array() && view.scalars().len() > 1
    }

    fn agree(&self, one: Value, other: Value) -> bool {
        one.0 == other.0 && self.tolerance.agree(one.0, one.1, other.1)
    }

    fn value_at(&self, words: &[u32], at: u64, mut scalar: Scalar) -> Value {
        let bits = bits_at(words, at as usize, scalar.width).unwrap_or(0);
        // Where words change places, only their looks can tell.
        if self.has_raw_floats && scalar.width == 32 && f32::from_bits(bits as u32).is_normal() {
            scalar.number = Number::Float;
        }
        (scalar, bits)
    }

    fn numbers_match(&self, both: [&[u32]; 2]) -> bool {
        let [one, other] = both.map(|words| {
            let mut all = Vec::new();
            (self.buffer).visit(|at, scalar| all.push(self.value_at(words, at, scalar)));
            all.sort_unstable_by_key(key);
            all
        });
        one.into_iter().zip(other).all(|(a, b)| self.agree(a, b))
    }

    /// Each record is hashed member by member, with numbers that agree taken as one.
    fn records_match(&self, both: [&[u32]; 2]) -> bool {
        let Buffer { view, elements, .. } = self.buffer;
        let mut hashes = both.map(|_| vec![0; *elements as usize]);
        for (offset, scalar) in view.scalars() {
            let values = |side: usize| {
                let places = (0..*elements).map(move |index| view.bytes(index) + offset);
                places.map(move |at| self.value_at(both[side], at, scalar))
            };
            // Padding, or a record's own place, doesn't move with it.
            if values(0).zip(values(1)).all(|(a, b)| self.agree(a, b)) {
                continue;
            }
            let firsts = self.firsts_of_clusters(values(0).chain(values(1)).collect());
            for (side, hashes) in hashes.iter_mut().enumerate() {
                for (hash, value) in hashes.iter_mut().zip(values(side)) {
                    let cluster = firsts.partition_point(|it| key(it) <= key(&value));
                    *hash = XxHash3_128::oneshot_with_seed(*hash, &cluster.to_le_bytes()) as u64;
                }
            }
        }
        hashes.iter_mut().for_each(|it| it.sort_unstable());
        hashes[0] == hashes[1]
    }

    /// In a cluster, each value agrees with the next larger.
    fn firsts_of_clusters(&self, mut values: Vec<Value>) -> Vec<Value> {
        values.sort_unstable_by_key(key);
        let mut last = None;
        values.retain(|&it| last.replace(it).is_none_or(|last| !self.agree(last, it)));
        values
    }
}
