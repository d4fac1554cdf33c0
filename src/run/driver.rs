//! A driver's own compiler, which `compile` has create pipelines that never run.

use anyhow::Result;

use crate::context::dispatcher::Dispatcher;
use crate::context::widths;
use crate::exec::Executor;
use crate::model::device::info::DeviceInfo;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::Outcome;
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::settings::Settings;
use crate::shader::builder::Build;
use crate::shader::inspect;
use crate::stop::Stopped;

pub struct Driver {
    executor: Box<dyn Executor>,
    pub device: DeviceInfo,
    heeds_layer: bool,
    notices: Notices,
    /// Why the device can't take each kernel that got no pipeline.
    left_out: Vec<Unsupported>,
}

impl Driver {
    pub fn open(
        mut executor: Box<dyn Executor>,
        settings: &Settings,
        notices: &Notices,
    ) -> Result<Self> {
        Ok(Self {
            device: executor.open()?,
            executor,
            heeds_layer: settings.validation_layer,
            notices: notices.clone(),
            left_out: Vec::new(),
        })
    }

    /// A driver with no GPU behind it runs nothing, and is taken at its word.
    pub fn count_lanes(&mut self, builder: &dyn Build) -> Result<()> {
        match widths::count(&mut *self.executor, &self.device, builder, &self.notices) {
            Ok(widths) => self.device.limits.widths = widths,
            Err(error) if error.is::<Stopped>() => return Err(error),
            Err(_) => self.notices.send(Notice::WidthsNotCounted),
        }
        Ok(())
    }

    /// Gives each case that was built its pipeline's report, or what went wrong in the driver.
    pub fn create(&mut self, cases: &mut [FinishedCase]) -> Result<()> {
        let limits = &self.device.limits;
        let mut dispatcher = Dispatcher::new(&mut *self.executor, self.heeds_layer, &self.notices);
        let (mut ids, mut owners) = (Vec::new(), Vec::new());
        for (place, case) in cases.iter().enumerate() {
            let shaders = case.built.shaders.iter();
            for shader in shaders.filter(|_| case.outcome == Outcome::Pass) {
                let size = inspect::check_support(&shader.body.words, limits)
                    .and_then(|()| limits.required_size(case.work.subgroup, shader.workgroup));
                match size {
                    Ok(size) => {
                        ids.push(dispatcher.register(&case.id(), shader, size));
                        owners.push(place);
                    }
                    Err(why) => self.left_out.push(why),
                }
            }
        }
        let mut created = Vec::new();
        let ran = dispatcher.create(&ids, &mut created);
        dispatcher.release(&ids);
        for (place, created) in owners.into_iter().zip(created) {
            match created {
                Ok(report) => _ = cases[place].pipeline.get_or_insert(report),
                Err(outcome) => cases[place].outcome = outcome,
            }
        }
        ran
    }

    /// Returns the errors that the validation layer has reported.
    pub fn close(mut self) -> u64 {
        self.executor.close();
        if let Some(why) = self.left_out.first().cloned() {
            let kernels = self.left_out.len();
            self.notices.send(Notice::NoPipelines { kernels, why });
        }
        self.notices.layer_errors()
    }
}
