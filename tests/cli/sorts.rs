//! Sorts, through the program.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::failures::reproduce;
use crate::support::*;

const SORT: &str = "--scope device --op sort";
/// Few items keep the pipelines quick to build.
const SMALL: &str = "--items 2 --workgroup 64";

/// Sets a case's dumps against a stable sort of the standard library's.
fn check_dumps(sandbox: &Sandbox, case: &Value) {
    let dump = |part| sandbox.words(&format!("dumps/{}.{part}.bin", text(case, "id")));
    let words = if case["type"] == "u64" { 2 } else { 1 };
    let input = dump("input");
    let mut keys: Vec<_> = input.chunks(words).zip(0..).collect();
    assert_eq!(keys.len(), number(case, "elements"));
    keys.sort_by(
        |(a, _), (b, _)| match (text(case, "type"), number(case, "bits")) {
            ("f32", 0) => f32::from_bits(a[0]).total_cmp(&f32::from_bits(b[0])),
            ("i32", 0) => (a[0] as i32).cmp(&(b[0] as i32)),
            (_, 0) => a.iter().rev().cmp(b.iter().rev()),
            (_, bits) => (a[0] % (1 << bits)).cmp(&(b[0] % (1 << bits))),
        },
    );
    let (keys, indices): (Vec<_>, Vec<u32>) = keys.into_iter().unzip();
    assert!(dump("output") == keys.concat(), "{}", case["id"]);
    assert_eq!(case["checksum"], checksum(&keys.concat()));
    assert!(dump("values") == indices, "{}", case["id"]);
    assert_eq!(case["values_checksum"], checksum(&indices));
}

#[test]
fn every_type_and_kind_of_keys_comes_out_in_stable_order() {
    let sandbox = Sandbox::new();
    let flags = format!("--validate {SORT} {SMALL} --values u32 --variant tuned --elements 5003");
    for (axes, cases) in [
        (
            "--type u32,i32,f32,u64 --keys uniform,skewed,sorted,equal,depths",
            20,
        ),
        ("--bits 1,11,24", 3),
    ] {
        sandbox
            .run(&format!("{flags} {axes} --dump dumps --json run.json"))
            .exits(0)
            .says(&format!("Of {cases} cases, {cases} passed"));
        for case in sandbox.cases("run.json") {
            check_dumps(&sandbox, &case);
        }
    }
}

#[test]
fn with_counts_withheld_each_algorithm_ends_and_is_right_at_4_8_and_16_lanes() {
    let mut checksums = BTreeSet::new();
    for (lanes, axes) in [
        (4, "--variant emulated --compiler shaderc"),
        (8, "--variant tuned --values u32 --compiler glsl"),
        (16, "--variant native"),
    ] {
        let sandbox = Sandbox::new().with_lanes(lanes);
        let stress = "--tune all --elements 9001 --withhold 2 --loops 3";
        sandbox
            .run(&format!(
                "--validate {SORT} {SMALL} {axes} {stress} --json run.json"
            ))
            .exits(0)
            .says("0 failed and 0 skipped");
        for case in sandbox.cases("run.json") {
            assert_eq!(number(&case, "subgroup"), lanes);
            checksums.insert(text(&case, "checksum").to_owned());
        }
    }
    assert_eq!(checksums.len(), 1);
}

#[test]
fn sorts_in_a_row_have_every_barrier_that_the_validation_layer_asks_for() {
    let axes = "--values u32 --bits 16 --variant tuned --elements 3000 --loops 2";
    Sandbox::new()
        .with_current_layer()
        .run(&format!(
            "--headless {SORT} {SMALL} {axes} --max-time 0.01 --validation-layer"
        ))
        .exits(0);
}

#[test]
fn a_sort_of_keys_is_set_against_a_copy() {
    let sandbox = Sandbox::new();
    let axes = "--bits 16 --variant tuned --elements 3000 --max-time 0.01";
    sandbox
        .run(&format!("--headless {SORT} {SMALL} {axes} --json run.json"))
        .exits(0);
    assert_eq!(sandbox.cases("run.json")[0]["ceiling"]["name"], "copy");
}

