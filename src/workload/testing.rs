//! A workload that only the tests have, and that nothing else knows of: two pipelines, five buffers, a
//! fill and a copy. It takes `--scope workgroup --op compact`, which no other does.
//!
//! One pipeline sorts each number into a bin. The other writes a record of three words for each, and
//! counts the bins. `emulated` has a fault planted in the second.

use std::sync::Arc;

use super::contents::{Elements, InputBuffer, Loading};
use super::expected::{Expected, OutputBuffer};
use super::harness::{INPUT, OUTPUT, scramble};
use super::interface::{Design, Kernel, Pass, Recipe, Venue, Workload};
use super::outline::Outline;
use crate::model::axes::element::{Element, Scalar};
use crate::model::axes::values::{Compiler, Layout, Op, Scope, Type, Variant};
use crate::model::axes::{Axis, Work};
use crate::model::case::code::Code;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::timing::Situation;
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::build::Shader;
use crate::model::program::{Program, Step};
use crate::model::trial::Trial;
use crate::shader::job::{DebugInfo, Finish, Job, Promise, Source, define};

const BINS: BufferName = BufferName::const_new("bins");
const TALLY: BufferName = BufferName::const_new("tally");
const HISTOGRAM: BufferName = BufferName::const_new("histogram");
const TALLY_BYTES: u64 = 16 * 4;
const RECORD: Element = Element(&[Scalar::U32, Scalar::F32, Scalar::U32]);

const HEAD: &str = "#version 450
    layout(push_constant) uniform Constants { uint count; };
    layout(local_size_x = WORKGROUP) in;";
/// It also spoils the tally, so that the fill is missed if it is dropped.
const SORT: &str = "
    layout(binding = 0) buffer Numbers { uint numbers[]; };
    layout(binding = 1) buffer Bins { uint bins[]; };
    layout(binding = 2) buffer Tally { uint tally[]; };
    void main() {
        const uint at = gl_GlobalInvocationID.x;
        if (at < count) bins[at] = numbers[at] % 16u;
        if (at < 16u) tally[at] = 7u;
    }";
const COUNT: &str = "
    layout(binding = 0) buffer Tally { uint tally[]; };
    layout(binding = 1) buffer Bins { uint bins[]; };
    layout(binding = 2) buffer Records { uint records[]; };
    layout(binding = 3) buffer Numbers { uint numbers[]; };
    void main() {
        const uint at = gl_GlobalInvocationID.x;
        if (at >= count) return;
        records[3u * at] = numbers[at];
        records[3u * at + 1u] = floatBitsToUint(float(bins[at]));
        records[3u * at + 2u] = at;
        atomicAdd(tally[bins[at]], FAULT != 0 && numbers[at] % 64u == 9u ? 2u : 1u);
    }";
const SHADERS: [(&str, u32); 2] = [(SORT, 32), (COUNT, 64)];

pub struct Census;

static OUTLINE: Outline = Outline {
    name: "census",
    scopes: &[Scope::Workgroup],
    op: Some(Op::Compact),
    axes: &[Axis::Size],
    shapes: None,
    layout: Some(Layout::Ordered),
    situations: &[Situation::Buffer, Situation::Cold],
    describe: |_| "These shaders count numbers into bins.".into(),
    needs: |_| Vec::new(),
};

fn numbers(trial: &Trial) -> Vec<u8> {
    let all = (0..trial.work.elements).map(|at| scramble(at ^ trial.seed_word));
    all.flat_map(u32::to_le_bytes).collect()
}

impl Workload for Census {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn candidates(&self, variant: Variant, _: &Work, _: &Limits) -> Vec<Code> {
        match variant {
            Variant::Emulated => vec![Code::Emulated],
            Variant::Native | Variant::Tuned => vec![Code::Native],
        }
    }

    fn check_support(&self, _: Code, _: &Work, _: &Limits) -> Result<(), Unsupported> {
        Ok(())
    }

    fn design(&self, code: Code, _: &Work, _: &Recipe) -> Design {
        let fault = define("FAULT", u8::from(code == Code::Emulated));
        let shaders = SHADERS.map(|(text, workgroup)| {
            let file = ("census.comp".into(), format!("{HEAD}{text}"));
            let source = Source {
                compiler: Compiler::Glsl,
                entry: "census.comp".into(),
                defines: vec![fault.clone(), define("WORKGROUP", workgroup)],
                dialect: Default::default(),
                debug_info: DebugInfo::None,
                sources: Arc::new([file].into()),
                kernel: None,
            };
            let job = Job {
                label: String::new(),
                source,
                finish: Finish::default(),
                promise: Promise::Nothing,
                weight: 0,
            };
            Shader::new(job, workgroup)
        });
        Design {
            shaders: shaders.into(),
            defines: vec![fault],
            groups: None,
        }
    }

    fn buffers(&self, _: Code, work: &Work, _: &Limits) -> Buffers {
        Buffers::default()
            .with(OUTPUT, 3 * work.bytes())
            .with(BINS, work.bytes())
            .with(TALLY, TALLY_BYTES)
            .with(HISTOGRAM, TALLY_BYTES)
    }

    fn trials(&self, _: Code, plain: &Trial, _: Venue) -> Vec<Trial> {
        let work = plain.work.prefix(1);
        vec![Trial { work, ..*plain }]
    }

    fn inputs(&self, trial: &Trial) -> Vec<InputBuffer> {
        vec![InputBuffer {
            elements: Elements::held(INPUT, Type::U32.element(), numbers(trial)),
            loading: Loading::ByHost,
            plainest: vec![vec![0; 4]],
        }]
    }

    fn program(&self, kernel: &Kernel, trial: &Trial, pass: Pass, limits: &Limits) -> Program {
        if let Pass::Lanes(_) = pass {
            return Program::default();
        }
        let count = trial.work.elements;
        let dispatch = |place: usize, bindings| Step::Dispatch {
            pipeline: kernel.pipelines[place],
            bindings,
            constants: vec![count],
            addresses: Vec::new(),
            groups: [count.div_ceil(SHADERS[place].1), 1, 1],
        };
        let steps = [
            dispatch(0, vec![INPUT, BINS, TALLY]),
            Step::fill(&TALLY, TALLY_BYTES, 0),
            dispatch(1, vec![TALLY, BINS, OUTPUT, INPUT]),
            Step::Copy {
                from: TALLY,
                to: HISTOGRAM,
                bytes: TALLY_BYTES,
            },
        ];
        let steps = steps.into_iter().flat_map(|step| [step, Step::Barrier]);
        Program::new(
            self.buffers(kernel.code, &trial.work, limits),
            steps.collect(),
        )
    }

    fn expected(&self, trial: &Trial, edited: Option<&[u8]>) -> Expected {
        let numbers: Vec<u32> = bytemuck::pod_collect_to_vec(edited.unwrap_or(&numbers(trial)));
        let (mut records, mut tally) = (Vec::new(), [0u32; 16]);
        for (number, at) in numbers.into_iter().zip(0..) {
            records.extend([number, ((number % 16) as f32).to_bits(), at]);
            tally[number as usize % 16] += 1;
        }
        let held = |buffer, element, words: &[u32]| {
            Elements::held(buffer, element, bytemuck::cast_slice(words).into())
        };
        Expected {
            trial: *trial,
            outputs: vec![
                OutputBuffer::new("record", held(OUTPUT, RECORD, &records)),
                OutputBuffer::new("bin", held(HISTOGRAM, Type::U32.element(), &tally)),
            ],
            kept: None,
        }
    }
}
