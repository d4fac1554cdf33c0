//! The library in the simulator: no false alarm at any width.

use std::collections::BTreeSet;

use crate::own_kernels::kernel;
use crate::support::*;

/// Returns the forms that ran.
fn is_clean(sandbox: &Sandbox, flags: &str) -> BTreeSet<String> {
    sandbox
        .run(&format!("simulate --json run.json --elements 1 {flags}"))
        .exits(0);
    let mut forms = BTreeSet::new();
    for case in sandbox.cases("run.json") {
        assert!(!text(&case, "reason").contains("simulat"), "{case}");
        if case["status"] == "pass" {
            forms.insert(format!("{} {}", text(&case, "form"), case["subgroup"]));
        }
    }
    forms
}

fn assert_at_every_width(forms: &BTreeSet<String>, names: &[&str]) {
    for name in names {
        for width in [4, 8, 16, 32, 64, 128] {
            let form = format!("{name} {width}");
            assert!(forms.contains(&form), "no {form} in {forms:?}");
        }
    }
}

const TUNED: &str = "--variant tuned --tune all";

#[test]
fn every_form_over_a_subgroup_at_every_width() {
    let sandbox = Sandbox::new();
    let mut forms = BTreeSet::new();
    for axes in [
        "--op plus --scan exclusive --items 16",
        "--op ballot --scan inclusive --items 1",
        "--op ballot --scan exclusive --items 2 --active branch",
    ] {
        forms.extend(is_clean(
            &sandbox,
            &format!("{TUNED} {axes} --workgroup 128"),
        ));
    }
    let names = [
        "predicated.pairs",
        "masked.balanced",
        "select.scan_first",
        "native.total_first",
        "ballots",
        "sparse.total_first",
    ];
    assert_at_every_width(&forms, &names);
}

#[test]
fn every_form_over_a_workgroup_at_every_width() {
    let axes = "--scope workgroup --workgroup 384 --op plus --scan inclusive --items 1";
    let forms = is_clean(&Sandbox::new(), &format!("{TUNED} {axes}"));
    assert_at_every_width(&forms, &["predicated.rake", "masked.tree", "native.native"]);
}

#[test]
fn every_algorithm_over_a_whole_buffer_at_every_width() {
    let axes = "--scope device --op plus,compact --scan inclusive --items 4 --workgroup 256";
    let forms = is_clean(&Sandbox::new(), &format!("{TUNED} {axes}"));
    for algorithm in ["direct", "pipelined", "two_pass"] {
        let names =
            ["predicated", "select", "native"].map(|it| format!("{algorithm}.w256.i4.{it}"));
        assert_at_every_width(&forms, &names.each_ref().map(String::as_str));
    }
}

#[test]
fn native_emulated_and_the_starter_at_every_width() {
    let sandbox = Sandbox::new();
    sandbox.run("init .").exits(0);
    let axes = "--op max --type f32 --scan exclusive,reduce --items 2 --workgroup 128";
    let flags = format!("{axes} --variant native,emulated --kernel my_scan.hlsl");
    sandbox
        .run(&format!("simulate {flags}"))
        .exits(0)
        .says("my_scan is clean at 4, 8, 16, 32, 64 and 128 lanes.")
        .says("0 skipped");
}

#[test]
fn a_seeded_sample_of_every_axis_at_widths_that_lavapipe_lacks() {
    let axes = "--config validation --subgroup 32,64,128 --layout strided,vector,ordered \
                --input buffer,inline --optimize on,off --tune off --variant emulated,tuned";
    let sandbox = Sandbox::new();
    is_clean(
        &sandbox,
        &format!("{axes} --compiler {} --sample 10", all_compilers()),
    );
    let some = "--scope subgroup --active branch,return,tail --sample 6";
    is_clean(
        &sandbox,
        &format!("{axes} {some} --compiler {}", compilers()),
    );
}

#[test]
fn the_most_items_and_a_scan_that_is_not_told_the_width() {
    let sandbox = Sandbox::new();
    let axes = "--op plus --scan inclusive --subgroup 128 --workgroup 128";
    is_clean(
        &sandbox,
        &format!("{axes} --items 63,64 --variant tuned --tune off"),
    );
    sandbox.write("any.hlsl", include_str!("../data/any_lanes.hlsl"));
    let axes = "--op plus --scan inclusive --items 1 --active all,return --subgroup 32,64,128";
    is_clean(&sandbox, &format!("{axes} --kernel any.hlsl"));
}

#[test]
fn a_kernel_that_assumes_32_lanes_is_caught() {
    let sandbox = Sandbox::new();
    let narrow = kernel("", "").replace("sgb_lane(lane,", "sgb_lane(lane & 31,");
    sandbox.write("narrow.hlsl", narrow);
    sandbox
        .run("simulate --op plus --scan inclusive --items 1 --kernel narrow.hlsl")
        .exits(1)
        .says("narrow fails at 64 and 128 lanes, and is clean at 4, 8, 16 and 32 lanes.");
}

#[test]
fn a_whole_buffer_of_many_tiles_has_room_for_their_totals() {
    let shape = "--subgroup 4 --workgroup 4 --items 1 --elements 2^16 --variant emulated";
    Sandbox::new()
        .run(&format!(
            "simulate --scope device --op plus --scan inclusive {shape}"
        ))
        .exits(0)
        .says("1 passed");
}
