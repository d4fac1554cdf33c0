//! An executor with no device, for testing the runner. It holds the runner to the same rules as
//! a real one: after a fault, nothing is left until the device is opened again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Created, Executor, Fault};
use crate::model::device::Kind;
use crate::model::device::info::DeviceInfo;
use crate::model::program::buffers::Buffers;
use crate::model::program::memory::{KernelCall, Memory};
use crate::model::program::{PipelineId, PipelineReport, PipelineSpec, Program, Ran, Step};
use crate::testing;

/// What a test has the device do.
pub trait Script {
    fn open(&mut self) -> anyhow::Result<()>;

    /// What the device says that it has to spare.
    fn memory_budget(&self) -> u64;

    fn allocate(&mut self, bytes: u64) -> Result<(), Fault>;

    /// The inner error refuses this pipeline alone.
    fn create(&mut self, spec: &PipelineSpec) -> Result<Result<(), String>, Fault>;

    /// Does a kernel's work, and returns its nanoseconds.
    fn dispatch(&mut self, spec: &PipelineSpec, call: KernelCall) -> Result<u64, Fault>;

    /// Called when a request arrives, with whether the device had a filler to run meanwhile.
    fn wait_for_host(&mut self, has_filler: bool);

    fn take_layer_error(&mut self) -> Option<String>;
}

#[derive(Default)]
struct OpenDevice {
    pipelines: HashMap<PipelineId, PipelineSpec>,
    buffers: Buffers,
    memory: Memory,
    has_filler: bool,
}

pub struct Fake {
    script: Rc<RefCell<dyn Script>>,
    device: Option<OpenDevice>,
}

impl Fake {
    pub fn new(script: Rc<RefCell<dyn Script>>) -> Self {
        Self {
            script,
            device: None,
        }
    }

    /// The device is put back only if the call has no fault.
    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut OpenDevice, &mut dyn Script) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut device = self.device.take().expect("the device is closed");
        let value = call(&mut device, &mut *self.script.borrow_mut())?;
        self.device = Some(device);
        Ok(value)
    }
}

impl OpenDevice {
    fn run(&mut self, script: &mut dyn Script, program: &Program) -> Result<Ran, Fault> {
        script.allocate(program.buffers.bytes())?;
        if self.buffers != program.buffers {
            self.buffers = program.buffers.clone();
            self.memory = Memory::new(&self.buffers, 0);
        }
        self.run_steps(script, &program.setup)?;
        let mut ran = Ran::default();
        ran.elapsed.ns = self.run_steps(script, &program.timed)?;
        ran.elapsed.host_ns = ran.elapsed.ns;
        if let Some(readback) = &program.readback {
            ran.contents = readback.gather(|sink| {
                let Range { start, end } = readback.range;
                sink(&self.memory.bytes(&readback.buffer)[start as usize..end as usize]);
                Ok(())
            })?;
        }
        Ok(ran)
    }

    /// A fill or a copy takes a nanosecond for each byte.
    fn run_steps(&mut self, script: &mut dyn Script, steps: &[Step]) -> Result<u64, Fault> {
        let moved = steps.iter().map(|step| match step {
            Step::Fill { bytes, .. } | Step::Copy { bytes, .. } => *bytes,
            _ => 0,
        });
        let mut ns = moved.sum();
        self.memory.run(steps, &mut |call: KernelCall| {
            ns += script.dispatch(&self.pipelines[&call.pipeline], call)?;
            Ok(())
        })?;
        Ok(ns)
    }
}

impl Executor for Fake {
    fn open(&mut self) -> anyhow::Result<DeviceInfo> {
        if self.device.is_none() {
            self.script.borrow_mut().open()?;
            self.device = Some(OpenDevice::default());
        }
        let mut device = testing::device("fake", Kind::Discrete);
        device.limits.memory_budget = self.script.borrow().memory_budget();
        Ok(device)
    }

    fn close(&mut self) {
        self.device = None;
    }

    fn create_pipelines(&mut self, specs: &[PipelineSpec]) -> Result<Vec<Created>, Fault> {
        self.call(|device, script| {
            let mut all = Vec::new();
            for spec in specs {
                all.push(script.create(spec)?.map(|()| {
                    device.pipelines.insert(spec.id, spec.clone());
                    PipelineReport::default()
                }));
            }
            Ok(all)
        })
    }

    fn destroy_pipelines(&mut self, ids: &[PipelineId]) {
        if let Some(device) = &mut self.device {
            device.pipelines.retain(|id, _| !ids.contains(id));
        }
    }

    fn run(&mut self, programs: &[Program], on_ran: &mut dyn FnMut(Ran)) -> Result<(), Fault> {
        self.call(|device, script| {
            script.wait_for_host(device.has_filler);
            Ok(())
        })?;
        for program in programs {
            on_ran(self.call(|device, script| device.run(script, program))?);
        }
        Ok(())
    }

    fn keep_busy(&mut self, filler: Option<&Program>) {
        if let Some(device) = &mut self.device {
            let mut needed = filler.into_iter().flat_map(Program::pipelines);
            assert!(needed.all(|id| device.pipelines.contains_key(&id)));
            device.has_filler = filler.is_some();
        }
    }

    fn read_timestamp_period(&mut self) {}

    fn take_layer_error(&mut self) -> Option<String> {
        self.script.borrow_mut().take_layer_error()
    }
}
