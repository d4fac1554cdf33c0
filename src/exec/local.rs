//! An executor with the device in this process, for the tests that can't start the program as a child.

use super::{Created, Executor, Fault};
use crate::gpu::adapter;
use crate::gpu::compute::Compute;
use crate::gpu::device::{Gpu, Patience};
use crate::gpu::instance::Instance;
use crate::model::device::info::{DeviceInfo, WantedDevice};
use crate::model::program::{Extras, PipelineId, PipelineSpec, Program, Ran};

pub struct Local {
    compute: Compute,
    info: DeviceInfo,
}

impl Local {
    pub fn new() -> anyhow::Result<Self> {
        let instance = Instance::new(None, &[])?;
        let adapter = adapter::find(&instance, None, &WantedDevice::Named("llvmpipe".into()))?;
        let gpu = Gpu::open(&instance, adapter, Patience::Endless)?;
        Ok(Self {
            compute: Compute::new(&gpu, Extras::default()),
            info: gpu.adapter.info.clone(),
        })
    }
}

impl Executor for Local {
    fn open(&mut self) -> anyhow::Result<DeviceInfo> {
        Ok(self.info.clone())
    }

    fn close(&mut self) {}

    fn create_pipelines(&mut self, specs: &[PipelineSpec]) -> Result<Vec<Created>, Fault> {
        let all = self.compute.create_pipelines(specs).into_iter();
        Ok(all
            .map(|it| it.map_err(|error| error.to_string()))
            .collect())
    }

    fn destroy_pipelines(&mut self, ids: &[PipelineId]) {
        self.compute.destroy_pipelines(ids);
    }

    fn run(&mut self, programs: &[Program], on_ran: &mut dyn FnMut(Ran)) -> Result<(), Fault> {
        for program in programs {
            let ran = self.compute.run(program);
            on_ran(ran.map_err(|error| Fault::Refused(error.to_string()))?);
        }
        Ok(())
    }

    fn keep_busy(&mut self, _: Option<&Program>) {}

    fn read_timestamp_period(&mut self) {}

    fn take_layer_error(&mut self) -> Option<String> {
        None
    }
}