#[test]
fn a_search_times_each_variant_and_its_winner_is_exported_and_captured() {
    let sandbox = Sandbox::new();
    let axes =
        "--values u32 --bits 16 --keys uniform,depths --variant emulated,tuned --elements 3000";
    sandbox
        .run(&format!(
            "--headless {SORT} {SMALL} {axes} --tune search --max-time 0.01 --details --json run.json --csv run.csv"
        ))
        .exits(0)
        .says("sort, with values, low 16 bits, depths as keys")
        .says("ranked by")
        .says("--name my_sort");
    let cases = sandbox.cases("run.json");
    assert_eq!(cases.len(), 4);
    for case in &cases {
        assert!(number(case, "median_ns") > 0 && case["cold"].is_object());
        assert!(case["ceiling"].is_null());
    }
    let id = text(&cases[3], "id");
    assert!(id.ends_with("-vu32-b16-depths-n3000-tuned"), "{id}");
    assert!(
        sandbox
            .read("run.csv")
            .lines()
            .last()
            .unwrap()
            .ends_with(",16,depths,0")
    );
    sandbox
        .run(&format!("export run.json --case {id}"))
        .exits(0);
    sandbox.run("compare run.json run.json").exits(0);

    // Each kind of keys is loaded for its own comparison, and each pass has a label.
    let sandbox = sandbox.with_fake_driver("log-labels");
    sandbox
        .run("--capture --headless --from run.json --frames 1 --variant tuned")
        .exits(0);
    let log = sandbox.read("calls.log");
    let (_, frame) = log.rsplit_once("label subgroup-bench\n").unwrap();
    let labels = frame.lines().filter_map(|line| line.strip_prefix("label "));
    let labels = Vec::from_iter(labels.filter(|&label| label != "count digits"));
    let of_case = |case: &Value| {
        let id = text(case, "id");
        let comparison = id.trim_end_matches("-tuned");
        ["load input", comparison, id, "pass 1 of 2", "pass 2 of 2"].map(String::from)
    };
    assert_eq!(labels, [&cases[1], &cases[3]].map(of_case).concat());
}

#[test]
fn what_a_sort_cannot_take_is_skipped_or_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for (flags, words) in [
        (
            &*format!("{SORT} --workgroup 1024 --items 64"),
            "--items is 65536",
        ),
        ("--scope subgroup --op sort", "sort needs --scope device"),
        (
            "--scope device --op plus --keys equal",
            "--bits and --keys are for --op sort",
        ),
        ("--op plus --bits 8", "--bits and --keys are for --op sort"),
        (
            &format!("{SORT} --bits 33"),
            "--bits is 33, and a key of this type has 32",
        ),
        (
            &format!("{SORT} --in-place on"),
            "its export can sort in place",
        ),
        (
            &format!("{SORT} --workgroup 16"),
            "a workgroup of at least 32",
        ),
        (
            &format!("{SORT} --workgroup 1024"),
            "bytes of shared memory",
        ),
    ] {
        let ran = sandbox.run(&format!("--validate {flags} --json run.json"));
        ran.says(words).says(" 0 passed, 0 failed");
    }
    for bits in ["0", "65", "half"] {
        let ran = sandbox.run(&format!("--validate {SORT} --bits {bits}"));
        ran.exits(2).says("must be from 1 to 64, or all");
    }
    let flags = format!("{SORT} {SMALL} --bits 32,all --variant tuned --subgroup 8");
    let ran = sandbox.run(&format!("compile {flags} --out spv"));
    ran.exits(0).says("Of 1 case");
}

#[test]
fn a_drivers_fault_fails_the_sort_and_its_reproducer_passes_on_a_sound_driver() {
    let sandbox = Sandbox::new()
        .with_fake_driver("miscompile-one")
        .with("FAKE_TARGET", "-i");
    let flags = format!("{SORT} {SMALL} --values u32 --bits 16 --elements 3000 --variant tuned");
    sandbox
        .run(&format!("--validate {flags} --repro out --json run.json"))
        .exits(1);
    let case = &sandbox.cases("run.json")[0];
    let folder = format!("out/{}", text(case, "id"));
    assert!(
        sandbox
            .read(&format!("{folder}/README.md"))
            .contains("low 16 bits")
    );
    reproduce(&sandbox.with("LD_LIBRARY_PATH", ""), &folder).exits(0);
}

#[test]
fn each_variant_is_clean_in_the_simulator() {
    let axes = "--values u32 --bits 8 --subgroup 32 --elements 200 --compiler glsl";
    Sandbox::new()
        .run(&format!("simulate {SORT} {SMALL} {axes}"))
        .exits(0)
        .says("Of 3 cases, 3 passed");
}
