//! A scalar as it lies in memory, and as the operators take it: its bits, in a `u64`.

use super::input::{all_ones, float};
use super::operator::identity;
use crate::model::axes::values::{Op, Type};
use crate::model::program::buffers::POISON;

pub fn store(ty: Type, memory: &mut [u8], offset: u32, value: u64) {
    let offset = offset as usize;
    match ty.bytes() {
        8 => memory.as_chunks_mut().0[offset] = value.to_le_bytes(),
        _ => memory.as_chunks_mut().0[offset] = (value as u32).to_le_bytes(),
    }
}

pub fn load(ty: Type, memory: &[u8], offset: u32) -> u64 {
    let offset = offset as usize;
    match ty.bytes() {
        8 => u64::from_le_bytes(memory.as_chunks().0[offset]),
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

pub fn to_bytes(ty: Type, values: &[u64]) -> Vec<u8> {
    let mut bytes = vec![0; values.len() * ty.bytes() as usize];
    for (offset, &value) in (0..).zip(values) {
        store(ty, &mut bytes, offset, value);
    }
    bytes
}
