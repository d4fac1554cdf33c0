//! Elements as they lie in memory. They travel as their bits, in a `u64`.

use super::input::all_ones;
use crate::model::trial::POISON;
use crate::model::values::Type;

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

/// Vulkan doesn't promise the sign of a zero.
pub fn differ(ty: Type, expected: u64, actual: u64) -> bool {
    let both_zero = ty == Type::F32 && (expected | actual) & 0x7fff_ffff == 0;
    expected != actual && !both_zero
}
