//! The built-in kernels are right.

use std::collections::BTreeSet;

use crate::support::*;

fn validate_at(lanes: u32) {
    let sandbox = Sandbox::new().with("LP_NATIVE_VECTOR_WIDTH", lanes * 32);
    let flags = "--headless --validate --elements 3000 --dump dump --json run.json";
    // Every op, kind and variant at one item or several, then the rest of the axes by a sample.
    let items = if lanes == 8 { 1 } else { 3 };
    let sample = format!(
        "--scope subgroup,workgroup --items 1,2,4,5 --layout strided,vector,blocked,ordered --compiler {} --input buffer,inline --workgroup 48,128 --optimize on,off --sample 8 --seed {lanes}",
        all_compilers()
    );
    for axes in [
        format!("--items {items} --workgroup 64 --compiler {}", compilers()),
        sample,
    ] {
        sandbox
            .run(&format!("{flags} {axes}"))
            .exits(0)
            .says("0 failed and 0 skipped");
        for case in sandbox.cases("run.json") {
            let [input, output] = ["input", "output"]
                .map(|part| sandbox.words(&format!("dump/{}.{part}.bin", text(&case, "id"))));
            assert_eq!(
                (number(&case, "subgroup"), number(&case, "elements")),
                (lanes as usize, input.len())
            );
            assert!(output == plain_scan(&case, &input), "{}", case["id"]);
            assert!(case.get("samples_ns").is_none());
        }
    }
}

#[test]
fn a_min_or_max_of_the_infinity_that_loses_is_that_infinity() {
    let sandbox = Sandbox::new();
    let axes =
        "--op min,max --type f32 --scan inclusive,reduce --items 4 --workgroup 32 --elements 512";
    let flags = format!("--validate {axes} --scope subgroup,workgroup,device --variant tuned");
    sandbox.run(&flags).exits(0).says("12 passed");

    // The planted fault: where there is no element, the finite identity stands in.
    sandbox.run("init .").exits(0);
    let sound = sandbox.read("sgb_operator.h");
    sandbox.write("sgb_operator.h", sound.replace(" + lane.one", ""));
    sandbox.write("mine.hlsl", crate::own_kernels::kernel("", ""));
    let flags = format!("--validate {axes} --scan inclusive --variant native --kernel mine.hlsl");
    sandbox
        .run(&flags)
        .exits(1)
        .says("expected -inf")
        .says("the infinity that loses");
}

#[test]
fn at_4_lanes() {
    validate_at(4);
}

#[test]
fn at_8_lanes() {
    validate_at(8);
}

#[test]
fn at_16_lanes() {
    validate_at(16);
}

#[test]
fn a_seeded_sample_of_the_validation_preset() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "--config validation --compiler {} --sample 30 --items 1,3 --elements 4096 --workgroup 64 --json run.json",
            all_compilers()
        ))
        .exits(0);
    let cases = sandbox.cases("run.json");
    for ty in ["u32", "i32", "f32", "u64"] {
        assert!(
            cases
                .iter()
                .any(|case| case["type"] == ty && case["status"] == "pass"),
            "{ty}"
        );
    }
    for case in cases.iter().filter(|case| case["status"] != "pass") {
        let reason = text(case, "reason");
        assert!(
            reason.contains("is not defined for")
                || reason.contains("has no 16-bit types")
                || reason.contains("no driver has a native affine")
                || reason.starts_with("shaderc has no") && case["variant"] == "native",
            "{reason}"
        );
    }
}

#[test]
fn a_workgroup_with_more_subgroups_than_lanes() {
    let flags = "--validate --scope workgroup --workgroup 1024 --op plus --items 1 --elements 32K";
    // Lavapipe is slow at this size, so the compilers share one kind of scan.
    for axes in [
        format!("--scan exclusive --compiler {}", compilers()),
        "--scan inclusive,reduce".into(),
    ] {
        Sandbox::new()
            .with("LP_NATIVE_VECTOR_WIDTH", 128)
            .run(&format!("{flags} {axes}"))
            .exits(0)
            .says("0 failed and 0 skipped");
    }
}

/// Every name that the three parameters can make, in any case that they apply to.
fn every_form() -> BTreeSet<String> {
    let plain = ["", ".scan_first", ".total_first"];
    let mut forms = BTreeSet::from(plain.map(|order| format!("sparse{order}")));
    for lanes in ["predicated", "masked", "select", "native", "ballots"] {
        let is_steered = ["predicated", "masked"].contains(&lanes);
        let steered = [".balanced", ".pairs"].into_iter().filter(|_| is_steered);
        for order in plain.into_iter().chain(steered) {
            let acrosses = ["", ".native", ".tree", ".rake"];
            forms.extend(acrosses.map(|across| format!("{lanes}{order}{across}")));
        }
    }
    // NVIDIA's driver can miscompile these.
    forms.retain(|form| !(form.starts_with("predicated") && form.ends_with(".native")));
    forms
}

/// The forms that pass on this type.
fn forms_that_pass(ty: &str) -> BTreeSet<String> {
    let sandbox = Sandbox::new();
    let flags = "--validate --variant tuned --tune all --workgroup 40 --elements 1024";
    let mut passed = BTreeSet::new();
    for axes in [
        format!("--type {ty} --op plus --scan inclusive --items 16"),
        format!("--type {ty} --op ballot --scan exclusive --items 1,2"),
        format!("--type {ty} --op mul --scan exclusive --items 1,2 --active all,branch"),
    ] {
        let scopes = "--scope subgroup,workgroup --json run.json";
        sandbox.run(&format!("{flags} {axes} {scopes}")).exits(0);
        let cases = sandbox.cases("run.json");
        let right = cases.iter().filter(|case| case["status"] == "pass");
        passed.extend(right.map(|case| text(case, "form").to_owned()));
    }
    passed
}

#[test]
fn every_tuned_form_of_u32() {
    assert_eq!(forms_that_pass("u32"), every_form());
}

#[test]
fn every_tuned_form_of_i32() {
    assert_eq!(forms_that_pass("i32"), every_form());
}

#[test]
fn every_way_across_lanes_and_subgroups_for_f32_and_u64() {
    let flags = "--validate --variant tuned --tune all --workgroup 40 --elements 1024 --items 2";
    Sandbox::new()
        .run(&format!(
            "{flags} --type f32,u64 --op plus,min --scan exclusive --scope workgroup"
        ))
        .exits(0)
        .says("tuned.masked.scan_first.rake pass")
        .says("0 failed and 0 skipped");
}

#[test]
fn buffer_and_inline_agree_and_the_seed_and_loops_matter() {
    let sandbox = Sandbox::new();
    let checksums = |flags: &str| {
        sandbox
            .run(&format!(
                "--validate --items 2 --elements 2048 --variant tuned --input buffer,inline --json run.json {flags}"
            ))
            .exits(0);
        let sums: Vec<_> = sandbox
            .cases("run.json")
            .iter()
            .map(|case| text(case, "checksum").to_owned())
            .collect();
        assert!(sums.chunks(2).all(|pair| pair[0] == pair[1]));
        sums
    };
    let base = checksums("--loops 20");
    for other in [checksums("--loops 40"), checksums("--loops 20 --seed 2")] {
        assert!(base.iter().zip(&other).all(|(a, b)| a != b));
    }
}
