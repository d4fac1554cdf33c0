//! A folder with which someone who lacks this program can see a case fail.

mod header;
mod page;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::files;
use crate::model::device_info::DeviceInfo;
use crate::model::finished::FinishedCase;
use crate::model::program::{PipelineSpec, Step};
use crate::model::trial::{Mismatch, Trial};
use crate::shader::spirv;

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
    pub fn write(&self, folder: &Path) -> Result<()> {
        files::make_folder(folder).map_err(|error| anyhow::anyhow!("{error}"))?;
        let (words, sample) = (&self.pipeline.words, &self.sample);
        let write = |name, contents: &[u8]| files::write(&folder.join(name), contents);
        write("README.md", page::render(self).as_bytes())?;
        write("repro.c", PROGRAM.as_bytes())?;
        write("case.h", header::render(self).as_bytes())?;
        write("shader.spv", bytemuck::cast_slice(words))?;
        write("shader.spvasm", spirv::disassemble(words).as_bytes())?;
        write("input.bin", &sample.input)?;
        write("expected.bin", &sample.expected)?;
        match &sample.seen {
            Some((actual, _)) => write("actual.bin", actual),
            None => {
                let _absent = fs::remove_file(folder.join("actual.bin"));
                Ok(())
            }
        }
    }
}
