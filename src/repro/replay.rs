//! A program as files that a C compiler and a Vulkan loader are enough to run.

use crate::files;
use crate::model::device::info::DeviceInfo;
use crate::model::program::buffers::BufferName;
use crate::model::program::{PipelineSpec, Program, Step};

pub struct Replay<'a> {
    pub device: &'a DeviceInfo,
    pub pipelines: &'a [PipelineSpec],
    pub program: &'a Program,
    /// The buffers that are not filled by the program's own steps.
    pub inputs: Vec<(BufferName, Vec<u8>)>,
    pub outputs: Vec<Output>,
}

pub struct Output {
    pub buffer: BufferName,
    pub expected: Vec<u8>,
    /// For each word, how far its float may be off. Empty where they must be exact.
    pub allowed: Vec<f32>,
    /// What the device gave, if it was seen to be wrong.
    pub actual: Option<Vec<u8>>,
    /// An element's words, and as bits those of them that are floats.
    pub words: u32,
    pub floats: u32,
    /// 4, or 2 for an element of 16 bits.
    pub word_bytes: u32,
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

impl Replay<'_> {
    /// The buffers that start with the contents of a file.
    pub fn loaded(&self) -> Vec<(BufferName, Vec<u8>)> {
        let steps = self.program.steps().into_iter().enumerate();
        let written = steps.filter_map(|(place, step)| match step {
            Step::Write { bytes, .. } => Some((staging_buffer(place), bytes.clone())),
            _ => None,
        });
        self.inputs.iter().cloned().chain(written).collect()
    }
}
