//! What a module declares: its globals, names, decorations and functions.

use std::collections::{HashMap, HashSet};

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op};

use super::basics::Id;
use crate::shader::spirv::{self, Instruction};
use crate::simulate::code::Reconvergence;

/// In NonSemantic.Shader.DebugInfo.100.
const DEBUG_SOURCE: u32 = 35;

#[derive(Default)]
pub struct Declarations<'a> {
    /// Types with their decorations, constants and variables, in order.
    pub globals: Vec<Instruction<'a>>,
    pub functions: HashMap<Id, Function<'a>>,
    pub entry: Id,
    pub size: Size,
    pub reconvergence: Reconvergence,
    pub has_variable_pointers: bool,
    pub names: HashMap<Id, String>,
    member_names: HashMap<(Id, u32), String>,
    /// Strings, instruction sets, and the names of source files.
    pub texts: HashMap<Id, String>,
    pub bindings: HashMap<Id, u32>,
    sets: HashMap<Id, u32>,
    /// The variables whose plain accesses other workgroups can see.
    pub coherent: HashSet<Id>,
    pub read_only: HashSet<Id>,
    /// The types that make a storage buffer of a uniform one, as in SPIR-V 1.0.
    pub buffer_blocks: HashSet<Id>,
    pub built_ins: HashMap<Id, u32>,
    /// The results that a device may work out in 16 bits.
    pub relaxed: HashSet<Id>,
    /// The 64-bit integer types and their values. A switch on one has cases of two words.
    pub wide: HashSet<Id>,
}

/// That of a workgroup, unless a constant is decorated as it.
#[derive(Clone, Copy)]
pub enum Size {
    Literal([u32; 3]),
    Constants([Id; 3]),
}

impl Default for Size {
    fn default() -> Self {
        Self::Literal([0; 3])
    }
}

#[derive(Default)]
pub struct Function<'a> {
    pub parameters: Vec<Id>,
    pub first: Id,
    /// By label.
    pub blocks: HashMap<Id, Vec<Instruction<'a>>>,
}

impl<'a> Declarations<'a> {
    pub fn of(words: &'a [u32]) -> Self {
        let mut module = Self::default();
        for instruction in spirv::instructions(words) {
            let [first, second] = [0, 1].map(|index| instruction.operand(index));
            if instruction.is(Op::TypeInt) && second == 64 {
                module.wide.insert(first);
            } else if module.wide.contains(&first) && has_result_type(instruction) {
                module.wide.insert(second);
            }
        }
        let mut instructions = spirv::instructions(words);
        while let Some(instruction) = instructions.next() {
            if instruction.is(Op::Function) {
                let body = instructions
                    .by_ref()
                    .take_while(|next| !next.is(Op::FunctionEnd));
                let id = instruction.operand(1);
                module.functions.insert(id, Function::of(body));
            } else {
                module.add(instruction);
            }
        }
        module
    }

    /// Empty if it has none.
    pub fn name_of(&self, id: Id) -> String {
        self.names.get(&id).cloned().unwrap_or_default()
    }

    /// None for one that a compiler made up.
    pub fn member_name(&self, ty: Id, index: u32) -> Option<&str> {
        let name = self.member_names.get(&(ty, index))?;
        let is_made_up = name.is_empty() || name.starts_with('@') || name.starts_with("__");
        (!is_made_up).then_some(name)
    }

    /// With its set first.
    pub fn binding_of(&self, id: Id) -> (u32, u32) {
        let number = |all: &HashMap<Id, u32>| all.get(&id).copied().unwrap_or(0);
        (number(&self.sets), number(&self.bindings))
    }

