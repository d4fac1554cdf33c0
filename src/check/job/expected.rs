//! The sums and the sorted buffers that a job expects.

use crate::job::Job;
use crate::job::asked::keys::Expect;
use crate::job::buffer::Buffer;
use crate::model::shape::{Number, Scalar, bits_at, float, float_bits, ones, set_bits_at, signed};

/// A key that puts numbers of one type in their order.
pub fn rank(scalar: Scalar, bits: u64) -> u64 {
    let sign = 1 << (scalar.width - 1);
    match scalar.number {
        Number::Unsigned => bits,
        Number::Float if bits & sign != 0 => !bits & ones(scalar.width),
        Number::Float | Number::Signed => bits ^ sign,
    }
}

/// A source counts as it started, unless it is the result of a dispatch.
pub fn worked_out<'a>(
    job: &'a Job,
    place: usize,
    words: &[u32],
    ended: impl Fn(usize) -> &'a [u32],
) -> Option<Vec<u32>> {
    let buffer = &job.buffers[place];
    let expect = buffer.expect.as_ref()?;
    let from = job.place_of(expect.source()?)?;
    let source = &job.buffers[from];
    let source_words = if source.is_result {
        ended(from)
    } else {
        &source.start
    };
    let byte = |of: &Buffer, index: u64, offset: u64| (of.view.bytes(index) + offset) as usize;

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
