//! The core instructions on integers and booleans.

use rspirv::spirv::Op;

use crate::model::program::finding::NoResult;
use crate::model::shape::{ones, signed};
use crate::simulate::formula::{Rule, Spread, Widths};

pub const COPY: Rule = unsigned!(|a| a);
pub const SIGN_EXTEND: Rule = signed!(|a| a);
pub const ADD: Rule = unsigned!(|a, b| a.wrapping_add(b));
pub const SUBTRACT: Rule = unsigned!(|a, b| a.wrapping_sub(b));
pub const MULTIPLY: Rule = unsigned!(|a, b| a.wrapping_mul(b));
pub const AND: Rule = unsigned!(|a, b| a & b);
/// With a constant second.
pub const MASK: Rule = AND.spreading(Spread::Bits(1));
pub const OR: Rule = unsigned!(|a, b| a | b).spreading(Spread::Bits(2));
pub const XOR: Rule = unsigned!(|a, b| a ^ b);
pub const BOTH: Rule = AND.spreading(Spread::Unless(false));
pub const EITHER: Rule = OR.spreading(Spread::Unless(true));
pub const EQUAL: Rule = unsigned!(|a, b| a == b);
pub const NOT_EQUAL: Rule = unsigned!(|a, b| a != b);
pub const COUNT_BITS: Rule = unsigned!(|a| a.count_ones());
pub const UNSIGNED_MIN: Rule = unsigned!(|a, b| a.min(b));
pub const SELECT: Rule = unsigned!(|a, b, c| if a != 0 { b } else { c }).spreading(Spread::Select);
pub const SHIFT_LEFT: Rule =
    rule!(|[a, by, _], widths| (by < widths.result.into()).then(|| a << by))
        .lacking(NoResult::Shift)
        .spreading(Spread::Bits(1));
pub const SHIFT_RIGHT: Rule =
    rule!(|[a, by, _], widths| (by < widths.operand.into()).then(|| a >> by))
        .lacking(NoResult::Shift)
        .spreading(Spread::Bits(1));
/// The bits that a field covers, from its offset and its count of bits.
pub const FIELD_MASK: Rule = rule!(field_mask).lacking(NoResult::Shift);
/// From a word, the bits to put in, and their mask.
pub const INSERT: Rule =
    unsigned!(|word, bits, mask| word & !mask | bits & mask).spreading(Spread::Bits(2));

fn field_mask([offset, count, _]: [u64; 3], widths: Widths) -> Option<u64> {
    (offset.saturating_add(count) <= widths.result.into())
        .then(|| ones(count as u32).unbounded_shl(offset as u32))
}

fn field([a, offset, count]: [u64; 3], widths: Widths) -> Option<u64> {
    Some((a & field_mask([offset, count, 0], widths)?).unbounded_shr(offset as u32))
}

pub(super) fn on_integers(op: Op) -> Option<Rule> {
    Some(match op {
        Op::IAdd => ADD,
        Op::ISub => SUBTRACT,
        Op::IMul => MULTIPLY,
        Op::SNegate => unsigned!(|a| a.wrapping_neg()),
        Op::UDiv => rule!(|[a, b, _], _| a.checked_div(b)),
        Op::UMod => rule!(|[a, b, _], _| a.checked_rem(b)),
        Op::SDiv => signed!(|a, b| a.checked_div(b)?),
        Op::SRem | Op::SMod => {
            signed!(|a, b| (a >= 0 && b > 0).then(|| a % b)?).lacking(NoResult::Remainder)
        }
        Op::BitwiseAnd => AND,
        Op::BitwiseOr => OR,
        Op::BitwiseXor => XOR,
        Op::LogicalAnd => BOTH,
        Op::LogicalOr => EITHER,
        Op::Not | Op::LogicalNot => unsigned!(|a| !a),
        Op::Select => SELECT,
        Op::UConvert => COPY,
        Op::SConvert => SIGN_EXTEND,
        Op::ShiftLeftLogical => SHIFT_LEFT,
        Op::ShiftRightLogical => SHIFT_RIGHT,
        Op::ShiftRightArithmetic => rule!(|[a, by, _], widths| {
            (by < widths.operand.into()).then(|| (signed(a, widths.operand) >> by) as u64)
        })
        .lacking(NoResult::Shift)
        .spreading(Spread::Bits(1)),
        Op::BitReverse => rule!(|[a, ..], widths| Some(a.reverse_bits() >> (64 - widths.operand))),
        Op::BitFieldUExtract => rule!(field)
            .lacking(NoResult::Shift)
            .spreading(Spread::Bits(1)),
        Op::BitFieldSExtract => rule!(|operands, widths| {
            Some(signed(field(operands, widths)?, operands[2].max(1) as u32) as u64)
        })
        .lacking(NoResult::Shift)
        .spreading(Spread::Bits(1)),
        Op::BitCount => COUNT_BITS,
        Op::IEqual | Op::LogicalEqual => EQUAL,
        Op::INotEqual | Op::LogicalNotEqual => NOT_EQUAL,
        Op::ULessThan => unsigned!(|a, b| a < b),
        Op::ULessThanEqual => unsigned!(|a, b| a <= b),
        Op::UGreaterThan => unsigned!(|a, b| a > b),
        Op::UGreaterThanEqual => unsigned!(|a, b| a >= b),
        Op::SLessThan => signed!(|a, b| a < b),
        Op::SLessThanEqual => signed!(|a, b| a <= b),
        Op::SGreaterThan => signed!(|a, b| a > b),
        Op::SGreaterThanEqual => signed!(|a, b| a >= b),
        _ => return None,
    })
}

/// The two halves of an instruction that gives a carry, a borrow or a high word too.
pub fn of_pair(op: Op) -> Option<[Rule; 2]> {
    Some(match op {
        Op::IAddCarry => [
            ADD,
            rule!(|[a, b, _], widths| {
                Some(((u128::from(a) + u128::from(b)) >> widths.result) as u64)
            }),
        ],
        Op::ISubBorrow => [SUBTRACT, unsigned!(|a, b| a < b)],
        Op::UMulExtended => [
            MULTIPLY,
            rule!(|[a, b, _], widths| {
                Some(((u128::from(a) * u128::from(b)) >> widths.result) as u64)
            }),
        ],
        Op::SMulExtended => [
            MULTIPLY,
            rule!(|operands, widths| {
                let [a, b, _] = operands.map(|bits| i128::from(signed(bits, widths.operand)));
                Some(((a * b) >> widths.result) as u64)
            }),
        ],
        _ => return None,
    })
}

/// A sum that stops at the limits of its type.
pub fn saturating_add(is_signed: bool) -> Rule {
    if !is_signed {
        return rule!(|[a, b, _], widths| Some(a.saturating_add(b).min(ones(widths.result))));
    }
    rule!(|operands, widths| {
        let [a, b, _] = operands.map(|bits| signed(bits, widths.operand));
        let most = ones(widths.result - 1) as i64;
        Some(a.saturating_add(b).clamp(!most, most) as u64)
    })
}
