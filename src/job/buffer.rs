//! A job's buffer: its elements, what it starts with, and what it should end with.

use std::path::Path;

use anyhow::Result;

use super::asked::keys::{BufferKeys, Expect, Fill, NumberType};
use super::view::View;
use crate::files::{self, MIB};
use crate::model::program::buffers::BufferName;
use crate::model::shape::{Number, Scalar, float_bits, ones, set_bits_at};
use crate::simulate::interface::Usage;
use crate::text::{counted, optional};

/// Of all of a job's buffers together.
pub const MAX_BYTES: u64 = 256 * MIB;
/// Where a job doesn't say, there are so many elements, or four for each invocation.
const LEAST_ELEMENTS: u64 = 4096;
const USUAL_MAX: u64 = 255;

/// What the dispatches that bind a buffer make of it.
pub struct Use {
    pub view: View,
    pub usage: Usage,
    /// The most invocations of any.
    pub invocations: u64,
    /// The first that stores to it, and the first that may write it in any way.
    pub first_store: Option<usize>,
    pub first_write: Option<usize>,
    /// Whether a counter of its own hands out its places.
    pub is_appended: bool,
}

impl Use {
    pub fn none() -> Self {
        Self {
            view: View::of_numbers(NumberType::U32),
            usage: Usage::default(),
            invocations: 0,
            first_store: None,
            first_write: None,
            is_appended: false,
        }
    }
}

pub struct Buffer {
    pub name: String,
    pub view: View,
    /// The one that the job gave its elements.
    pub number_type: Option<NumberType>,
    pub elements: u64,
    pub fill: Fill,
    /// The one that the job gave its random numbers.
    pub max: Option<f64>,
    /// Whether a job gave it no fill, so that it holds only what is written there.
    pub is_result: bool,
    pub expect: Option<Expect>,
    pub used: Use,
    pub start: Vec<u32>,
    /// For one that may be worked on in place, and has zeros for want of a fill. Zeros hide most faults.
    pub random_start: Option<Vec<u32>>,
    /// Those of the file that it is expected to equal.
    pub expected: Option<Vec<u32>>,
}

/// A file that a job names, and its bytes.
type Given<'a> = Option<(&'a Path, Vec<u8>)>;

fn view_for(keys: &BufferKeys, used: &Use) -> Result<View> {
    let Usage {
        has_floats,
        has_integers,
        ..
    } = used.usage;
    let view = match keys.number_type {
        Some(number_type) => View::of_numbers(number_type),
        // Raw words that are all taken for floats.
        None if used.view.is_of_words() && has_floats && !has_integers => View {
            declared: used.view.declared,
            ..View::of_numbers(NumberType::F32)
        },
        None => used.view.clone(),
    };
    if view.shape.has_address() {
        let why =
            "it holds addresses, which `check` supplies only in push constants and uniform blocks";
        return Err(keys.refuse(why.into()));
    }
    Ok(view)
}

/// As the job says, or else a file, or else the shader.
fn count_elements(
    keys: &BufferKeys,
    view: &View,
    used: &Use,
    files: &[Given],
    room: u64,
) -> Result<u64> {
    let (header, stride) = (u64::from(view.header), u64::from(view.stride));
    let in_file = files.iter().flatten().next();
    let in_file = in_file.map(|(_, it)| (it.len() as u64).saturating_sub(header) / stride);
    let elements = (keys.elements.or(in_file))
        .or(view.declared.map(u64::from))
        .unwrap_or(LEAST_ELEMENTS.max(4 * used.invocations))
        .max(1);
    let (bytes, all) = (view.bytes(elements), counted(elements as usize, "element"));
    if bytes > room {
        let [mebibytes, limit] = [bytes, MAX_BYTES].map(|it| it.div_ceil(MIB));
        let why =
            format!("{all} take {mebibytes} MiB, and all buffers together may take {limit} MiB");
        return Err(keys.refuse(why));
    }
    if let Some((path, found)) = files.iter().flatten().find(|it| it.1.len() as u64 != bytes) {
        let ahead = optional((header > 0).then(|| format!(", with {header} ahead of them,")));
        let (path, found) = (path.display(), found.len());
        let why =
            format!("{path} has {found} bytes, and {all} of {stride} bytes{ahead} take {bytes}");
        return Err(keys.refuse(why));
    }
    Ok(elements)
}

impl Buffer {
    /// `room` is the bytes that the buffers before it have left.
    pub fn new(
        keys: &BufferKeys,
        used: Use,
        is_in_job: bool,
        room: u64,
        mut rng: fastrand::Rng,
    ) -> Result<Self> {
        let view = view_for(keys, &used)?;
        let is_own_source = keys.expect.as_ref().and_then(Expect::source) == Some(&keys.name);
        let is_unfilled = keys.fill.is_none() && used.usage.writes() && !is_own_source;
        let usual = if is_unfilled {
            Fill::Zero
        } else {
            Fill::Random
        };
        let fill = keys.fill.clone().unwrap_or(usual);
        let mut files: [Given; 2] = [None, None];
        for (given, path) in files.iter_mut().zip(keys.files()) {
            let bytes = path.map(|it| files::read_bytes(it, "file", MAX_BYTES));
            *given = path.zip(
                bytes
                    .transpose()
                    .map_err(|it| keys.refuse(it.to_string()))?,
            );
        }
        let elements = count_elements(keys, &view, &used, &files, room)?;

        let [start, expected] =
            files.map(|it| it.map(|(_, bytes)| bytemuck::pod_collect_to_vec(&bytes)));
        let mut generate = |fill| generate(&view, view.bytes(elements), fill, keys.max, &mut rng);
        let is_in_place = is_unfilled && !used.usage.loads.is_empty() && !used.usage.has_atomics;
        Ok(Self {
            start: start.unwrap_or_else(|| generate(&fill)),
            random_start: is_in_place.then(|| generate(&Fill::Random)),
            expected,
            is_result: is_in_job && is_unfilled,
            name: keys.name.clone(),
            number_type: keys.number_type,
            view,
            elements,
            fill,
            max: keys.max,
            expect: keys
                .expect
                .clone()
                .or(used.is_appended.then_some(Expect::AnyOrder)),
            used,
        })
    }

    /// Apart from the harness's own.
    pub fn name_in_program(&self) -> BufferName {
        format!("buffer.{}", self.name).into()
    }

    pub fn started(&self, is_randomized: bool) -> &[u32] {
        let random = self.random_start.as_ref().filter(|_| is_randomized);
        random.unwrap_or(&self.start)
    }

    /// The bound of its random numbers, unless integers and floats each have their own.
    pub fn random_bound(&self) -> Option<f64> {
        let scalars = self.view.scalars();
        let is_float = |(_, it): &(u64, Scalar)| it.number == Number::Float;
        let usual = match scalars.iter().any(is_float) {
            true => scalars.iter().all(is_float).then_some(1.0),
            false => Some(USUAL_MAX as f64),
        };
        self.max.or(usual)
    }

    pub fn bytes(&self) -> u64 {
        self.start.len() as u64 * 4
    }

    pub fn is_written(&self) -> bool {
        self.used.usage.writes() || self.used.usage.may_be_written
    }

    /// Each of its scalars, with its offset.
    pub fn visit(&self, mut visit: impl FnMut(u64, Scalar)) {
        let bytes = self.view.bytes(self.elements);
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
                (&Fill::Value(value), Number::Float) => float_bits(value, width),
                (&Fill::Value(value), _) => value as i128 as u64 & ones(width),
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
