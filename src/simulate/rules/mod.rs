//! The rule of each scalar instruction.

/// Makes a rule of what an instruction does for one lane.
macro_rules! rule {
    ($one:expr) => {
        $crate::simulate::formula::Rule::new(|results, operands, widths| {
            $crate::simulate::formula::each_lane(results, operands, widths, $one)
        })
    };
}
// Each does the same for an expression over the first operands, read as one kind of number.
macro_rules! unsigned {
    (|$($name:ident),+| $result:expr) => {
        rule!(|[$($name,)+ ..], _| Some($result as u64))
    };
}
macro_rules! signed {
    (|$($name:ident),+| $result:expr) => {
        rule!(|operands, widths| {
            let [$($name,)+ ..] = operands.map(|it| $crate::model::shape::signed(it, widths.operand));
            Some($result as u64)
        })
    };
}
/// With a condition, the result is undefined where that is false.
macro_rules! floats {
    (|$($name:ident),+| $result:expr $(, if $condition:expr)?) => {
        rule!(|operands, widths| {
            let [$($name,)+ ..] = operands.map(|it| $crate::model::shape::float(it, widths.operand));
            $(let () = $condition.then_some(())?;)?
            Some($crate::model::shape::float_bits($result, widths.result))
        })
    };
}
pub(super) use {floats, rule, unsigned};

mod fractions;
mod glsl;
mod integers;

use rspirv::spirv::{GlslStd450Op as Std, Op};

use super::formula::{Rule, Spread};
use crate::model::shape::{float_bits, ones};
pub use fractions::*;
pub use glsl::*;
pub use integers::*;

/// The rule of an instruction that works on each component by itself.
pub fn of(op: Op) -> Option<Rule> {
    on_integers(op).or_else(|| on_floats(op))
}

/// The rule of a subgroup scan, and its identity at a width. AMD has older names for some.
pub fn of_scan(op: Op, width: u32) -> Option<(Rule, u64)> {
    let (all, float) = (ones(width), |value| float_bits(value, width));
    Some(match op {
        Op::GroupNonUniformIAdd | Op::GroupIAdd | Op::GroupIAddNonUniformAMD => (ADD, 0),
        Op::GroupNonUniformFAdd | Op::GroupFAdd | Op::GroupFAddNonUniformAMD => (ADD_FLOATS, 0),
        Op::GroupNonUniformIMul => (MULTIPLY, 1),
        Op::GroupNonUniformFMul => (MULTIPLY_FLOATS, float(1.0)),
        Op::GroupNonUniformUMin | Op::GroupUMin | Op::GroupUMinNonUniformAMD => (UNSIGNED_MIN, all),
        Op::GroupNonUniformSMin | Op::GroupSMin | Op::GroupSMinNonUniformAMD => {
            (of_glsl(Std::SMin)?, all >> 1)
        }
        Op::GroupNonUniformFMin | Op::GroupFMin | Op::GroupFMinNonUniformAMD => {
            (of_glsl(Std::FMin)?, float(f64::INFINITY))
        }
        Op::GroupNonUniformUMax | Op::GroupUMax | Op::GroupUMaxNonUniformAMD => {
            (of_glsl(Std::UMax)?, 0)
        }
        Op::GroupNonUniformSMax | Op::GroupSMax | Op::GroupSMaxNonUniformAMD => {
            (of_glsl(Std::SMax)?, all ^ all >> 1)
        }
        Op::GroupNonUniformFMax | Op::GroupFMax | Op::GroupFMaxNonUniformAMD => {
            (of_glsl(Std::FMax)?, float(f64::NEG_INFINITY))
        }
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => (AND, all),
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => (OR, 0),
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => (XOR, 0),
        _ => return None,
    })
}

/// What an atomic instruction stores, from the old value and its operands.
pub fn of_atomic(op: Op) -> Option<Rule> {
    Some(match op {
        Op::AtomicStore | Op::AtomicExchange => {
            unsigned!(|_old, new| new).spreading(Spread::AllButFirst)
        }
        Op::AtomicCompareExchange => {
            unsigned!(|old, new, wanted| if old == wanted { new } else { old })
        }
        Op::AtomicIIncrement | Op::AtomicIAdd => ADD,
        Op::AtomicIDecrement | Op::AtomicISub => SUBTRACT,
        Op::AtomicUMin => UNSIGNED_MIN,
        Op::AtomicSMin => of_glsl(Std::SMin)?,
        Op::AtomicUMax => of_glsl(Std::UMax)?,
        Op::AtomicSMax => of_glsl(Std::SMax)?,
        Op::AtomicAnd => AND,
        Op::AtomicOr => OR,
        Op::AtomicXor => XOR,
        Op::AtomicFAddEXT => ADD_FLOATS,
        Op::AtomicFMinEXT => of_glsl(Std::FMin)?,
        Op::AtomicFMaxEXT => of_glsl(Std::FMax)?,
        _ => return None,
    })
}
