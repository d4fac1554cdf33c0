//! Exported scans in the simulator, which holds them to what Vulkan promises, at every width.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rspirv::spirv::{ExecutionMode, Op as Spv};

use super::rig::{COMPILERS, Case, case, compiled, edited, is_here, simulator};
use crate::export::build;
use crate::export::needs::Needs;
use crate::library::state::State;
use crate::model::axes::values::{Active, Compiler, InPlace, Op, Payload, Scan, Scope, Type};
use crate::model::axes::{SUBGROUP_SIZES, Work};
use crate::model::case::schedule::Algorithm;
use crate::model::program::assumption::Assumption;
use crate::model::program::buffers::POISON;
use crate::model::trial::Trial;
use crate::shader::spirv;
use crate::simulate::dispatch::{Dispatch, Halt};
use crate::testing::work;
use crate::workload;

const GROUPS: u32 = 3;

impl Case {
    /// A few workgroups' worth and a part. Floats start with the infinity that loses a max.
    fn input(&self) -> Vec<u32> {
        let work = self.work.scheduled(self.code.schedule());
        let count = work.workgroup * work.items * (GROUPS + 1) - 3;
        let mut rng = fastrand::Rng::with_seed(1);
        let element = |index| match work.ty {
            Type::F32 if index < count / 2 || index > count - 200 => f32::NEG_INFINITY.to_bits(),
            Type::F32 => (rng.i32(..) as f32).to_bits(),
            _ => rng.u32(..) * u32::from(rng.u32(..3) > 0),
        };
        (0..count).map(element).collect()
    }

    /// The output, and a compaction's count.
    fn expected(&self, width: u32) -> (Vec<u32>, u32) {
        let (work, input) = (self.work, self.input());
        let scanned = |input: &[u32]| {
            let whole = Work {
                scope: Scope::Device,
                elements: input.len() as u32,
                ..work
            };
            let trial = Trial::plain(whole, 0, 1);
            let expected = workload::of(&whole).expected(&trial, Some(bytemuck::cast_slice(input)));
            let bytes = expected.outputs[0].part(0..whole.elements);
            let mut output: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes);
            if work.ty == Type::F32 && work.scan == Scan::Exclusive {
                output[0] = f32::MIN.to_bits();
            }
            (output, expected.kept.unwrap_or(POISON))
        };
        let lanes = match work.scope {
            Scope::Device => return scanned(&input),
            Scope::Workgroup => work.workgroup,
            Scope::Subgroup => width,
        };
        let groups = input.chunks((work.workgroup * work.items) as usize);
        let tiles = groups.flat_map(|group| group.chunks((lanes * work.items) as usize));
        let mut output: Vec<_> = tiles.flat_map(|tile| scanned(tile).0).collect();
        for (result, &element) in output.iter_mut().zip(&input) {
            // The example's lanes leave if they have nothing to add.
            if work.active != Active::All && element == 0 {
                *result = POISON;
            }
        }
        (output, POISON)
    }

    /// Twice over, on one state.
    fn simulated(&self, module: &[u32], width: u32) -> Result<(Vec<u32>, u32), Halt> {
        self.simulated_on(self.input(), module, width)
    }

    fn simulated_on(
        &self,
        input: Vec<u32>,
        module: &[u32],
        width: u32,
    ) -> Result<(Vec<u32>, u32), Halt> {
        let mut simulator = simulator(module, width);
        let count = input.len() as u32;
        let (groups, constants, state) = match self.code.schedule() {
            None => (GROUPS + 1, vec![[count, 1, 0, 0]], 0),
            Some(schedule) => {
                let groups = if schedule.algorithm == Algorithm::Direct {
                    GROUPS + 1
                } else {
                    GROUPS
                };
                let phases = u32::from(schedule.algorithm != Algorithm::TwoPass)..=1;
                let constants = phases.map(|phase| [count, groups, phase, 1]).collect();
                (
                    groups,
                    constants,
                    State::of(&self.work, schedule, groups).bytes(GROUPS + 1),
                )
            }
        };
        let mut buffers = [
            input.clone(),
            Vec::new(),
            vec![0; state as usize / 4],
            vec![POISON],
        ];
        for _ in 0..2 {
            buffers[1] = if self.work.is_in_place() {
                input.clone()
            } else {
                vec![POISON; input.len()]
            };
            for constants in &constants {
                simulator.dispatch(Dispatch {
                    groups: [groups, 1, 1],
                    constants,
                    buffers: &mut buffers,
                    bindings: &[0, 1, 2, 3],
                    // An export says that it assumes this of subgroups that aren't all full.
                    assumed: match self.work.scheduled(self.code.schedule()).workgroup % width {
                        0 => &[],
                        _ => &[Assumption::InvocationOrder],
                    },
                    seed: 0,
                    budget: u64::MAX,
                    ..Dispatch::default()
                })?;
            }
        }
        let [_, output, _, kept] = buffers;
        Ok((output, kept[0]))
    }
}

