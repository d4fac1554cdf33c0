//! Reading and editing SPIR-V as words, which also works for instructions that are new to us.

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, GroupOperation, Op};

use super::job::Finish;
use crate::model::axes::values::Scan;
use crate::model::program::build::Size;

pub const HEADER_WORDS: usize = 5;
/// SPIR-V 1.3, as a header has it.
const FIRST_WITH_SUBGROUPS: u32 = 0x1_0300;

#[derive(Clone, Copy)]
pub struct Instruction<'a>(pub &'a [u32]);

impl<'a> Instruction<'a> {
    pub fn opcode(&self) -> u32 {
        self.0[0] & 0xffff
    }

    pub fn is(&self, op: Op) -> bool {
        self.opcode() == op as u32
    }

    pub fn is_in(&self, first: Op, last: Op) -> bool {
        (first as u32..=last as u32).contains(&self.opcode())
    }

    /// Counts the result's type and id too.
    pub fn operand(&self, index: usize) -> u32 {
        self.0.get(index + 1).copied().unwrap_or(u32::MAX)
    }

    pub fn operands_from(&self, index: usize) -> &'a [u32] {
        self.0.get(index + 1..).unwrap_or_default()
    }

    pub fn is_arithmetic(&self) -> bool {
        self.is_in(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor)
    }

    pub fn is_shuffle(&self) -> bool {
        self.is_in(Op::GroupNonUniformShuffle, Op::GroupNonUniformShuffleDown)
    }

    /// The kind of a subgroup scan or bit count.
    pub fn scan_kind(&self) -> Option<Scan> {
        let scans = self.is_arithmetic() || self.is(Op::GroupNonUniformBallotBitCount);
        match GroupOperation::from_u32(self.operand(3)).filter(|_| scans)? {
            GroupOperation::Reduce => Some(Scan::Reduce),
            GroupOperation::InclusiveScan => Some(Scan::Inclusive),
            GroupOperation::ExclusiveScan => Some(Scan::Exclusive),
            _ => None,
        }
    }

    /// The subgroup capability that this instruction needs, beyond the basic one.
    pub fn capability(&self) -> Option<Capability> {
        Some(if self.scan_kind().is_some() && self.is_arithmetic() {
            Capability::GroupNonUniformArithmetic
        } else if self.is_arithmetic() && self.operand(3) == GroupOperation::ClusteredReduce as u32
        {
            Capability::GroupNonUniformClustered
        } else if self.is_arithmetic() || self.opcode() == PARTITION {
            Capability::from_u32(PARTITIONED)?
        } else if self.is_in(Op::GroupNonUniformAll, Op::GroupNonUniformAllEqual) {
            Capability::GroupNonUniformVote
        } else if self.is_in(
            Op::GroupNonUniformBroadcast,
            Op::GroupNonUniformBallotFindMSB,
        ) || self.is_lane_mask()
        {
            Capability::GroupNonUniformBallot
        } else if self.is_in(Op::GroupNonUniformShuffle, Op::GroupNonUniformShuffleXor) {
            Capability::GroupNonUniformShuffle
        } else if self.is_shuffle() {
            Capability::GroupNonUniformShuffleRelative
        } else if self.is_in(
            Op::GroupNonUniformQuadBroadcast,
            Op::GroupNonUniformQuadSwap,
        ) {
            Capability::GroupNonUniformQuad
        } else {
            return None;
        })
    }

    /// The built-in that it decorates something as.
    fn built_in(&self) -> Option<u32> {
        let decorates = self.is(Op::Decorate) && self.operand(1) == Decoration::BuiltIn as u32;
        decorates.then(|| self.operand(2))
    }

    pub fn is_built_in(&self, built_in: BuiltIn) -> bool {
        self.built_in() == Some(built_in as u32)
    }

    /// Whether it decorates a variable as one of the Subgroup*Mask built-ins.
    fn is_lane_mask(&self) -> bool {
        matches!(self.built_in(), Some(4416..=4420))
    }
}

// By number: these two were renamed from NV to EXT.
const PARTITION: u32 = 5296;
const PARTITIONED: u32 = 5297;

pub fn instructions(module: &[u32]) -> impl Iterator<Item = Instruction<'_>> {
    let mut rest = module.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (words, after) = rest.split_at_checked((*rest.first()? as usize >> 16).max(1))?;
        rest = after;
        Some(Instruction(words))
    })
}

pub fn encode(op: Op, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat()
}

