//! The planner, on devices that exist here only as descriptions.

use std::collections::BTreeMap;
use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::library::forms;
use crate::model::axes::MAX_ELEMENTS;
use crate::model::axes::values::{Scope, Type};
use crate::model::case::form::Lanes;
use crate::model::device::unsupported::Unsupported;
use crate::model::device::{Feature, Width};
use crate::testing::{seeded, settings};

fn plan_for(limits: &Limits, flags: &str, mode: Mode) -> Vec<Comparison> {
    let machine = Machine {
        limits,
        missing: BTreeMap::new(),
    };
    comparisons(
        &resolve(&settings(flags), &machine, mode),
        &machine,
        &[],
        mode,
    )
    .unwrap()
}

/// For each case, `runs` or the reason that it is skipped.
fn fates(limits: &Limits, flags: &str) -> Vec<String> {
    let cases = plan_for(limits, flags, Mode::Time)
        .into_iter()
        .flat_map(|group| group.cases);
    cases
        .map(|case| {
            case.support
                .map_or_else(|why| why.to_string(), |_| "runs".into())
        })
        .collect()
}

fn without(features: &[Feature]) -> Limits {
    let mut limits = Limits::unlimited(&[32]);
    limits
        .features
        .retain(|feature| !features.contains(feature));
    limits
}

/// The least that Vulkan 1.1 allows.
fn minimal() -> Limits {
    Limits {
        widths: vec![Width {
            runs: 16,
            reported: 16,
            holdable: false,
            default: true,
        }],
        max_workgroup: 128,
        max_held_subgroups: 0,
        max_groups: [65_535; 2],
        max_buffer_bytes: 128 << 20,
        ..Limits::unlimited(&[])
    }
}

#[test]
fn every_size_that_can_be_held_runs_by_default() {
    let groups = plan_for(&Limits::unlimited(&[32, 64, 128]), "", Mode::Time);
    assert_eq!(
        groups
            .iter()
            .map(|group| group.work.subgroup)
            .collect::<Vec<_>>(),
        [32, 64, 128]
    );
    assert_eq!(
        fates(&Limits::unlimited(&[32, 64]), "--subgroup 16")[0],
        "the device runs subgroups of 32 or 64 lanes, not 16"
    );
}

#[test]
fn a_workgroup_must_be_whole_subgroups() {
    let fates = fates(
        &Limits::unlimited(&[128]),
        "--workgroup 64,192,256 --variant native",
    );
    assert_eq!(
        fates,
        [
            "a workgroup of 64 is smaller than a subgroup of 128",
            "a workgroup of 192 is not a whole number of subgroups of 128",
            "runs"
        ]
    );
}

#[test]
fn a_size_is_held_only_within_the_limit_on_subgroups() {
    let width = |runs, default| Width {
        runs,
        reported: runs,
        holdable: true,
        default,
    };
    let varying = Limits {
        widths: vec![width(8, false), width(16, true)],
        max_held_subgroups: 32,
        ..Limits::unlimited(&[])
    };
    assert_eq!(varying.required_size(8, 256), Ok(Some(8)));
    assert!(
        varying
            .required_size(8, 512)
            .unwrap_err()
            .to_string()
            .contains("only in workgroups of up to 256")
    );
    assert_eq!(
        varying.required_size(16, 1024),
        Ok(None),
        "the default size needs no holding"
    );
    assert_eq!(minimal().required_size(16, 128), Ok(None));
}

#[test]
fn a_driver_that_runs_another_width_is_asked_for_the_one_it_reports() {
    let liar = Limits {
        widths: vec![Width {
            runs: 16,
            reported: 32,
            holdable: true,
            default: true,
        }],
        ..Limits::unlimited(&[])
    };
    assert_eq!(plan_for(&liar, "", Mode::Time)[0].work.subgroup, 16);
    assert_eq!(liar.required_size(16, 256), Ok(Some(32)));
}

#[test]
fn a_missing_feature_skips_only_what_needs_it() {
    assert_eq!(
        fates(&without(&[Feature::Arithmetic]), ""),
        ["the device has no subgroup arithmetic", "runs", "runs"]
    );
    assert_eq!(
        fates(&without(&[Feature::Arithmetic]), "--op ballot"),
        ["runs"; 3]
    );
    assert_eq!(
        fates(&without(&[Feature::ShuffleRelative]), ""),
        ["runs"; 3]
    );
    assert_eq!(
        fates(&without(&[Feature::Shuffle]), ""),
        ["runs", "the device has no subgroup shuffle", "runs"]
    );
    assert_eq!(
        fates(&without(&[Feature::Shuffle, Feature::Arithmetic]), "")[2],
        "the device has no subgroup shuffle"
    );
    assert_eq!(
        fates(&without(&[Feature::ExtendedTypes]), "--type u64"),
        [
            "the device has no 64-bit and 16-bit subgroup operations",
            "runs",
            "runs"
        ]
    );
    assert_eq!(
        fates(&without(&[Feature::Int64]), "--type u64"),
        ["the device has no 64-bit integers"; 3]
    );
}

