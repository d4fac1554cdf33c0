use std::collections::BTreeSet;

use clap::ValueEnum;
use proptest::prelude::*;

use super::*;
use crate::model::axes::values::{Active, Layout, Op, Scan, Scope, Type};
use crate::model::program::buffers::POISON;
use crate::testing::{any_of, seeded, work};
use crate::workload::harness;
use crate::workload::scan::{component, input, operator};

fn trial(work: Work, loops: u32) -> Trial {
    Trial::plain(work, harness::seed_word(1), loops)
}

fn every_operator() -> impl Iterator<Item = Work> {
    let typed = |&op: &Op| {
        Type::value_variants()
            .iter()
            .map(move |&ty| Work { op, ty, ..work() })
    };
    let defined = |work: &Work| work.op.is_scan() && common::check_axes(work).is_ok();
    let kinds = |work: Work| {
        Scan::value_variants()
            .iter()
            .map(move |&scan| Work { scan, ..work })
    };
    Op::value_variants()
        .iter()
        .flat_map(typed)
        .flat_map(kinds)
        .filter(defined)
}

#[test]
fn operators_give_the_answers_worked_by_hand() {
    let scanned = |op, ty, kind, mut tile: [u64; 3]| {
        operator::scan(op, ty, kind, &mut tile);
        tile
    };
    let (minus_one, float) = (0xffff_ffff, |value: f32| u64::from(value.to_bits()));
    assert_eq!(
        scanned(Op::Plus, Type::U32, Scan::Inclusive, [minus_one, 2, 3]),
        [minus_one, 1, 4]
    );
    assert_eq!(
        scanned(Op::Plus, Type::U64, Scan::Exclusive, [minus_one, 2, 3]),
        [0, minus_one, 0x1_0000_0001]
    );
    assert_eq!(
        scanned(Op::Ballot, Type::U32, Scan::Inclusive, [7, 4, 9]),
        [1, 1, 2]
    );
    assert_eq!(
        scanned(Op::Mul, Type::U32, Scan::Reduce, [2, 3, 5]),
        [30; 3]
    );
    assert_eq!(
        scanned(Op::Min, Type::I32, Scan::Exclusive, [5, minus_one, 0]),
        [0x7fff_ffff, 5, minus_one]
    );
    assert_eq!(
        scanned(Op::Max, Type::U32, Scan::Inclusive, [5, minus_one, 0]),
        [5, minus_one, minus_one]
    );
    assert_eq!(
        scanned(Op::And, Type::U32, Scan::Exclusive, [6, 3, 0]),
        [minus_one, 6, 2]
    );
    assert_eq!(
        scanned(Op::Or, Type::U32, Scan::Inclusive, [4, 1, 1]),
        [4, 5, 5]
    );
    assert_eq!(
        scanned(Op::Xor, Type::U32, Scan::Inclusive, [4, 1, 1]),
        [4, 5, 4]
    );
    assert_eq!(
        scanned(
            Op::Min,
            Type::F32,
            Scan::Reduce,
            [1.0, -2.0, -0.5].map(float)
        ),
        [float(-2.0); 3]
    );
    assert_eq!(
        scanned(Op::Plus, Type::U16, Scan::Inclusive, [0xffff, 2, 3]),
        [0xffff, 1, 4]
    );
    // 1, -2 and 0.5.
    assert_eq!(
        scanned(
            Op::Mul,
            Type::F16,
            Scan::Inclusive,
            [0x3c00, 0xc000, 0x3800]
        ),
        [0x3c00, 0xc000, 0xbc00]
    );
    // 2x + 3, and then 5x + 7, is 10x + 22.
    let map = |a: u64, b: u64| b << 32 | a;
    assert_eq!(
        scanned(
            Op::Affine,
            Type::U64,
            Scan::Exclusive,
            [map(2, 3), map(5, 7), map(0, 0)]
        ),
        [map(1, 0), map(2, 3), map(10, 22)]
    );
}

/// The planted fault: one lane's items count as the identity.
#[test]
fn the_hashed_input_shows_a_fault_in_any_lane_for_every_operator() {
    for work in every_operator() {
        let (trial, items) = (trial(work, 1), work.items as usize);
        let offsets = cpu::offsets(&trial.work);
        let component = component::all(&trial).pop().unwrap();
        let work = component.trial.work;
        for lane in 0..work.lanes() as usize {
            let shows = |tile| {
                let mut faulty = cpu::tile(&component, tile, &offsets, 0);
                faulty[lane * items..][..items].fill(operator::identity(work.op, work.ty));
                operator::scan(work.op, work.ty, work.scan, &mut faulty);
                faulty != cpu::tile(&component, tile, &offsets, 1)
            };
            assert!(
                (0..work.tiles()).any(shows),
                "lane {lane} of {}",
                work.id("")
            );
        }
    }
}

#[test]
fn many_rounds_neither_decay_nor_overflow_and_each_one_counts() {
    for work in every_operator() {
        let outputs = [500, 501, 1000].map(|loops| cpu::bytes(&trial(work, loops), 0..4, loops));
        assert!(
            outputs[0] != outputs[1] && outputs[0] != outputs[2],
            "{}",
            work.id("")
        );
        if work.ty == Type::F32 && work.scan != Scan::Exclusive {
            let floats: Vec<f32> = bytemuck::pod_collect_to_vec(&outputs[2]);
            assert!(
                floats.iter().all(|value| value.is_finite()),
                "{}",
                work.id("")
            );
        }
    }
}

