//! What a step works out, and how an undefined operand spreads through it.

use super::lanes::Lanes;
use super::value::{Cause, Origin, Value, Who};
use crate::model::program::finding::NoResult;
use crate::model::shape::ones;

/// Works out many lanes at once, which is several times as fast. Returns those with no result.
pub type Function = fn(&mut [u64], [&[u64]; 3], Widths) -> Lanes;

#[derive(Clone, Copy)]
pub struct Widths {
    /// That of the first operand.
    pub operand: u32,
    pub result: u32,
}

/// The operands that make a result undefined if they are.
#[derive(Clone, Copy)]
pub enum Spread {
    All,
    AllButFirst,
    /// As `All`, but the function only moves or merges the bits of so many first operands. So a word that
    /// was never set can be filled a bit-field at a time.
    Bits(usize),
    /// The condition, and what it chooses.
    Select,
    /// Any, unless another has this truth. Compilers flatten `&&` and `||`, which guard their right side.
    Unless(bool),
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub function: Function,
    pub spread: Spread,
    /// Why the function may have no result.
    pub lack: NoResult,
}

impl Rule {
    pub const fn new(function: Function) -> Self {
        Self {
            function,
            spread: Spread::All,
            lack: NoResult::Domain,
        }
    }

    pub const fn spreading(self, spread: Spread) -> Self {
        Self { spread, ..self }
    }

    pub const fn lacking(self, lack: NoResult) -> Self {
        Self { lack, ..self }
    }
}

/// The body of every [`Function`], around what it does for one lane.
#[inline(always)]
pub fn each_lane(
    results: &mut [u64],
    [a, b, c]: [&[u64]; 3],
    widths: Widths,
    one: impl Fn([u64; 3], Widths) -> Option<u64>,
) -> Lanes {
    let (mask, mut lacking) = (ones(widths.result), Lanes::default());
    let operands = a.iter().zip(b).zip(c);
    for (lane, (result, ((&a, &b), &c))) in results.iter_mut().zip(operands).enumerate() {
        match one([a, b, c], widths) {
            Some(bits) => *result = bits & mask,
            None => (*result, lacking) = (0, lacking.with(Lanes::only(lane as u32))),
        }
    }
    lacking
}

#[derive(Clone, Copy)]
pub struct Formula {
    pub rule: Rule,
    pub widths: Widths,
}

impl Formula {
    pub fn new(rule: Rule, operand: u32, result: u32) -> Self {
        let widths = Widths { operand, result };
        Self { rule, widths }
    }

    /// For one lane.
    pub fn apply(&self, operands: [Value; 3], who: Who) -> Value {
        let Some(origin) = self.spread(operands) else {
            let lack = || Value::garbage(who, Cause::NoResult(self.rule.lack));
            return self
                .of(operands.map(|it| it.bits))
                .map_or_else(lack, Value::of);
        };
        let origin = origin.used_by(who);
        self.partly_set(operands, origin).unwrap_or(Value {
            bits: 0,
            undefined: Some(origin),
        })
    }

    fn of(&self, operands: [u64; 3]) -> Option<u64> {
        let (mut result, [a, b, c]) = ([0], operands.map(|bits| [bits]));
        let lacking = (self.rule.function)(&mut result, [&a, &b, &c], self.widths);
        lacking.is_empty().then_some(result[0])
    }

    fn partly_set(&self, operands: [Value; 3], origin: Origin) -> Option<Value> {
        let (Spread::Bits(words), ..=32) = (self.rule.spread, self.widths.result) else {
            return None;
        };
        let (mut bits, mut unset) = (operands.map(|it| it.bits), operands.map(|it| it.bits));
        for (index, operand) in operands.into_iter().enumerate() {
            if index < words {
                (bits[index], unset[index]) = operand.split(self.widths.operand)?;
            } else if operand.undefined.is_some() {
                return None;
            }
        }
        Some(Value::joined(self.of(bits)?, self.of(unset)?, origin))
    }

    fn spread(&self, [a, b, c]: [Value; 3]) -> Option<Origin> {
        let has = |value: Value, truth| value.undefined.is_none() && (value.bits != 0) == truth;
        match self.rule.spread {
            Spread::Select if has(a, true) => b.undefined,
            Spread::Select if has(a, false) => c.undefined,
            Spread::Unless(truth) if has(a, truth) || has(b, truth) => None,
            Spread::AllButFirst => b.undefined.or(c.undefined),
            _ => a.undefined.or(b.undefined).or(c.undefined),
        }
    }
}
