//! Whether two contents of a buffer hold the same things in other places.

use std::collections::VecDeque;

use super::expected::rank;
use super::tolerance::Tolerance;
use crate::job::buffer::Buffer;
use crate::model::shape::{Number, Scalar, bits_at};

type Value = (Scalar, u64);

pub struct Reordering<'a> {
    pub buffer: &'a Buffer,
    pub tolerance: &'a Tolerance<'a>,
    /// Whether some of its integer words were stored as floats.
    pub has_raw_floats: bool,
}

impl Reordering<'_> {
    pub fn explains(&self, both: [&[u32]; 2]) -> bool {
        let [one, other] = both.map(|words| self.numbers(words));
        self.agree(&one, &other) && (!self.has_records() || self.records_match(both))
    }

    /// An element with an array in it may itself be a list whose places are handed out.
    fn has_records(&self) -> bool {
        let view = &self.buffer.view;
        self.buffer.elements > 1 && !view.element.has_array() && view.scalars().len() > 1
    }

    fn agree(&self, one: &[Value], other: &[Value]) -> bool {
        let mut pairs = one.iter().zip(other);
        pairs.all(|(a, b)| a.0 == b.0 && self.tolerance.agree(a.0, a.1, b.1))
    }

    fn value_at(&self, words: &[u32], at: u64, mut scalar: Scalar) -> Value {
        let bits = bits_at(words, at as usize, scalar.width).unwrap_or(0);
        // Where words change places, only their looks can tell.
        if self.has_raw_floats && scalar.width == 32 && f32::from_bits(bits as u32).is_normal() {
            scalar.number = Number::Float;
        }
        (scalar, bits)
    }

    /// By kind, and then by value.
    fn numbers(&self, words: &[u32]) -> Vec<Value> {
        let mut all = Vec::new();
        (self.buffer).visit(|at, scalar| all.push(self.value_at(words, at, scalar)));
        all.sort_unstable_by_key(|&(it, bits)| (it.number as u8, it.width, rank(it, bits)));
        all
    }

    /// Each element's numbers. Integers are exact, so they decide the order before any float does.
    fn records(&self, words: &[u32]) -> Vec<Vec<Value>> {
        let view = &self.buffer.view;
        let mut members = view.scalars();
        members.sort_by_key(|(_, it)| it.number == Number::Float);
        let record = |index| {
            let value =
                |&(offset, scalar)| self.value_at(words, view.bytes(index) + offset, scalar);
            Vec::from_iter(members.iter().map(value))
        };
        let mut all = Vec::from_iter((0..self.buffer.elements).map(record));
        let key = |&(scalar, bits): &Value| rank(scalar, bits);
        all.sort_unstable_by(|a, b| a.iter().map(key).cmp(b.iter().map(key)));
        all
    }

    /// Floats that differ a little can swap two records, so a partner may lie further on.
    fn records_match(&self, both: [&[u32]; 2]) -> bool {
        let [one, other] = both.map(|words| self.records(words));
        let mut unmatched = VecDeque::from(other);
        one.iter().all(|record| {
            let partner = unmatched.iter().position(|it| self.agree(record, it));
            partner.and_then(|at| unmatched.remove(at)).is_some()
        })
    }
}
