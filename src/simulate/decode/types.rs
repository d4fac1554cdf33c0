//! A module's types, as lists of scalars.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op};

use super::basics::{Decoded, Id, MAX_SIZE, unknown};
use crate::model::program::finding::GaveUp;
use crate::model::shape::{Number, Scalar};
use crate::shader::spirv::Instruction;
use crate::simulate::code::Place;

enum Type {
    Scalar(Scalar),
    /// A vector or an array. One with no length runs to the end of its buffer.
    List(Id, Option<u32>),
    /// Its column, and how many it has.
    Matrix(Id, u32),
    Struct(Vec<Id>),
    /// With its storage class. As a value, it is one scalar.
    Pointer(Id, u32),
}

/// How a variable's scalars are numbered.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// One after another.
    Packed,
    /// In bytes, as the module's decorations say.
    Bytes,
    /// The same in a struct's member that holds matrices.
    Matrices { stride: u32, is_row_major: bool },
    /// The same in a vector whose components are so far apart.
    Column(u32),
}

/// What the decorations say of a struct's member.
#[derive(Clone, Copy, Default)]
pub struct Decorated {
    offset: Option<u32>,
    matrix_stride: Option<u32>,
    is_row_major: bool,
    pub is_coherent: bool,
    pub is_read_only: bool,
}

/// One level of a composite.
pub enum Part {
    Member {
        ty: Id,
        offset: u32,
        layout: Layout,
    },
    Element {
        ty: Id,
        stride: u32,
        length: Option<u32>,
        layout: Layout,
    },
}

#[derive(Default)]
pub struct Types {
    /// With the count of its scalars.
    types: HashMap<Id, Decoded<(Type, u32)>>,
    /// Of arrays and pointers.
    strides: HashMap<Id, u32>,
    members: HashMap<(Id, u32), Decorated>,
}

