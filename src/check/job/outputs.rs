//! What a run of a job leaves in its buffers, against another run or against what the job expects.

use super::expected::worked_out;
use super::reordered::Reordering;
use super::tolerance::{Leeway, Tolerance};
use crate::job::Job;
use crate::job::asked::keys::Expect;
use crate::job::buffer::Buffer;
use crate::model::shape::{Shape, bits_at};
use crate::simulate::watched::Marks;

/// A buffer that no dispatch writes has no words, and a device gives no marks.
#[derive(Default)]
pub struct Contents {
    pub words: Vec<u32>,
    pub marks: Marks,
}

/// For each of a job's buffers.
pub type Outputs = Vec<Contents>;

/// The first scalar in which two contents of a buffer differ.
pub struct Difference {
    pub buffer: usize,
    pub byte: u64,
    /// In the one, and in the other.
    pub values: [String; 2],
    pub count: u64,
    /// Whether the two hold the same elements, in other places.
    pub is_reordered: bool,
}

/// `marks` are those of a simulated run.
fn difference(
    job: &Job,
    place: usize,
    both: [&[u32]; 2],
    marks: &Marks,
    leeway: Leeway,
) -> Option<Difference> {
    let buffer = &job.buffers[place];
    if both[0] == both[1] || buffer.expect == Some(Expect::Any) {
        return None;
    }
    let tolerance = Tolerance::of(buffer, both[1], marks, leeway);
    let (mut first, mut count, mut has_raw_floats) = (None, 0, false);
    buffer.visit(|at, declared| {
        let scalar = tolerance.scalar_at(at, declared);
        has_raw_floats |= scalar != declared;
        let [a, b] = both.map(|words| bits_at(words, at as usize, scalar.width).unwrap_or(0));
        if !tolerance.agree(scalar, a, b) {
            first.get_or_insert((at, scalar, [a, b]));
            count += 1;
        }
    });
    let (byte, scalar, values) = first?;
    let reordering = Reordering {
        buffer,
        tolerance: &tolerance,
        has_raw_floats,
    };
    let is_reordered = reordering.explains(both);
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

/// Between two runs in the simulator.
pub fn leeway(job: &Job) -> Leeway {
    Leeway {
        share: job.tolerance,
        allows_rounding: false,
    }
}

/// The second run is a simulated one.
pub fn differences(job: &Job, one: &Outputs, other: &Outputs, leeway: Leeway) -> Vec<Difference> {
    let differ = |place: usize| {
        let both = [&one[place].words[..], &other[place].words];
        difference(job, place, both, &other[place].marks, leeway)
    };
    in_order_of_writing(job)
        .into_iter()
        .filter_map(differ)
        .collect()
}

/// The first that isn't what the job says. The expected value comes second.
pub fn unexpected(job: &Job, outputs: &Outputs) -> Option<Difference> {
    let ended = |place: usize| match job.buffers[place].is_written() {
        true => &outputs[place].words[..],
        false => &job.buffers[place].start,
    };
    job.buffers.iter().enumerate().find_map(|(place, buffer)| {
        let worked_out = worked_out(job, place, ended(place), ended);
        let expected = buffer.expected.as_ref().or(worked_out.as_ref())?;
        let mut leeway = leeway(job);
        // A sort only moves its keys.
        if matches!(buffer.expect, Some(Expect::Sorted(_))) {
            leeway.share = 0.0;
        }
        difference(
            job,
            place,
            [ended(place), expected],
            &outputs[place].marks,
            leeway,
        )
    })
}

/// The offsets of an element's scalars, but for members that are only there to fill it up.
fn wanted_offsets(buffer: &Buffer) -> Vec<u64> {
    let is_padding = |element: &Shape, offset| {
        let path = element.path_at(offset).to_lowercase();
        ["pad", "unused", "reserved"]
            .iter()
            .any(|it| path.contains(it))
    };
    let offsets = buffer.view.scalars().into_iter().map(|(offset, _)| offset);
    offsets
        .filter(|&it| !is_padding(&buffer.view.element, it))
        .collect()
}

#[derive(Default)]
pub struct Written {
    /// Counts of elements.
    pub at_all: u64,
    pub wholly: u64,
    /// The first byte that wasn't.
    pub first_gap: Option<u64>,
}

pub fn written(buffer: &Buffer, marks: &Marks) -> Written {
    let (offsets, mut counts) = (wanted_offsets(buffer), Written::default());
    for start in (0..buffer.elements).map(|index| buffer.view.bytes(index)) {
        let mut bytes = offsets.iter().map(|offset| start + offset);
        let unwritten = bytes.clone().find(|&it| !marks.is_written(it as usize));
        counts.at_all += u64::from(bytes.any(|it| marks.is_written(it as usize)));
        counts.wholly += u64::from(unwritten.is_none());
        counts.first_gap = counts.first_gap.or(unwritten);
    }
    counts
}
