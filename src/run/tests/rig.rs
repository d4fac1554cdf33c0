//! A fake compiler and a fake GPU, into whose kernels a test plants faults.

use std::cell::RefCell;
use std::rc::Rc;

use super::compiler::Compiler;
use super::governor::Governor;
use super::neighbour::Neighbour;
use crate::error::{Exit, status};
use crate::exec::Fault;
use crate::exec::fake::{Fake, Script};
use crate::model::device::Kind;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::PipelineSpec;
use crate::model::program::build::{BuildError, BuildStats, Module};
use crate::model::program::memory::KernelCall;
use crate::model::settings::Mode;
use crate::model::trial::{Edge, Trial, Values};
use crate::output::outputs::Outputs;
use crate::output::saver::Saver;
use crate::run::Runner;
use crate::run::recorder::FinishedRun;
use crate::shader::job::Job;
use crate::stop::StopFlag;
use crate::timing::timer::CLOCK_GROUPS;
use crate::workload::harness::Constants;
use crate::{testing, workload};

pub const UNCACHED_BYTES: u64 = 1 << 15;
pub const HARNESS_LOOP_NS: u64 = 126_000;

#[derive(Clone)]
pub enum Flaw {
    DoesNotBuild,
    PipelineIsRefused,
    FaultsInCreation(Fault),
    /// In its nth dispatch, from 1.
    FaultsAt(usize, Fault),
    /// Wrong from this many loops on, and far faster than any other kernel.
    WrongFrom(u32),
    /// Wrong in this one byte of its output, if it has so many.
    WrongAtByte(usize),
    UpsetsTheLayer,
    /// A round takes 10 ns, but one tile at four loops is held up, as by a busy host.
    StallsInCalibration,
    /// The nanoseconds of a round: on the whole device, and of one tile by itself.
    Takes([u64; 2]),
    /// The nanoseconds for each element, in a single round.
    TakesForEachElement(u64),
}

/// The kernels whose label and defines hold this text have the flaw.
pub type Planted = (&'static str, Flaw);

/// A kernel's label and defines, which a fake module carries after its header.
fn description(words: &[u32]) -> String {
    words[5..].iter().map(|&word| word as u8 as char).collect()
}

fn flaw_of<'a>(planted: &'a [Planted], description: &str) -> Option<&'a Flaw> {
    let found = planted.iter().find(|(text, _)| description.contains(text));
    found.map(|(_, flaw)| flaw)
}

fn fake_module(planted: &[Planted], job: &Job) -> Result<Module, BuildError> {
    let values: Vec<_> = job
        .source
        .defines
        .iter()
        .map(|define| define.1.as_str())
        .collect();
    let description = format!("{} {}", job.label, values.join(" "));
    if let Some(Flaw::DoesNotBuild) = flaw_of(planted, &description) {
        return Err(BuildError::Tool("planted".into()));
    }
    // With this bit set, no letter reads as an instruction that the runner looks for.
    let letters = description.bytes().map(|letter| 0xff00 | u32::from(letter));
    Ok(Module {
        front_end: None,
        words: [0; 5].into_iter().chain(letters).collect(),
        sha256: description,
        stats: BuildStats::default(),
    })
}

#[derive(Default)]
pub struct FakeGpu {
    pub planted: Vec<Planted>,
    /// Opening the device fails after it has worked this many times.
    pub most_opens: Option<usize>,
    pub opens: usize,
    /// The description of each kernel that was dispatched.
    pub dispatched: Vec<String>,
    pub layer_error: Option<String>,
    pub governor: Governor,
    /// What a dispatch takes besides its loops.
    pub launch_ns: u64,
    /// Divides the time of every round but the reference's.
    pub speed_up: Option<u64>,
    pub neighbour: Option<Neighbour>,
    pub longest_ns: u64,
    /// The memory that it says it has to spare, and that it has. None for plenty.
    pub budget: Option<u64>,
    pub memory: Option<u64>,
}

