use clap::ValueEnum;
use strum::VariantArray;

use super::cpu::Order;
use super::keys::{self, Pattern};
use super::*;
use crate::model::axes::bits::Bits;
use crate::model::axes::values::{Keys, Payload};
use crate::model::axes::{SEARCHED, SUBGROUP_SIZES};
use crate::model::case::schedule::Algorithm;
use crate::model::trial::{Family, Patterns, Values};
use crate::testing;

const KEY_TYPES: [Type; 4] = [Type::U32, Type::I32, Type::F32, Type::U64];

fn work(ty: Type, elements: u32) -> Work {
    Work {
        scope: Scope::Device,
        op: Op::Sort,
        ty,
        items: SEARCHED,
        workgroup: SEARCHED,
        elements,
        ..testing::work()
    }
}

/// On each kind of keys, and on each pattern.
fn trials(work: Work) -> Vec<Trial> {
    let of_kind = |&keys| Trial::plain(Work { keys, ..work }, 7, 1);
    let of_pattern = |first| Trial {
        values: Values::Patterns(Patterns {
            first,
            family: Family::Extremes,
        }),
        ..Trial::plain(work, 7, 1)
    };
    let patterns = (0..Pattern::VARIANTS.len() as u32).map(of_pattern);
    let kinds = Keys::value_variants().iter().map(of_kind);
    kinds.chain(patterns).collect()
}

/// By the language's own order for each type.
fn plainly_sorted(trial: &Trial) -> Vec<u32> {
    let key = |&index: &u32| keys::key(trial, index);
    let mut indices = Vec::from_iter(0..trial.work.elements);
    indices.sort_by(|a, b| match trial.work.ty {
        Type::I32 => (key(a) as i32).cmp(&(key(b) as i32)),
        Type::F32 => f32::from_bits(key(a) as u32).total_cmp(&f32::from_bits(key(b) as u32)),
        _ => key(a).cmp(&key(b)),
    });
    indices
}

#[test]
fn buckets_give_the_stable_order_however_it_is_read() {
    for ty in KEY_TYPES {
        for trial in trials(work(ty, 5003)) {
            let right = plainly_sorted(&trial);
            for buckets in [1, 5] {
                let order = Order::new(&trial, None, buckets);
                let parts = [4000..5003, 0..1, 1..4000].map(|part| order.indices(part));
                assert!(
                    [&*parts[1], &parts[2], &parts[0]].concat() == right,
                    "{trial:?}"
                );
            }
        }
    }
}

#[test]
fn sorted_keys_are_in_order_and_skewed_ones_mostly_zeros() {
    for ty in KEY_TYPES {
        let of_kind = |keys| {
            Trial::plain(
                Work {
                    keys,
                    ..work(ty, 4096)
                },
                7,
                1,
            )
        };
        assert!(plainly_sorted(&of_kind(Keys::Sorted)).is_sorted());
        let ones = (0..4096).map(|at| keys::key(&of_kind(Keys::Skewed), at).count_ones());
        let share = f64::from(ones.sum::<u32>()) / f64::from(4096 * work(ty, 1).element_bits());
        assert!((share - 0.125).abs() < 0.01, "{ty}: {share}");
    }
}

fn words(work: Work, input: &[u32]) -> Vec<Vec<u32>> {
    let work = Work {
        values: Payload::U32,
        ..work
    };
    let expected = cpu::expected(&Trial::plain(work, 0, 1), Some(bytemuck::cast_slice(input)));
    let outputs = expected.outputs.iter();
    outputs
        .map(|it| bytemuck::pod_collect_to_vec(&it.elements.all()))
        .collect()
}

#[test]
fn zeros_and_nans_go_where_the_manual_says_and_a_wrong_zero_shows() {
    let input = [f32::NAN, 0.0, f32::INFINITY, -0.0, -1.0, -f32::NAN, 0.0].map(f32::to_bits);
    assert_eq!(words(work(Type::F32, 7), &input)[1], [5, 4, 3, 1, 6, 2, 0]);

    let trial = Trial::plain(work(Type::F32, 2), 0, 1);
    let swapped = [0.0f32, -0.0];
    let expected = cpu::expected(&trial, Some(bytemuck::cast_slice(&swapped)));
    assert!(
        expected
            .first_mismatch(&[bytemuck::cast_slice(&swapped)])
            .is_some()
    );
}

