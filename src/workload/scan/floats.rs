//! Floats of either size, as their bits.

use half::f16;

use crate::model::axes::values::Type;

pub fn bits(ty: Type, value: f32) -> u64 {
    match ty {
        Type::F16 => f16::from_f32(value).to_bits().into(),
        _ => value.to_bits().into(),
    }
}

pub fn value(ty: Type, bits: u64) -> f32 {
    match ty {
        Type::F16 => f16::from_bits(bits as u16).to_f32(),
        _ => f32::from_bits(bits as u32),
    }
}

/// Its significant bits. Whole numbers up to 2 to this power are exact.
pub fn digits(ty: Type) -> u32 {
    match ty {
        Type::F16 => f16::MANTISSA_DIGITS,
        _ => f32::MANTISSA_DIGITS,
    }
}

pub fn largest(ty: Type) -> f32 {
    match ty {
        Type::F16 => f16::MAX.to_f32(),
        _ => f32::MAX,
    }
}

pub fn sign(ty: Type) -> u64 {
    1 << (8 * ty.bytes() - 1)
}
