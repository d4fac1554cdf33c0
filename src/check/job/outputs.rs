//! What a run of a job leaves in its buffers, against another run or against what the job expects.

use crate::job::Job;
use crate::job::asked::keys::Expect;
use crate::job::buffer::Buffer;
use crate::model::shape::{Number, Scalar, bits_at, float, float_bits, ones, set_bits_at, signed};

/// A half holds three digits, where a float holds seven.
const HALF_TOLERANCE: f64 = 100.0;

/// For each of a job's buffers, its words. One that no dispatch writes has none.
pub type Outputs = Vec<Vec<u32>>;

/// The first scalar in which two contents of a buffer differ.
pub struct Difference {
    pub buffer: usize,
    pub byte: u64,
    /// In the one, and in the other.
    pub values: [String; 2],
    pub count: u64,
    /// Whether the two hold the same numbers, in other places.
    pub is_reordered: bool,
}

/// How far apart two floats of one buffer may be.
#[derive(Clone, Copy)]
pub struct Tolerance {
    share: f64,
    /// Sums cancel, so a small number counts as a tenth of the buffer's largest.
    least: f64,
    /// Whether any word that looks like a float may be one.
    has_raw_floats: bool,
}

impl Tolerance {
    pub fn of(buffer: &Buffer, words: &[u32], share: f64) -> Self {
        let mut largest = 0f64;
        buffer.visit(|at, Scalar { width, number }| {
            if number == Number::Float {
                let value = float(bits_at(words, at as usize, width).unwrap_or(0), width).abs();
                largest = largest.max(if value.is_finite() { value } else { 0.0 });
            }
        });
        let usage = &buffer.used.usage;
        Self {
            share,
            least: largest / 10.0,
            has_raw_floats: usage.has_floats && buffer.view.is_of_words(),
        }
    }

    fn is_float(self, scalar: Scalar, bits: u64) -> bool {
        scalar.number == Number::Float
            || self.has_raw_floats && f32::from_bits(bits as u32).is_normal()
    }

    /// Nothing for an integer.
    pub fn around(self, scalar: Scalar, bits: u64) -> f64 {
        let scale = if scalar.width == 16 {
            HALF_TOLERANCE
        } else {
            1.0
        };
        match self.is_float(scalar, bits) {
            true => self.share * scale * float(bits, scalar.width).abs().max(self.least),
            false => 0.0,
        }
    }

    fn agree(self, scalar: Scalar, one: u64, other: u64) -> bool {
        if one == other || !self.is_float(scalar, one) || !self.is_float(scalar, other) {
            return one == other;
        }
        let [a, b] = [one, other].map(|bits| float(bits, scalar.width));
        let allowed = self.around(scalar, one).max(self.around(scalar, other));
        a.is_nan() && b.is_nan() || allowed.is_finite() && (a - b).abs() <= allowed
    }
}

/// A key that puts numbers of one type in their order.
fn rank(scalar: Scalar, bits: u64) -> u64 {
    let sign = 1 << (scalar.width - 1);
    match scalar.number {
        Number::Unsigned => bits,
        Number::Float if bits & sign != 0 => !bits & ones(scalar.width),
        Number::Float | Number::Signed => bits ^ sign,
    }
}

fn are_same_in_any_order(buffer: &Buffer, both: [&[u32]; 2], tolerance: Tolerance) -> bool {
    let [one, other] = both.map(|words| {
        let mut all = Vec::new();
        buffer.visit(|at, it| all.push((it, bits_at(words, at as usize, it.width).unwrap_or(0))));
        all.sort_unstable_by_key(|&(it, bits)| (it.number as u8, it.width, rank(it, bits)));
        all
    });
    (one.into_iter().zip(other)).all(|((scalar, a), (_, b))| tolerance.agree(scalar, a, b))
}