#[test]
fn a_native_form_that_the_compiler_lacks_is_skipped_and_never_emulated() {
    let any = Limits::unlimited(&[32]);
    assert_eq!(
        fates(&any, "--compiler shaderc --op min"),
        ["shaderc has no native min scan; use DXC", "runs", "runs"]
    );
    assert_eq!(
        fates(&any, "--compiler shaderc --op min --scan reduce"),
        ["runs"; 3]
    );
    assert_eq!(
        fates(&any, "--op xor --type f32"),
        ["xor is not defined for f32"; 3]
    );
    let work = plan_for(&any, "--compiler shaderc --op min", Mode::Time)[0].work;
    assert!(
        forms::candidates(&work, &any)
            .iter()
            .all(|form| form.lanes != Lanes::Native)
    );
}

#[test]
fn without_timestamps_only_timing_is_skipped() {
    let limits = Limits {
        timestamps: false,
        ..Limits::unlimited(&[32])
    };
    assert!(fates(&limits, "")[0].contains("no timestamps"));
    assert!(
        plan_for(&limits, "", Mode::Validate)[0]
            .cases
            .iter()
            .all(|case| case.support.is_ok())
    );
}

#[test]
fn the_defaults_fit_the_minimum_limits() {
    let work = plan_for(&minimal(), "--items 1", Mode::Time)[0].work;
    assert_eq!(
        (
            work.workgroup,
            work.elements / work.group_size(),
            minimal().grid(work.elements / work.group_size())
        ),
        (128, 131_072, [43_691, 3])
    );
    assert_eq!(fates(&minimal(), "--elements 2^25"), ["runs"; 3]);
    assert!(fates(&minimal(), "--elements 2^25 --type u64")[0].contains("take 256 MiB"));
    assert!(fates(&minimal(), "--workgroup 256")[0].contains("above the device's limit of 128"));
}

#[test]
fn a_sample_is_fixed_by_its_seed() {
    let items = |flags| {
        plan_for(&minimal(), flags, Mode::Time)
            .iter()
            .map(|group| group.work.items)
            .collect::<Vec<_>>()
    };
    let sampled = items("--items 1,2,3,4,5,6,7,8,9 --sample 3");
    assert_eq!(
        (sampled.len(), &sampled),
        (3, &items("--items 1,2,3,4,5,6,7,8,9 --sample 3 --seed 1"))
    );
    assert_ne!(
        sampled,
        items("--items 1,2,3,4,5,6,7,8,9 --sample 3 --seed 2")
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn plans_have_unique_safe_ids_and_whole_workgroups(
        items in prop::collection::vec(1..=64u32, 1..4),
        workgroup in prop::collection::vec(1..=80u32, 1..4),
        elements in 1..=MAX_ELEMENTS,
    ) {
        let join = |values: Vec<u32>, scale: u32| values.iter().map(|value| (value * scale).to_string()).collect::<Vec<_>>().join(",");
        let flags = format!("--items {} --workgroup {} --elements {elements} --optimize on,off --scope subgroup,workgroup --tune all", join(items, 1), join(workgroup, 8));
        let mut ids = HashSet::new();
        for Comparison { work, cases, .. } in plan_for(&Limits::unlimited(&[8, 64]), &flags, Mode::Time) {
            prop_assert!(work.elements >= elements && work.elements - elements < work.group_size());
            prop_assert_eq!(work.elements % work.group_size(), 0);
            for case in cases {
                let id = work.id(&case.name);
                prop_assert_eq!(case.support.is_ok(), work.workgroup % work.subgroup == 0);
                prop_assert!(id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) && ids.insert(id));
            }
        }
    }

    #[test]
    fn a_folded_grid_covers_every_workgroup_with_few_to_spare(groups in 1..=1u32 << 28) {
        let [x, y] = minimal().grid(groups);
        prop_assert!(x <= 65_535 && y <= 65_535 && x * y >= groups && x * y - groups < y);
    }
}

#[test]
fn a_whole_buffer_keeps_its_length_and_has_one_compaction() {
    let flags = "--scope device,subgroup --op plus,compact --scan inclusive,reduce \
                 --layout strided,vector --elements 1001";
    let groups = plan_for(&Limits::unlimited(&[32]), flags, Mode::Time);
    let (buffers, tiles): (Vec<_>, Vec<_>) = groups
        .iter()
        .partition(|group| group.work.scope == Scope::Device);
    let ids: Vec<_> = buffers.iter().map(|group| group.work.id("tuned")).collect();
    let id = |what| format!("device-{what}-u32-i4-wbest-s32-ordered-buffer-dxc-n1001-tuned");
    assert_eq!(
        ids,
        ["plus-inclusive", "plus-reduce", "compact-exclusive"].map(id)
    );
    assert!(buffers.iter().all(|group| group.work.elements == 1001));
    for Comparison { work, cases, .. } in tiles {
        assert_eq!((work.elements, work.workgroup, work.size), (1024, 256, 0));
        let refusal = (!work.op.is_scan()).then_some(Unsupported::OnlyWholeBuffers(work.op));
        assert!(
            cases
                .iter()
                .all(|case| case.support.clone().err() == refusal)
        );
    }
}

