//! The instructions that work on each component by itself, and the dot products of integers.

use rspirv::spirv::Op;

use super::basics::{Decoded, Id};
use super::types::Layout;
use super::{Decoder, Known, ZERO};
use crate::model::program::finding::Forbidden;
use crate::model::shape::ones;
use crate::simulate::code::Register;
use crate::simulate::formula::Rule;
use crate::simulate::rules::{self, rule, unsigned};

/// A field of no bits may start at the end of its word.
const PLACED: Rule = unsigned!(|field, offset| field.unbounded_shl(offset as u32));

impl Decoder<'_> {
    pub fn arithmetic(&mut self, op: Op, ty: Id, operands: &[Id]) -> Known {
        if let (Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod, &[a, b]) = (op, operands) {
            self.check_division(op, a, b)?;
        }
        if let (Op::BitwiseAnd, &[_, mask]) = (op, operands)
            && self.is_constant(mask)
        {
            return self.each_component(rules::MASK, ty, operands).map(Some);
        }
        if let Some(rule) = rules::of(op) {
            return self.each_component(rule, ty, operands).map(Some);
        }
        Ok(Some(match (op, rules::of_pair(op), operands) {
            (_, Some([low, high]), &[first, _]) => {
                let ty = self.type_of(first)?;
                let low = self.each_component(low, ty, operands)?;
                [low, self.each_component(high, ty, operands)?].concat()
            }
            (Op::BitFieldInsert, _, &[base, field, offset, bits]) => {
                let (offset, bits) = (self.scalar(offset)?, self.scalar(bits)?);
                let width = self.width_of(base)?;
                let mask = self.compute(rules::FIELD_MASK, width, &[offset, bits]);
                let pairs = self.value(base)?.into_iter().zip(self.value(field)?);
                let each = |(base, field)| {
                    let field = self.compute(PLACED, width, &[field, offset]);
                    self.compute(rules::INSERT, width, &[base, field, mask])
                };
                pairs.map(each).collect()
            }
            (Op::SDot | Op::UDot | Op::SUDot, _, &[a, b, ..]) => {
                vec![self.integer_dot(op, ty, [a, b])?]
            }
            (Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat, _, &[a, b, before, ..]) => {
                let operands = [self.integer_dot(op, ty, [a, b])?, self.scalar(before)?];
                let add = rules::saturating_add(op != Op::UDotAccSat);
                vec![self.compute(add, self.width_of(before)?, &operands)]
            }
            _ => return Ok(None),
        }))
    }

    fn check_division(&mut self, op: Op, dividend: Id, divisor: Id) -> Decoded<()> {
        let width = self.width_of(divisor)?;
        let [minus_one, lowest] = [ones(width), 1 << (width - 1)].map(|it| self.constant(it));
        for (a, b) in self.value(dividend)?.into_iter().zip(self.value(divisor)?) {
            let mut differs = |a, b| self.convert(rules::NOT_EQUAL, [width, 1], &[a, b]);
            let is_not_zero = differs(b, ZERO);
            let fits = (!matches!(op, Op::UDiv | Op::UMod))
                .then(|| [differs(b, minus_one), differs(a, lowest)]);
            self.require(is_not_zero, Forbidden::DivisionByZero);
            if let Some(either) = fits {
                let fits = self.compute(rules::EITHER, 1, &either);
                self.require(fits, Forbidden::DivisionOverflow);
            }
        }
        Ok(())
    }

    /// A scalar operand holds four bytes.
    fn integer_dot(&mut self, op: Op, ty: Id, operands: [Id; 2]) -> Decoded<Register> {
        let width = self.types.first_scalar(ty)?.width;
        let are_signed = match op {
            Op::SDot | Op::SDotAccSat => [true, true],
            Op::SUDot | Op::SUDotAccSat => [true, false],
            _ => [false, false],
        };
        let mut sides = Vec::new();
        for (id, is_signed) in operands.into_iter().zip(are_signed) {
            let (scalars, from) = match self.value(id)?[..] {
                [packed] => (self.regrouped(&[packed], 32, 8), 8),
                ref vector => (vector.into(), self.width_of(id)?),
            };
            let extend = if is_signed {
                rules::SIGN_EXTEND
            } else {
                rules::COPY
            };
            sides.push(self.converted(extend, [from, width], &scalars));
        }
        let products = self.paired(rules::MULTIPLY, width, &sides[0], &sides[1]);
        Ok(self.reduced(rules::ADD, width, &products))
    }

    pub fn each_component(
        &mut self,
        rule: Rule,
        ty: Id,
        operands: &[Id],
    ) -> Decoded<Vec<Register>> {
        let values = operands.iter().map(|&id| self.value(id));
        let values = values.collect::<Decoded<Vec<_>>>()?;
        let width = self.width_of(operands.first().copied().unwrap_or(Id::MAX))?;
        let scalars = self.types.scalars(ty, Layout::Packed)?.into_iter();
        let results = scalars.enumerate().map(|(index, (_, scalar))| {
            // A scalar operand beside vectors stands for each component.
            let components = values.iter().map(|value| value[index % value.len()]);
            self.convert(rule, [width, scalar.width], &components.collect::<Vec<_>>())
        });
        Ok(results.collect())
    }

    pub fn converted(
        &mut self,
        rule: Rule,
        widths: [u32; 2],
        scalars: &[Register],
    ) -> Vec<Register> {
        let each = |&scalar| self.convert(rule, widths, &[scalar]);
        scalars.iter().map(each).collect()
    }

    /// The second list is repeated as far as the first goes.
    pub fn paired(
        &mut self,
        rule: Rule,
        width: u32,
        a: &[Register],
        b: &[Register],
    ) -> Vec<Register> {
        let each = |(&a, &b)| self.compute(rule, width, &[a, b]);
        a.iter().zip(b.iter().cycle()).map(each).collect()
    }

    pub fn reduced(&mut self, rule: Rule, width: u32, scalars: &[Register]) -> Register {
        let each = |a, b| self.compute(rule, width, &[a, b]);
        scalars.iter().copied().reduce(each).unwrap_or(ZERO)
    }
}
