//! All that is known of a failed case, and the names of its files.

use std::collections::BTreeMap;

use crate::check::shrink::Sample;
use crate::files;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::finished::FinishedCase;
use crate::model::program::buffers::BufferName;
use crate::model::program::{PipelineSpec, Program, Step};

pub struct Reproducer<'a> {
    pub case: &'a FinishedCase,
    pub device: &'a DeviceInfo,
    /// Versions, by name.
    pub tools: BTreeMap<String, String>,
    pub pipelines: Vec<PipelineSpec>,
    pub program: Program,
    pub sample: Sample,
}

pub fn shader_file(place: usize, extension: &str) -> String {
    format!("shader.{}", files::numbered(place, extension))
}

/// Such as `expected.bin` for the first output, and `expected.1.bin` for the next.
pub fn output_file(what: &str, place: usize) -> String {
    format!("{what}.{}", files::numbered(place, "bin"))
}

pub fn buffer_file(buffer: &str) -> String {
    format!("{buffer}.bin")
}

/// The buffer that the write at this place among the steps is copied from.
pub fn staging_buffer(place: usize) -> BufferName {
    format!("step{place}").into()
}

impl Reproducer<'_> {
    /// The buffers that start with the contents of a file.
    pub fn loaded(&self) -> Vec<(BufferName, Vec<u8>)> {
        let inputs = self.sample.inputs.iter().enumerate();
        // An inline kernel's first input tells a reader what it works out.
        let inputs = inputs.filter(|(place, input)| *place == 0 || input.is_loaded());
        let inputs = inputs.map(|(_, it)| (it.elements.buffer.clone(), it.elements.all()));
        let steps = self.program.steps().into_iter().enumerate();
        let written = steps.filter_map(|(place, step)| match step {
            Step::Write { bytes, .. } => Some((staging_buffer(place), bytes.clone())),
            _ => None,
        });
        inputs.chain(written).collect()
    }
}
