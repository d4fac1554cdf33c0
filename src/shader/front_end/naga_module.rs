//! What is mended in the SPIR-V that naga writes. None of it changes the code.

use std::collections::HashSet;

use rspirv::spirv::{Decoration, Op, StorageClass};

use crate::shader::spirv::{Instruction, edited, encode, instructions, text};

/// The word of a header that is above every id.
const ID_BOUND: usize = 3;

/// naga gives every type a layout. Vulkan forbids one in shared memory, which wgpu ignores and spirv-val doesn't.
pub fn with_layouts_of_buffers_only(module: &[u32]) -> Vec<u32> {
    let classes = [
        StorageClass::Uniform,
        StorageClass::StorageBuffer,
        StorageClass::PushConstant,
    ]
    .map(|it| it as u32);
    let mut in_buffers = HashSet::<u32>::new();
    // A type is declared after its parts.
    for it in Vec::from_iter(instructions(module)).into_iter().rev() {
        let is_in_buffer = in_buffers.contains(&it.operand(0));
        match Op::from_u32(it.opcode()) {
            Some(Op::TypePointer) if classes.contains(&it.operand(1)) => {
                in_buffers.extend([it.operand(2)])
            }
            Some(Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct) if is_in_buffer => {
                in_buffers.extend(it.operands_from(1))
            }
            _ => {}
        }
    }
    edited(module, |old| {
        let is_stride = old.is(Op::Decorate) && old.operand(1) == Decoration::ArrayStride as u32;
        let is_layout = is_stride || old.is(Op::MemberDecorate);
        (is_layout && !in_buffers.contains(&old.operand(0))).then(Vec::new)
    })
}

/// The same module, in which the private variable of this name starts as a specialization constant that is true. naga
/// has none of its own.
pub fn with_switch(module: &[u32], name: &str) -> Vec<u32> {
    let is_its_name = |it: &Instruction| it.is(Op::Name) && text(it.operands_from(1)) == name;
    let variable = instructions(module)
        .find(is_its_name)
        .map(|it| it.operand(0));
    let truth = instructions(module).find(|it| it.is(Op::ConstantTrue));
    let (Some(variable), Some(truth), Some(&switch)) = (variable, truth, module.get(ID_BOUND))
    else {
        return module.into();
    };
    let mut all = edited(module, |old| {
        (old.is(Op::Variable) && old.operand(1) == variable).then(|| {
            let constant = encode(Op::SpecConstantTrue, &[truth.operand(0), switch]);
            [
                constant,
                encode(
                    Op::Variable,
                    &[old.operand(0), variable, old.operand(2), switch],
                ),
            ]
            .concat()
        })
    });
    all[ID_BOUND] += 1;
    all
}

/// The same module, in which no instruction claims a line past this one.
pub fn with_lines_up_to(module: &[u32], last: usize) -> Vec<u32> {
    edited(module, |old| {
        (old.is(Op::Line) && old.operand(1) as usize > last).then(|| encode(Op::NoLine, &[]))
    })
}