/// Each case for 32 lanes and for 64. They take the compilers in turn, so four cases have them all.
fn are_right_at_every_width(cases: &[Case]) {
    let mut all = Vec::new();
    for (first, subgroup) in [(0, 32), (2, 64)] {
        let compilers = COMPILERS.into_iter().cycle().skip(first);
        for (&(mut case), compiler) in cases.iter().zip(compilers) {
            (case.work.subgroup, case.work.compiler) = (subgroup, compiler);
            all.extend(is_here(compiler).then_some(case));
        }
    }
    all.par_iter().for_each(|case| {
        let module = compiled(&case.source());
        for width in SUBGROUP_SIZES {
            let simulated = case.simulated(&module, width);
            let simulated =
                simulated.unwrap_or_else(|halt| panic!("{case:?} at {width}: {halt:?}"));
            assert!(simulated == case.expected(width), "{case:?} at {width}");
        }

        // What the header says that it needs is read from another compiler's module.
        let said = case.export(|export| build::likeness(export, case.work.compiler));
        let [said, real] = [&said.unwrap(), &module].map(|module| Needs::of(module).unwrap());
        assert_eq!(
            (said.operations(), said.shared_bytes),
            (real.operations(), real.shared_bytes),
            "{case:?}"
        );
    });
}

/// At 128 lanes, a workgroup of 192 ends with half a subgroup, and one of 64 has nothing else.
fn tile(scope: Scope, scan: Scan, items: u32, workgroup: u32) -> Work {
    Work {
        scope,
        scan,
        items,
        workgroup,
        ..work()
    }
}

fn float_max(work: Work) -> Work {
    Work {
        op: Op::Max,
        ty: Type::F32,
        ..work
    }
}

#[test]
fn subgroup_scans() {
    let tile = |scan, items, workgroup| tile(Scope::Subgroup, scan, items, workgroup);
    let some = Work {
        active: Active::Return,
        ..tile(Scan::Exclusive, 1, 192)
    };
    are_right_at_every_width(&[
        case(tile(Scan::Inclusive, 4, 192), "predicated.total_first"),
        case(tile(Scan::Exclusive, 6, 64), "masked.scan_first"),
        case(tile(Scan::Reduce, 1, 192), "emulated"),
        case(some, "sparse"),
        case(
            float_max(tile(Scan::Inclusive, 4, 128)),
            "masked.total_first",
        ),
        case(float_max(tile(Scan::Reduce, 4, 64)), "native"),
        case(float_max(tile(Scan::Exclusive, 2, 64)), "emulated"),
    ]);
}

#[test]
fn a_predicated_workgroup_scan_never_takes_the_drivers_sum() {
    let takes_it = |form| {
        let case = case(tile(Scope::Workgroup, Scan::Inclusive, 8, 256), form);
        spirv::disassemble(&compiled(&case.source())).contains("OpGroupNonUniformIAdd")
    };
    assert!(takes_it("masked.scan_first.native"));
    assert!(!takes_it("predicated.scan_first.native"));
}

#[test]
fn workgroup_scans() {
    let tile = |scan, items, workgroup| tile(Scope::Workgroup, scan, items, workgroup);
    are_right_at_every_width(&[
        case(tile(Scan::Inclusive, 1, 192), "predicated.native"),
        case(tile(Scan::Exclusive, 3, 192), "masked.total_first.rake"),
        case(tile(Scan::Reduce, 2, 64), "select.tree"),
        case(tile(Scan::Inclusive, 2, 256), "emulated"),
        case(
            float_max(tile(Scan::Inclusive, 4, 128)),
            "masked.scan_first.tree",
        ),
        case(float_max(tile(Scan::Exclusive, 1, 128)), "masked.rake"),
    ]);
}

#[test]
fn whole_buffers() {
    let sum = tile(Scope::Device, Scan::Inclusive, 0, 0);
    let compact = Work {
        op: Op::Compact,
        scan: Scan::Exclusive,
        ..sum
    };
    let indices = Work {
        values: Payload::U32,
        ..compact
    };
    let in_place = Work {
        in_place: InPlace::On,
        ..sum
    };
    are_right_at_every_width(&[
        case(compact, "pipelined.w128.i16.predicated"),
        case(compact, "direct.w256.i32.select"),
        case(sum, "pipelined.w192.i4.predicated"),
        case(indices, "direct.w192.i8.native"),
        case(in_place, "two_pass.w64.i8.select"),
        case(compact, "two_pass.w64.i4.predicated"),
        case(float_max(sum), "direct.w64.i4.masked"),
        case(
            float_max(Work {
                scan: Scan::Reduce,
                ..sum
            }),
            "two_pass.w64.i4.select",
        ),
    ]);
}

