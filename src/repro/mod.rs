//! A folder with which someone who lacks this program can see a case fail.

mod header;
mod page;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::device::info::DeviceInfo;
use crate::model::outcome::finished::FinishedCase;
use crate::model::program::{PipelineSpec, Step};
use crate::model::trial::{Mismatch, Trial};
use crate::output::folder;
use crate::results::file::Device;
use crate::shader::spirv;
use crate::workload::patterns::rounding;

const PROGRAM: &str = include_str!("repro.c");

/// One input, and what comes of it.
#[derive(Clone)]
pub struct Sample {
    pub trial: Trial,
    pub input: Vec<u8>,
    /// With the elements after it that must stay untouched.
    pub expected: Vec<u8>,
    /// The count that a compaction should give.
    pub kept: Option<u32>,
    /// The device's output and its first wrong element, if the device was seen to get it wrong.
    pub seen: Option<(Vec<u8>, Mismatch)>,
}

pub struct Reproducer<'a> {
    pub case: &'a FinishedCase,
    pub device: &'a DeviceInfo,
    /// Versions, by name.
    pub tools: BTreeMap<String, String>,
    pub pipeline: PipelineSpec,
    pub steps: Vec<Step>,
    /// The size of the third buffer.
    pub state_bytes: u64,
    pub sample: Sample,
}

impl Reproducer<'_> {
    /// Returns where an earlier one went, if that had to be kept.
    pub fn write(&self, path: &Path) -> Result<Option<PathBuf>> {
        let (words, sample) = (&self.pipeline.words, &self.sample);
        let page = page::render(self);
        let header = header::render(self);
        let listing = spirv::disassemble(words);
        let actual = sample.seen.as_ref().map(|(actual, _)| &actual[..]);
        let allowed = rounding::allowed(&sample.trial);
        let contents = [
            ("README.md", Some(page.as_bytes())),
            ("repro.c", Some(PROGRAM.as_bytes())),
            ("case.h", Some(header.as_bytes())),
            ("shader.spv", Some(bytemuck::cast_slice(words))),
            ("shader.spvasm", Some(listing.as_bytes())),
            ("input.bin", Some(&sample.input)),
            ("expected.bin", Some(&sample.expected)),
            (
                "allowed.bin",
                sample
                    .trial
                    .rounds()
                    .then(|| bytemuck::cast_slice(&allowed)),
            ),
            ("actual.bin", actual),
        ];
        folder::replace(path, &Device::of(self.device).label(), &contents)
    }
}
