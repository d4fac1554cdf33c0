//! What a module declares: its types, names, decorations and functions.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Decoration, ExecutionMode, Op};

use super::Id;
use super::types::Types;
use crate::shader::spirv::{self, Instruction};

/// In NonSemantic.Shader.DebugInfo.100.
const DEBUG_SOURCE: u32 = 35;

#[derive(Default)]
pub struct Declarations<'a> {
    pub types: Types,
    /// Constants and variables, in order.
    pub globals: Vec<Instruction<'a>>,
    pub functions: HashMap<Id, Function<'a>>,
    pub entry: Id,
    pub invocations: u32,
    pub names: HashMap<Id, String>,
    /// Strings, instruction sets, and the names of source files.
    pub texts: HashMap<Id, String>,
    pub bindings: HashMap<Id, u32>,
    pub built_ins: HashMap<Id, u32>,
    /// The results that a device may work out in 16 bits.
    pub relaxed: HashSet<Id>,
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
        let mut instructions = spirv::instructions(words);
        while let Some(instruction) = instructions.next() {
            if instruction.is(Op::Function) {
                let body = instructions
                    .by_ref()
                    .take_while(|next| !next.is(Op::FunctionEnd));
                let id = instruction.operand(1);
                module.functions.insert(id, Function::of(body));
            } else {
                module.types.add(instruction);
                module.add(instruction);
            }
        }
        module
    }

    fn add(&mut self, instruction: Instruction<'a>) {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|index| instruction.operand(index));
        let text = || spirv::text(instruction.operands_from(1));
        match Op::from_u32(instruction.opcode()) {
            Some(Op::EntryPoint) => self.entry = second,
            Some(Op::ExecutionMode) if second == ExecutionMode::LocalSize as u32 => {
                self.invocations = third;
            }
            Some(Op::Name) => drop(self.names.insert(first, text())),
            Some(Op::String | Op::ExtInstImport) => drop(self.texts.insert(first, text())),
            Some(Op::ExtInst) if fourth == DEBUG_SOURCE => {
                let file = self.texts.get(&instruction.operand(4)).cloned();
                self.texts.extend(file.map(|file| (second, file)));
            }
            Some(Op::Decorate) => match Decoration::from_u32(second) {
                Some(Decoration::Binding) => drop(self.bindings.insert(first, third)),
                Some(Decoration::BuiltIn) => drop(self.built_ins.insert(first, third)),
                Some(Decoration::RelaxedPrecision) => drop(self.relaxed.insert(first)),
                _ => {}
            },
            Some(op) if op.is_constant() || matches!(op, Op::Variable | Op::Undef) => {
                self.globals.push(instruction);
            }
            _ => {}
        }
    }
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
    pub fn structured_order(&self) -> Vec<Id> {
        let mut seen = HashSet::from([self.first]);
        let mut path = vec![(self.first, self.successors(self.first).into_iter())];
        let mut order = Vec::new();
        while let Some((label, successors)) = path.last_mut() {
            match successors.find(|&next| seen.insert(next)) {
                Some(next) => path.push((next, self.successors(next).into_iter())),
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
    fn successors(&self, label: Id) -> Vec<Id> {
        let mut labels = Vec::new();
        for instruction in self.block(label) {
            let operands = instruction.operands_from(0).iter();
            match Op::from_u32(instruction.opcode()) {
                Some(Op::SelectionMerge | Op::Branch) => labels.extend(operands.take(1)),
                Some(Op::LoopMerge) => labels.extend(operands.take(2)),
                Some(Op::BranchConditional) => labels.extend(operands.skip(1).take(2).rev()),
                Some(Op::Switch) => labels.extend(operands.skip(1).step_by(2).rev()),
                _ => {}
            }
        }
        labels
    }
}
