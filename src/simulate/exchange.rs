//! The steps that pass values between lanes.

use super::code::{Register, Sets, Span};
use super::formula::Formula;
use super::lanes::Lanes;
use super::subgroup::Subgroup;
use super::value::{Cause, Value};
use crate::model::program::finding::NoResult;

impl Subgroup {
    pub fn shuffle(&mut self, lanes: Lanes, [to, value, source]: [Register; 3]) {
        for lane in lanes {
            let source = self.registers.get(source, lane);
            let garbage = |cause| Value::garbage(self.who(lane), cause);
            let read = if source.undefined.is_some() {
                source
            } else if source.bits >= self.width.into() {
                let shown = (source.bits as i32).clamp(i16::MIN.into(), i16::MAX.into());
                garbage(Cause::MissingLane(shown as i16))
            } else if !lanes.has(source.bits as u32) {
                garbage(Cause::InactiveLane(source.bits as u16))
            } else {
                self.registers.get(value, source.bits as u32)
            };
            self.registers.set(to, lane, read);
        }
    }

    pub fn fold(
        &mut self,
        lanes: Lanes,
        [to, value]: [Register; 2],
        (formula, identity): (&Formula, u64),
        span: Span,
        sets: Sets,
    ) {
        let mut rest = lanes;
        while !rest.is_empty() {
            let set = match self.set_of(rest.lowest(), lanes, sets) {
                Ok(set) => set,
                Err(garbage) => return self.registers.fill(to, lanes, garbage),
            };
            let mut total = Value::of(identity);
            for lane in set {
                let before = total;
                let operands = [before, self.registers.get(value, lane), Value::default()];
                total = formula.apply(operands, self.who(lane));
                let is_exclusive = span == Span::Exclusive;
                self.registers
                    .set(to, lane, if is_exclusive { before } else { total });
            }
            if span == Span::Total {
                self.registers.fill(to, set, total);
            }
            rest = rest.without(set);
        }
    }

    /// The lanes that are combined with this one. The error is the result of masks that are no partition.
    fn set_of(&self, lane: u32, lanes: Lanes, sets: Sets) -> Result<Lanes, Value> {
        let ballot = match sets {
            Sets::Clusters(size) => {
                let start = lane / size * size;
                let cluster = Lanes::first(start + size).without(Lanes::first(start));
                return Ok(cluster.among(lanes));
            }
            Sets::Partitions(ballot) => ballot,
        };
        let mask_of = |lane| {
            let words = ballot.map(|word| self.registers.get(word, lane));
            match words.iter().find(|word| word.undefined.is_some()) {
                Some(&garbage) => Err(garbage),
                None => Ok(Lanes::of_ballot(words.map(|word| word.bits)).among(lanes)),
            }
        };
        let set = mask_of(lane)?;
        for member in set.with(Lanes::only(lane)) {
            if mask_of(member)? != set || !set.has(member) {
                let cause = Cause::NoResult(NoResult::Partition);
                return Err(Value::garbage(self.who(member), cause));
            }
        }
        Ok(set)
    }

    /// A NaN equals nothing, and is in a set of its own.
    pub fn match_lanes(
        &mut self,
        lanes: Lanes,
        to: [Register; 4],
        value: Register,
        equal: &Formula,
    ) {
        if let Some(lane) = self.registers.undefined(value).among(lanes).next() {
            let garbage = self.registers.get(value, lane);
            return to
                .into_iter()
                .for_each(|word| self.registers.fill(word, lanes, garbage));
        }
        let mut rest = lanes;
        while let Some(first) = rest.next() {
            let is_equal = |&lane: &u32| {
                let [a, b] = [first, lane].map(|lane| self.registers.get(value, lane));
                equal.apply([a, b, a], self.who(lane)).bits == 1
            };
            let set: Lanes = rest.filter(is_equal).chain([first]).collect();
            for (word, index) in to.into_iter().zip(0..) {
                self.registers
                    .fill(word, set, Value::of(set.word(index).into()));
            }
            rest = rest.without(set);
        }
    }
}
