//! Functions, blocks and branches.

use std::collections::HashMap;

use rspirv::spirv::Op;

use super::declarations::Function;
use super::{Decoded, Decoder, Id, MAX_SIZE};
use crate::model::finding::GaveUp;
use crate::shader::spirv::Instruction;
use crate::simulate::code::{Branch, Edge, EdgeId, Register, Step};

/// One inlined copy of a function.
struct Call<'a> {
    function: &'a Function<'a>,
    result: Vec<Register>,
    /// The first step of each block.
    starts: HashMap<Id, usize>,
    /// Edges that wait for their blocks to be placed: from one, and to another or else the caller.
    edges: Vec<(EdgeId, Id, Option<Id>)>,
    /// The edges of two-way branches, each with the condition and its value there.
    conditions: Vec<(EdgeId, Register, bool)>,
    /// The loop that each block is the merge of.
    loop_merges: HashMap<Id, usize>,
}

impl Decoder<'_> {
    /// Inlines a function, whose returns go on at the step that is added next.
    pub fn call(&mut self, id: Id, arguments: &[Id], result: &[Register]) -> Decoded<()> {
        let function = self.module.functions.get(&id);
        let function = function
            .filter(|_| self.calls.insert(id))
            .ok_or_else(|| GaveUp::Unknown("recursion".into()))?;
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            if let Some(pointer) = self.pointers.get(&argument).cloned() {
                self.pointers.insert(parameter, pointer);
            } else {
                self.define(parameter, self.type_of(argument)?, self.value(argument)?);
            }
        }
        let mut call = Call {
            function,
            result: result.into(),
            starts: HashMap::new(),
            edges: Vec::new(),
            conditions: Vec::new(),
            loop_merges: HashMap::new(),
        };
        for label in function.structured_order() {
            self.block(&mut call, label)?;
        }
        for &(edge, from, to) in &call.edges {
            match to {
                None => self.code.edges[edge].step = self.code.steps.len(),
                Some(to) => self.code.edges[edge] = self.edge_into(&call, from, to)?,
            }
        }
        for &(edge, condition, holds) in &call.conditions {
            self.assume(edge, condition, holds);
        }
        self.calls.remove(&id);
        Ok(())
    }

    fn block(&mut self, call: &mut Call, label: Id) -> Decoded<()> {
        call.starts.insert(label, self.code.steps.len());
        let left = call.loop_merges.get(&label);
        self.code.steps.extend(left.copied().map(Step::LeaveLoop));
        for &instruction in call.function.block(label) {
            match self.control(call, label, instruction) {
                Err(GaveUp::Unknown(what)) => {
                    self.code.steps.push(Step::Unknown(what.clone()));
                    let why = GaveUp::Unknown(what);
                    self.failed.entry(instruction.operand(1)).or_insert(why);
                }
                other => other?,
            }
            if self.code.steps.len().max(self.code.registers as usize) > MAX_SIZE {
                return Err(GaveUp::TooLarge);
            }
        }
        Ok(())
    }

    fn control(&mut self, call: &mut Call, label: Id, instruction: Instruction) -> Decoded<()> {
        let [first, second, third] = [0, 1, 2].map(|index| instruction.operand(index));
        let step = match Op::from_u32(instruction.opcode()) {
            Some(Op::SelectionMerge) => return Ok(()),
            Some(Op::LoopMerge) => {
                call.loop_merges.insert(first, self.code.loops);
                self.code.loops += 1;
                Step::Pass(self.code.loops - 1)
            }
            Some(Op::Branch) => Step::Jump(self.edge(call, label, Some(first))),
            Some(Op::BranchConditional) => {
                let selector = self.scalar(first)?;
                let [yes, no] = [second, third].map(|to| self.edge(call, label, Some(to)));
                call.conditions
                    .extend([(yes, selector, true), (no, selector, false)]);
                Step::Branch(Branch {
                    selector,
                    cases: vec![(0, no)],
                    default: yes,
                })
            }
            Some(Op::Switch) if self.width_of(first)? <= 32 => {
                let cases = instruction.operands_from(2).as_chunks().0.iter();
                Step::Branch(Branch {
                    selector: self.scalar(first)?,
                    cases: cases
                        .map(|&[value, to]| (value.into(), self.edge(call, label, Some(to))))
                        .collect(),
                    default: self.edge(call, label, Some(second)),
                })
            }
            Some(Op::Return) => Step::Jump(self.edge(call, label, None)),
            Some(Op::ReturnValue) => {
                let edge = self.edge(call, label, None);
                let copies = call.result.iter().copied().zip(self.value(first)?);
                self.code.edges[edge].copies = copies.collect();
                Step::Jump(edge)
            }
            Some(Op::Unreachable) => Step::Unreachable,
            _ => return self.instruction(instruction),
        };
        self.code.steps.push(step);
        Ok(())
    }

    fn edge(&mut self, call: &mut Call, from: Id, to: Option<Id>) -> EdgeId {
        call.edges.push((self.code.edges.len(), from, to));
        self.code.edges.push(Edge::default());
        self.code.edges.len() - 1
    }

    /// Even an undefined condition is known on each of its edges. `&&` and `||` pass it on there.
    fn assume(&mut self, edge: EdgeId, condition: Register, holds: bool) {
        let [same, opposite] = [holds, !holds].map(|value| self.constant(value.into()));
        let negated = self.negations.get(&condition);
        for (_, from) in &mut self.code.edges[edge].copies {
            if *from == condition {
                *from = same;
            } else if Some(&*from) == negated {
                *from = opposite;
            }
        }
    }

    fn edge_into(&self, call: &Call, from: Id, to: Id) -> Decoded<Edge> {
        let mut copies = Vec::new();
        for phi in call.function.block(to).iter().filter(|it| it.is(Op::Phi)) {
            for &[value, parent] in phi.operands_from(2).as_chunks().0 {
                if parent == from {
                    let results = self.value(phi.operand(1))?.into_iter();
                    copies.extend(results.zip(self.value(value)?));
                }
            }
        }
        Ok(Edge {
            step: call.starts.get(&to).copied().unwrap_or_default(),
            copies,
        })
    }
}
