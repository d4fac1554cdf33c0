//! A subgroup's registers. Most of the time goes here, so each step does all its lanes at once, and
//! goes back over only those that are undefined.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::code::Register;
use super::formula::Formula;
use super::lanes::Lanes;
use super::value::{Origin, Value, Who};

pub struct Registers {
    width: usize,
    /// Each register's lanes lie side by side.
    bits: Vec<u64>,
    /// Laid out as the bits are. One means nothing unless its lane is undefined.
    origins: Vec<Origin>,
    undefined: Vec<Lanes>,
    results: Vec<u64>,
}

impl Registers {
    pub fn new(count: u32, width: u32) -> Self {
        let (count, width) = (count as usize, width as usize);
        Self {
            width,
            bits: vec![0; count * width],
            origins: vec![Origin::default(); count * width],
            undefined: vec![Lanes::default(); count],
            results: vec![0; width],
        }
    }

    #[inline]
    pub fn bits(&self, register: Register) -> &[u64] {
        &self.bits[register as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn undefined(&self, register: Register) -> Lanes {
        self.undefined[register as usize]
    }

    #[inline]
    pub fn get(&self, register: Register, lane: u32) -> Value {
        let at = register as usize * self.width + lane as usize;
        Value {
            bits: self.bits[at],
            undefined: self.undefined(register).has(lane).then(|| self.origins[at]),
        }
    }

    #[inline]
    pub fn set(&mut self, register: Register, lane: u32, value: Value) {
        let at = register as usize * self.width + lane as usize;
        let undefined = &mut self.undefined[register as usize];
        self.bits[at] = value.bits;
        if let Some(origin) = value.undefined {
            self.origins[at] = origin;
            *undefined = undefined.with(Lanes::only(lane));
        } else if !undefined.is_empty() {
            *undefined = undefined.without(Lanes::only(lane));
        }
    }

    pub fn fill(&mut self, register: Register, lanes: Lanes, value: Value) {
        self.results.fill(value.bits);
        self.keep_results(register, lanes);
        if let Some(origin) = value.undefined {
            let origins = &mut self.origins[register as usize * self.width..][..self.width];
            write(origins, lanes, |_| origin);
            self.undefined[register as usize] = self.undefined(register).with(lanes);
        }
    }

    /// `first` is lane 0.
    pub fn copy(&mut self, to: Register, from: Register, lanes: Lanes, first: Who) {
        let undefined = self.undefined(from).among(lanes);
        let start = from as usize * self.width;
        self.results
            .copy_from_slice(&self.bits[start..][..self.width]);
        self.keep_results(to, lanes.without(undefined));
        for lane in undefined {
            let mut value = self.get(from, lane);
            value.undefined = value.undefined.map(|it| it.used_by(after(first, lane)));
            self.set(to, lane, value);
        }
    }

    /// `first` is lane 0.
    pub fn compute(
        &mut self,
        to: Register,
        formula: &Formula,
        operands: [Register; 3],
        lanes: Lanes,
        first: Who,
    ) {
        let bits = operands.map(|it| &self.bits[it as usize * self.width..][..self.width]);
        let lacking = (formula.rule.function)(&mut self.results, bits, formula.widths);
        let undefined = operands.map(|register| self.undefined(register));
        let doubtful = undefined.into_iter().fold(lacking, Lanes::with);
        self.keep_results(to, lanes);
        for lane in doubtful.among(lanes) {
            let operands = operands.map(|register| self.get(register, lane));
            self.set(to, lane, formula.apply(operands, after(first, lane)));
        }
    }

    #[inline]
    fn keep_results(&mut self, to: Register, lanes: Lanes) {
        let bits = &mut self.bits[to as usize * self.width..][..self.width];
        if lanes == Lanes::first(self.width as u32) {
            bits.copy_from_slice(&self.results);
        } else {
            write(bits, lanes, |lane| self.results[lane]);
        }
        self.undefined[to as usize] = self.undefined(to).without(lanes);
    }

    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.bits.hash(&mut hasher);
        hasher.finish()
    }
}

#[inline]
fn write<T>(all: &mut [T], lanes: Lanes, value: impl Fn(usize) -> T) {
    for lane in lanes {
        all[lane as usize] = value(lane as usize);
    }
}

fn after(first: Who, lane: u32) -> Who {
    Who {
        invocation: first.invocation + lane as u16,
        ..first
    }
}
