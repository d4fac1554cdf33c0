//! The core instructions on floats of 16, 32 and 64 bits.

use std::cmp::Ordering::{Equal, Greater, Less};

use half::f16;
use rspirv::spirv::Op;

use crate::model::program::finding::NoResult;
use crate::model::shape::{float, float_bits, signed};
use crate::simulate::formula::Rule;

macro_rules! test {
    (|$($name:ident),+| $result:expr) => {
        rule!(|operands, widths| {
            let [$($name,)+ ..] = operands.map(|bits| float(bits, widths.operand));
            Some(u64::from($result))
        })
    };
}

pub const CONVERT_FLOAT: Rule = floats!(|a| a);
pub const NEGATE_FLOAT: Rule = floats!(|a| -a);
pub const ADD_FLOATS: Rule = floats!(|a, b| a + b);
pub const SUBTRACT_FLOATS: Rule = floats!(|a, b| a - b);
pub const MULTIPLY_FLOATS: Rule = floats!(|a, b| a * b);
pub const DIVIDE_FLOATS: Rule = floats!(|a, b| a / b);
pub const EQUAL_FLOATS: Rule = test!(|a, b| a == b);
pub const IS_NEGATIVE: Rule = test!(|a| a < 0.0);

/// By way of a double, a long integer would be rounded twice.
fn from_integer(value: i128, width: u32) -> u64 {
    match width {
        32 => (value as f32).to_bits().into(),
        _ => float_bits(value as f64, width),
    }
}

pub(super) fn on_floats(op: Op) -> Option<Rule> {
    Some(match op {
        Op::FAdd => ADD_FLOATS,
        Op::FSub => SUBTRACT_FLOATS,
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => MULTIPLY_FLOATS,
        Op::FDiv => DIVIDE_FLOATS,
        Op::FRem => floats!(|a, b| a % b, if b != 0.0),
        Op::FMod => floats!(|a, b| a - b * (a / b).floor(), if b != 0.0),
        Op::FNegate => NEGATE_FLOAT,
        Op::FConvert => CONVERT_FLOAT,
        Op::QuantizeToF16 => floats!(|a| match f16::from_f64(a) {
            half if half.is_normal() || !half.is_finite() => half.to_f64(),
            _ => 0f64.copysign(a),
        }),
        Op::ConvertUToF => rule!(|[a, ..], widths| Some(from_integer(a.into(), widths.result))),
        Op::ConvertSToF => rule!(|[a, ..], widths| {
            Some(from_integer(
                signed(a, widths.operand).into(),
                widths.result,
            ))
        }),
        Op::ConvertFToU => rule!(|[a, ..], widths| {
            let whole = float(a, widths.operand).trunc();
            let range = 0.0..f64::from(widths.result).exp2();
            range.contains(&whole).then_some(whole as u64)
        })
        .lacking(NoResult::Conversion),
        Op::ConvertFToS => rule!(|[a, ..], widths| {
            let whole = float(a, widths.operand).trunc();
            let limit = f64::from(widths.result - 1).exp2();
            (-limit..limit)
                .contains(&whole)
                .then_some(whole as i64 as u64)
        })
        .lacking(NoResult::Conversion),
        Op::IsNan => test!(|a| a.is_nan()),
        Op::IsInf => test!(|a| a.is_infinite()),
        Op::FOrdEqual => EQUAL_FLOATS,
        Op::FOrdNotEqual => test!(|a, b| matches!(a.partial_cmp(&b), Some(Less | Greater))),
        Op::FOrdLessThan => test!(|a, b| a < b),
        Op::FOrdLessThanEqual => test!(|a, b| a <= b),
        Op::FOrdGreaterThan => test!(|a, b| a > b),
        Op::FOrdGreaterThanEqual => test!(|a, b| a >= b),
        Op::FUnordEqual => test!(|a, b| matches!(a.partial_cmp(&b), None | Some(Equal))),
        Op::FUnordNotEqual => test!(|a, b| a != b),
        Op::FUnordLessThan => test!(|a, b| a.partial_cmp(&b).is_none_or(|it| it.is_lt())),
        Op::FUnordLessThanEqual => test!(|a, b| a.partial_cmp(&b) != Some(Greater)),
        Op::FUnordGreaterThan => test!(|a, b| a.partial_cmp(&b).is_none_or(|it| it.is_gt())),
        Op::FUnordGreaterThanEqual => test!(|a, b| a.partial_cmp(&b) != Some(Less)),
        _ => return None,
    })
}