impl FakeGpu {
    pub fn with(planted: impl IntoIterator<Item = Planted>) -> Self {
        Self {
            planted: planted.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn dispatches_of(&self, text: &str) -> usize {
        self.dispatched
            .iter()
            .filter(|description| description.contains(text))
            .count()
    }

    /// Runs an inclusive plus scan of 32 lanes.
    pub fn run(self, mode: Mode, flags: &str) -> Ran {
        let planted = self.planted.clone();
        let compiler = Compiler::new(move |job| fake_module(&planted, job));
        let gpu = Rc::new(RefCell::new(self));
        let (sender, notices) = std::sync::mpsc::channel();
        let mut device = testing::device("fake", Kind::Discrete);
        device.limits.memory_bytes = 16 * UNCACHED_BYTES;
        let mut runner = Runner {
            executor: Box::new(Fake::new(gpu.clone())),
            builder: Box::new(compiler),
            device,
            notices: Notices::new(move |notice| sender.send(notice).unwrap()),
            stop: StopFlag::default(),
            past_layer_errors: 0,
        };
        let settings = testing::settings(&format!("--workgroup 32 --elements 512 {flags}"));
        let mut saver = Saver::new(&Outputs::default(), &runner.notices);
        let run = runner
            .run(&settings, mode, &mut saver, &mut |_| {})
            .unwrap();
        Ran {
            run,
            gpu: gpu.take(),
            notices: notices.try_iter().collect(),
        }
    }
}

impl Script for FakeGpu {
    fn open(&mut self) -> anyhow::Result<()> {
        anyhow::ensure!(Some(self.opens) != self.most_opens, "the device is gone");
        self.opens += 1;
        Ok(())
    }

    fn memory_budget(&self) -> u64 {
        self.budget.unwrap_or(u64::MAX)
    }

    fn allocate(&mut self, bytes: u64) -> Result<(), Fault> {
        match self.memory {
            Some(most) if bytes > most => Err(Fault::OutOfMemory("planted".into())),
            _ => Ok(()),
        }
    }

    fn create(&mut self, spec: &PipelineSpec) -> Result<Result<(), String>, Fault> {
        match flaw_of(&self.planted, &description(&spec.words)) {
            Some(Flaw::FaultsInCreation(fault)) => Err(fault.clone()),
            Some(Flaw::PipelineIsRefused) => Ok(Err("planted".into())),
            _ => Ok(Ok(())),
        }
    }

    fn dispatch(&mut self, spec: &PipelineSpec, call: KernelCall) -> Result<u64, Fault> {
        let constants: Constants =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(call.constants));
        let description = description(&spec.words);
        self.dispatched.push(description.clone());
        let mut loop_ns = if spec.name == "clock" {
            4_000
        } else if spec.name == "harness" {
            HARNESS_LOOP_NS
        } else if description.contains("LANES_SELECT") {
            200_000
        } else {
            210_000
        };
        let mut wrong_byte = None;
        match flaw_of(&self.planted, &description) {
            Some(Flaw::FaultsAt(nth, fault)) if self.dispatches_of(&description) == *nth => {
                return Err(fault.clone());
            }
            Some(Flaw::WrongFrom(loops)) => {
                loop_ns = 100_000;
                wrong_byte = (constants.loops >= *loops).then_some(4);
            }
            Some(Flaw::WrongAtByte(offset)) => wrong_byte = Some(*offset),
            Some(Flaw::UpsetsTheLayer) => self.layer_error = Some("planted".into()),
            Some(Flaw::StallsInCalibration) => {
                let is_held_up = (constants.groups, constants.loops) == (1, 4);
                loop_ns = if is_held_up { 1_000_000 } else { 10 };
            }
            Some(Flaw::Takes(ns)) => loop_ns = ns[usize::from(constants.groups == 1)],
            Some(Flaw::TakesForEachElement(ns)) if constants.loops == 1 => {
                loop_ns = ns * 32 * u64::from(constants.groups)
            }
            _ => {}
        }
        if spec.name != "clock" {
            loop_ns /= self.speed_up.unwrap_or(1);
        }

        do_work(&spec.name, &constants, call, wrong_byte);
        let loops = match spec.name.as_str() {
            // These have no loops, and take a count of elements there.
            "fill" | "checksum" => 1,
            "clock" => constants.groups / CLOCK_GROUPS,
            _ => constants.loops,
        };
        let ns = self.launch_ns + loop_ns * u64::from(loops);
        self.longest_ns = self.longest_ns.max(ns);
        let ns = self.governor.run(ns);
        let shown = self.neighbour.as_mut().map_or(ns, |it| it.run(ns));
        if shown > ns {
            // Its work brings the clock up too.
            self.governor.run(shown - ns);
        }
        Ok(shown)
    }

    fn wait_for_host(&mut self, has_filler: bool) {
        self.governor.wait_for_host(has_filler);
    }

    fn take_layer_error(&mut self) -> Option<String> {
        self.layer_error.take()
    }
}

/// What the kernel of this name would leave in its buffers.
fn do_work(name: &str, constants: &Constants, call: KernelCall, wrong_byte: Option<usize>) {
    let bound = [0, 1, 3].map(|binding| call.bindings[binding]);
    let buffers = call.buffers.get_disjoint_mut(bound).unwrap();
    let [input, output, sums] = buffers.map(|it| bytemuck::cast_slice_mut::<_, u8>(it));
    let input_of = |trial: &Trial| workload::of(&trial.work).inputs(trial)[0].elements.all();
    if name == "fill" {
        let filled = input_of(&trial_of(constants, constants.loops));
        input[..filled.len()].copy_from_slice(&filled);
    } else if name == "checksum" {
        let terms = (output.as_chunks().0.iter())
            .zip(0..u64::from(constants.loops) * 4)
            .map(|(&word, index)| u64::from(u32::from_le_bytes(word)) * (2 * index + 1));
        let sum = terms.fold(u64::from(wrong_byte.is_some()), u64::wrapping_add);
        sums[..8].copy_from_slice(&sum.to_le_bytes());
    } else if constants.mode == Constants::MODE_LANES {
        let lanes: Vec<u32> = (0..32).collect();
        output[..128].copy_from_slice(bytemuck::cast_slice(&lanes));
    } else if name.contains("-plus-") {
        let trial = trial_of(constants, constants.groups * 32 * constants.items);
        let input = &input[..trial.work.bytes() as usize];
        let loaded = (constants.mode == Constants::MODE_LOADED).then_some(input);
        assert!(
            loaded.is_some() || input == input_of(&trial),
            "{name} ran without its input"
        );
        let expected = workload::of(&trial.work).expected(&trial, loaded);
        let mut bytes = expected.outputs[0].elements.all();
        if let Some(byte) = wrong_byte.and_then(|offset| bytes.get_mut(offset)) {
            *byte ^= 1;
        }
        output[..bytes.len()].copy_from_slice(&bytes);
    }
}

fn trial_of(constants: &Constants, elements: u32) -> Trial {
    let mut work = testing::work();
    (work.workgroup, work.items, work.elements) = (32, constants.items, elements);
    let edge = Edge {
        name: "",
        background: constants.background,
        marked: constants.marked,
        first_mark: constants.first_mark,
    };
    Trial {
        values: match constants.mode {
            Constants::MODE_EDGE => Values::Edge(edge),
            _ => Values::Hashed,
        },
        ..Trial::plain(work, constants.seed, constants.loops)
    }
}

pub struct Ran {
    pub run: FinishedRun,
    pub gpu: FakeGpu,
    pub notices: Vec<Notice>,
}

impl Ran {
    pub fn exit(&self) -> Exit {
        status(&self.run.exit)
    }

    /// Such as `native wrong, emulated timed, tuned pass`.
    pub fn cases(&self) -> String {
        let cases = self
            .run
            .results
            .cases
            .iter()
            .map(|case| match (case.cause, case.speed()) {
                (Some(cause), _) => {
                    assert!(case.samples_ns.is_empty() && case.reason.is_some());
                    format!("{} {cause}", case.variant)
                }
                (None, Some(_)) => format!("{} timed", case.variant),
                (None, None) => format!("{} pass", case.variant),
            });
        cases.collect::<Vec<_>>().join(", ")
    }
}
