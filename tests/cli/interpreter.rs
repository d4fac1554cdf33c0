//! Runs one workgroup of our optimized u32 SPIR-V at any subgroup size.
//!
//! It is as unkind as Vulkan allows. Invocations are dealt to subgroups out of order, shuffles
//! from no active lane and fresh shared memory give garbage, and each subgroup runs alone to the next
//! barrier, so a missing barrier shows.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{BuiltIn, GroupOperation, Op, StorageClass};

pub const GARBAGE: u32 = 0x0bad_f00d;

/// A scalar or a vector; or a pointer, as its variable, its word offset and its pointee's type.
type Value = [u32; 4];

struct Lane {
    values: Vec<Value>,
    built_ins: HashMap<BuiltIn, u32>,
    at: usize,
    /// The labels of the block before this one, and of this one.
    blocks: [u32; 2],
}

pub struct Machine<'a> {
    code: Vec<&'a Instruction>,
    labels: HashMap<u32, usize>,
    globals: HashMap<u32, &'a Instruction>,
    built_ins: HashMap<u32, BuiltIn>,
    memory: HashMap<u32, Vec<u32>>,
}

fn word(instruction: &Instruction, index: usize) -> u32 {
    match instruction.operands[index] {
        Operand::IdRef(word)
        | Operand::LiteralBit32(word)
        | Operand::LiteralExtInstInteger(word) => word,
        ref other => panic!("unexpected operand {other:?}"),
    }
}

/// Returns the output buffer.
pub fn run(
    module: &Module,
    subgroup: usize,
    workgroup: usize,
    constants: &[u32],
    input: &[u32],
) -> Vec<u32> {
    let blocks = module.functions[0].blocks.iter();
    let code: Vec<_> = blocks
        .flat_map(|block| block.label.iter().chain(&block.instructions))
        .collect();
    let mut machine = Machine {
        labels: code
            .iter()
            .enumerate()
            .filter(|(_, i)| i.class.opcode == Op::Label)
            .map(|(at, i)| (i.result_id.unwrap(), at))
            .collect(),
        globals: module
            .types_global_values
            .iter()
            .map(|i| (i.result_id.unwrap(), i))
            .collect(),
        built_ins: HashMap::new(),
        memory: HashMap::new(),
        code,
    };
    let mut values = vec![[0; 4]; module.header.as_ref().unwrap().bound as usize];
    for global in &module.types_global_values {
        let id = global.result_id.unwrap();
        values[id as usize] = match global.class.opcode {
            Op::Constant => [word(global, 0); 4],
            Op::ConstantTrue => [1; 4],
            Op::ConstantComposite => std::array::from_fn(|n| {
                global
                    .operands
                    .get(n)
                    .map_or(0, |_| values[word(global, n) as usize][0])
            }),
            Op::Variable => {
                let is_constants =
                    global.operands[0] == Operand::StorageClass(StorageClass::PushConstant);
                machine.memory.insert(
                    id,
                    if is_constants {
                        constants.to_vec()
                    } else {
                        vec![GARBAGE; input.len().max(1024)]
                    },
                );
                [
                    id,
                    0,
                    word(machine.globals[&global.result_type.unwrap()], 1),
                    0,
                ]
            }
            _ => [0; 4],
        };
    }
    let mut output = 0;
    for note in module
        .annotations
        .iter()
        .filter(|note| note.class.opcode == Op::Decorate)
    {
        match note.operands[1..] {
            [_, Operand::BuiltIn(built_in)] => {
                machine.built_ins.insert(word(note, 0), built_in);
            }
            [
                Operand::Decoration(rspirv::spirv::Decoration::Binding),
                Operand::LiteralBit32(0),
            ] => drop(machine.memory.insert(word(note, 0), input.to_vec())),
            [Operand::Decoration(rspirv::spirv::Decoration::Binding), _] => output = word(note, 0),
            _ => {}
        }
    }

    let count = workgroup / subgroup;
    let lane = |group: usize, index: usize| Lane {
        values: values.clone(),
        built_ins: [
            (
                BuiltIn::LocalInvocationIndex,
                (subgroup - 1 - index) * count + group,
            ),
            (BuiltIn::SubgroupLocalInvocationId, index),
            (BuiltIn::SubgroupId, count - 1 - group),
        ]
        .map(|(name, value)| (name, value as u32))
        .into(),
        at: 0,
        blocks: [0; 2],
    };
    let mut subgroups: Vec<Vec<_>> = (0..count)
        .map(|group| (0..subgroup).map(|index| lane(group, index)).collect())
        .collect();
    loop {
        let ended: Vec<_> = subgroups
            .iter_mut()
            .map(|lanes| machine.run_to_barrier(lanes))
            .collect();
        if ended.contains(&true) {
            assert!(
                !ended.contains(&false),
                "a subgroup ended while another waits at a barrier"
            );
            return machine.memory[&output][..input.len()].to_vec();
        }
        // The last to arrive is the first to leave.
        subgroups.reverse();
    }
}

