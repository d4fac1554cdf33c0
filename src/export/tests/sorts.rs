//! Exported sorts in the simulator, dispatched as their headers say. It gives the lanes of an atomic their
//! turns backwards, shuffled and in order, in one workgroup after another.

use rayon::prelude::*;

use super::rig::{COMPILERS, Case, case, compiled, edited, is_here, simulator};
use crate::export::needs::Needs;
use crate::library::sort;
use crate::model::axes::values::{Op, Payload, Scope, Type};
use crate::model::axes::{SUBGROUP_SIZES, Work};
use crate::model::case::schedule::Algorithm;
use crate::model::program::assumption::Assumption;
use crate::model::program::buffers::POISON;
use crate::simulate::dispatch::{Dispatch, Halt};
use crate::testing::work;

const DESCENDING: u32 = 1;
const INDICES: u32 = 2;

/// The first bit, the count of bits, and the flags.
type Order = [u32; 3];
/// The keys' words, and the values.
type Sorted = [Vec<u32>; 2];

fn sort_case(ty: Type, values: Payload, form: &str) -> Case {
    let work = Work {
        scope: Scope::Device,
        op: Op::Sort,
        ty,
        values,
        ..work()
    };
    case(work, form)
}

/// Three tiles and a part. Each byte has one of a few values, so that every digit has many keys. In
/// every other byte, they are enough for the digit to be a common one.
fn keys(case: &Case) -> Vec<u64> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut byte = |index: u64| match index % 2 {
        0 => [0, 1, 0x7f, 0x80, 0xff][rng.usize(..5)],
        _ => 0x11 * rng.u64(..16),
    };
    let count = 3 * case.code.schedule().unwrap().tile_size() + 5;
    let key = |_| (0..case.work.ty.bytes()).fold(0, |key, index| key << 8 | byte(index));
    (0..count).map(key).collect()
}

fn words(case: &Case, keys: impl Iterator<Item = u64>) -> Vec<u32> {
    let each = case.work.ty.bytes() as usize / 4;
    let words = keys.flat_map(|key| [key as u32, (key >> 32) as u32].into_iter().take(each));
    words.collect()
}

fn expected(case: &Case, [first_bit, bits, flags]: Order) -> Sorted {
    let keys = keys(case);
    let mut indices = Vec::from_iter(0..keys.len() as u32);
    indices.sort_by_key(|&index| {
        let key = keys[index as usize];
        let rank = match case.work.ty {
            Type::F32 if key >> 31 == 1 => !key,
            Type::F32 | Type::I32 => key ^ 1 << 31,
            _ => key,
        };
        let rank = if flags & DESCENDING == 0 { rank } else { !rank };
        rank >> first_bit << (64 - bits)
    });
    let sorted = words(case, indices.iter().map(|&index| keys[index as usize]));
    let value = |index: u32| match case.work.has_values() {
        false => POISON,
        true if flags & INDICES == 0 => !index,
        true => index,
    };
    [sorted, indices.into_iter().map(value).collect()]
}

fn simulated(case: &Case, module: &[u32], width: u32, order: Order) -> Result<Sorted, Halt> {
    let [first_bit, bits, flags] = order;
    let schedule = case.code.schedule().unwrap();
    let keys = keys(case);
    let count = keys.len() as u32;
    let groups = match schedule.algorithm {
        Algorithm::Direct => schedule.tiles(count),
        _ => 3,
    };
    let state = sort::state(&case.work, schedule, groups);
    let mut counts = vec![POISON; state.bytes(schedule.tiles(count)) as usize / 4];
    if schedule.algorithm != Algorithm::TwoPass {
        counts[..state.fixed as usize / 4].fill(0);
    }
    let input = words(case, keys.into_iter());
    let poison = |words| vec![POISON; words];
    let values = match case.work.has_values() && flags & INDICES == 0 {
        true => (0..count).map(|index| !index).collect(),
        false => poison(count as usize),
    };
    let spare = poison(input.len());
    let mut buffers = [input, spare, counts, values, poison(count as usize)];

    let mut simulator = simulator(module, width);
    for pass in 0..bits.div_ceil(8) {
        let counts_digits = pass == 0 || schedule.algorithm == Algorithm::TwoPass;
        for phase in u32::from(!counts_digits)..=1 {
            simulator.dispatch(Dispatch {
                groups: [groups, 1, 1],
                constants: &[count, groups, phase, 1, pass, first_bit, bits, flags],
                buffers: &mut buffers,
                bindings: &[0, 1, 2, 3, 4],
                // An export says that it assumes this of subgroups that aren't all full.
                assumed: match schedule.workgroup % width {
                    0 => &[],
                    _ => &[Assumption::InvocationOrder],
                },
                seed: pass.into(),
                budget: u64::MAX,
                ..Dispatch::default()
            })?;
        }
        buffers.swap(0, 1);
        buffers.swap(3, 4);
    }
    let [keys, _, _, values, _] = buffers;
    Ok([keys, values])
}

