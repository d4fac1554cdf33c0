//! The rule of each scalar instruction.

use half::f16;
use rspirv::spirv::{GlslStd450Op as Std, Op};

use super::formula::{Function, Rule, Spread, Widths};
use super::value::ones;

pub fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// A double holds a sum, product or quotient of narrower floats closely enough to round as they do.
fn float(bits: u64, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

pub fn float_bits(value: f64, width: u32) -> u64 {
    match width {
        16 => f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

fn highest_bit(bits: u64) -> u64 {
    bits.checked_ilog2().map_or(u64::MAX, u64::from)
}

// Each makes a `Function` of an expression over the first operands, read as one kind of number.
macro_rules! unsigned {
    (|$($name:ident),+| $result:expr) => {
        |[$($name,)+ ..]: [u64; 3], _| Some($result as u64)
    };
}
macro_rules! signed {
    (|$($name:ident),+| $result:expr) => {
        |operands: [u64; 3], widths: Widths| {
            let [$($name,)+ ..] = operands.map(|bits| signed(bits, widths.operand));
            Some($result as u64)
        }
    };
}
macro_rules! floats {
    (|$($name:ident),+| $result:expr) => {
        |operands: [u64; 3], widths: Widths| {
            let [$($name,)+ ..] = operands.map(|bits| float(bits, widths.operand));
            Some(float_bits($result, widths.result))
        }
    };
}
macro_rules! float_test {
    (|$($name:ident),+| $result:expr) => {
        |operands: [u64; 3], widths: Widths| {
            let [$($name,)+ ..] = operands.map(|bits| float(bits, widths.operand));
            Some(u64::from($result))
        }
    };
}

pub const COPY: Rule = (unsigned!(|a| a), Spread::Moved);
pub const ADD: Rule = (unsigned!(|a, b| a.wrapping_add(b)), Spread::Upward);
pub const SUBTRACT: Rule = (unsigned!(|a, b| a.wrapping_sub(b)), Spread::Upward);
const MULTIPLY: Rule = (unsigned!(|a, b| a.wrapping_mul(b)), Spread::Product);
pub const AND: Rule = (unsigned!(|a, b| a & b), Spread::And);
pub const OR: Rule = (unsigned!(|a, b| a | b), Spread::Or);
pub const CLEAR: Rule = (unsigned!(|a, mask| a & !mask), Spread::Moved);
pub const XOR: Rule = (unsigned!(|a, b| a ^ b), Spread::Same);
pub const EQUAL: Rule = (unsigned!(|a, b| a == b), Spread::All);
pub const COUNT_BITS: Rule = (unsigned!(|a| a.count_ones()), Spread::All);
pub const SELECT: Rule = (
    unsigned!(|a, b, c| if a != 0 { b } else { c }),
    Spread::Select,
);
pub const SHIFT_LEFT: Rule = (
    |[a, by, _], widths| (by < widths.result.into()).then(|| a << by),
    Spread::Moved,
);
pub const SHIFT_RIGHT: Rule = (
    |[a, by, _], widths| (by < widths.operand.into()).then(|| a >> by),
    Spread::Moved,
);
pub const UNSIGNED_MIN: Rule = (unsigned!(|a, b| a.min(b)), Spread::All);
pub const SIGN_EXTEND: Rule = (signed!(|a| a), Spread::Moved);
pub const CONVERT_FLOAT: Rule = (floats!(|a| a), Spread::All);

/// The rule of an instruction that works on each component by itself.
pub fn of(op: Op) -> Option<Rule> {
    let moved: Function = match op {
        Op::IAdd => return Some(ADD),
        Op::ISub => return Some(SUBTRACT),
        Op::IMul => return Some(MULTIPLY),
        Op::SNegate => return Some((unsigned!(|a| a.wrapping_neg()), Spread::Upward)),
        Op::BitwiseAnd | Op::LogicalAnd => return Some(AND),
        Op::BitwiseOr | Op::LogicalOr => return Some(OR),
        Op::BitwiseXor => return Some(XOR),
        Op::Not | Op::LogicalNot => return Some((unsigned!(|a| !a), Spread::Same)),
        Op::Select => return Some(SELECT),
        Op::UConvert => COPY.0,
        Op::SConvert => SIGN_EXTEND.0,
        Op::ShiftLeftLogical => SHIFT_LEFT.0,
        Op::ShiftRightLogical => SHIFT_RIGHT.0,
        Op::ShiftRightArithmetic => |[a, by, _], widths| {
            (by < widths.operand.into()).then(|| (signed(a, widths.operand) >> by) as u64)
        },
        Op::BitReverse => |[a, ..], widths| Some(a.reverse_bits() >> (64 - widths.operand)),
        Op::BitFieldUExtract => field,
        Op::BitFieldSExtract => |operands, widths| {
            Some(signed(field(operands, widths)?, operands[2].max(1) as u32) as u64)
        },
        _ => return Some((on_integers(op).or(on_floats(op))?, Spread::All)),
    };
    Some((moved, Spread::Moved))
}

/// The two halves of an instruction that gives a carry, a borrow or a high word too.
pub fn of_pair(op: Op) -> [Rule; 2] {
    let carry: Function =
        |[a, b, _], widths| Some(((u128::from(a) + u128::from(b)) >> widths.result) as u64);
    let high: Function =
        |[a, b, _], widths| Some(((u128::from(a) * u128::from(b)) >> widths.result) as u64);
    match op {
        Op::IAddCarry => [ADD, (carry, Spread::All)],
        Op::ISubBorrow => [SUBTRACT, (unsigned!(|a, b| a < b), Spread::All)],
        _ => [MULTIPLY, (high, Spread::All)],
    }
}

/// The bits that a field covers, from its offset and its count of bits.
pub fn field_mask([offset, count, _]: [u64; 3], widths: Widths) -> Option<u64> {
    (offset.saturating_add(count) <= widths.result.into())
        .then(|| ones(count as u32).unbounded_shl(offset as u32))
}

fn field([a, offset, count]: [u64; 3], widths: Widths) -> Option<u64> {
    Some((a & field_mask([offset, count, 0], widths)?).unbounded_shr(offset as u32))
}

fn on_integers(op: Op) -> Option<Function> {
    Some(match op {
        Op::UDiv => |[a, b, _], _| a.checked_div(b),
        Op::UMod => |[a, b, _], _| a.checked_rem(b),
        Op::SDiv => signed!(|a, b| a.checked_div(b)?),
        Op::SRem => signed!(|a, b| a.checked_rem(b)?),
        Op::SMod => signed!(|a, b| a.checked_rem(b)?.wrapping_add(b).checked_rem(b)?),
        Op::BitCount => COUNT_BITS.0,
        Op::IEqual | Op::LogicalEqual => EQUAL.0,
        Op::INotEqual | Op::LogicalNotEqual => unsigned!(|a, b| a != b),
        Op::ULessThan => unsigned!(|a, b| a < b),
        Op::ULessThanEqual => unsigned!(|a, b| a <= b),
        Op::UGreaterThan => unsigned!(|a, b| a > b),
        Op::UGreaterThanEqual => unsigned!(|a, b| a >= b),
        Op::SLessThan => signed!(|a, b| a < b),
        Op::SLessThanEqual => signed!(|a, b| a <= b),
        Op::SGreaterThan => signed!(|a, b| a > b),
        Op::SGreaterThanEqual => signed!(|a, b| a >= b),
        Op::ConvertUToF => |[a, ..], widths| Some(float_bits(a as f64, widths.result)),
        Op::ConvertSToF => {
            |[a, ..], widths| Some(float_bits(signed(a, widths.operand) as f64, widths.result))
        }
        _ => return None,
    })
}

fn on_floats(op: Op) -> Option<Function> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    Some(match op {
        Op::FAdd => floats!(|a, b| a + b),
        Op::FSub => floats!(|a, b| a - b),
        Op::FMul | Op::VectorTimesScalar => floats!(|a, b| a * b),
        Op::FDiv => floats!(|a, b| a / b),
        Op::FRem => floats!(|a, b| a % b),
        Op::FMod => floats!(|a, b| a - b * (a / b).floor()),
        Op::FNegate => floats!(|a| -a),
        Op::FConvert => CONVERT_FLOAT.0,
        Op::QuantizeToF16 => floats!(|a| f16::from_f64(a).to_f64()),
        Op::ConvertFToU => |[a, ..], widths| {
            let whole = float(a, widths.operand).trunc();
            (0.0..f64::from(widths.result).exp2())
                .contains(&whole)
                .then_some(whole as u64)
        },
        Op::ConvertFToS => |[a, ..], widths| {
            let (whole, limit) = (
                float(a, widths.operand).trunc(),
                f64::from(widths.result - 1).exp2(),
            );
            (-limit..limit)
                .contains(&whole)
                .then_some(whole as i64 as u64)
        },
        Op::IsNan => float_test!(|a| a.is_nan()),
        Op::IsInf => float_test!(|a| a.is_infinite()),
        Op::FOrdEqual => float_test!(|a, b| a == b),
        Op::FOrdNotEqual => float_test!(|a, b| matches!(a.partial_cmp(&b), Some(Less | Greater))),
        Op::FOrdLessThan => float_test!(|a, b| a < b),
        Op::FOrdLessThanEqual => float_test!(|a, b| a <= b),
        Op::FOrdGreaterThan => float_test!(|a, b| a > b),
        Op::FOrdGreaterThanEqual => float_test!(|a, b| a >= b),
        Op::FUnordEqual => float_test!(|a, b| matches!(a.partial_cmp(&b), None | Some(Equal))),
        Op::FUnordNotEqual => float_test!(|a, b| a != b),
        Op::FUnordLessThan => float_test!(|a, b| a.partial_cmp(&b).is_none_or(|o| o.is_lt())),
        Op::FUnordLessThanEqual => float_test!(|a, b| a.partial_cmp(&b) != Some(Greater)),
        Op::FUnordGreaterThan => float_test!(|a, b| a.partial_cmp(&b).is_none_or(|o| o.is_gt())),
        Op::FUnordGreaterThanEqual => float_test!(|a, b| a.partial_cmp(&b) != Some(Less)),
        _ => return None,
    })
}

/// The same for GLSL.std.450. What a device may approximate is correctly rounded here.
pub fn of_extended(op: Std) -> Option<Rule> {
    let function: Function = match op {
        Std::UMin => UNSIGNED_MIN.0,
        Std::UMax => unsigned!(|a, b| a.max(b)),
        Std::UClamp => unsigned!(|a, low, high| a.max(low).min(high)),
        Std::SMin => signed!(|a, b| a.min(b)),
        Std::SMax => signed!(|a, b| a.max(b)),
        Std::SClamp => signed!(|a, low, high| a.max(low).min(high)),
        Std::SAbs => signed!(|a| a.wrapping_abs()),
        Std::SSign => signed!(|a| a.signum()),
        Std::FindILsb => unsigned!(|a| highest_bit(a & a.wrapping_neg())),
        Std::FindUMsb => unsigned!(|a| highest_bit(a)),
        Std::FindSMsb => signed!(|a| highest_bit(a.max(!a) as u64)),
        Std::FMin | Std::NMin => floats!(|a, b| a.min(b)),
        Std::FMax | Std::NMax => floats!(|a, b| a.max(b)),
        Std::FClamp | Std::NClamp => floats!(|a, low, high| a.max(low).min(high)),
        Std::FAbs => floats!(|a| a.abs()),
        Std::FSign => floats!(|a| if a == 0.0 { a } else { a.signum() }),
        Std::Floor => floats!(|a| a.floor()),
        Std::Ceil => floats!(|a| a.ceil()),
        Std::Trunc => floats!(|a| a.trunc()),
        Std::Round | Std::RoundEven => floats!(|a| a.round_ties_even()),
        Std::Fract => floats!(|a| a - a.floor()),
        Std::Fma => floats!(|a, b, c| a.mul_add(b, c)),
        Std::FMix => floats!(|a, b, share| a * (1.0 - share) + b * share),
        Std::Sqrt => floats!(|a| a.sqrt()),
        Std::InverseSqrt => floats!(|a| a.sqrt().recip()),
        Std::Exp => floats!(|a| a.exp()),
        Std::Exp2 => floats!(|a| a.exp2()),
        Std::Log => floats!(|a| a.ln()),
        Std::Log2 => floats!(|a| a.log2()),
        Std::Pow => floats!(|a, b| a.powf(b)),
        Std::Ldexp => |[a, exponent, _], widths| {
            let scale = f64::from(exponent as i32).exp2();
            Some(float_bits(float(a, widths.operand) * scale, widths.result))
        },
        Std::Step => floats!(|edge, a| f64::from(a >= edge)),
        _ => return None,
    };
    Some((function, Spread::All))
}

/// The rule of a subgroup scan, and its identity at a width.
pub fn of_scan(op: Op, width: u32) -> Option<(Rule, u64)> {
    let (all, float) = (ones(width), |value| float_bits(value, width));
    Some(match op {
        Op::GroupNonUniformIAdd => (ADD, 0),
        Op::GroupNonUniformFAdd => (of(Op::FAdd)?, 0),
        Op::GroupNonUniformIMul => (MULTIPLY, 1),
        Op::GroupNonUniformFMul => (of(Op::FMul)?, float(1.0)),
        Op::GroupNonUniformUMin => (UNSIGNED_MIN, all),
        Op::GroupNonUniformSMin => (of_extended(Std::SMin)?, all >> 1),
        Op::GroupNonUniformFMin => (of_extended(Std::FMin)?, float(f64::INFINITY)),
        Op::GroupNonUniformUMax => (of_extended(Std::UMax)?, 0),
        Op::GroupNonUniformSMax => (of_extended(Std::SMax)?, all ^ all >> 1),
        Op::GroupNonUniformFMax => (of_extended(Std::FMax)?, float(f64::NEG_INFINITY)),
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => (AND, all),
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => (OR, 0),
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => (XOR, 0),
        _ => return None,
    })
}

/// What an atomic instruction stores, from the old value and its operands.
pub fn of_atomic(op: Op) -> Option<Rule> {
    Some(match op {
        Op::AtomicStore | Op::AtomicExchange => (unsigned!(|_old, new| new), Spread::Replaced),
        Op::AtomicCompareExchange => (
            unsigned!(|old, new, wanted| if old == wanted { new } else { old }),
            Spread::All,
        ),
        Op::AtomicIIncrement | Op::AtomicIAdd => ADD,
        Op::AtomicIDecrement | Op::AtomicISub => SUBTRACT,
        Op::AtomicUMin => UNSIGNED_MIN,
        Op::AtomicSMin => of_extended(Std::SMin)?,
        Op::AtomicUMax => of_extended(Std::UMax)?,
        Op::AtomicSMax => of_extended(Std::SMax)?,
        Op::AtomicAnd => AND,
        Op::AtomicOr => OR,
        Op::AtomicXor => XOR,
        _ => return None,
    })
}
