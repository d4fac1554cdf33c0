//! The instructions that build composites, take them apart, or regroup their bits.

use rspirv::spirv::Op;

use super::basics::{Decoded, Id};
use super::types::{Layout, Part};
use super::{Decoder, Known};
use crate::model::shape::Number;
use crate::simulate::code::Register;
use crate::simulate::rules;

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

    /// Where the part of a composite that these literals lead to starts among its scalars.
    fn start_of(&self, composite: Id, path: &[u32]) -> Decoded<usize> {
        let (mut inner, mut start) = (self.type_of(composite)?, 0);
        for &index in path {
            (inner, start) = match self.types.part(inner, Ok(index), Layout::Packed)? {
                Part::Member { ty, offset, .. } => (ty, start + offset),
                Part::Element { ty, stride, .. } => (ty, start + index * stride),
            };
        }
        Ok(start as usize)
    }

    pub fn composite(&mut self, op: Op, ty: Id, operands: &[Id]) -> Known {
        let count = self.types.count(ty)? as usize;
        let width = self.types.first_scalar(ty).map_or(0, |it| it.width);
        Ok(Some(match (op, operands) {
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
            (Op::Bitcast, &[id]) => {
                let (scalars, from) =
                    (self.value(id)?, self.types.first_scalar(self.type_of(id)?)?);
                let to = self.types.first_scalar(ty)?;
                if from.width == width && [from.number, to.number].contains(&Number::Float) {
                    self.floats.extend(&scalars);
                }
                self.regrouped(&scalars, from.width, width)
            }
            (Op::ConvertUToPtr | Op::ConvertPtrToU, &[id]) => {
                let widths = [self.width_of(id)?, width];
                vec![self.convert(rules::COPY, widths, &[self.scalar(id)?])]
            }
            (Op::Any, &[id]) => vec![self.reduced(rules::EITHER, 1, &self.value(id)?)],
            (Op::All, &[id]) => vec![self.reduced(rules::BOTH, 1, &self.value(id)?)],
            _ => return Ok(None),
        }))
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

    pub fn if_equal(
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
