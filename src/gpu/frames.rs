//! The frames that a profiler captures: a program's timed steps, and nothing else.

use std::sync::Arc;

use super::commands::{Commands, Recorder, Submission};
use super::compute::Compute;
use super::device::Gpu;
use super::error::VkResult;
use crate::model::program::{Extras, Frame, Step};

/// RenderDoc takes this label for a present.
const END_LABEL: &std::ffi::CStr = c"vr-marker,frame_end,type,application";

pub struct Frames {
    /// In each frame.
    pub cases: usize,
    pub(super) compute: Compute,
    steps: Vec<Step>,
    commands: Commands,
    submitted: u64,
}

impl Frames {
    /// Creates the pipelines and runs the program once, so that the first frame finds all warm.
    pub fn new(gpu: &Arc<Gpu>, frame: &Frame) -> VkResult<Self> {
        let mut compute = Compute::new(gpu, Extras::default());
        for created in compute.create_pipelines(&frame.pipelines) {
            created?;
        }
        compute.run(&frame.program)?;
        Ok(Self {
            cases: frame.cases,
            compute,
            steps: frame.program.timed.clone(),
            commands: Commands::new(gpu)?,
            submitted: 0,
        })
    }

    pub(super) fn record(&self, recorder: &Recorder) -> VkResult<()> {
        self.compute.record(recorder, &self.steps)
    }

    /// Runs one frame that has no present, and marks its end in each way that a tool may heed.
    pub fn submit(&mut self) -> VkResult<()> {
        self.submitted += 1;
        let submission = Submission {
            ends_frame: Some(self.submitted),
            ..Submission::default()
        };
        self.commands.submit(submission, |recorder| {
            self.compute.record(recorder, &self.steps)?;
            recorder.mark(END_LABEL);
            VkResult::Ok(())
        })?;
        // Nsight Systems takes this as its cue to collect the times of earlier frames.
        self.compute.gpu.wait_until_idle()
    }
}
