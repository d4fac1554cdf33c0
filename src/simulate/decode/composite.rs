//! The instructions that build composites, take them apart, or work across their components.

use rspirv::spirv::Op;

use super::types::{Layout, Part};
use super::{Decoded, Decoder, Id, ZERO, unknown};
use crate::shader::spirv::Instruction;
use crate::simulate::arithmetic as rules;
use crate::simulate::code::Register;
use crate::simulate::formula::{Rule, Spread};

impl Decoder<'_> {
    /// The same bits, in scalars of another width.
    pub fn regrouped(&mut self, scalars: &[Register], from: u32, to: u32) -> Vec<Register> {
        if from == to {
            return scalars.into();
        }
        let mut results = Vec::new();
        for group in scalars.chunks((to / from).max(1) as usize) {
            let mut parts = Vec::new();
            for (index, shift) in (0..from.max(to)).step_by(from.min(to) as usize).enumerate() {
                let rule = if from > to {
                    rules::SHIFT_RIGHT
                } else {
                    rules::SHIFT_LEFT
                };
                let operands = [group[index % group.len()], self.constant(shift.into())];
                parts.push(self.convert(rule, [from, to], &operands));
            }
            if from > to {
                results.extend(parts);
            } else {
                results.push(self.reduced(rules::OR, to, &parts));
            }
        }
        results
    }

    pub fn reduced(&mut self, rule: Rule, width: u32, scalars: &[Register]) -> Register {
        let each = |a, b| self.compute(rule, width, &[a, b]);
        scalars.iter().copied().reduce(each).unwrap_or(ZERO)
    }

    /// Where the part of a composite that these literals lead to starts among its scalars.
    fn start_of(&self, composite: Id, path: &[u32]) -> Decoded<usize> {
        let (mut inner, mut start) = (self.type_of(composite)?, 0);
        for &index in path {
            (inner, start) = match self.module.types.part(inner, Ok(index), Layout::Packed)? {
                Part::Member { ty, offset } => (ty, start + offset),
                Part::Element { ty, stride, .. } => (ty, start + index * stride),
            };
        }
        Ok(start as usize)
    }

    pub fn composite(&mut self, op: Op, instruction: Instruction) -> Decoded<Vec<Register>> {
        let (ty, operands) = (instruction.operand(0), instruction.operands_from(2));
        let count = self.module.types.count(ty)? as usize;
        let width = self.module.types.first_scalar(ty).map_or(0, |it| it.width);
        Ok(match (op, operands) {
            (Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite, _)
            | (Op::CopyObject | Op::CopyLogical, _) => {
                let parts = operands.iter().map(|&id| self.value(id));
                parts.collect::<Decoded<Vec<_>>>()?.concat()
            }
            (Op::CompositeExtract, [whole, path @ ..]) => {
                let (scalars, start) = (self.value(*whole)?, self.start_of(*whole, path)?);
                scalars.into_iter().skip(start).take(count).collect()
            }
            (Op::CompositeInsert, [part, whole, path @ ..]) => {
                let (mut scalars, start) = (self.value(*whole)?, self.start_of(*whole, path)?);
                for (scalar, new) in scalars.iter_mut().skip(start).zip(self.value(*part)?) {
                    *scalar = new;
                }
                scalars
            }
            (Op::VectorShuffle, [first, second, picks @ ..]) => {
                let both = [self.value(*first)?, self.value(*second)?].concat();
                let picks = picks.iter().zip(self.undefined(ty)?);
                let pick = |(&pick, none)| both.get(pick as usize).copied().unwrap_or(none);
                picks.map(pick).collect()
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                let none = self.undefined(ty)?[0];
                vec![self.pick(&self.value(vector)?, self.scalar(index)?, none, width)]
            }
            (Op::VectorInsertDynamic, &[vector, new, index]) => {
                let (new, index) = (self.scalar(new)?, self.scalar(index)?);
                let places = (0..).zip(self.value(vector)?);
                let each = |(place, old)| self.if_equal(index, place, [new, old], width);
                places.map(each).collect()
            }
            (Op::Bitcast, &[id]) => self.regrouped(&self.value(id)?, self.width_of(id)?, width),
            (Op::Any, &[id]) => vec![self.reduced(rules::OR, 1, &self.value(id)?)],
            (Op::All, &[id]) => vec![self.reduced(rules::AND, 1, &self.value(id)?)],
            (Op::Dot, &[left, right]) => {
                let rules = rules::of(Op::FMul).zip(rules::of(Op::FAdd));
                let (multiply, add) = rules.ok_or_else(|| unknown(instruction))?;
                let products =
                    self.each_component(multiply, self.type_of(left)?, &[left, right])?;
                vec![self.reduced(add, width, &products)]
            }
            (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended, &[left, _]) => {
                let mut scalars = Vec::new();
                for rule in rules::of_pair(op) {
                    scalars.extend(self.each_component(rule, self.type_of(left)?, operands)?);
                }
                scalars
            }
            (Op::BitFieldInsert, &[base, field, offset, bits]) => {
                let (offset, bits) = (self.scalar(offset)?, self.scalar(bits)?);
                let mask = self.compute((rules::field_mask, Spread::All), width, &[offset, bits]);
                let pairs = self.value(base)?.into_iter().zip(self.value(field)?);
                let each = |(base, field)| {
                    let field = self.compute(rules::SHIFT_LEFT, width, &[field, offset]);
                    let field = self.compute(rules::AND, width, &[field, mask]);
                    let rest = self.compute(rules::CLEAR, width, &[base, mask]);
                    self.compute(rules::OR, width, &[rest, field])
                };
                pairs.map(each).collect()
            }
            _ => return Err(unknown(instruction)),
        })
    }

    /// The scalar that an index names, or else `none`.
    pub fn pick(
        &mut self,
        all: &[Register],
        index: Register,
        none: Register,
        width: u32,
    ) -> Register {
        let each = |other, (place, &own)| self.if_equal(index, place, [own, other], width);
        (0..).zip(all).fold(none, each)
    }

    fn if_equal(
        &mut self,
        index: Register,
        to: u64,
        [yes, no]: [Register; 2],
        width: u32,
    ) -> Register {
        let to = self.constant(to);
        let is_equal = self.convert(rules::EQUAL, [32, 1], &[index, to]);
        self.convert(rules::SELECT, [1, width], &[is_equal, yes, no])
    }
}