#[test]
fn float_inputs_combine_exactly_in_any_order_in_the_largest_tile() {
    for (op, ty) in [Op::Plus, Op::Mul]
        .into_iter()
        .flat_map(|op| [(op, Type::F32), (op, Type::F16)])
    {
        let trial = trial(
            Work {
                op,
                ty,
                scope: Scope::Workgroup,
                workgroup: 1024,
                items: 64,
                ..work()
            },
            1,
        );
        let mut tile = cpu::tile(&component::all(&trial)[0], 0, &cpu::offsets(&trial.work), 0);
        // Each step rounds to the type.
        let total = |tile: Vec<u64>| tile.into_iter().reduce(|a, b| operator::join(op, ty, a, b));
        let in_order = total(tile.clone());
        // Sorted, the partial results get as large as they can.
        tile.sort_unstable();
        assert_eq!(total(tile), in_order, "{op} {ty}");
    }
}

#[test]
fn a_mismatch_names_its_place_and_both_values() {
    let trial = trial(work(), 1);
    let output = cpu::output(&trial, None);
    let expected = output.part(10 * 128..12 * 128);
    let mut actual = expected.clone();
    actual[(128 + 2 * 32 + 5) * 4..][..4].copy_from_slice(&POISON.to_le_bytes());
    let text = output
        .first_mismatch(&trial, 10 * 128, &actual)
        .unwrap()
        .to_string();
    assert!(
        text.starts_with("tile 11, lane 5, item 2: expected "),
        "{text}"
    );
    assert!(
        text.ends_with("actual 3735928559 (0xdeadbeef), never written; 1 of 256 elements is wrong"),
        "{text}"
    );
    assert_eq!(output.first_mismatch(&trial, 10 * 128, &expected), None);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_answer_follows_the_documented_layouts(layout in any_of::<Layout>(), items in 1..=64u32, power in 2..=7u32, subgroups in 1..4u32) {
        let subgroup = 1 << power;
        let trial = trial(Work { layout, items, subgroup, workgroup: subgroup * subgroups, scope: Scope::Workgroup, ..work() }, 1);
        let [input, output]: [Vec<u32>; 2] = [0, 1].map(|rounds| bytemuck::pod_collect_to_vec(&cpu::bytes(&trial, 3..4, rounds)));
        let mut sum = 0u32;
        for position in 0..trial.work.tile_size() {
            let (block, lane, item) = (position / (subgroup * items), position / items % subgroup, position % items);
            let within = if layout == Layout::Strided { item * subgroup + lane } else { lane * items + item };
            let at = block * subgroup * items + within;
            prop_assert_eq!(input[at as usize], input::hash(trial.seed_word, 3 * trial.work.tile_size() + at));
            sum = sum.wrapping_add(input[at as usize]);
            prop_assert_eq!(output[at as usize], sum);
        }
    }

    #[test]
    fn the_three_kinds_agree_with_each_other(op in any_of::<Op>(), tile in prop::collection::vec(any::<u64>(), 1..40)) {
        let [inclusive, exclusive, reduce] = [Scan::Inclusive, Scan::Exclusive, Scan::Reduce].map(|kind| {
            let mut tile = tile.clone();
            operator::scan(op, Type::U64, kind, &mut tile);
            tile
        });
        prop_assert_eq!(&exclusive[1..], &inclusive[..tile.len() - 1]);
        prop_assert!(reduce.iter().all(|total| Some(total) == inclusive.last()));
    }
}

#[test]
fn the_lowest_ceiling_binds() {
    let ceilings = Ceilings {
        reference_adds_per_second: None,
        shuffles_per_second: Some(8e12),
        adds_per_second: 32e12,
        copy_bytes_per_second: Some(1.5e12),
        ..Ceilings::default()
    };
    let bound = |items, loops, shuffles| {
        let bound = ceiling::bound(&ceilings, &Work { items, ..work() }, loops, shuffles).unwrap();
        (bound.name, (bound.elements_per_second / 1e9).round())
    };
    assert_eq!(bound(1, 1000, 5), ("shuffle".into(), 1600.0));
    assert_eq!(bound(33, 1000, 5), ("add".into(), 22_000.0));
    assert_eq!(bound(4, 1, 0), ("copy".into(), 375.0));
}

#[test]
fn no_ceiling_counts_what_a_round_need_not_do() {
    let each_round = |work: Work, shuffles| ceiling::shuffles_each_round(&work, shuffles);
    let (layout, active) = (Layout::Ordered, Active::Return);
    assert_eq!(each_round(work(), 50), 5);
    assert_eq!(
        each_round(
            Work {
                layout,
                items: 8,
                ..work()
            },
            50 + 16
        ),
        5
    );
    assert_eq!(each_round(Work { active, ..work() }, 90), 0);

    let ceilings = Ceilings {
        adds_per_second: 32e12,
        copy_bytes_per_second: Some(1.5e12),
        ..Ceilings::default()
    };
    let name = |active| {
        ceiling::bound(&ceilings, &Work { active, ..work() }, 1, 0)
            .unwrap()
            .name
    };
    assert_eq!([Active::Branch, Active::Tail].map(name), ["copy", "add"]);
}

#[test]
fn the_active_lanes_start_and_end_all_over_the_subgroup() {
    for active in [Active::Branch, Active::Tail] {
        let trial = trial(Work { active, ..work() }, 1);
        let (mut firsts, mut lasts) = (BTreeSet::new(), BTreeSet::new());
        for tile in 0..1 << 14 {
            let lanes = || (0..32).filter(|&lane| active::takes_part(&trial, tile, lane));
            firsts.insert(lanes().next().unwrap());
            lasts.insert(lanes().next_back().unwrap());
        }
        assert!(lasts.len() > 28, "{active}");
        assert_eq!(firsts.len() > 28, active == Active::Branch);
    }
}
