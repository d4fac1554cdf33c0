//! Pointers into shared memory as values, which the capability VariablePointers allows.
//!
//! One holds its variable's index plus one in its high word, and its offset in scalars in its low one.

use rspirv::spirv::{Op, StorageClass};

use super::basics::{Decoded, Id};
use super::types::{Layout, Pointer};
use super::{Decoder, Known};
use crate::model::program::finding::GaveUp;
use crate::simulate::code::{Place, Register, Space};
use crate::simulate::formula::Rule;
use crate::simulate::rules::{self, rule, unsigned};

const MOVED: Rule = unsigned!(|pointer, by, stride| {
    pointer >> 32 << 32 | pointer.wrapping_add(by.wrapping_mul(stride)) & 0xffff_ffff
});
const DISTANCE: Rule = rule!(|[a, b, stride], _| {
    let scalars = i64::from((a as i32).wrapping_sub(b as i32));
    (a >> 32 == b >> 32).then_some(scalars.checked_div(stride as i64)? as u64)
});

impl Decoder<'_> {
    /// Gives a pointer whose variable is known a value too, in case it is used as one.
    pub fn define_pointer(&mut self, id: Id, ty: Id, pointer: Pointer) {
        let place = &pointer.place;
        if self.module.has_variable_pointers
            && self.code.variables[place.variable].space == Space::Shared
        {
            let start = place
                .base
                .unwrap_or_else(|| self.constant((place.variable as u64 + 1) << 32));
            let offset = self.constant(place.offset.into());
            let mut value = self.moved(start, offset, 1);
            for index in &place.indices {
                value = self.moved(value, index.register, index.stride);
            }
            self.define(id, ty, vec![value]);
        }
        self.pointers.insert(id, pointer);
    }

    fn moved(&mut self, pointer: Register, by: Register, stride: u32) -> Register {
        let stride = self.constant(stride.into());
        self.compute(MOVED, 64, &[pointer, by, stride])
    }

    /// A pointer whose variable is left to the run.
    pub fn pointer_in(&self, value: Register, ty: Id) -> Decoded<Pointer> {
        let (pointee, class) = self.types.pointee(ty)?;
        let mut variables = self.code.variables.iter();
        let any_shared = variables.position(|variable| variable.space == Space::Shared);
        let variable = any_shared.filter(|_| class == StorageClass::Workgroup as u32);
        Ok(Pointer {
            ty: pointee,
            layout: Layout::Packed,
            place: Place {
                variable: variable
                    .ok_or_else(|| GaveUp::Unknown("pointers into buffers as values".into()))?,
                base: Some(value),
                ..Place::default()
            },
        })
    }

    /// The pointer that OpPtrAccessChain goes on from.
    pub fn neighbour(&mut self, base: Id, element: Id) -> Decoded<Pointer> {
        let ty = self.type_of(base)?;
        let stride = self.types.count(self.types.pointee(ty)?.0)?;
        let widths = [self.width_of(element)?, 64];
        let by = self.convert(rules::SIGN_EXTEND, widths, &[self.scalar(element)?]);
        let value = self.moved(self.scalar(base)?, by, stride);
        self.pointer_in(value, ty)
    }

    pub fn compared_pointers(&mut self, op: Op, ty: Id, operands: &[Id]) -> Known {
        let (rule, a, b) = match (op, operands) {
            (Op::PtrEqual, &[a, b]) => (rules::EQUAL, a, b),
            (Op::PtrNotEqual, &[a, b]) => (rules::NOT_EQUAL, a, b),
            (Op::PtrDiff, &[a, b]) => (DISTANCE, a, b),
            _ => return Ok(None),
        };
        let stride = self.types.count(self.types.pointee(self.type_of(a)?)?.0)?;
        let operands = [
            self.scalar(a)?,
            self.scalar(b)?,
            self.constant(stride.into()),
        ];
        let widths = [64, self.types.first_scalar(ty)?.width];
        Ok(Some(vec![self.convert(rule, widths, &operands)]))
    }
}
