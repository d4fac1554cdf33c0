//! Exports for 32 lanes, run as their headers say and against answers of the test's own.

use std::sync::LazyLock;

use super::export;
use super::runtimes::{Dispatch, Job, Outcome, Runtime};
use crate::support::*;

/// Several tiles of each export, and a part of one that ends within a vector.
const COUNT: usize = 2999;
const ROOM: usize = 3008;
const UNTOUCHED: u32 = 0xa5a5_a5a5;
const SUM: &str = "--op plus --scan exclusive";
const WHOLE: &str = "--scope device --workgroup 64 --items 8 --elements 4096";

/// One export, and how to run it.
struct Trial {
    name: &'static str,
    /// With subgroups, and without.
    jobs: [Job; 2],
    /// Given the lanes of a subgroup: what each of these buffers starts with. The rest is untouched.
    expected: fn(usize) -> Vec<(usize, Vec<u32>)>,
}

fn input() -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(32);
    (0..ROOM).map(|_| random.u32(..)).collect()
}

fn is_head(index: usize) -> bool {
    input_head_bits()[index / 32] >> (index % 32) & 1 != 0
}

fn input_head_bits() -> &'static [u32] {
    static BITS: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let words = input();
        let rare = words
            .chunks(6)
            .map(|six| six.iter().fold(!0, |all, word| all & word));
        rare.collect()
    });
    &BITS
}

/// The exclusive sums, which start again wherever this says.
fn sums(starts: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut sum = 0u32;
    let each = input()
        .into_iter()
        .take(COUNT)
        .enumerate()
        .map(|(index, value)| {
            let before = if starts(index) { 0 } else { sum };
            sum = before.wrapping_add(value);
            before
        });
    each.collect()
}

/// `job` takes the size of a tile.
fn trial(
    name: &'static str,
    (axes, form): (&str, Option<&str>),
    edits: &[(&str, &str)],
    job: impl Fn(u32) -> Job,
    expected: fn(usize) -> Vec<(usize, Vec<u32>)>,
) -> Trial {
    let sandbox = Sandbox::new();
    export(&sandbox, "it", axes, form, "").exits(0);
    let jobs = [("it.wgsl", true), ("it_no_subgroups.wgsl", false)].map(|(file, subgroups)| {
        let scan = sandbox.read(file);
        assert!(
            prose(&scan).contains("it fits the default limits"),
            "{name}"
        );
        let constant = |name: &str| -> u32 {
            let (_, rest) = scan.split_once(&format!("const it_{name} = ")).unwrap();
            rest.split_once("u;").unwrap().0.parse().unwrap()
        };
        let mut code = scan.clone() + &sandbox.read("it_example.wgsl");
        for (old, new) in edits.iter().filter(|_| subgroups) {
            assert!(code.contains(old), "{name} has no {old}");
            code = code.replace(old, new);
        }
        let f16 = axes.contains("f16");
        Job {
            code: if f16 { "enable f16;" } else { "" }.to_owned() + &code,
            subgroups,
            f16,
            ..job(constant("WORKGROUP_SIZE") * constant("ITEMS"))
        }
    });
    Trial {
        name,
        jobs,
        expected,
    }
}

fn tiles(size: u32) -> u32 {
    (COUNT as u32).div_ceil(size)
}

/// Buffer 0 is the input, 1 the output and 2 the heads.
fn of_tiles(bindings: &'static [(u32, usize)]) -> impl Fn(u32) -> Job {
    |size| Job {
        buffers: vec![input(), vec![UNTOUCHED; ROOM], input_head_bits().into()],
        uniforms: 3,
        dispatches: vec![Dispatch {
            groups: tiles(size),
            bindings: bindings.into(),
            constants: vec![COUNT as u32, 1],
        }],
        ..Job::default()
    }
}

