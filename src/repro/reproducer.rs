//! All that is known of a failed case.

use std::collections::BTreeMap;

use super::replay::{Output, Replay};
use crate::check::shrink::Sample;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::finished::FinishedCase;
use crate::model::program::{PipelineSpec, Program};
use crate::workload::expected::OutputBuffer;

pub struct Reproducer<'a> {
    pub case: &'a FinishedCase,
    pub device: &'a DeviceInfo,
    /// Versions, by name.
    pub tools: BTreeMap<String, String>,
    pub pipelines: Vec<PipelineSpec>,
    pub program: Program,
    pub sample: Sample,
}

impl Reproducer<'_> {
    pub fn replay(&self) -> Replay<'_> {
        let inputs = self.sample.inputs.iter().enumerate();
        // An inline kernel's first input tells a reader what it works out.
        let inputs = inputs.filter(|(place, input)| *place == 0 || input.is_loaded());
        let outputs = self.sample.expected.outputs.iter().enumerate();
        Replay {
            device: self.device,
            pipelines: &self.pipelines,
            program: &self.program,
            inputs: Vec::from_iter(
                inputs.map(|(_, it)| (it.elements.buffer.clone(), it.elements.all())),
            ),
            outputs: outputs.map(|(place, it)| self.output(place, it)).collect(),
        }
    }

    fn output(&self, place: usize, output: &OutputBuffer) -> Output {
        let (mut words, mut floats) = (0, 0);
        let word_bytes = output.elements.element.bytes().min(4);
        for &scalar in output.elements.element.0 {
            floats |= u32::from(scalar.is_float()) << words;
            words += (scalar.bytes() / word_bytes) as u32;
        }
        Output {
            buffer: output.elements.buffer.clone(),
            expected: output.part(0..output.room + output.guard),
            allowed: output.allowed.to_vec(),
            actual: (self.sample.seen.as_ref()).map(|it| it.outputs[place].clone()),
            words,
            floats,
            word_bytes: word_bytes as u32,
        }
    }
}
