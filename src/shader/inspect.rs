//! Checks that a module is what its name says, and finds what it needs of a device.

use std::collections::BTreeSet;

use rspirv::spirv::{
    BuiltIn, Capability, LoopControl, Op as Spv, Scope, SelectionControl, StorageClass,
};

use super::job::Promise;
use super::resources;
use super::spirv::{self, Instruction, instructions};
use crate::model::axes::values::{Op, Scan, Type};
use crate::model::device::Feature;
use crate::model::device::dialect::Vulkan;
use crate::model::device::extension::{EXTENSIONS, Extension, ZEROED_SHARED_MEMORY};
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;

fn native_instruction(op: Op, ty: Type) -> Spv {
    let by_type = |unsigned, signed, float| match ty {
        _ if ty.is_float() => float,
        Type::I32 => signed,
        _ => unsigned,
    };
    match op {
        Op::Plus | Op::Affine | Op::Sort => by_type(
            Spv::GroupNonUniformIAdd,
            Spv::GroupNonUniformIAdd,
            Spv::GroupNonUniformFAdd,
        ),
        Op::Ballot | Op::Compact => Spv::GroupNonUniformBallotBitCount,
        Op::Mul => by_type(
            Spv::GroupNonUniformIMul,
            Spv::GroupNonUniformIMul,
            Spv::GroupNonUniformFMul,
        ),
        Op::Min => by_type(
            Spv::GroupNonUniformUMin,
            Spv::GroupNonUniformSMin,
            Spv::GroupNonUniformFMin,
        ),
        Op::Max => by_type(
            Spv::GroupNonUniformUMax,
            Spv::GroupNonUniformSMax,
            Spv::GroupNonUniformFMax,
        ),
        Op::And => Spv::GroupNonUniformBitwiseAnd,
        Op::Or => Spv::GroupNonUniformBitwiseOr,
        Op::Xor => Spv::GroupNonUniformBitwiseXor,
    }
}

/// How a module breaks its promise, if it does.
pub fn broken_promise(module: &[u32], promise: Promise) -> Option<String> {
    match promise {
        Promise::Nothing => None,
        Promise::Native { op, ty, kind } | Promise::NativeAndTotals { op, ty, kind } => {
            let has_totals = matches!(promise, Promise::NativeAndTotals { .. });
            let is_total =
                |found| has_totals && kind != Scan::Reduce && found == Some(Scan::Reduce);
            let wanted = native_instruction(op, ty);
            let kinds: Vec<_> = instructions(module)
                .filter(|i| i.is(wanted))
                .map(|i| i.scan_kind())
                .filter(|&found| !is_total(found))
                .collect();
            (kinds.is_empty() || kinds.iter().any(|&found| found != Some(kind)))
                .then(|| format!("the compiler didn't emit Op{wanted:?} as an {kind} operation"))
        }
        Promise::Ballots => (!instructions(module).any(|it| it.is(Spv::GroupNonUniformBallot)))
            .then(|| "the compiler didn't emit OpGroupNonUniformBallot".into()),
        Promise::ShufflesOnly => other_than_shuffles(module, None),
        Promise::ShufflesAndBallots => {
            other_than_shuffles(module, Some(Capability::GroupNonUniformBallot))
        }
    }
}

fn other_than_shuffles(module: &[u32], also: Option<Capability>) -> Option<String> {
    let allowed = [
        Some(Capability::GroupNonUniformShuffle),
        Some(Capability::GroupNonUniformShuffleRelative),
        also,
    ];
    let mut needed = instructions(module).filter_map(|instruction| instruction.capability());
    let other = needed.find(|&needed| !allowed.contains(&Some(needed)))?;
    Some(format!("the emulated module uses {other:?}"))
}

/// Whether a device can run a module.
pub fn check_support(module: &[u32], limits: &Limits) -> Result<(), Unsupported> {
    let vulkan = Vulkan::of_module(module);
    if vulkan > limits.vulkan {
        return Err(Unsupported::Vulkan(vulkan));
    }
    (extensions(module).iter()).try_for_each(|name| limits.require_extension(name))?;
    limits.require(&needs(module)?)?;
    let (bytes, limit) = (resources::shared_bytes(module), limits.max_shared_bytes);
    if bytes > limit {
        return Err(Unsupported::SharedMemory { bytes, limit });
    }
    Ok(())
}

/// The extensions that a module needs. From the version of SPIR-V that took one in, it doesn't name it.
pub fn extensions(module: &[u32]) -> BTreeSet<String> {
    let needed = |instruction: Instruction| match Spv::from_u32(instruction.opcode())? {
        Spv::Extension => Some(spirv::text(instruction.operands_from(0))),
        Spv::Capability => {
            let extension = extension_that_gives(Capability::from_u32(instruction.operand(0))?)?;
            Some(extension.spirv.into())
        }
        Spv::Variable => match instruction.operands_from(2) {
            &[class, _initializer] if class == StorageClass::Workgroup as u32 => {
                Some(ZEROED_SHARED_MEMORY.into())
            }
            _ => None,
        },
        _ => None,
    };
    instructions(module).filter_map(needed).collect()
}

