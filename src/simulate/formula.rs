//! What a step works out, and how undefined bits spread through it.

use super::value::{Cause, Value, Who, ones};

/// Takes the operands' bits. None is an undefined result.
pub type Function = fn([u64; 3], Widths) -> Option<u64>;

#[derive(Clone, Copy)]
pub struct Widths {
    /// That of the first operand.
    pub operand: u32,
    pub result: u32,
}

/// The bits of a result that an operand's undefined bits make undefined.
#[derive(Clone, Copy)]
pub enum Spread {
    All,
    /// The same bits, and those that a carry can reach.
    Upward,
    /// The same, but a product with a sure zero is zero.
    Product,
    Same,
    And,
    Or,
    /// The first operand's go wherever the function takes its bits.
    Moved,
    Select,
    /// The second operand's alone.
    Replaced,
}

pub type Rule = (Function, Spread);

#[derive(Clone, Copy)]
pub struct Formula {
    pub rule: Rule,
    pub widths: Widths,
}

impl Formula {
    #[inline]
    pub fn apply(&self, operands: [&Value; 3], who: Who) -> Value {
        let [a, b, c] = operands;
        let all = ones(self.widths.result);
        let mut value = match self.rule.0([a.bits, b.bits, c.bits], self.widths) {
            Some(bits) => Value::of(bits & all),
            None if matches!(self.rule.1, Spread::Moved) => {
                Value::garbage(self.widths.result, who, Cause::Shift)
            }
            None => Value::garbage(self.widths.result, who, Cause::Arithmetic),
        };
        if a.undefined | b.undefined | c.undefined != 0 {
            let (undefined, cause) = self.spread(operands);
            if undefined & all != 0 {
                value.undefined |= undefined & all;
                value.origin = cause.origin.used_by(who);
            }
        }
        value
    }

    /// The undefined bits of the result, and the operand to blame for them.
    fn spread<'a>(&self, [a, b, c]: [&'a Value; 3]) -> (u64, &'a Value) {
        let any = a.undefined | b.undefined | c.undefined;
        let is_zero = |value: &Value| value.bits | value.undefined == 0;
        let undefined = match self.rule.1 {
            Spread::Product if is_zero(a) || is_zero(b) => 0,
            Spread::Upward | Spread::Product => any | any.wrapping_neg(),
            Spread::Same => any,
            Spread::And => any & (a.bits | a.undefined) & (b.bits | b.undefined),
            Spread::Or => any & (!a.bits | a.undefined) & (!b.bits | b.undefined),
            Spread::Moved if b.is_defined() && c.is_defined() => {
                let undefined = a.undefined & ones(self.widths.operand);
                self.rule.0([undefined, b.bits, c.bits], self.widths).unwrap_or(0)
            }
            Spread::Select if a.is_defined() => {
                let chosen = if a.bits != 0 { b } else { c };
                return (chosen.undefined, chosen);
            }
            Spread::Replaced => return (b.undefined, b),
            Spread::Select => (b.bits ^ c.bits) | b.undefined | c.undefined,
            Spread::All | Spread::Moved => u64::MAX,
        };
        let blamed = [a, b].into_iter().find(|value| !value.is_defined());
        (undefined, blamed.unwrap_or(c))
    }
}