    fn add(&mut self, instruction: Instruction<'a>) {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|index| instruction.operand(index));
        let text = || spirv::text(instruction.operands_from(1));
        let sides = [third, fourth, instruction.operand(4)];
        match Op::from_u32(instruction.opcode()) {
            Some(Op::Capability) => {
                self.has_variable_pointers |= first == Capability::VariablePointers as u32
            }
            Some(Op::EntryPoint) => self.entry = second,
            Some(Op::ExecutionMode | Op::ExecutionModeId) => {
                match ExecutionMode::from_u32(second) {
                    Some(ExecutionMode::LocalSize) => self.size = Size::Literal(sides),
                    Some(ExecutionMode::LocalSizeId) => self.size = Size::Constants(sides),
                    Some(ExecutionMode::MaximallyReconvergesKHR) => {
                        self.reconvergence = Reconvergence::Maximal;
                    }
                    Some(ExecutionMode::SubgroupUniformControlFlowKHR) => {
                        self.reconvergence = self.reconvergence.max(Reconvergence::OfSubgroups);
                    }
                    _ => {}
                }
            }
            Some(Op::Name) => drop(self.names.insert(first, text())),
            Some(Op::MemberName) => {
                let name = spirv::text(instruction.operands_from(2));
                self.member_names.insert((first, second), name);
            }
            Some(Op::String | Op::ExtInstImport) => drop(self.texts.insert(first, text())),
            Some(Op::ExtInst) if fourth == DEBUG_SOURCE => {
                let file = self.texts.get(&instruction.operand(4)).cloned();
                self.texts.extend(file.map(|file| (second, file)));
            }
            Some(Op::Decorate) => match Decoration::from_u32(second) {
                Some(Decoration::Binding) => drop(self.bindings.insert(first, third)),
                Some(Decoration::DescriptorSet) => drop(self.sets.insert(first, third)),
                Some(Decoration::Coherent | Decoration::Volatile) => {
                    _ = self.coherent.insert(first)
                }
                Some(Decoration::NonWritable) => _ = self.read_only.insert(first),
                Some(Decoration::BufferBlock) => _ = self.buffer_blocks.insert(first),
                Some(Decoration::BuiltIn) => drop(self.built_ins.insert(first, third)),
                Some(Decoration::RelaxedPrecision) => drop(self.relaxed.insert(first)),
                Some(Decoration::ArrayStride) => self.globals.push(instruction),
                _ => {}
            },
            Some(Op::MemberDecorate | Op::TypeForwardPointer | Op::Variable | Op::Undef) => {
                self.globals.push(instruction)
            }
            Some(op) if op.is_constant() || op.is_type() => self.globals.push(instruction),
            _ => {}
        }
    }
}

fn has_result_type(instruction: Instruction) -> bool {
    let known = INSTRUCTION_TABLE.lookup_opcode(instruction.opcode());
    let first = known.and_then(|known| known.operands.first());
    first.is_some_and(|first| first.kind == OperandKind::IdResultType)
}

impl<'a> Function<'a> {
    fn of(body: impl Iterator<Item = Instruction<'a>>) -> Self {
        let (mut function, mut label) = (Self::default(), None);
        for instruction in body {
            if instruction.is(Op::FunctionParameter) {
                function.parameters.push(instruction.operand(1));
            } else if instruction.is(Op::Label) {
                if label.replace(instruction.operand(0)).is_none() {
                    function.first = instruction.operand(0);
                }
            } else if let Some(label) = label {
                function.blocks.entry(label).or_default().push(instruction);
            }
        }
        function
    }

    pub fn block(&self, label: Id) -> &[Instruction<'a>] {
        self.blocks.get(&label).map_or(&[], Vec::as_slice)
    }

    /// The blocks, with each construct's before its continue target, and that before its merge.
    pub fn structured_order(&self, wide: &HashSet<Id>) -> Vec<Id> {
        let successors = |label| self.successors(label, wide).into_iter();
        let mut seen = HashSet::from([self.first]);
        let mut path = vec![(self.first, successors(self.first))];
        let mut order = Vec::new();
        while let Some((label, rest)) = path.last_mut() {
            match rest.find(|&next| seen.insert(next)) {
                Some(next) => path.push((next, successors(next))),
                None => {
                    order.push(*label);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Those that are to come last, first.
    fn successors(&self, label: Id, wide: &HashSet<Id>) -> Vec<Id> {
        let mut labels = Vec::new();
        for instruction in self.block(label) {
            let operands = instruction.operands_from(0).iter();
            match Op::from_u32(instruction.opcode()) {
                Some(Op::SelectionMerge | Op::Branch) => labels.extend(operands.take(1)),
                Some(Op::LoopMerge) => labels.extend(operands.take(2)),
                Some(Op::BranchConditional) => labels.extend(operands.skip(1).take(2).rev()),
                Some(Op::Switch) => {
                    let case_words = 2 + usize::from(wide.contains(&instruction.operand(0)));
                    labels.extend(operands.skip(1).step_by(case_words).rev());
                }
                _ => {}
            }
        }
        labels
    }
}