impl Types {
    /// Returns whether the instruction bears on types. `length` is an array's.
    pub fn add(&mut self, instruction: Instruction, length: Decoded<u32>) -> bool {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|index| instruction.operand(index));
        let scalar = |width, number| Ok(Type::Scalar(Scalar { width, number }));
        let ty = match Op::from_u32(instruction.opcode()) {
            Some(Op::Decorate) => {
                self.strides.insert(first, third);
                return true;
            }
            Some(Op::MemberDecorate) => {
                let member = self.members.entry((first, second)).or_default();
                match Decoration::from_u32(third) {
                    Some(Decoration::Offset) => member.offset = Some(fourth),
                    Some(Decoration::MatrixStride) => member.matrix_stride = Some(fourth),
                    Some(Decoration::RowMajor) => member.is_row_major = true,
                    Some(Decoration::Coherent | Decoration::Volatile) => member.is_coherent = true,
                    Some(Decoration::NonWritable) => member.is_read_only = true,
                    _ => {}
                }
                return true;
            }
            Some(Op::TypeVoid) => Ok(Type::Struct(Vec::new())),
            Some(Op::TypeBool) => scalar(1, Number::Unsigned),
            Some(Op::TypeInt) if third == 0 => scalar(second, Number::Unsigned),
            Some(Op::TypeInt) => scalar(second, Number::Signed),
            // Another encoding, such as bfloat16, takes one more operand.
            Some(Op::TypeFloat) if instruction.0.len() == 3 => scalar(second, Number::Float),
            Some(Op::TypeVector) => Ok(Type::List(second, Some(third))),
            Some(Op::TypeMatrix) => Ok(Type::Matrix(second, third)),
            Some(Op::TypeArray) => length.map(|length| Type::List(second, Some(length))),
            Some(Op::TypeRuntimeArray) => Ok(Type::List(second, None)),
            Some(Op::TypeStruct) => Ok(Type::Struct(instruction.operands_from(1).into())),
            Some(Op::TypePointer) => Ok(Type::Pointer(third, second)),
            // Its own declaration follows.
            Some(Op::TypeForwardPointer) => Ok(Type::Pointer(0, second)),
            Some(op) if op.is_type() => Err(unknown(instruction)),
            _ => return false,
        };
        let counted = ty.and_then(|ty| self.count_in(&ty).map(|count| (ty, count)));
        self.types.insert(first, counted);
        true
    }

    fn count_in(&self, ty: &Type) -> Decoded<u32> {
        Ok(match ty {
            Type::Scalar(_) | Type::Pointer(..) => 1,
            Type::List(element, length) => {
                self.get(*element)?.1.saturating_mul(length.unwrap_or(0))
            }
            Type::Matrix(column, columns) => self.count(*column)?.saturating_mul(*columns),
            Type::Struct(members) => self.count_all(members)?,
        })
    }

    fn count_all(&self, types: &[Id]) -> Decoded<u32> {
        let mut types = types.iter();
        types.try_fold(0, |sum: u32, &ty| Ok(sum.saturating_add(self.get(ty)?.1)))
    }

    fn get(&self, ty: Id) -> Decoded<&(Type, u32)> {
        let found = self.types.get(&ty).ok_or_else(other_type)?;
        found.as_ref().map_err(Clone::clone)
    }

    /// Its scalars.
    pub fn count(&self, ty: Id) -> Decoded<u32> {
        let count = self.get(ty)?.1;
        if count as usize > MAX_SIZE {
            return Err(GaveUp::TooLarge);
        }
        Ok(count)
    }

    /// With the storage class that it is in.
    pub fn pointee(&self, ty: Id) -> Decoded<(Id, u32)> {
        match self.get(ty)?.0 {
            Type::Pointer(pointee, class) => Ok((pointee, class)),
            _ => Err(other_type()),
        }
    }

    pub fn first_scalar(&self, ty: Id) -> Decoded<Scalar> {
        match &self.get(ty)?.0 {
            Type::Scalar(scalar) => Ok(*scalar),
            Type::List(element, _) | Type::Matrix(element, _) => self.first_scalar(*element),
            Type::Struct(members) => self.first_scalar(*members.first().ok_or_else(other_type)?),
            Type::Pointer(..) => Ok(Scalar::ADDRESS),
        }
    }

    /// In bytes, where it is decorated with one.
    pub fn stride(&self, ty: Id) -> Option<u32> {
        self.strides.get(&ty).copied()
    }

    /// None for anything but a struct.
    pub fn count_members(&self, ty: Id) -> Option<u32> {
        match self.get(ty) {
            Ok((Type::Struct(members), _)) => Some(members.len() as u32),
            _ => None,
        }
    }

    pub fn member(&self, ty: Id, index: u32) -> Decorated {
        self.members.get(&(ty, index)).copied().unwrap_or_default()
    }

    /// Its lengths, as far as it is an array of arrays.
    pub fn lengths(&self, mut ty: Id) -> Vec<u32> {
        let mut lengths = Vec::new();
        while let Ok(&(Type::List(element, Some(length)) | Type::Matrix(element, length), _)) =
            self.get(ty)
        {
            lengths.push(length);
            ty = element;
        }
        lengths
    }

    /// A struct needs `index` to be known.
    pub fn part(&self, ty: Id, index: Decoded<u32>, layout: Layout) -> Decoded<Part> {
        let scalar_bytes = || Ok(self.first_scalar(ty)?.width.div_ceil(8));
        Ok(match &self.get(ty)?.0 {
            Type::Struct(members) => {
                let index = index?;
                let (before, rest) = members.split_at_checked(index as usize).unwrap_or_default();
                let member = self.member(ty, index);
                Part::Member {
                    ty: *rest.first().ok_or_else(other_type)?,
                    offset: match layout {
                        Layout::Packed => self.count_all(before)?,
                        _ => member.offset.ok_or_else(other_type)?,
                    },
                    layout: match (layout, member.matrix_stride) {
                        (Layout::Packed, _) => Layout::Packed,
                        (_, None) => Layout::Bytes,
                        (_, Some(stride)) => Layout::Matrices {
                            stride,
                            is_row_major: member.is_row_major,
                        },
                    },
                }
            }
            &Type::List(element, length) => Part::Element {
                ty: element,
                stride: match (layout, self.stride(ty)) {
                    (Layout::Packed, _) => self.count(element)?,
                    (_, Some(stride)) | (Layout::Column(stride), None) => stride.max(1),
                    (_, None) => scalar_bytes()?,
                },
                length,
                layout,
            },
            &Type::Matrix(column, columns) => {
                let (stride, layout) = match layout {
                    Layout::Packed => (self.count(column)?, layout),
                    Layout::Matrices {
                        stride,
                        is_row_major: true,
                    } => (scalar_bytes()?, Layout::Column(stride)),
                    Layout::Matrices { stride, .. } => (stride, Layout::Bytes),
                    _ => return Err(other_type()),
                };
                Part::Element {
                    ty: column,
                    stride,
                    length: Some(columns),
                    layout,
                }
            }
            _ => return Err(other_type()),
        })
    }

    /// Each scalar, with its offset.
    pub fn scalars(&self, ty: Id, layout: Layout) -> Decoded<Vec<(u32, Scalar)>> {
        self.count(ty)?;
        let parts = match &self.get(ty)?.0 {
            Type::Scalar(_) | Type::Pointer(..) => return Ok(vec![(0, self.first_scalar(ty)?)]),
            Type::List(_, length) => length.unwrap_or(0),
            Type::Matrix(_, columns) => *columns,
            Type::Struct(members) => members.len() as u32,
        };
        let mut all = Vec::new();
        for index in 0..parts {
            let (inner, start, layout) = match self.part(ty, Ok(index), layout)? {
                Part::Member { ty, offset, layout } => (ty, offset, layout),
                Part::Element {
                    ty, stride, layout, ..
                } => (ty, index.saturating_mul(stride), layout),
            };
            let scalars = self.scalars(inner, layout)?.into_iter();
            all.extend(scalars.map(|(offset, scalar)| (start.saturating_add(offset), scalar)));
        }
        Ok(all)
    }
}

fn other_type() -> GaveUp {
    GaveUp::Unknown("one of its types".into())
}

#[derive(Clone)]
pub struct Pointer {
    pub ty: Id,
    pub layout: Layout,
    pub place: Place,
}