impl Machine<'_> {
    /// Returns whether the subgroup has ended.
    fn run_to_barrier(&mut self, lanes: &mut [Lane]) -> bool {
        loop {
            lanes.iter_mut().for_each(|lane| while self.step(lane) {});
            let has_left = |lane: &Lane| self.code[lane.at].class.opcode == Op::Return;
            let active: Vec<_> = (0..lanes.len()).filter(|&n| !has_left(&lanes[n])).collect();
            let Some(at) = active.first().map(|&first| lanes[first].at) else {
                return true;
            };
            assert!(
                active.iter().all(|&index| lanes[index].at == at),
                "the lanes of a subgroup diverge"
            );
            let instruction = self.code[at];
            let results: Vec<_> = (active.iter())
                .map(|&index| {
                    Some((
                        instruction.result_id?,
                        across_lanes(instruction, lanes, index),
                    ))
                })
                .collect();
            for (&index, result) in active.iter().zip(results) {
                if let Some((id, value)) = result {
                    lanes[index].values[id as usize] = value;
                }
                lanes[index].at += 1;
            }
            if instruction.class.opcode == Op::ControlBarrier {
                assert_eq!(active.len(), lanes.len(), "a lane left before a barrier");
                return false;
            }
        }
    }

    fn words_in(&self, ty: u32) -> u32 {
        let ty = self.globals[&ty];
        if ty.class.opcode == Op::TypeVector {
            word(ty, 1)
        } else {
            1
        }
    }

    fn index(&self, [variable, offset, ty, _]: Value, index: u32) -> Value {
        let ty = self.globals[&ty];
        if ty.class.opcode == Op::TypeStruct {
            let before: u32 = (0..index as usize)
                .map(|member| self.words_in(word(ty, member)))
                .sum();
            return [variable, offset + before, word(ty, index as usize), 0];
        }
        assert!(
            ty.class.opcode != Op::TypeArray || index < word(self.globals[&word(ty, 1)], 0),
            "an index is out of bounds"
        );
        [
            variable,
            offset + index * self.words_in(word(ty, 0)),
            word(ty, 0),
            0,
        ]
    }

    /// Runs one instruction, unless it needs the other lanes.
    fn step(&mut self, lane: &mut Lane) -> bool {
        let instruction = self.code[lane.at];
        let arg = |index| lane.values[word(instruction, index) as usize];
        let each = |f: fn(u32, u32) -> u32| std::array::from_fn(|n| f(arg(0)[n], arg(1)[n]));
        let mut next = lane.at + 1;
        let result = match instruction.class.opcode {
            Op::Return | Op::ControlBarrier => return false,
            _ if instruction.class.opname.starts_with("GroupNonUniform") => return false,
            Op::SelectionMerge | Op::LoopMerge | Op::Undef => [GARBAGE; 4],
            Op::Label => {
                lane.blocks = [lane.blocks[1], instruction.result_id.unwrap()];
                // A block's phis all read before any of them writes.
                let phis = self.code[next..]
                    .iter()
                    .take_while(|i| i.class.opcode == Op::Phi);
                let pick = |phi: &&Instruction| {
                    let from = (0..phi.operands.len())
                        .step_by(2)
                        .find(|&n| word(phi, n + 1) == lane.blocks[0])
                        .unwrap();
                    (
                        phi.result_id.unwrap(),
                        lane.values[word(phi, from) as usize],
                    )
                };
                for (id, value) in phis.map(pick).collect::<Vec<_>>() {
                    (lane.values[id as usize], next) = (value, next + 1);
                }
                [0; 4]
            }
            op @ (Op::Branch | Op::BranchConditional | Op::Switch) => {
                assert!(
                    op != Op::Switch || instruction.operands.len() == 2,
                    "a switch with cases"
                );
                let target = if op == Op::Branch {
                    0
                } else {
                    1 + usize::from(op != Op::Switch && arg(0)[0] == 0)
                };
                next = self.labels[&word(instruction, target)];
                [0; 4]
            }
            Op::AccessChain => (1..instruction.operands.len())
                .fold(arg(0), |pointer, n| self.index(pointer, arg(n)[0])),
            Op::Load => match (arg(0), self.built_ins.get(&arg(0)[0])) {
                (_, Some(name)) => [lane.built_ins.get(name).copied().unwrap_or(0); 4],
                ([variable, offset, ty, _], None) => std::array::from_fn(|n| {
                    self.memory[&variable][(offset + n as u32 % self.words_in(ty)) as usize]
                }),
            },
            Op::Store => {
                let ([variable, offset, ty, _], value) = (arg(0), arg(1));
                let words = self.words_in(ty) as usize;
                self.memory.get_mut(&variable).unwrap()[offset as usize..][..words]
                    .copy_from_slice(&value[..words]);
                [0; 4]
            }
            Op::AtomicIAdd => {
                let slot = &mut self.memory.get_mut(&arg(0)[0]).unwrap()[arg(0)[1] as usize];
                [std::mem::replace(slot, slot.wrapping_add(arg(3)[0])); 4]
            }
            Op::CompositeExtract => [arg(0)[word(instruction, 1) as usize]; 4],
            Op::CompositeConstruct => {
                std::array::from_fn(|n| instruction.operands.get(n).map_or(0, |_| arg(n)[0]))
            }
            Op::CompositeInsert => std::array::from_fn(|n| {
                if n as u32 == word(instruction, 2) {
                    arg(0)[0]
                } else {
                    arg(1)[n]
                }
            }),
            Op::Bitcast | Op::CopyObject => arg(0),
            Op::Select => arg(if arg(0)[0] != 0 { 1 } else { 2 }),
            Op::Not => [!arg(0)[0]; 4],
            Op::LogicalNot => [arg(0)[0] ^ 1; 4],
            Op::ExtInst => match word(instruction, 1) {
                38 => [arg(2)[0].min(arg(3)[0]); 4],
                75 => [arg(2)[0].checked_ilog2().unwrap_or(u32::MAX); 4],
                other => panic!("GLSL.std.450 instruction {other} is not interpreted"),
            },
            op => each(binary(op)),
        };
        if let Some(id) = instruction.result_id {
            lane.values[id as usize] = result;
        }
        lane.at = next;
        true
    }
}