#[test]
fn only_the_low_bits_count_where_they_are_given() {
    let low = Work {
        bits: Bits::Low(4),
        ..work(Type::U32, 4)
    };
    let sorted = words(low, &[0x92, 0x71, 0x12, 0xf0]);
    assert_eq!(sorted, [[0xf0, 0x71, 0x92, 0x12], [3, 1, 0, 2]]);
}

#[test]
fn each_algorithm_has_a_shape_for_the_least_device_at_every_width() {
    for subgroup in SUBGROUP_SIZES {
        let limits = Limits {
            max_workgroup: 128,
            max_shared_bytes: 16 << 10,
            max_buffer_bytes: 128 << 20,
            ..Limits::unlimited(&[subgroup])
        };
        for ty in [Type::U32, Type::U64] {
            let work = Work {
                subgroup,
                ..work(ty, 1 << 22)
            };
            let mut codes = Sorts.candidates(Variant::Emulated, &work, &limits);
            codes.retain(|&code| Sorts.check_support(code, &work, &limits).is_ok());
            let algorithms = codes.iter().map(|it| it.schedule().unwrap().algorithm);
            assert_eq!(
                Vec::from_iter(algorithms),
                [Algorithm::Pipelined, Algorithm::Direct, Algorithm::TwoPass],
                "{ty} at {subgroup}"
            );
        }
    }
}

#[test]
fn a_device_of_four_storage_buffers_sorts_keys_and_skips_pairs() {
    let limits = Limits {
        max_buffers: 4,
        ..Limits::unlimited(&[32])
    };
    let support = [Payload::None, Payload::U32].map(|values| {
        let work = Work {
            values,
            ..work(Type::U32, 5000)
        };
        let code = Sorts.candidates(Variant::Tuned, &work, &limits)[0];
        Sorts.check_support(code, &work, &limits)
    });
    let refusal = Unsupported::TooManyBuffers {
        buffers: 5,
        limit: 4,
    };
    assert_eq!(support, [Ok(()), Err(refusal)]);
}

#[test]
fn the_longest_buffer_has_a_form_whose_buffers_all_fit_the_limit() {
    for (bytes, ty) in [(1 << 32, Type::U32), (128 << 20, Type::U64)] {
        let limits = Limits {
            max_shared_bytes: 16 << 10,
            max_buffer_bytes: bytes,
            ..Limits::unlimited(&[32])
        };
        let work = Work {
            values: Payload::U32,
            ..work(ty, (bytes / ty.bytes()) as u32)
        };
        let mut codes = Sorts.candidates(Variant::Tuned, &work, &limits);
        codes.retain(|&code| Sorts.check_support(code, &work, &limits).is_ok());
        assert!(!codes.is_empty());
        for code in codes {
            let buffers = Sorts.buffers(code, &work, &limits);
            assert!(
                buffers.specs().iter().all(|it| it.bytes <= bytes),
                "{code:?}"
            );
        }
    }
}

#[test]
fn short_pairs_get_no_ceiling_from_a_copy_that_is_mostly_its_launch() {
    let ceilings = Ceilings {
        copy_bytes_per_second: Some(612.0),
        ..testing::saved_run().about.ceilings[0]
    };
    for (values, elements, rate) in [
        (Payload::None, 1 << 16, Some(34.0)),
        (Payload::U32, 1 << 16, None),
        (Payload::U32, 1 << 24, Some(18.0)),
    ] {
        let work = Work {
            values,
            ..work(Type::U32, elements)
        };
        let bound = Sorts.bound(&Trial::plain(work, 7, 1), &ceilings, None);
        assert_eq!(bound.map(|it| it.elements_per_second), rate);
    }
}

#[test]
fn the_search_is_offered_the_counts_that_fill_every_multiprocessor() {
    let limits = Limits {
        multiprocessors: 132.try_into().ok(),
        ..Limits::unlimited(&[32])
    };
    let work = work(Type::U32, 1 << 24);
    let schedule = schedules::all(&work, &limits)[0];
    let likely = schedules::groups(&work, schedule, &limits).likely;
    assert_eq!(likely, [132, 264, 396, 528]);
}