#[test]
fn an_undefined_value_times_zero_is_not_forgiven() {
    let case = case(work(), "predicated.scan_first");
    let old =
        "sgb_offsets_shuffle(value, lane.index - SGB_SELECT(reach >= distance, distance, 0u))";
    let module = edited(
        case,
        "offsets.glsl",
        &[[old, "subgroupShuffleUp(value, distance)"]],
    );
    let halt = case.simulated(&module, 32).unwrap_err();
    assert!(
        matches!(&halt, Halt::Found(it) if it.to_string().contains("reads lane -1")),
        "{halt:?}"
    );
}

#[test]
fn an_elected_lanes_branch_after_early_returns_is_not_forgiven() {
    let case = case(
        Work {
            active: Active::Return,
            items: 1,
            ..work()
        },
        "sparse",
    );
    let elects = "if (subgroupElect()) memoryBarrier();\n    offsets_subgroup_scan";
    let mut module = edited(
        case,
        "offsets_example.comp",
        &[["offsets_subgroup_scan", elects]],
    );
    assert!(case.simulated(&module, 32).unwrap() != case.expected(32));

    let entry = spirv::instructions(&module).find(|it| it.is(Spv::EntryPoint));
    let mode = [
        entry.unwrap().operand(1),
        ExecutionMode::MaximallyReconvergesKHR as u32,
    ];
    module.extend(spirv::encode(Spv::ExecutionMode, &mode));
    assert!(case.simulated(&module, 32).unwrap() == case.expected(32));
}

/// Where a sum of non-negative terms is less than the one before it, as items of a lane.
fn items_that_fall(scope: Scope, scan: Scan, form: &str) -> BTreeSet<usize> {
    let work = Work {
        ty: Type::F32,
        compiler: Compiler::Glsl,
        ..tile(scope, scan, 4, 1024)
    };
    let (case, mut rng) = (case(work, form), fastrand::Rng::with_seed(1));
    let terms = case.input().into_iter();
    let terms = terms.map(|_| (rng.f32() * f32::from(rng.bool())).to_bits());
    let module = compiled(&case.source());
    let (sums, _) = case.simulated_on(terms.collect(), &module, 32).unwrap();
    let tiles = sums.chunks((work.subgroup * work.items) as usize);
    let pairs = tiles.flat_map(|tile| tile.windows(2).zip(1..));
    pairs
        .filter(|(pair, _)| pair[1] < pair[0])
        .map(|(_, at)| at % 4)
        .collect()
}

#[test]
fn a_float_sum_falls_only_where_the_manual_says() {
    for (scope, across) in [(Scope::Subgroup, ""), (Scope::Workgroup, ".tree")] {
        for lanes in ["predicated", "masked", "select"] {
            let falls = |scan, order| {
                Vec::from_iter(items_that_fall(
                    scope,
                    scan,
                    &format!("{lanes}.{order}{across}"),
                ))
            };
            let (first, last) = (0, 3);
            assert_eq!(falls(Scan::Inclusive, "scan_first"), [first]);
            assert_eq!(falls(Scan::Exclusive, "scan_first"), [first]);
            assert_eq!(falls(Scan::Exclusive, "total_first"), [first]);
            assert_eq!(falls(Scan::Inclusive, "total_first"), [first, last]);
        }
    }
}

#[test]
fn the_tutorials_shader_counts_on_nothing_that_vulkan_does_not_promise() {
    let page = include_str!("../../../docs/tutorial.md").replace("\r\n", "\n");
    let shader = page
        .split("```hlsl\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let work = Work {
        compiler: Compiler::Shaderc,
        ..tile(Scope::Subgroup, Scan::Exclusive, 1, 64)
    };
    let mut source = case(work, "predicated").source();
    std::sync::Arc::make_mut(&mut source.sources).insert(source.entry.clone(), shader.into());
    let module = compiled(&source);

    // Every third of 100 meshlets is in view, and has 7 triangles.
    let meshlet = |index: u32| {
        [(index % 3 * 50) as f32, 0.0, 10.0, 1.0]
            .map(f32::to_bits)
            .into_iter()
            .chain([7])
    };
    for width in SUBGROUP_SIZES {
        let mut buffers = [(0..100).flat_map(meshlet).collect(), vec![0; 101]];
        let dispatch = Dispatch {
            groups: [2, 1, 1],
            constants: &[100, 1],
            buffers: &mut buffers,
            bindings: &[0, 1, 2, 3],
            assumed: &[],
            seed: 0,
            budget: u64::MAX,
            ..Dispatch::default()
        };
        simulator(&module, width).dispatch(dispatch).unwrap();
        let mut firsts: Vec<_> = buffers[1][1..].iter().copied().step_by(3).collect();
        firsts.sort_unstable();
        assert!(
            firsts
                .into_iter()
                .chain([buffers[1][0]])
                .eq((0..=34).map(|index| 7 * index)),
            "{width}"
        );
    }
}
