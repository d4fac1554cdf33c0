//! Functions, blocks and branches.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::Op;

use super::basics::{Decoded, Id, MAX_SIZE};
use super::declarations::Function;
use super::instruction::literal_bits;
use super::{Decoder, ZERO};
use crate::model::program::finding::{Forbidden, GaveUp};
use crate::shader::spirv::Instruction;
use crate::simulate::code::{Branch, Construct, Edge, EdgeId, Register, Step};

/// One inlined copy of a function.
struct Call<'a> {
    function: &'a Function<'a>,
    result: Vec<Register>,
    /// The first step of each block.
    starts: HashMap<Id, usize>,
    /// For a loop's header: the step that its later passes start at.
    tops: HashMap<Id, usize>,
    /// Edges that wait for their blocks to be placed: from one, and to another or else the caller.
    edges: Vec<(EdgeId, Id, Option<Id>)>,
    /// The construct that each block is the merge of.
    merges: HashMap<Id, Construct>,
}

impl Decoder<'_> {
    /// Inlines a function, whose returns go on at the step that is added next.
    pub fn call(&mut self, id: Id, arguments: &[Id], result: &[Register]) -> Decoded<()> {
        let function = self.module.functions.get(&id);
        let function = function
            .filter(|_| self.calls.insert(id))
            .ok_or_else(|| GaveUp::Unknown("recursion".into()))?;
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            self.pointers.remove(&parameter);
            self.named.insert(argument);
            match self.pointers.get(&argument).cloned() {
                Some(pointer) => {
                    let ty = self.type_of(argument).unwrap_or_default();
                    self.define_pointer(parameter, ty, pointer);
                }
                None => self.define(parameter, self.type_of(argument)?, self.value(argument)?),
            }
        }
        let mut call = Call {
            function,
            result: result.into(),
            starts: HashMap::new(),
            tops: HashMap::new(),
            edges: Vec::new(),
            merges: HashMap::new(),
        };
        let body = (function.blocks.len() > 1).then(|| self.enter());
        for label in function.structured_order(&self.module.wide) {
            self.block(&mut call, label)?;
        }
        for &(edge, from, to) in &call.edges {
            match to {
                None => self.code.edges[edge].step = self.code.steps.len(),
                Some(to) => self.code.edges[edge] = self.edge_into(&call, from, to)?,
            }
        }
        self.code.steps.extend(body.map(Step::Merge));
        self.calls.remove(&id);
        Ok(())
    }

    fn enter(&mut self) -> Construct {
        self.code.steps.push(Step::Enter(self.code.constructs));
        self.code.constructs += 1;
        self.code.constructs - 1
    }

    fn block(&mut self, call: &mut Call, label: Id) -> Decoded<()> {
        call.starts.insert(label, self.code.steps.len());
        let left = call.merges.get(&label);
        self.code.steps.extend(left.copied().map(Step::Merge));
        let mut instructions = call.function.block(label).iter();
        if let Some(merge) = instructions.find(|it| it.is(Op::LoopMerge)) {
            call.merges.insert(merge.operand(0), self.enter());
            call.tops.insert(label, self.code.steps.len());
        }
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
            Some(Op::SelectionMerge) => {
                call.merges.insert(first, self.enter());
                return Ok(());
            }
            Some(Op::LoopMerge) => Step::Pass(call.merges.get(&first).copied().unwrap_or(0)),
            Some(Op::Branch) => Step::Jump(self.edge(call, label, Some(first))),
            Some(Op::BranchConditional) => {
                let selector = self.scalar(first)?;
                let [yes, no] = [second, third].map(|to| self.edge(call, label, Some(to)));
                Step::Branch(Branch {
                    selector,
                    cases: vec![(0, no)],
                    default: yes,
                })
            }
            Some(Op::Switch) => {
                let width = self.width_of(first)?;
                let mut cases = Vec::new();
                for case in instruction
                    .operands_from(2)
                    .chunks(width.div_ceil(32) as usize + 1)
                {
                    let (to, value) = case.split_last().unwrap_or((&second, &[]));
                    cases.push((
                        literal_bits(value, width),
                        self.edge(call, label, Some(*to)),
                    ));
                }
                Step::Branch(Branch {
                    selector: self.scalar(first)?,
                    cases,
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
            Some(Op::Unreachable) => Step::Require(ZERO, Forbidden::Unreachable),
            _ => return self.instruction(instruction),
        };
        self.code.steps.push(step);
        Ok(())
    }

    fn edge(&mut self, call: &mut Call, from: Id, to: Option<Id>) -> EdgeId {
        // The cases of a switch that share a block are one way.
        let mut own = call.edges.iter().rev().take_while(|edge| edge.1 == from);
        if let Some(&(edge, ..)) = own.find(|edge| edge.2 == to) {
            return edge;
        }
        call.edges.push((self.code.edges.len(), from, to));
        self.code.edges.push(Edge::default());
        self.code.edges.len() - 1
    }

    fn edge_into(&mut self, call: &Call, from: Id, to: Id) -> Decoded<Edge> {
        let mut copies = Vec::new();
        for phi in call.function.block(to).iter().filter(|it| it.is(Op::Phi)) {
            for &[value, parent] in phi.operands_from(2).as_chunks().0 {
                if parent == from {
                    let results = self.value(phi.operand(1))?.into_iter();
                    copies.extend(results.zip(self.value(value)?));
                }
            }
        }
        // Phis take their values all at once, so one that feeds another goes by way of a spare.
        let written: HashSet<_> = copies.iter().map(|&(to, _)| to).collect();
        let mut saved = Vec::new();
        for (_, from) in copies.iter_mut().filter(|it| written.contains(&it.1)) {
            let spare = self.register();
            saved.push((spare, std::mem::replace(from, spare)));
        }
        let goes_back = call.starts.get(&from) >= call.starts.get(&to);
        let steps = if goes_back { &call.tops } else { &call.starts };
        Ok(Edge {
            step: steps.get(&to).copied().unwrap_or_default(),
            copies: [saved, copies].concat(),
        })
    }
}
