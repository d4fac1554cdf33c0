//! An executor with no device, for testing the runner. It holds the runner to the same rules as
//! a real one: after a fault, nothing is left until the device is opened again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Created, Executor, Fault};
use crate::model::device::Kind;
use crate::model::device::info::DeviceInfo;
use crate::model::program::{PipelineId, PipelineReport, PipelineSpec, Program, Ran, Slot, Step};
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
    fn dispatch(
        &mut self,
        spec: &PipelineSpec,
        constants: &[u32],
        buffers: &mut [Vec<u8>],
    ) -> Result<u64, Fault>;

    /// Called when a request arrives, with whether the device had a filler to run meanwhile.
    fn wait_for_host(&mut self, has_filler: bool);

    fn take_layer_error(&mut self) -> Option<String>;
}

#[derive(Default)]
struct OpenDevice {
    pipelines: HashMap<PipelineId, PipelineSpec>,
    buffers: Vec<Vec<u8>>,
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
        script.allocate(program.buffers.iter().map(|spec| spec.bytes).sum())?;
        self.buffers.resize(program.buffers.len(), Vec::new());
        for (buffer, spec) in self.buffers.iter_mut().zip(&program.buffers) {
            buffer.resize(spec.bytes as usize, 0);
        }
        self.run_steps(script, &program.setup)?;
        let mut ran = Ran::default();
        ran.elapsed.ns = self.run_steps(script, &program.timed)?;
        ran.elapsed.host_ns = ran.elapsed.ns;
        if let Some(readback) = &program.readback {
            ran.contents = readback.gather(|sink| {
                sink(self.bytes(readback.buffer, &readback.range));
                Ok(())
            })?;
        }
        Ok(ran)
    }

    fn bytes(&self, slot: Slot, range: &Range<u64>) -> &[u8] {
        &self.buffers[slot][range.start as usize..range.end as usize]
    }

    fn run_steps(&mut self, script: &mut dyn Script, steps: &[Step]) -> Result<u64, Fault> {
        let mut ns = 0;
        for step in steps {
            ns += match step {
                &Step::Fill {
                    buffer,
                    bytes,
                    word,
                } => {
                    let words = self.buffers[buffer][..bytes as usize].as_chunks_mut().0;
                    words.fill(word.to_le_bytes());
                    bytes
                }
                Step::Write { buffer, bytes } => {
                    self.buffers[*buffer][..bytes.len()].copy_from_slice(bytes);
                    0
                }
                &Step::Copy { from, to, bytes } => {
                    let copied = self.buffers[from][..bytes as usize].to_vec();
                    self.buffers[to][..bytes as usize].copy_from_slice(&copied);
                    bytes
                }
                Step::Dispatch {
                    pipeline,
                    constants,
                    ..
                } => script.dispatch(&self.pipelines[pipeline], constants, &mut self.buffers)?,
                Step::Barrier => 0,
                Step::Labelled { steps, .. } => self.run_steps(script, steps)?,
            };
        }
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