/// Buffer 2 is the state, 3 the count of the output and 4 the heads. With no `groups`, each tile has a workgroup.
fn of_buffer(
    extra: Option<(u32, usize)>,
    groups: Option<u32>,
    phases: &'static [u32],
    input: fn() -> Vec<u32>,
) -> impl Fn(u32) -> Job {
    move |size| {
        let groups = groups.unwrap_or(tiles(size));
        let dispatch = |&phase: &u32| Dispatch {
            groups,
            bindings: [(0, 0), (1, 1), (2, 2)].into_iter().chain(extra).collect(),
            constants: vec![COUNT as u32, groups, phase, 1, COUNT as u32],
        };
        Job {
            buffers: vec![
                input(),
                vec![UNTOUCHED; ROOM],
                vec![0; 256],
                vec![UNTOUCHED],
                input_head_bits().into(),
            ],
            uniforms: 4,
            dispatches: phases.iter().map(dispatch).collect(),
            ..Job::default()
        }
    }
}

/// Keys go between buffers 0 and 1, and values between 3 and 4. After two passes they are where they began.
fn of_sort(size: u32) -> Job {
    let dispatch = |(phase, pass): (u32, u32)| {
        let [from, to] = [pass as usize, 1 - pass as usize];
        Dispatch {
            groups: 2,
            bindings: vec![(0, from), (1, to), (2, 2), (3, 3 + from), (4, 3 + to)],
            constants: vec![COUNT as u32, 2, phase, 1, COUNT as u32, pass, 20, 10, 0],
        }
    };
    let padded = |words: Vec<u32>| [&words[..COUNT], &[UNTOUCHED; ROOM - COUNT]].concat();
    let state = vec![0; 32 + 1024 + 512 * tiles(size) as usize];
    let values = padded((0..ROOM as u32).map(|index| !index).collect());
    Job {
        buffers: vec![padded(input()), vec![0; ROOM], state, values, vec![0; ROOM]],
        uniforms: 5,
        dispatches: [(0, 0), (1, 0), (1, 1)].map(dispatch).into(),
        ..Job::default()
    }
}

/// Pairs of halves, each of which is 0 or 1.
fn halves() -> Vec<u32> {
    input()
        .iter()
        .map(|word| (word & 0x1_0001) * 0x3c00)
        .collect()
}

static TRIALS: LazyLock<Vec<Trial>> = LazyLock::new(|| {
    let plain = &[(0, 0), (1, 1)];
    let call = "it_subgroup_scan(&items, lane);";
    vec![
        trial(
            "a subgroup, with the library's loads",
            (
                &format!("{SUM} --items 3 --layout ordered --variant native"),
                None,
            ),
            &[],
            of_tiles(plain),
            |lanes| vec![(1, sums(|index| index % (3 * lanes) == 0))],
        ),
        trial(
            "some lanes of a subgroup",
            (&format!("{SUM} --items 1 --active branch"), Some("sparse")),
            &[(call, &format!("if (items[0] & 1u) == 0u {{ {call} }}"))],
            of_tiles(plain),
            |lanes| {
                let words = input();
                let each = words[..COUNT].chunks(lanes).flat_map(|subgroup| {
                    let mut sum = 0u32;
                    // Without subgroups, every lane has to call it.
                    subgroup.iter().map(move |&value| {
                        if value % 2 == 1 && lanes != 32 {
                            return value;
                        }
                        sum = sum.wrapping_add(value);
                        sum.wrapping_sub(value)
                    })
                });
                vec![(1, each.collect())]
            },
        ),
        trial(
            "a workgroup",
            (
                &format!("{SUM} --scope workgroup --workgroup 128 --items 2"),
                Some("predicated.total_first.rake"),
            ),
            &[],
            of_tiles(plain),
            |_| vec![(1, sums(|index| index % 256 == 0))],
        ),
        trial(
            "a workgroup's segments",
            (
                &format!(
                    "{SUM} --scope workgroup --workgroup 64 --items 2 --segments 9 --variant emulated"
                ),
                None,
            ),
            &[],
            of_tiles(&[(0, 0), (1, 1), (2, 2)]),
            |_| vec![(1, sums(|index| index % 128 == 0 || is_head(index)))],
        ),
        trial(
            "a whole buffer",
            (
                &format!("{SUM} {WHOLE}"),
                Some("pipelined.w64.i8.predicated"),
            ),
            &[],
            of_buffer(None, Some(2), &[1, 1], input),
            |_| vec![(1, sums(|_| false))],
        ),
        trial(
            "a whole buffer's segments",
            (
                &format!("{SUM} {WHOLE} --segments 9"),
                Some("two_pass.w64.i8.select"),
            ),
            &[],
            of_buffer(Some((5, 4)), Some(3), &[0, 1], input),
            |_| vec![(1, sums(is_head))],
        ),
        trial(
            "the total of halves, from a case of one dispatch",
            (
                &format!("--op plus --scan total --type f16 {WHOLE} --compiler glsl"),
                Some("last_group.w64.i8.select"),
            ),
            &[],
            of_buffer(None, Some(3), &[0, 1], halves),
            |_| {
                let words = halves();
                let all = words.iter().flat_map(|word| [word & 0xffff, word >> 16]);
                let ones = all.take(COUNT).filter(|&half| half != 0).count();
                vec![(
                    1,
                    vec![
                        UNTOUCHED & !0xffff | u32::from(half::f16::from_f32(ones as f32).to_bits()),
                    ],
                )]
            },
        ),
        trial(
            "a compaction",
            (
                &format!("--op compact {WHOLE}"),
                Some("direct.w64.i8.native"),
            ),
            &[],
            of_buffer(Some((3, 3)), None, &[1], input),
            |_| {
                let kept: Vec<_> = input()
                    .into_iter()
                    .take(COUNT)
                    .filter(|it| it % 2 == 1)
                    .collect();
                vec![(3, vec![kept.len() as u32]), (1, kept)]
            },
        ),
        trial(
            "a sort of pairs",
            (
                "--op sort --values u32 --scope device --workgroup 64 --items 3",
                Some("pipelined.w64.i3.atomics"),
            ),
            &[],
            of_sort,
            |_| {
                let mut pairs: Vec<_> = input()
                    .into_iter()
                    .zip((0..COUNT as u32).map(|index| !index))
                    .collect();
                pairs.sort_by_key(|(key, _)| key >> 20 & 0x3ff);
                let (keys, values) = pairs.into_iter().unzip();
                vec![(0, keys), (3, values)]
            },
        ),
    ]
});

