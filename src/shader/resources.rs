//! The variables that a module declares outside its functions: resources and shared memory.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::spirv::{self, Instruction, instructions};

/// The resources of the harness around a kernel file, the only ones that are bound: name, set and binding.
const BOUND: [(&str, Option<u32>, Option<u32>); 4] = [
    ("bench", None, None),
    ("bench_input", Some(0), Some(0)),
    ("bench_output", Some(0), Some(1)),
    ("bench_heads", Some(0), Some(2)),
];

fn variables<'a>(
    module: &'a [u32],
    classes: &'a [StorageClass],
) -> impl Iterator<Item = Instruction<'a>> {
    instructions(module).filter(|instruction| {
        instruction.is(Op::Variable)
            && classes
                .iter()
                .any(|&class| class as u32 == instruction.operand(2))
    })
}

/// The names of the resources that nothing is bound to. `named` is the same module before its
/// names were stripped; the optimizer keeps a variable's id.
pub fn foreign(module: &[u32], named: &[u32]) -> Vec<String> {
    let classes = [
        StorageClass::UniformConstant,
        StorageClass::Uniform,
        StorageClass::StorageBuffer,
        StorageClass::PushConstant,
    ];
    let mut names = Vec::new();
    for variable in variables(module, &classes) {
        let name = name_of(named, variable.operand(1)).unwrap_or_default();
        let [set, binding] = [Decoration::DescriptorSet, Decoration::Binding]
            .map(|kind| decoration(module, variable.operand(1), kind));
        if BOUND.contains(&(&name, set, binding)) || !is_used(module, variable.operand(1)) {
            continue;
        }
        // Compilers gather plain globals into one block, whose name means nothing to the user.
        if name.is_empty() || name.starts_with('$') {
            names.extend(
                member_names(named, variable.operand(1))
                    .unwrap_or_else(|| vec!["(no name)".into()]),
            );
        } else {
            names.push(name);
        }
    }
    names
}

/// Without the optimizer, a module may still declare what only the file's own `main` used.
fn is_used(module: &[u32], variable: u32) -> bool {
    let mut code = instructions(module).skip_while(|instruction| !instruction.is(Op::Function));
    // A literal may pass for the id, which errs towards a refusal.
    code.any(|instruction| !instruction.is(Op::Line) && instruction.0[1..].contains(&variable))
}

fn decoration(module: &[u32], id: u32, kind: Decoration) -> Option<u32> {
    instructions(module)
        .filter(|instruction| instruction.is(Op::Decorate))
        .find(|found| found.operand(0) == id && found.operand(1) == kind as u32)
        .map(|found| found.operand(2))
}

fn name_of(module: &[u32], id: u32) -> Option<String> {
    let name = instructions(module).find(|name| name.is(Op::Name) && name.operand(0) == id)?;
    Some(spirv::text(name.0.get(2..)?))
}

/// None unless the variable is a block whose members have names.
fn member_names(module: &[u32], variable: u32) -> Option<Vec<String>> {
    let pointer = instructions(module)
        .find(|i| i.is(Op::Variable) && i.operand(1) == variable)?
        .operand(0);
    let block = instructions(module)
        .find(|i| i.is(Op::TypePointer) && i.operand(0) == pointer)?
        .operand(2);
    let members = instructions(module).filter(|i| i.is(Op::MemberName) && i.operand(0) == block);
    let names: Vec<_> = members
        .filter_map(|member| Some(spirv::text(member.0.get(3..)?)))
        .collect();
    (!names.is_empty()).then_some(names)
}

/// The arithmetic that the length of an array has in practice. Anything else counts as nothing.
fn worked_out(op: u32, a: u64, b: u64) -> u64 {
    let (a, b) = (a as u32, b as u32);
    let result = match Op::from_u32(op) {
        Some(Op::IAdd) => a.checked_add(b),
        Some(Op::ISub) => a.checked_sub(b),
        Some(Op::IMul) => a.checked_mul(b),
        Some(Op::UDiv | Op::SDiv) => a.checked_div(b),
        Some(Op::ShiftLeftLogical) => a.checked_shl(b),
        Some(Op::ShiftRightLogical | Op::ShiftRightArithmetic) => a.checked_shr(b),
        _ => None,
    };
    result.unwrap_or(0).into()
}

/// The bytes of shared memory that a module needs at least. A driver may add padding.
pub fn shared_bytes(module: &[u32]) -> u64 {
    // By id: a type's bytes, those of a pointer's target, or a constant's value.
    let mut sizes = HashMap::<u32, u64>::new();
    for instruction in instructions(module) {
        let size_of = |operand: usize| {
            sizes
                .get(&instruction.operand(operand))
                .copied()
                .unwrap_or(0)
        };
        let (id, size) = match Op::from_u32(instruction.opcode()) {
            Some(Op::Constant | Op::SpecConstant) => (1, instruction.operand(2).into()),
            Some(Op::SpecConstantOp) => (
                1,
                worked_out(instruction.operand(2), size_of(3), size_of(4)),
            ),
            Some(Op::TypeBool) => (0, 4),
            Some(Op::TypeInt | Op::TypeFloat) => (0, u64::from(instruction.operand(1)) / 8),
            Some(Op::TypeVector | Op::TypeMatrix) => {
                (0, size_of(1) * u64::from(instruction.operand(2)))
            }
            Some(Op::TypeArray) => (0, size_of(1).saturating_mul(size_of(2))),
            Some(Op::TypeStruct) => (
                0,
                (1..instruction.0.len() - 1)
                    .map(size_of)
                    .fold(0, u64::saturating_add),
            ),
            Some(Op::TypePointer) => (0, size_of(2)),
            _ => continue,
        };
        sizes.insert(instruction.operand(id), size);
    }
    variables(module, &[StorageClass::Workgroup])
        .filter_map(|variable| sizes.get(&variable.operand(0)).copied())
        .fold(0, u64::saturating_add)
}