#[test]
fn each_algorithm_and_ranking_is_right_at_every_width() {
    use {Payload::*, Type::F32, Type::I32, Type::U64};
    // At 128 lanes, a workgroup of 192 ends with half a subgroup, and one of 64 has nothing else.
    let cases = [
        (F32, None, "direct.w64.i3.atomics", [0, 32, DESCENDING]),
        (I32, U32, "pipelined.w64.i2.atomics", [21, 11, INDICES]),
        (U64, U32, "two_pass.w192.i1.ballots", [27, 13, DESCENDING]),
        (U64, None, "pipelined.w64.i2.partition", [56, 8, 0]),
        (F32, U32, "direct.w320.i1.ballots", [23, 9, 0]),
        (I32, None, "two_pass.w64.i3.atomics", [0, 9, DESCENDING]),
    ];
    let mut all = Vec::new();
    for (first, subgroup) in [(0, 32), (1, 64)] {
        let compilers = COMPILERS.into_iter().cycle().skip(first);
        for (&(ty, values, form, order), compiler) in cases.iter().zip(compilers) {
            let mut case = sort_case(ty, values, form);
            (case.work.subgroup, case.work.compiler) = (subgroup, compiler);
            all.extend(is_here(compiler).then_some((case, order)));
        }
    }
    all.par_iter().for_each(|(case, order)| {
        let module = compiled(&case.source());
        for width in SUBGROUP_SIZES {
            let sorted = simulated(case, &module, width, *order);
            let sorted = sorted.unwrap_or_else(|halt| panic!("{case:?} at {width}: {halt:?}"));
            assert!(sorted == expected(case, *order), "{case:?} at {width}");
        }
        // The planner goes by this sum before anything is built.
        let planned = sort::shared_bytes(&case.work, case.code.schedule().unwrap());
        let real = Needs::of(&module).unwrap().shared_bytes;
        assert!((real..=real + 32).contains(&planned), "{case:?}: {real}");
    });
}

#[test]
fn a_fault_in_any_of_its_paths_shows() {
    let keys = sort_case(Type::U32, Payload::None, "direct.w64.i3.atomics");
    let pairs = sort_case(Type::U32, Payload::U32, "pipelined.w64.i3.atomics");
    let ballots = sort_case(Type::U32, Payload::U32, "direct.w64.i3.ballots");
    let positions = "sgb_offsets_check_order(false, sort, lane);\n        barrier();";
    let faults = [
        // Each check of the order, and each way to write a tile.
        (keys, 32, "&& sort.pass_index > 0u) sgb", "&& false) sgb"),
        (pairs, 32, positions, "barrier();"),
        (ballots, 8, "uint(lane.width < offsets_SUBGROUP_SIZE)", "0u"),
        (pairs, 32, "(targets[m], values", "(targets[m], ~values"),
        (
            pairs,
            32,
            "write_value(to, value)",
            "write_value(to, ~value)",
        ),
        // Each way to rank by atomics, in whole tiles.
        (
            keys,
            32,
            "(row > 0u || !is_late)",
            "(row > 1u || sort.pass_index > 0u)",
        ),
        (
            keys,
            32,
            "(voted, votes, lane)",
            "(voted, votes + uint(tile == 0u), lane)",
        ),
        // A race, and the last tile's filler.
        (
            pairs,
            32,
            positions,
            "sgb_offsets_check_order(false, sort, lane);",
        ),
        (keys, 32, "keys[row] = filler;", "keys[row] = 0u;"),
    ];
    faults.par_iter().for_each(|&(case, width, old, new)| {
        let order = [0, 32, 0];
        let is_right = |new| {
            let module = edited(case, "offsets.glsl", &[[old, new]]);
            simulated(&case, &module, width, order).is_ok_and(|it| it == expected(&case, order))
        };
        assert!(is_right(old) && !is_right(new), "{new}");
    });
}

#[test]
fn withheld_counts_are_worked_out_again() {
    let case = sort_case(Type::U32, Payload::None, "direct.w64.i3.ballots");
    let order = [0, 8, 0];
    let guard = "#define SGB_EXPORTED_offsets";
    let count = "sgb_offsets_position(row, lane)), field), 1u);";
    for (withholds, is_right) in [("false", [true; 2]), ("true", [true, false])] {
        let hook = format!("#define SGB_WITHHOLDS(tile) {withholds}\n{guard}");
        let found = [count, &count.replace("1u", "2u")].map(|new| {
            let module = edited(case, "offsets.glsl", &[[guard, &hook], [count, new]]);
            simulated(&case, &module, 32, order).is_ok_and(|it| it == expected(&case, order))
        });
        assert_eq!(found, is_right, "{withholds}");
    }
}
