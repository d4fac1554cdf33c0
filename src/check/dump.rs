//! `--dump`: the inputs and the outputs of one pass of each case.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::checker;
use crate::context::device::Context;
use crate::context::error::StepResult;
use crate::model::trial::Trial;
use crate::workload::contents::Elements;
use crate::workload::expected::Expected;
use crate::workload::harness::{OUTPUT, SUMS};
use crate::{files, workload};

pub struct Dump<'a> {
    pub folder: &'a Path,
    pub id: &'a str,
}

impl Dump<'_> {
    /// Writes a trial's inputs, and the outputs that it has just left on the device.
    pub fn pass(&self, context: &mut Context, expected: &Expected) -> StepResult<()> {
        self.inputs(&expected.trial)?;
        // A count is in the results.
        for output in expected
            .outputs
            .iter()
            .filter(|it| it.elements.buffer != SUMS)
        {
            let fetch = |part| checker::fetch(context, output, &part);
            self.write(&output.elements, output.room, fetch)?;
        }
        Ok(())
    }

    /// For a case that failed with no output on the device.
    pub fn inputs_alone(&self, trial: &Trial) -> Result<()> {
        files::remove(&self.path_of(&OUTPUT))?;
        (self.inputs(trial)).or_else(|error| error.outcome().map(drop))
    }

    fn inputs(&self, trial: &Trial) -> StepResult<()> {
        let inputs = workload::of(&trial.work).inputs(trial);
        let mut all = inputs.iter().map(|input| &input.elements);
        all.try_for_each(|it| self.write(it, it.length, |part| Ok((it.part)(part))))
    }

    fn path_of(&self, buffer: &str) -> PathBuf {
        self.folder.join(format!("{}.{buffer}.bin", self.id))
    }

    fn write(
        &self,
        elements: &Elements,
        length: u32,
        mut bytes_of: impl FnMut(Range<u32>) -> StepResult<Vec<u8>>,
    ) -> StepResult<()> {
        let path = self.path_of(&elements.buffer);
        let failure = || format!("can't write {}", path.display());
        files::check_not_read_only(&path)?;
        let mut file = File::create(&path).with_context(failure)?;
        for part in elements.parts(0..length) {
            file.write_all(&bytes_of(part)?).with_context(failure)?;
        }
        Ok(())
    }
}