/// None keeps an instruction, and nothing takes it out.
pub fn edited(module: &[u32], mut edit: impl FnMut(Instruction) -> Option<Vec<u32>>) -> Vec<u32> {
    let mut all: Vec<_> = module.iter().copied().take(HEADER_WORDS).collect();
    for instruction in instructions(module) {
        match edit(instruction) {
            Some(words) => all.extend(words),
            None => all.extend(instruction.0),
        }
    }
    all
}

pub fn size(module: &[u32]) -> Size {
    Size {
        instructions: instructions(module).count() as u64,
        bytes: module.len() as u64 * 4,
    }
}

/// Applies a job's workgroup size, and declares just the subgroup capabilities in use.
/// Some DXC versions add one that most drivers refuse, and older spirv-opt can't trim.
pub fn edit(module: &[u32], finish: &Finish) -> Vec<u32> {
    if module
        .get(1)
        .is_some_and(|&version| version < FIRST_WITH_SUBGROUPS)
    {
        return module.into();
    }
    let mut needed: Vec<_> = instructions(module)
        .filter_map(|i| i.capability())
        .map(|c| c as u32)
        .collect();
    needed.push(Capability::GroupNonUniform as u32);
    needed.sort_unstable();
    needed.dedup();
    let subgroup_capabilities =
        Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32;

    let mut edited: Vec<_> = module.iter().copied().take(HEADER_WORDS).collect();
    edited.extend(
        needed
            .iter()
            .flat_map(|&capability| encode(Op::Capability, &[capability])),
    );
    for instruction in instructions(module) {
        let first = instruction.operand(0);
        let redeclared = instruction.is(Op::Capability)
            && (subgroup_capabilities.contains(&first) || first == PARTITIONED);
        let unused = instruction.is(Op::Extension)
            && text(&instruction.0[1..]).ends_with("_shader_subgroup_partitioned")
            && !needed.contains(&PARTITIONED);
        // glslang gives GLSL's size again as a constant, which would win over the one set here.
        let size_again =
            instruction.is_built_in(BuiltIn::WorkgroupSize) && finish.workgroup.is_some();
        if redeclared || unused || size_again {
            continue;
        }
        let sizes = [
            ExecutionMode::LocalSize as u32,
            ExecutionMode::LocalSizeId as u32,
        ];
        let is_mode = instruction.is(Op::ExecutionMode) || instruction.is(Op::ExecutionModeId);
        match finish.workgroup {
            Some(x) if is_mode && sizes.contains(&instruction.operand(1)) => {
                edited.extend(encode(Op::ExecutionMode, &[first, sizes[0], x, 1, 1]));
            }
            _ => edited.extend(instruction.0),
        }
    }
    edited
}

/// The same module, in which a driver must keep `f32` infinities and NaNs as they are.
pub fn preserving_infinities(module: &[u32]) -> Vec<u32> {
    let mut edited: Vec<_> = module.iter().copied().take(HEADER_WORDS).collect();
    let capability = Capability::SignedZeroInfNanPreserve as u32;
    edited.extend(encode(Op::Capability, &[capability]));
    let name: Vec<u32> = bytemuck::pod_collect_to_vec(b"SPV_KHR_float_controls\0\0");
    let mut extension = Some(encode(Op::Extension, &name));
    for old in instructions(module) {
        edited.extend(
            extension
                .take_if(|_| !old.is(Op::Capability))
                .unwrap_or_default(),
        );
        edited.extend(old.0);
        if old.is(Op::EntryPoint) {
            let mode = ExecutionMode::SignedZeroInfNanPreserve as u32;
            edited.extend(encode(Op::ExecutionMode, &[old.operand(1), mode, 32]));
        }
    }
    edited
}

/// The same module, with false for each Boolean specialization constant.
pub fn with_switches_off(module: &[u32]) -> Vec<u32> {
    edited(module, |old| {
        old.is(Op::SpecConstantTrue)
            .then(|| encode(Op::SpecConstantFalse, old.operands_from(0)))
    })
}

/// A literal string operand.
pub fn text(words: &[u32]) -> String {
    let bytes: Vec<_> = words
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .take_while(|&byte| byte != 0)
        .collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn disassemble(module: &[u32]) -> String {
    use rspirv::binary::Disassemble;
    rspirv::dr::load_words(module).map_or_else(
        |error| format!("can't disassemble: {error}"),
        |module| module.disassemble(),
    )
}