fn extension_that_gives(capability: Capability) -> Option<&'static Extension> {
    EXTENSIONS
        .iter()
        .find(|it| it.capabilities.contains(&capability))
}

/// The features that a module needs, or a capability that the program never enables.
pub fn needs(module: &[u32]) -> Result<Vec<Feature>, Unsupported> {
    let mut features = Vec::new();
    let mut extended_types = Vec::new();
    for instruction in instructions(module) {
        let first = instruction.operand(0);
        if instruction.is(Spv::TypeInt) && instruction.operand(1) != 32
            || instruction.is(Spv::TypeFloat) && instruction.operand(1) < 32
            || instruction.is(Spv::TypeVector) && extended_types.contains(&instruction.operand(1))
        {
            extended_types.push(first);
        } else if instruction.capability().is_some() && extended_types.contains(&first) {
            features.push(Feature::ExtendedTypes);
        } else if instruction.is(Spv::Capability) {
            features.push(match Capability::from_u32(first) {
                Some(
                    Capability::Shader
                    | Capability::Matrix
                    | Capability::DeviceGroup
                    | Capability::Sampled1D
                    | Capability::Image1D
                    | Capability::SampledBuffer
                    | Capability::ImageBuffer
                    | Capability::ImageQuery
                    | Capability::StorageImageExtendedFormats
                    | Capability::GroupNonUniform,
                ) => {
                    continue;
                }
                Some(Capability::GroupNonUniformVote) => Feature::Vote,
                Some(Capability::GroupNonUniformArithmetic) => Feature::Arithmetic,
                Some(Capability::GroupNonUniformBallot) => Feature::Ballot,
                Some(Capability::GroupNonUniformShuffle) => Feature::Shuffle,
                Some(Capability::GroupNonUniformShuffleRelative) => Feature::ShuffleRelative,
                Some(Capability::GroupNonUniformClustered) => Feature::Clustered,
                Some(Capability::GroupNonUniformQuad) => Feature::Quad,
                Some(Capability::Int64) => Feature::Int64,
                Some(Capability::Int16) => Feature::Int16,
                Some(Capability::Float16) => Feature::Float16,
                Some(Capability::Float64) => Feature::Float64,
                Some(Capability::Int8) => Feature::Int8,
                Some(other) if extension_that_gives(other).is_some() => continue,
                other => {
                    let name = other
                        .map_or_else(|| first.to_string(), |capability| format!("{capability:?}"));
                    return Err(Unsupported::Capability(name));
                }
            });
        }
    }
    Ok(features)
}

/// Those that are sure to run. The library keeps the ones for other widths under a branch hint,
/// or in a loop with no hint.
pub fn count_shuffles(module: &[u32]) -> u32 {
    let mut shuffles = 0;
    let mut skips_to = None;
    for instruction in instructions(module) {
        let [first, second, third] = [0, 1, 2].map(|index| instruction.operand(index));
        match (Spv::from_u32(instruction.opcode()), skips_to) {
            (Some(Spv::Label), Some(merge)) if merge == first => skips_to = None,
            (_, Some(_)) => {}
            (Some(Spv::SelectionMerge), _) if second == SelectionControl::DONT_FLATTEN.bits() => {
                skips_to = Some(first)
            }
            (Some(Spv::LoopMerge), _) if third == LoopControl::NONE.bits() => {
                skips_to = Some(first)
            }
            _ => shuffles += u32::from(instruction.is_shuffle()),
        }
    }
    shuffles
}

pub fn count_loops(module: &[u32]) -> usize {
    instructions(module)
        .filter(|instruction| instruction.opcode() == Spv::LoopMerge as u32)
        .count()
}

/// Whether a module has workgroup barriers besides the two with which subgroups draw their
/// tickets where there is no `SubgroupId`.
pub fn has_own_barriers(module: &[u32]) -> bool {
    let (mut scopes, mut barriers, mut tickets) = (Vec::new(), 0, 2);
    for instruction in instructions(module) {
        let [first, second, third] = [0, 1, 2].map(|index| instruction.operand(index));
        match Spv::from_u32(instruction.opcode()) {
            _ if instruction.is_built_in(BuiltIn::SubgroupId) => tickets = 0,
            Some(Spv::Constant) if third == Scope::Workgroup as u32 => scopes.push(second),
            Some(Spv::ControlBarrier) if scopes.contains(&first) => barriers += 1,
            _ => {}
        }
    }
    barriers > tickets
}