#[test]
fn one_variant_searches_the_schedules_and_the_others_wait_for_it() {
    let limits = Limits::unlimited(&[32]);
    for (variants, searcher) in [("native,emulated,tuned", 2), ("emulated,native", 0)] {
        let flags = format!("--scope device --elements 2^20 --variant {variants}");
        let cases = plan_for(&limits, &flags, Mode::Time).remove(0).cases;
        let schedules = cases[searcher]
            .runnable()
            .iter()
            .map(|code| code.schedule().unwrap());
        let schedules: Vec<_> = schedules.collect();
        let algorithms: HashSet<_> = schedules
            .iter()
            .map(|schedule| schedule.algorithm)
            .collect();
        assert_eq!(algorithms.len(), 3);
        assert!(schedules.iter().all(|schedule| schedule.items == 4));
        for (_, case) in cases
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != searcher)
        {
            assert!(case.runnable().is_empty());
            assert!(
                schedules
                    .iter()
                    .all(|&schedule| !case.later(&[schedule]).codes.is_empty())
            );
        }
    }
}

#[test]
fn the_least_device_scans_and_compacts_its_largest_buffer() {
    let limits = Limits {
        max_shared_bytes: 16 << 10,
        ..minimal()
    };
    let flags = "--scope device --op plus,compact --scan inclusive,reduce --elements 2^25";
    assert_eq!(fates(&limits, flags), ["runs"; 9]);
    let too_long = fates(&limits, "--scope device --elements 33554433");
    assert!(
        too_long
            .iter()
            .all(|fate| fate.contains("lower --elements"))
    );
}

#[test]
fn a_type_or_a_kind_that_cannot_run_is_skipped_with_its_reason() {
    let all = Limits::unlimited(&[32]);
    for (limits, flags, reason) in [
        (
            &without(&[Feature::Float16]),
            "--type f16",
            "no 16-bit floats",
        ),
        (
            &without(&[Feature::Int16]),
            "--type u16",
            "no 16-bit integers",
        ),
        (
            &without(&[Feature::ExtendedTypes]),
            "--type u16",
            "16-bit subgroup operations",
        ),
        (&all, "--type f16 --compiler shaderc", "no 16-bit types"),
        (
            &all,
            "--op ballot --type u32x2",
            "ballot is not defined for u32x2",
        ),
        (&all, "--op affine --type f32", "pairs of u32"),
        (&all, "--op affine", "no driver has a native affine scan"),
        (&all, "--scan total", "needs --scope device"),
        (
            &all,
            "--scope device --scan total --in-place on",
            "or a total",
        ),
        (
            &all,
            "--scope device --op sort --segments 4",
            "--segments is for scans",
        ),
        (
            &all,
            "--scope device --op compact --type f32x4",
            "the other types are for scans",
        ),
    ] {
        let native = &fates(limits, flags)[0];
        assert!(native.contains(reason), "{flags}: {native}");
    }
    // Shuffles move words, whatever the type.
    let fates = fates(&without(&[Feature::ExtendedTypes]), "--type f16");
    assert_eq!(fates[1..], ["runs", "runs"]);
}

#[test]
fn named_comparisons_always_run_beside_a_sample_of_the_others_and_of_their_forms() {
    let limits = Limits::unlimited(&[32]);
    let planned = |more: &str| {
        let axes = "--op plus,xor --type u32,f32,u16 --scope workgroup --items 1,4,8";
        let flags = format!("{axes} --always=--type=u32 --always=--items=8 {more}");
        plan_for(&limits, &flags, Mode::Validate)
    };
    let is_named = |it: &&Comparison| it.work.ty == Type::U32 || it.work.items == 8;
    let mut drawn = HashSet::new();
    for seed in 0..20 {
        let all = planned(&format!("--others 2 --forms 2 --seed {seed}"));
        let (named, others): (Vec<_>, Vec<_>) = all.iter().partition(is_named);
        assert_eq!((named.len(), others.len()), (10, 2));
        assert!(others.iter().all(|it| it.can_run()));
        assert_eq!(others[0].cases[2].runnable().len(), 2);
        drawn.extend(others.iter().map(|it| it.work));
    }
    assert_eq!(drawn.len(), 6);
    assert_eq!(planned("").len(), 10);
    assert_eq!(planned("--others 2 --sample 5").len(), 5);
}