fn binary(op: Op) -> fn(u32, u32) -> u32 {
    match op {
        Op::IAdd => u32::wrapping_add,
        Op::ISub => u32::wrapping_sub,
        Op::IMul => u32::wrapping_mul,
        Op::UDiv => |a, b| a.checked_div(b).unwrap_or(GARBAGE),
        Op::UMod => |a, b| a.checked_rem(b).unwrap_or(GARBAGE),
        Op::ShiftLeftLogical => |a, b| a.checked_shl(b).unwrap_or(GARBAGE),
        Op::ShiftRightLogical => |a, b| a.checked_shr(b).unwrap_or(GARBAGE),
        Op::BitwiseAnd | Op::LogicalAnd => |a, b| a & b,
        Op::BitwiseOr | Op::LogicalOr => |a, b| a | b,
        Op::BitwiseXor => |a, b| a ^ b,
        Op::IEqual => |a, b| (a == b).into(),
        Op::INotEqual => |a, b| (a != b).into(),
        Op::SLessThan => |a, b| ((a as i32) < b as i32).into(),
        Op::ULessThan => |a, b| (a < b).into(),
        Op::ULessThanEqual => |a, b| (a <= b).into(),
        Op::UGreaterThan => |a, b| (a > b).into(),
        Op::UGreaterThanEqual => |a, b| (a >= b).into(),
        other => panic!("Op{other:?} is not interpreted"),
    }
}

/// Lane `index`'s result of a subgroup instruction.
fn across_lanes(instruction: &Instruction, lanes: &[Lane], index: usize) -> Value {
    let is_active = |&lane: &usize| {
        lanes
            .get(lane)
            .is_some_and(|lane| lane.at == lanes[index].at)
    };
    let of = |lane: usize, operand| {
        lanes
            .get(lane)
            .filter(|_| is_active(&lane))
            .map_or([GARBAGE; 4], |lane| {
                lane.values[word(instruction, operand) as usize]
            })
    };
    let own = |operand| of(index, operand)[0] as usize;
    let counted = || match instruction.operands[1] {
        Operand::GroupOperation(GroupOperation::InclusiveScan) => 0..index + 1,
        Operand::GroupOperation(GroupOperation::ExclusiveScan) => 0..index,
        _ => 0..lanes.len(),
    };
    match instruction.class.opcode {
        Op::GroupNonUniformShuffle => of(own(2), 1),
        Op::GroupNonUniformShuffleUp => of(index.wrapping_sub(own(2)), 1),
        Op::GroupNonUniformShuffleXor => of(index ^ own(2), 1),
        Op::GroupNonUniformIAdd => {
            [counted()
                .filter(is_active)
                .map(|lane| of(lane, 2)[0])
                .fold(0, u32::wrapping_add); 4]
        }
        Op::GroupNonUniformBallot => std::array::from_fn(|n| {
            (n * 32..lanes.len().min(n * 32 + 32))
                .filter(is_active)
                .map(|lane| of(lane, 1)[0] << (lane % 32))
                .sum()
        }),
        Op::GroupNonUniformBallotBitCount => {
            [counted()
                .map(|lane| of(index, 2)[lane / 32] >> (lane % 32) & 1)
                .sum(); 4]
        }
        other => panic!("Op{other:?} is not interpreted"),
    }
}
