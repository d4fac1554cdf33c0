use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::model::axes::values::{Scan, Scope, Type};
use crate::model::trial::mismatch::Place;
use crate::shader::sources::BUILT_IN;
use crate::testing::{any_of, seeded, work};
use crate::workload::harness;
use crate::workload::scan::bits;

fn trial(op: Op, ty: Type, scan: Scan, elements: u32) -> Trial {
    let work = Work {
        scope: Scope::Device,
        op,
        ty,
        scan,
        elements,
        ..work()
    };
    Trial::plain(work, harness::seed_word(1), 1)
}

fn values(ty: Type, bytes: &[u8]) -> Vec<u64> {
    let count = (bytes.len() as u64 / ty.bytes()) as u32;
    (0..count).map(|at| bits::load(ty, bytes, at)).collect()
}

fn input(trial: &Trial) -> Vec<u64> {
    values(trial.work.ty, &cpu::input(trial).all())
}

fn output(trial: &Trial) -> Vec<u64> {
    let bytes = DeviceScans.expected(trial, None).outputs[0].elements.all();
    values(trial.work.ty, &bytes)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn any_part_of_the_answer_is_that_of_one_serial_pass(
        op in any_of::<Op>(), ty in any_of::<Type>(), scan in any_of::<Scan>(),
        length in 1..200_000u32, first in 0..200_000u32, count in 0..100_000u32,
        segments in prop::sample::select(vec![0, 0, 1, 50, 100_000]),
    ) {
        let trial = trial(op, ty, scan, length).with_segments(segments);
        let is_compaction_kind = op != Op::Compact || scan == Scan::Exclusive;
        prop_assume!(op != Op::Sort && is_compaction_kind && common::check_axes(&trial.work).is_ok());
        // An edited input is taken in one pass.
        let serial = DeviceScans.expected(&trial, Some(&cpu::input(&trial).all()));
        let expected = DeviceScans.expected(&trial, None);
        prop_assert_eq!(expected.kept, serial.kept);
        let [part, right] = [expected, serial].map(|it| it.outputs[0].part(first..first + count));
        prop_assert!(part == right);
    }
}

#[test]
fn no_operator_saturates_over_millions_of_elements() {
    const LENGTH: usize = 1 << 22;
    for op in [Op::Mul, Op::Min, Op::Max, Op::And, Op::Or] {
        for ty in [Type::U32, Type::I32, Type::F32, Type::U64] {
            if ty == Type::F32 && op.needs_integers() {
                continue;
            }
            let output = output(&trial(op, ty, Scan::Inclusive, LENGTH as u32));
            let distinct = |part: &[u64]| part.iter().step_by(1000).collect::<BTreeSet<_>>().len();
            let last_third = &output[LENGTH / 3 * 2..];
            assert!(distinct(last_third) > 1, "{op} {ty}");
            if op == Op::Mul && ty == Type::F32 {
                let is_normal = |&bits: &u64| f32::from_bits(bits as u32).is_normal();
                assert!(output.iter().all(is_normal));
            }
            if matches!(op, Op::Min | Op::Max) {
                // Some records fall within a lane's items, and some have to cross tiles.
                let runs: Vec<_> = last_third.chunk_by(u64::eq).map(<[u64]>::len).collect();
                assert!(
                    runs.contains(&1) && runs.iter().any(|&run| run > 1 << 14),
                    "{op} {ty}"
                );
            }
        }
    }
}

#[test]
fn a_float_sum_is_exact() {
    let trial = trial(Op::Plus, Type::F32, Scan::Inclusive, 1 << 22);
    let input = input(&trial);
    let float = |bits: u64| f64::from(f32::from_bits(bits as u32));
    let (mut sum, mut largest) = (0.0, 0.0f64);
    for (value, result) in input.into_iter().zip(output(&trial)) {
        sum += float(value);
        assert_eq!(float(result), sum);
        largest = largest.max(sum.abs());
    }
    // More bits than a half has, and far fewer than would round.
    assert!((4096.0..100_000.0).contains(&largest), "{largest}");
}

#[test]
fn a_mismatch_names_its_element_and_says_if_that_is_past_the_end() {
    let trial = trial(Op::Plus, Type::U32, Scan::Inclusive, 10);
    let output = &DeviceScans.expected(&trial, None).outputs[0];
    let expected = output.part(8..12);
    for (byte, place) in [(5, Place::InBuffer("element", 9)), (8, Place::PastEnd(10))] {
        let mut actual = expected.clone();
        actual[byte] ^= 1;
        let mismatch = output.first_mismatch(&trial, 8, &actual);
        assert_eq!(mismatch.unwrap().place, place);
    }
    assert_eq!(output.first_mismatch(&trial, 8, &expected), None);
}

#[test]
fn the_host_and_the_kernel_agree_on_the_push_constants() {
    let lines = BUILT_IN["device.hlsl"].lines();
    let fields = lines.filter_map(|line| line.strip_prefix("    uint ")?.split(';').next());
    let placed: Vec<_> = fields.zip((0..).step_by(4)).collect();
    macro_rules! host {
        ($($field:ident),+) => { [$((stringify!($field), std::mem::offset_of!(steps::Constants, $field))),+] };
    }
    assert_eq!(placed, host!(count, groups, phase, one));
}
