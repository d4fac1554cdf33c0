//! What every part of decoding shares.

use rspirv::spirv::Op;

use crate::model::program::finding::GaveUp;
use crate::shader::spirv::Instruction;

pub type Id = u32;

pub type Decoded<T> = Result<T, GaveUp>;

/// The most steps, and the most registers.
pub const MAX_SIZE: usize = 1 << 22;

pub fn unknown(instruction: Instruction) -> GaveUp {
    GaveUp::Unknown(match Op::from_u32(instruction.opcode()) {
        Some(op) => format!("Op{op:?}"),
        None => format!("instruction {}", instruction.opcode()),
    })
}
