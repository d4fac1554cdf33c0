//! Pointers as values: buffers' addresses, and those into shared memory that VariablePointers allows.
//!
//! One into shared memory holds its variable's index plus one in its high word, and its offset in scalars
//! in its low one.

use rspirv::spirv::{Op, StorageClass};

use super::basics::{Decoded, Id};
use super::types::{Layout, Pointer};
use super::{Decoder, Known};
use crate::model::program::finding::GaveUp;
use crate::simulate::code::{Place, Register, Space, Variable};
use crate::simulate::formula::Rule;
use crate::simulate::interface::Usage;
use crate::simulate::rules::{self, rule, unsigned};

const MOVED: Rule = unsigned!(|pointer, by, stride| {
    pointer >> 32 << 32 | pointer.wrapping_add(by.wrapping_mul(stride)) & 0xffff_ffff
});
const MOVED_ADDRESS: Rule =
    unsigned!(|address, by, stride| address.wrapping_add(by.wrapping_mul(stride)));
const DISTANCE: Rule = rule!(|[a, b, stride], _| {
    let scalars = i64::from((a as i32).wrapping_sub(b as i32));
    (a >> 32 == b >> 32).then_some(scalars.checked_div(stride as i64)? as u64)
});

impl Decoder<'_> {
    /// Gives a pointer whose variable is known a value too, in case it is used as one.
    pub fn define_pointer(&mut self, id: Id, ty: Id, pointer: Pointer) {
        let place = &pointer.place;
        let space = self.code.variables[place.variable].space;
        if space == Space::Addressed || space == Space::Shared && self.module.has_variable_pointers
        {
            let start = place
                .base
                .unwrap_or_else(|| self.constant((place.variable as u64 + 1) << 32));
            let offset = self.constant(place.offset.into());
            let mut value = self.moved(space, start, (offset, 64), 1);
            for index in &place.indices {
                value = self.moved(space, value, (index.register, index.width), index.stride);
            }
            self.define(id, ty, vec![value]);
        }
        self.pointers.insert(id, pointer);
    }

    /// `by` is a signed index, and its width.
    fn moved(
        &mut self,
        space: Space,
        pointer: Register,
        (by, width): (Register, u32),
        stride: u32,
    ) -> Register {
        let by = self.convert(rules::SIGN_EXTEND, [width, 64], &[by]);
        let stride = self.constant(stride.into());
        let rule = match space {
            Space::Addressed => MOVED_ADDRESS,
            _ => MOVED,
        };
        self.compute(rule, 64, &[pointer, by, stride])
    }

    fn addressed(&mut self) -> usize {
        *self.addressed.get_or_insert_with(|| {
            self.code.variables.push(Variable {
                name: None,
                space: Space::Addressed,
                start: 0,
                size: 0,
                lengths: Vec::new(),
                usage: Usage::default(),
            });
            self.code.variables.len() - 1
        })
    }

    /// A pointer whose variable is left to the run.
    pub fn pointer_in(&mut self, value: Register, ty: Id) -> Decoded<Pointer> {
        let (pointee, class) = self.types.pointee(ty)?;
        let (variable, layout) = match StorageClass::from_u32(class) {
            Some(StorageClass::PhysicalStorageBuffer) => (Some(self.addressed()), Layout::Bytes),
            Some(StorageClass::Workgroup) => {
                let mut variables = self.code.variables.iter();
                (
                    variables.position(|it| it.space == Space::Shared),
                    Layout::Packed,
                )
            }
            _ => (None, Layout::Packed),
        };
        Ok(Pointer {
            ty: pointee,
            layout,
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
        let mut pointer = self.pointer_in(self.scalar(base)?, ty)?;
        let space = self.code.variables[pointer.place.variable].space;
        let stride = match self.types.stride(ty) {
            Some(bytes) if space == Space::Addressed => bytes,
            _ => self.types.count(pointer.ty)?,
        };
        let by = (self.scalar(element)?, self.width_of(element)?);
        pointer.place.base = Some(self.moved(space, self.scalar(base)?, by, stride));
        Ok(pointer)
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
