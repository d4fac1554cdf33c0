//! The built-in kernels are right.

use crate::support::*;

fn validate_at(lanes: u32) {
    let sandbox = Sandbox::new().with("LP_NATIVE_VECTOR_WIDTH", lanes * 32);
    let flags = format!(
        "--headless --validate --compiler {} --elements 3000 --dump dump --json run.json",
        compilers()
    );
    // Every op, kind and variant at one item or several, then the rest of the axes by a sample.
    let items = if lanes == 8 { 1 } else { 3 };
    let sample = format!(
        "--scope subgroup,workgroup --items 1,2,4,5 --layout strided,vector,blocked --input buffer,inline --workgroup 48,128 --optimize on,off --sample 8 --seed {lanes}"
    );
    for axes in [format!("--items {items} --workgroup 64"), sample] {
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
            compilers()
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
            reason.contains("not defined for f32")
                || reason.starts_with("shaderc has no") && case["variant"] == "native",
            "{reason}"
        );
    }
}

#[test]
fn a_workgroup_with_more_subgroups_than_lanes() {
    let flags = format!(
        "--validate --scope workgroup --workgroup 1024 --op plus --items 1 --elements 32K --compiler {}",
        compilers()
    );
    Sandbox::new()
        .with("LP_NATIVE_VECTOR_WIDTH", 128)
        .run(&flags)
        .exits(0)
        .says("0 failed and 0 skipped");
}

#[test]
fn every_tuned_form_of_a_few_items_on_the_driver() {
    let flags = "--validate --variant tuned --tune all --op ballot --scan exclusive --items 2 --scope workgroup --workgroup 40 --elements 4096";
    Sandbox::new()
        .run(flags)
        .exits(0)
        .says("tuned.ballots.scan_first.rake pass")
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