/// Without subgroups, 32 invocations act as one.
fn are_right(runtime: Runtime, lanes: usize, subgroups: bool) {
    let jobs: Vec<_> = TRIALS
        .iter()
        .map(|it| &it.jobs[usize::from(!subgroups)])
        .collect();
    for (trial, outcome) in TRIALS
        .iter()
        .zip(runtime.run(lanes, &jobs).unwrap_or_default())
    {
        let what = format!(
            "{} in {runtime:?} at {lanes} lanes, subgroups {subgroups}",
            trial.name
        );
        let Outcome::Buffers(buffers) = outcome else {
            panic!("{what}: {outcome:?}");
        };
        for (index, mut expected) in (trial.expected)(if subgroups { lanes } else { 32 }) {
            expected.resize(buffers[index].len(), UNTOUCHED);
            let wrong = expected
                .iter()
                .zip(&buffers[index])
                .position(|(a, b)| a != b);
            assert_eq!(
                wrong, None,
                "{what}: the first wrong word of buffer {index}"
            );
        }
    }
}

fn at_each_width_and_without_subgroups(runtime: Runtime) {
    for lanes in [4, 8, 16] {
        are_right(runtime, lanes, true);
    }
    are_right(runtime, 8, false);
}

#[test]
fn exports_are_right_in_dawn() {
    at_each_width_and_without_subgroups(Runtime::Dawn);
}

#[test]
fn exports_are_right_in_wgpu() {
    at_each_width_and_without_subgroups(Runtime::Wgpu);
}

#[test]
fn dawn_refuses_a_barrier_that_depends_on_a_lane() {
    let workgroup = &TRIALS[2].jobs[0].code;
    let job = Job {
        code: workgroup.replace("if workgroup.subgroups ==", "if lane.subgroups =="),
        subgroups: true,
        ..Job::default()
    };
    for outcome in Runtime::Dawn.run(8, &[&job]).unwrap_or_default() {
        assert!(
            matches!(&outcome, Outcome::Error(why) if why.contains("uniform control flow")),
            "{outcome:?}"
        );
    }
}
