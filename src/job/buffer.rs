//! A job's buffer: its elements, what it starts with, and what it should end with.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::file::BufferKeys;
use crate::files::{self, MIB};
use crate::model::program::buffers::BufferName;
use crate::model::shape::{Member, Number, Scalar, Shape, float_bits, ones, set_bits_at};
use crate::simulate::interface::Usage;
use crate::text::counted;

/// Of all of a job's buffers together.
pub const MAX_BYTES: u64 = 256 * MIB;
/// Where a job doesn't say, there are so many elements, or four for each invocation.
const LEAST_ELEMENTS: u64 = 4096;
const USUAL_MAX: u64 = 255;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fill {
    Zero,
    Random,
    Index,
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expect {
    Any,
    AnyOrder,
    File(PathBuf),
    InclusiveSum(String),
    ExclusiveSum(String),
    Sorted(String),
}

impl Expect {
    /// The buffer that it is worked out from.
    pub fn source(&self) -> Option<&str> {
        match self {
            Self::InclusiveSum(name) | Self::ExclusiveSum(name) | Self::Sorted(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NumberType {
    U8,
    U16,
    U32,
    U64,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl NumberType {
    pub fn scalar(self) -> Scalar {
        let (number, width) = match self {
            Self::U8 => (Number::Unsigned, 8),
            Self::U16 => (Number::Unsigned, 16),
            Self::U32 => (Number::Unsigned, 32),
            Self::U64 => (Number::Unsigned, 64),
            Self::I32 => (Number::Signed, 32),
            Self::I64 => (Number::Signed, 64),
            Self::F16 => (Number::Float, 16),
            Self::F32 => (Number::Float, 32),
            Self::F64 => (Number::Float, 64),
        };
        Scalar { width, number }
    }
}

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

/// What the dispatches that bind a buffer make of it.
pub struct Use {
    pub view: View,
    pub usage: Usage,
    /// The most invocations of any.
    pub invocations: u64,
    /// The first that stores to it, and the first that may write it in any way.
    pub first_store: Option<usize>,
    pub first_write: Option<usize>,
}

pub struct Buffer {
    pub name: String,
    pub view: View,
    /// The one that the job gave its elements.
    pub number_type: Option<NumberType>,
    pub elements: u64,
    pub fill: Fill,
    /// Whether a job gave it no fill, so that it holds only what is written there.
    pub is_result: bool,
    pub expect: Option<Expect>,
    pub used: Use,
    pub start: Vec<u32>,
    /// Those of the file that it is expected to equal.
    pub expected: Option<Vec<u32>>,
}

/// A name that is safe in a path and in C.
pub fn file_name(name: &str) -> String {
    let safe = |it: char| {
        if it.is_alphanumeric() || "_-.".contains(it) {
            it
        } else {
            '_'
        }
    };
    name.chars().take(80).map(safe).collect()
}

impl Buffer {
    /// `room` is the bytes that the buffers before it have left.
    pub fn new(
        keys: BufferKeys,
        used: Use,
        is_in_job: bool,
        room: u64,
        rng: &mut fastrand::Rng,
    ) -> Result<Self> {
        let (name, usage) = (&keys.name, &used.usage);
        let refuse = |why: String| keys.place.refuse(format!("buffer `{name}`: {why}"));
        let view = match keys.number_type {
            Some(number_type) => View::of_numbers(number_type),
            // Raw words that are all taken for floats.
            None if used.view.is_of_words() && usage.has_floats && !usage.has_integers => View {
                declared: used.view.declared,
                ..View::of_numbers(NumberType::F32)
            },
            None => used.view.clone(),
        };
        if view.shape.has_address() {
            return Err(refuse("it holds addresses, which `check` supplies only in push constants and uniform blocks".into()));
        }
        let is_own_source = keys.expect.as_ref().and_then(Expect::source) == Some(name);
        let fill = keys
            .fill
            .clone()
            .unwrap_or(match usage.writes() && !is_own_source {
                true => Fill::Zero,
                false => Fill::Random,
            });
        let read = |path: &Path| {
            files::read_bytes(path, "file", MAX_BYTES).map_err(|it| refuse(it.to_string()))
        };
        let mut given = [None, None];
        if let Fill::File(path) = &fill {
            given[0] = Some((path, read(path)?));
        }
        if let Some(Expect::File(path)) = &keys.expect {
            given[1] = Some((path, read(path)?));
        }

        let (header, stride) = (u64::from(view.header), u64::from(view.stride));
        let in_file = given
            .iter()
            .flatten()
            .next()
            .map(|(_, it)| (it.len() as u64).saturating_sub(header) / stride);
        let elements = (keys.elements.or(in_file))
            .or(view.declared.map(u64::from))
            .unwrap_or(LEAST_ELEMENTS.max(4 * used.invocations))
            .max(1);
        let bytes = header + elements * stride;
        if bytes > room {
            return Err(refuse(format!(
                "{} take {} MiB, and all buffers together may take {} MiB",
                counted(elements as usize, "element"),
                bytes.div_ceil(MIB),
                MAX_BYTES / MIB
            )));
        }
        if let Some((path, found)) = given.iter().flatten().find(|it| it.1.len() as u64 != bytes) {
            let ahead = if header > 0 {
                format!(", with {header} ahead of them")
            } else {
                String::new()
            };
            return Err(refuse(format!(
                "{} has {} bytes, and {} of {stride} bytes{ahead} take {bytes}",
                path.display(),
                found.len(),
                counted(elements as usize, "element")
            )));
        }
        let [start, expected] =
            given.map(|it| it.map(|(_, bytes)| bytemuck::pod_collect_to_vec(&bytes)));
        Ok(Self {
            start: start.unwrap_or_else(|| generate(&view, bytes, &fill, keys.max, rng)),
            expected,
            is_result: is_in_job && keys.fill.is_none() && fill == Fill::Zero,
            name: keys.name,
            number_type: keys.number_type,
            view,
            elements,
            fill,
            expect: keys.expect,
            used,
        })
    }

    /// Apart from the harness's own.
    pub fn name_in_program(&self) -> BufferName {
        format!("buffer.{}", self.name).into()
    }

    pub fn bytes(&self) -> u64 {
        self.start.len() as u64 * 4
    }

    pub fn is_written(&self) -> bool {
        self.used.usage.writes()
    }

    /// Each of its scalars, with its offset.
    pub fn visit(&self, mut visit: impl FnMut(u64, Scalar)) {
        let bytes = u64::from(self.view.header) + self.elements * u64::from(self.view.stride);
        self.view.shape.visit(0, bytes, &mut visit);
    }

    /// Such as `particles[3].mass`.
    pub fn title_at(&self, byte: u64) -> String {
        let path = self.view.shape.path_at(byte);
        let is_single = self.elements == 1 && self.view.declared == Some(1);
        let inner = path.strip_prefix("[0]").filter(|_| is_single);
        format!("`{}{}`", self.name, inner.unwrap_or(&path))
    }
}

/// Random floats are 256ths, of which none is 0, so that they sum exactly and can be divided by.
fn generate(
    view: &View,
    bytes: u64,
    fill: &Fill,
    max: Option<f64>,
    rng: &mut fastrand::Rng,
) -> Vec<u32> {
    let mut words = vec![0; bytes.div_ceil(4) as usize];
    if *fill == Fill::Zero {
        return words;
    }
    view.shape
        .visit(0, bytes, &mut |at, Scalar { width, number }| {
            let index = at.saturating_sub(view.header.into()) / u64::from(view.stride);
            let largest = ones(width - u32::from(number == Number::Signed));
            let bits = match (fill, number) {
                (Fill::Index, Number::Float) => float_bits(index as f64, width),
                (Fill::Index, _) => index & ones(width),
                (_, Number::Float) => {
                    float_bits(f64::from(rng.u8(1..)) / 256.0 * max.unwrap_or(1.0), width)
                }
                _ => rng.u64(..=max.map_or(USUAL_MAX, |it| it as u64).min(largest)),
            };
            set_bits_at(&mut words, at as usize, width, bits);
        });
    words
}
