//! A scalar as it lies in memory, and as the operators take it: its bits, in a `u64`.

use super::floats;
use super::input::all_ones;
use super::operator::identity;
use crate::model::axes::values::{Op, Type};
use crate::model::program::buffers::POISON;

pub fn store(ty: Type, memory: &mut [u8], offset: u32, value: u64) {
    let offset = offset as usize;
    match ty.bytes() {
        8 => memory.as_chunks_mut().0[offset] = value.to_le_bytes(),
        2 => memory.as_chunks_mut().0[offset] = (value as u16).to_le_bytes(),
        _ => memory.as_chunks_mut().0[offset] = (value as u32).to_le_bytes(),
    }
}

pub fn load(ty: Type, memory: &[u8], offset: u32) -> u64 {
    let offset = offset as usize;
    match ty.bytes() {
        8 => u64::from_le_bytes(memory.as_chunks().0[offset]),
        2 => u16::from_le_bytes(memory.as_chunks().0[offset]).into(),
        _ => u32::from_le_bytes(memory.as_chunks().0[offset]).into(),
    }
}

/// What the scalar at an offset holds if nothing has stored to it.
pub fn poison(ty: Type, offset: u32) -> u64 {
    let shift = u64::from(offset) * ty.bytes() % 4 * 8;
    (u64::from(POISON) * 0x1_0000_0001) >> shift & all_ones(ty)
}

/// The identity; or for floats the nearest finite value, since Vulkan lets a driver assume that no
/// input is infinite.
pub fn neutral(op: Op, ty: Type) -> u64 {
    let bits = identity(op, ty);
    if !ty.is_float() {
        return bits;
    }
    let largest = floats::largest(ty);
    floats::bits(ty, floats::value(ty, bits).clamp(-largest, largest))
}

pub fn to_bytes(ty: Type, values: &[u64]) -> Vec<u8> {
    let mut bytes = vec![0; values.len() * ty.bytes() as usize];
    for (offset, &value) in (0..).zip(values) {
        store(ty, &mut bytes, offset, value);
    }
    bytes
}
