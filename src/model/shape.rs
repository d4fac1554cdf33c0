//! Numbers, and types as they lie in a buffer.

use std::fmt;

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    /// 1 for a boolean.
    pub width: u32,
    pub number: Number,
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.number, self.width) {
            (_, 1) => write!(f, "bool"),
            (Number::Unsigned, width) => write!(f, "u{width}"),
            (Number::Signed, width) => write!(f, "i{width}"),
            (Number::Float, width) => write!(f, "f{width}"),
        }
    }
}

impl Scalar {
    pub const ADDRESS: Self = Self {
        width: 64,
        number: Number::Unsigned,
    };

    pub fn show(self, bits: u64) -> String {
        match (self.number, self.width) {
            (Number::Unsigned, _) => bits.to_string(),
            (Number::Signed, width) => signed(bits, width).to_string(),
            (Number::Float, 64) => format!("{:?}", float(bits, 64)),
            (Number::Float, width) => format!("{:?}", float(bits, width) as f32),
        }
    }
}

/// Offsets and strides are in bytes.
#[derive(Clone)]
pub enum Shape {
    Scalar(Scalar),
    /// With what it points to, unless it is itself behind an address.
    Address(Option<Box<Shape>>),
    /// A vector, a matrix or an array. One with no length runs to the end of its buffer.
    List {
        element: Box<Shape>,
        stride: u32,
        length: Option<u32>,
    },
    Struct(Vec<Member>),
}

#[derive(Clone)]
pub struct Member {
    /// Empty where the module has none.
    pub name: String,
    pub offset: u32,
    pub shape: Shape,
}

impl Shape {
    /// Up to the end of its last scalar. A list that has no length counts as empty.
    pub fn bytes(&self) -> u32 {
        match self {
            Self::Scalar(scalar) => scalar.width.div_ceil(8),
            Self::Address(_) => 8,
            Self::List {
                element,
                stride,
                length: Some(length @ 1..),
            } => stride
                .saturating_mul(length - 1)
                .saturating_add(element.bytes()),
            Self::List { .. } => 0,
            Self::Struct(members) => {
                let ends = members
                    .iter()
                    .map(|it| it.offset.saturating_add(it.shape.bytes()));
                ends.max().unwrap_or(0)
            }
        }
    }

    /// Whether it has a list that is longer than any vector.
    pub fn has_array(&self) -> bool {
        match self {
            Self::Scalar(_) | Self::Address(_) => false,
            Self::List {
                element, length, ..
            } => length.is_none_or(|it| it > 4) || element.has_array(),
            Self::Struct(members) => members.iter().any(|it| it.shape.has_array()),
        }
    }

    pub fn has_address(&self) -> bool {
        match self {
            Self::Scalar(_) => false,
            Self::Address(_) => true,
            Self::List { element, .. } => element.has_address(),
            Self::Struct(members) => members.iter().any(|it| it.shape.has_address()),
        }
    }

    /// Each scalar that ends by the byte `end`, with its offset.
    pub fn visit(&self, offset: u64, end: u64, visit: &mut impl FnMut(u64, Scalar)) {
        let scalar = match self {
            Self::Scalar(scalar) => *scalar,
            Self::Address(_) => Scalar::ADDRESS,
            Self::List {
                element,
                stride,
                length,
            } => {
                let offsets = (offset..end).step_by((*stride).max(1) as usize);
                let offsets = offsets.take(length.map_or(usize::MAX, |it| it as usize));
                return offsets.for_each(|at| element.visit(at, end, visit));
            }
            Self::Struct(members) => {
                return (members.iter())
                    .for_each(|it| it.shape.visit(offset + u64::from(it.offset), end, visit));
            }
        };
        if scalar.width >= 8 && offset + u64::from(scalar.width / 8) <= end {
            visit(offset, scalar);
        }
    }

    /// Such as `[3].mass`, for the scalar at this offset.
    pub fn path_at(&self, offset: u64) -> String {
        match self {
            Self::Scalar(_) | Self::Address(_) => String::new(),
            Self::List {
                element,
                stride,
                length,
            } => {
                let stride = u64::from(*stride).max(1);
                // The columns of a row-major matrix lie among each other.
                let index = offset / stride % length.map_or(u64::MAX, |it| it.max(1).into());
                format!("[{index}]{}", element.path_at(offset - index * stride))
            }
            Self::Struct(members) => {
                let before = members
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| u64::from(it.offset) <= offset);
                before
                    .max_by_key(|(_, it)| it.offset)
                    .map_or(String::new(), |(index, member)| {
                        let inner = member.shape.path_at(offset - u64::from(member.offset));
                        match member.name.as_str() {
                            "" => format!(".{index}{inner}"),
                            name => format!(".{name}{inner}"),
                        }
                    })
            }
        }
    }
}

/// The low `width` bits.
pub fn ones(width: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - width.min(64))
}

pub fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// A double holds a sum, product or quotient of narrower floats closely enough to round as they do.
pub fn float(bits: u64, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

pub fn float_bits(value: f64, width: u32) -> u64 {
    match width {
        16 => f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// None past the end.
#[inline]
pub fn bits_at(words: &[u32], byte: usize, width: u32) -> Option<u64> {
    let low = u64::from(*words.get(byte / 4)?);
    Some(match width {
        64 => u64::from(*words.get(byte / 4 + 1)?) << 32 | low,
        _ => low >> (byte % 4 * 8) & ones(width),
    })
}

/// The words must reach so far.
#[inline]
pub fn set_bits_at(words: &mut [u32], byte: usize, width: u32, bits: u64) {
    let shift = byte % 4 * 8;
    let others = words[byte / 4] & !((ones(width) << shift) as u32);
    words[byte / 4] = others | (bits << shift) as u32;
    if width == 64 {
        words[byte / 4 + 1] = (bits >> 32) as u32;
    }
}
