//! Elements as they lie in memory. They travel as their bits, in a `u64`.

use super::input::{all_ones, float};
use super::operator::identity;
use crate::model::axes::values::{Op, Type};
use crate::model::trial::POISON;

pub fn store(ty: Type, memory: &mut [u8], offset: u32, value: u64) {
    let offset = offset as usize;
    match ty {
        Type::U64 => memory.as_chunks_mut().0[offset] = value.to_le_bytes(),
        _ => memory.as_chunks_mut().0[offset] = (value as u32).to_le_bytes(),
    }
}

pub fn load(ty: Type, memory: &[u8], offset: u32) -> u64 {
    let offset = offset as usize;
    match ty {
        Type::U64 => u64::from_le_bytes(memory.as_chunks().0[offset]),
        _ => u32::from_le_bytes(memory.as_chunks().0[offset]).into(),
    }
}

/// What an element holds if nothing has stored to it.
pub fn poison(ty: Type) -> u64 {
    (u64::from(POISON) * 0x1_0000_0001) & all_ones(ty)
}

/// The identity; or for floats the nearest finite value, since Vulkan lets a driver assume that no
/// input is infinite.
pub fn neutral(op: Op, ty: Type) -> u64 {
    match (ty, identity(op, ty)) {
        (Type::F32, bits) => float(f32::from_bits(bits as u32).clamp(f32::MIN, f32::MAX)),
        (_, bits) => bits,
    }
}

/// Vulkan doesn't promise the sign of a zero.
pub fn differ(ty: Type, expected: u64, actual: u64) -> bool {
    let both_zero = ty == Type::F32 && (expected | actual) & 0x7fff_ffff == 0;
    expected != actual && !both_zero
}

/// None if no element differs.
pub fn count_wrong(ty: Type, expected: &[u8], actual: &[u8]) -> Option<u64> {
    if expected == actual {
        return None;
    }
    let is_wrong = |&at: &u32| differ(ty, load(ty, expected, at), load(ty, actual, at));
    let all = 0..(expected.len() as u64 / ty.bytes()) as u32;
    Some(all.filter(is_wrong).count() as u64).filter(|&count| count > 0)
}
