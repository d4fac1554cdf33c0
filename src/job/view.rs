//! The elements of a buffer, from the type of a shader's block.

use super::asked::keys::NumberType;
use crate::model::shape::{Member, Number, Scalar, Shape};

/// How a shader sees a buffer: any members, and then elements to its end.
#[derive(Clone)]
pub struct View {
    pub shape: Shape,
    pub element: Shape,
    /// The bytes ahead of the elements, and those of each.
    pub header: u32,
    pub stride: u32,
    /// The elements that the shader declares, if it does.
    pub declared: Option<u32>,
}

impl View {
    pub fn of(block: &Shape) -> Self {
        match block {
            Shape::Struct(members) => match &members[..] {
                [
                    Member {
                        offset: 0, shape, ..
                    },
                ] => Self::of(shape),
                [
                    ..,
                    Member {
                        offset,
                        shape: last @ Shape::List { length: None, .. },
                        ..
                    },
                ] => Self {
                    shape: block.clone(),
                    header: *offset,
                    ..Self::of(last)
                },
                _ => Self::of_elements(block, block.bytes(), Some(1)),
            },
            Shape::List {
                element,
                stride,
                length,
            } => Self::of_elements(element, *stride, *length),
            _ => Self::of_elements(block, block.bytes(), Some(1)),
        }
    }

    pub fn of_numbers(number_type: NumberType) -> Self {
        let scalar = number_type.scalar();
        Self::of_elements(&Shape::Scalar(scalar), scalar.width / 8, None)
    }

    fn of_elements(element: &Shape, stride: u32, declared: Option<u32>) -> Self {
        let stride = stride.max(1);
        Self {
            shape: Shape::List {
                element: Box::new(element.clone()),
                stride,
                length: None,
            },
            element: element.clone(),
            header: 0,
            stride,
            declared,
        }
    }

    pub fn bytes(&self, elements: u64) -> u64 {
        u64::from(self.header) + elements * u64::from(self.stride)
    }

    /// Those of one element, with their offsets in it.
    pub fn scalars(&self) -> Vec<(u64, Scalar)> {
        let mut all = Vec::new();
        self.element
            .visit(0, self.stride.into(), &mut |at, it| all.push((at, it)));
        all
    }

    pub fn is_of_words(&self) -> bool {
        matches!(
            self.element,
            Shape::Scalar(Scalar {
                width: 32,
                number: Number::Unsigned
            })
        ) && self.header == 0
    }
}
