//! Edits that leave a user's module doing the same, and make it look to a host like any other: one
//! entry point named `main`, no constants left to specialize, and bindings from 0 in set 0.

use std::collections::HashMap;

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use crate::model::shape::{Number, Scalar};
use crate::shader::spirv::{self, Instruction, edited, encode, instructions};

/// For the resources that no code names.
const FIRST_SPARE_BINDING: u32 = 1 << 10;

fn is_compute_entry(instruction: &Instruction) -> bool {
    instruction.is(Op::EntryPoint) && instruction.operand(0) == ExecutionModel::GLCompute as u32
}

fn is_mode(instruction: Instruction) -> bool {
    instruction.is(Op::ExecutionMode) || instruction.is(Op::ExecutionModeId)
}

/// The names of the compute shaders.
pub fn entry_points(module: &[u32]) -> Vec<String> {
    let all = instructions(module).filter(is_compute_entry);
    all.map(|it| spirv::text(it.operands_from(2))).collect()
}

/// With only the one at this place among the [`entry_points`].
pub fn with_entry_point(module: &[u32], place: usize) -> Vec<u32> {
    let Some(kept) = instructions(module).filter(is_compute_entry).nth(place) else {
        return module.into();
    };
    edited(module, |it| {
        if it.0 == kept.0 {
            let mut after_name = it.operands_from(2).iter();
            after_name.find(|&&word| word >> 24 == 0);
            let name = [u32::from_le_bytes(*b"main"), 0];
            let operands = [&it.0[1..3], &name, after_name.as_slice()].concat();
            return Some(encode(Op::EntryPoint, &operands));
        }
        let is_other = it.is(Op::EntryPoint) || is_mode(it) && it.operand(0) != kept.operand(1);
        is_other.then(Vec::new)
    })
}

pub struct SpecConstant {
    pub id: u32,
    /// Its `constant_id`.
    pub number: u32,
    pub name: Option<String>,
    pub scalar: Scalar,
    /// Whether it is a side of the workgroup.
    pub is_size: bool,
}

/// The ids of the constants that give the workgroup's size.
fn sides(module: &[u32]) -> &[u32] {
    let whole = instructions(module).find(|it| it.is_built_in(BuiltIn::WorkgroupSize));
    let gives_them = |it: &Instruction| match whole {
        Some(whole) => it.is(Op::SpecConstantComposite) && it.operand(1) == whole.operand(0),
        None => is_mode(*it) && it.operand(1) == ExecutionMode::LocalSizeId as u32,
    };
    instructions(module)
        .find(gives_them)
        .map_or(&[], |it| it.operands_from(2))
}

pub fn spec_constants(module: &[u32]) -> Vec<SpecConstant> {
    let (mut names, mut numbers, mut types) = (HashMap::new(), HashMap::new(), HashMap::new());
    let (mut all, sides) = (Vec::new(), sides(module));
    for it in instructions(module) {
        let [first, second, third] = [0, 1, 2].map(|index| it.operand(index));
        let mut scalar = |width, number| _ = types.insert(first, Scalar { width, number });
        match Op::from_u32(it.opcode()) {
            Some(Op::Name) => _ = names.insert(first, spirv::text(it.operands_from(1))),
            Some(Op::Decorate) if second == Decoration::SpecId as u32 => {
                numbers.insert(first, third);
            }
            Some(Op::TypeBool) => scalar(1, Number::Unsigned),
            Some(Op::TypeInt) if third == 0 => scalar(second, Number::Unsigned),
            Some(Op::TypeInt) => scalar(second, Number::Signed),
            Some(Op::TypeFloat) => scalar(second, Number::Float),
            Some(Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse) => {
                let known = numbers.get(&second).zip(types.get(&first));
                all.extend(known.map(|(&number, &scalar)| SpecConstant {
                    id: second,
                    number,
                    name: names.get(&second).cloned(),
                    scalar,
                    is_size: sides.contains(&second),
                }));
            }
            _ => {}
        }
    }
    all
}

/// With these bits as the constants' defaults.
pub fn specialized(module: &[u32], values: &[(&SpecConstant, u64)]) -> Vec<u32> {
    edited(module, |it| {
        let is_constant = it.is_in(Op::SpecConstantTrue, Op::SpecConstant);
        let mut all = values.iter().filter(|_| is_constant);
        let &(constant, bits) = all.rfind(|(constant, _)| constant.id == it.operand(1))?;
        let start = [it.operand(0), constant.id];
        let Scalar { width, number } = constant.scalar;
        // A narrow signed literal is extended to its word.
        let low = match number {
            Number::Signed if width < 32 => (bits as i32) << (32 - width) >> (32 - width),
            _ => bits as i32,
        };
        let words = [low as u32, (bits >> 32) as u32];
        Some(match (width, bits) {
            (1, 0) => encode(Op::SpecConstantFalse, &start),
            (1, _) => encode(Op::SpecConstantTrue, &start),
            (64, _) => encode(Op::SpecConstant, &[start, words].concat()),
            _ => encode(Op::SpecConstant, &[&start, &words[..1]].concat()),
        })
    })
}

/// `bindings` are by the variables' ids. The size is spelled out, since only Vulkan 1.3 takes it from constants.
pub fn laid_out(module: &[u32], bindings: &HashMap<u32, u32>, size: [u32; 3]) -> Vec<u32> {
    let mut spare = FIRST_SPARE_BINDING;
    edited(module, |it| {
        let [id, kind] = [0, 1].map(|index| it.operand(index));
        if is_mode(it) && kind == ExecutionMode::LocalSizeId as u32 {
            let mode = [id, ExecutionMode::LocalSize as u32];
            return Some(encode(Op::ExecutionMode, &[&mode[..], &size].concat()));
        }
        let number = match Decoration::from_u32(kind).filter(|_| it.is(Op::Decorate))? {
            Decoration::DescriptorSet => 0,
            Decoration::Binding => bindings.get(&id).copied().unwrap_or_else(|| {
                spare += 1;
                spare
            }),
            _ => return None,
        };
        Some(encode(Op::Decorate, &[id, kind, number]))
    })
}