fn difference(job: &Job, place: usize, both: [&[u32]; 2], share: f64) -> Option<Difference> {
    let buffer = &job.buffers[place];
    if both[0] == both[1] || buffer.expect == Some(Expect::Any) {
        return None;
    }
    let tolerance = Tolerance::of(buffer, both[1], share);
    let (mut first, mut count) = (None, 0);
    buffer.visit(|at, scalar| {
        let [a, b] = both.map(|words| bits_at(words, at as usize, scalar.width).unwrap_or(0));
        if !tolerance.agree(scalar, a, b) {
            first.get_or_insert((at, scalar, [a, b]));
            count += 1;
        }
    });
    let (byte, scalar, values) = first?;
    let is_reordered = are_same_in_any_order(buffer, both, tolerance);
    (!is_reordered || buffer.expect != Some(Expect::AnyOrder)).then(|| Difference {
        buffer: place,
        byte,
        values: values.map(|bits| scalar.show(bits)),
        count,
        is_reordered,
    })
}

/// The buffers that are written, from the one that is written first: a fault there explains the rest.
pub fn in_order_of_writing(job: &Job) -> Vec<usize> {
    let mut places: Vec<_> = (0..job.buffers.len()).collect();
    places.retain(|&it| job.buffers[it].is_written());
    places.sort_by_key(|&it| job.buffers[it].used.first_write);
    places
}

pub fn differences(job: &Job, one: &Outputs, other: &Outputs, share: f64) -> Vec<Difference> {
    let places = in_order_of_writing(job).into_iter();
    Vec::from_iter(places.filter_map(|it| difference(job, it, [&one[it], &other[it]], share)))
}

/// The first that isn't what the job says. The expected value comes second.
pub fn unexpected(job: &Job, outputs: &Outputs, share: f64) -> Option<Difference> {
    (0..job.buffers.len()).find_map(|place| {
        let (buffer, own) = (&job.buffers[place], &outputs[place]);
        let words = if buffer.is_written() {
            own
        } else {
            &buffer.start
        };
        match &buffer.expected {
            Some(in_file) => difference(job, place, [words, in_file], share),
            None => difference(
                job,
                place,
                [words, &worked_out(job, place, words, outputs)?],
                share,
            ),
        }
    })
}

/// A source counts as it started, unless it is the result of a dispatch.
fn worked_out(job: &Job, place: usize, words: &[u32], outputs: &Outputs) -> Option<Vec<u32>> {
    let buffer = &job.buffers[place];
    let expect = buffer.expect.as_ref()?;
    let from = job.place_of(expect.source()?)?;
    let source = &job.buffers[from];
    let source_words = if source.is_result {
        &outputs[from]
    } else {
        &source.start
    };
    let byte = |of: &Buffer, index: u64, offset: u64| {
        (u64::from(of.view.header) + index * u64::from(of.view.stride) + offset) as usize
    };

    let mut expected = words.to_vec();
    for ((offset, scalar), (source_offset, source_scalar)) in
        buffer.view.scalars().into_iter().zip(source.view.scalars())
    {
        let each = (0..source.elements).map(|index| {
            bits_at(
                source_words,
                byte(source, index, source_offset),
                source_scalar.width,
            )
            .unwrap_or(0)
        });
        let values = match expect {
            Expect::Sorted(_) => {
                let mut all: Vec<_> = each.collect();
                all.sort_unstable_by_key(|&bits| rank(scalar, bits));
                all
            }
            _ => running_sums(each, source_scalar, scalar),
        };
        let values = values
            .into_iter()
            .skip(matches!(expect, Expect::InclusiveSum(_)).into());
        for (index, bits) in (0..buffer.elements).zip(values) {
            set_bits_at(
                &mut expected,
                byte(buffer, index, offset),
                scalar.width,
                bits & ones(scalar.width),
            );
        }
    }
    Some(expected)
}

/// From the sum of none to that of all.
fn running_sums(values: impl Iterator<Item = u64>, from: Scalar, to: Scalar) -> Vec<u64> {
    let (mut whole, mut real) = (0u64, 0f64);
    let sums = values.map(|bits| {
        let (as_whole, as_real) = match from.number {
            Number::Unsigned => (bits, bits as f64),
            Number::Signed => (
                signed(bits, from.width) as u64,
                signed(bits, from.width) as f64,
            ),
            Number::Float => (float(bits, from.width) as u64, float(bits, from.width)),
        };
        whole = whole.wrapping_add(as_whole);
        real += as_real;
        match to.number {
            Number::Float => float_bits(real, to.width),
            _ => whole,
        }
    });
    [0].into_iter().chain(sums).collect()
}
