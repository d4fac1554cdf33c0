//! Scans and compactions of whole buffers, through the program.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::display::with_display;
use crate::support::*;

const DEVICE: &str = "--scope device";
const POISON: u32 = 0xdead_beef;

/// The documented output, for u32 plus, ballot and compact, apart from the program's own.
fn plain_output(case: &Value, input: &[u32]) -> Vec<u32> {
    if case["op"] == "compact" {
        return input
            .iter()
            .copied()
            .filter(|value| value % 2 == 1)
            .collect();
    }
    let mask = if case["op"] == "ballot" { 1 } else { u32::MAX };
    let mut sums = vec![0u32];
    for value in input {
        sums.push(sums[sums.len() - 1].wrapping_add(value & mask));
    }
    match text(case, "scan") {
        "inclusive" => sums[1..].to_vec(),
        "exclusive" => sums[..input.len()].to_vec(),
        _ => vec![sums[input.len()]; input.len()],
    }
}

fn algorithms(cases: &[Value]) -> BTreeSet<&str> {
    let all = cases
        .iter()
        .map(|case| text(&case["schedule"], "algorithm"));
    all.collect()
}

#[test]
fn dumps_are_in_memory_order_at_any_length() {
    let sandbox = Sandbox::new();
    let axes = "--op plus,ballot,compact --size 1,70001 --variant tuned";
    sandbox
        .run(&format!(
            "--validate {DEVICE} {axes} --dump dumps --json run.json --csv run.csv"
        ))
        .exits(0)
        .says("Of 14 cases, 14 passed");
    for case in sandbox.cases("run.json") {
        let [input, output] = ["input", "output"]
            .map(|part| sandbox.words(&format!("dumps/{}.{part}.bin", text(&case, "id"))));
        assert_eq!(
            [input.len(), number(&case, "elements")],
            [number(&case, "size"); 2]
        );
        let mut expected = plain_output(&case, &input);
        assert_eq!(
            case["kept"].as_u64(),
            (case["op"] == "compact").then_some(expected.len() as u64)
        );
        assert_eq!(text(&case, "checksum"), checksum(&expected));
        expected.resize(input.len(), POISON);
        assert!(output == expected, "{}", case["id"]);
    }
    let csv = sandbox.read("run.csv");
    assert!(csv.lines().next().unwrap().contains(
        ",active,size,algorithm,schedule_workgroup,schedule_items,groups,kept,values,in-place"
    ));
    assert!(
        csv.contains(",all,70001,direct,64,16,69,,none,off,"),
        "{csv}"
    );
}

#[test]
fn a_compaction_of_tiles_that_do_not_fit_its_shared_memory() {
    // Its trials keep all, half and none, so the packed elements go out after each batch, some and the last.
    let shape = "--workgroup 256 --items 32 --elements 70001 --variant tuned";
    let axes = "--op compact --type u32,u64 --compiler shaderc,glsl";
    Sandbox::new()
        .run(&format!("--validate {DEVICE} {shape} {axes}"))
        .exits(0)
        .says("Of 4 cases, 4 passed");
}

#[test]
fn every_operator_and_type() {
    let ops = "--op plus,ballot,mul,min,max,and,or,xor,compact --type u32,i32,f32,u64";
    // Four items keep the pipelines quick to build. The draw has every operator and kind.
    let small = "--items 4 --workgroup 32 --elements 70001 --variant tuned";
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "--validate {DEVICE} {ops} --scan exclusive {small}"
        ))
        .exits(0)
        .says("Of 36 cases, 32 passed, 0 failed and 4 skipped");
    let others = "--op plus,min,compact --type f32,u64 --scan inclusive,reduce --tune search";
    sandbox
        .run(&format!("--validate {DEVICE} {others} {small}"))
        .exits(0)
        .says("Of 10 cases, 10 passed");
}

#[test]
fn every_compiler_and_variant_with_rows_of_any_width() {
    let compilers = all_compilers();
    for axes in [
        "--op plus,compact --items 6 --scan inclusive --elements 5000",
        "--op max,compact --type u64 --items 3 --variant tuned --scan exclusive --elements 5000",
    ] {
        Sandbox::new()
            .run(&format!(
                "--validate {DEVICE} {axes} --workgroup 32 --compiler {compilers}"
            ))
            .exits(0)
            .says("0 failed and 0 skipped");
    }
}

#[test]
fn withheld_totals_are_worked_out_again_at_4_8_and_16_lanes() {
    for width in [128, 256, 512] {
        let sandbox = Sandbox::new().with("LP_NATIVE_VECTOR_WIDTH", width);
        let mut checksums = BTreeSet::new();
        for share in [2, 64] {
            let axes = "--op plus,compact --scan inclusive --variant emulated --tune search";
            let size = "--items 4 --workgroup 32 --elements 30001 --loops 3";
            sandbox
                .run(&format!(
                    "--validate {DEVICE} {axes} {size} --withhold {share} --json run.json"
                ))
                .exits(0)
                .says("Of 2 cases, 2 passed");
            let cases = sandbox.cases("run.json");
            checksums.extend(cases.iter().map(|case| text(case, "checksum").to_owned()));
        }
        assert_eq!(checksums.len(), 2);
    }
}

#[test]
fn the_variants_are_searched_and_timed_under_the_validation_layer() {
    let sandbox = Sandbox::new().with_current_layer();
    let axes = "--op compact --items 4 --size 3000,20000 --tune search --max-time 0.01";
    sandbox
        .run(&format!(
            "--headless {DEVICE} {axes} --validation-layer --json run.json"
        ))
        .exits(0)
        .says("whole buffer, G/s")
        .says("cold, G/s")
        .says("20000 elements");
    let cases = sandbox.cases("run.json");
    assert_eq!(cases.len(), 6);
    for variants in cases.chunks(3) {
        for case in variants {
            assert!(number(&case["schedule"], "groups") > 0);
            assert_eq!(case["checksum"], variants[2]["checksum"]);
            assert_eq!(
                (number(case, "loops"), text(&case["ceiling"], "name")),
                (1, "copy")
            );
            assert!(case["median_ns"].is_u64() && case["latency"].is_null());
            assert_eq!(case["cold"]["elements"], case["elements"]);
            assert!(case["cold"]["reference"]["adds_per_second"].is_f64());
        }
    }
    sandbox.run("report run.json --out run.html").exits(0);
    let page = sandbox.read("run.html");
    assert!(page.contains("% of a copy's speed") && page.contains("ceiling against elements"));
    sandbox.run("compare run.json run.json").exits(0);
}

#[test]
fn a_compaction_writes_indices_and_a_scan_runs_in_place() {
    let sandbox = Sandbox::new();
    let axes =
        "--op plus,compact --scan exclusive --values none,u32 --in-place off,on --size 70001";
    sandbox
        .run(&format!(
            "--validate {DEVICE} {axes} --variant tuned --dump dumps --json run.json"
        ))
        .exits(0)
        .says("4 passed, 0 failed and 4 skipped")
        .says("--values is for --op compact")
        .says("not for a compaction");
    let cases = sandbox.cases("run.json");
    let dumped = |part: &str| {
        let is_it = |case: &&Value| case["status"] == "pass" && text(case, "id").contains(part);
        let case = cases.iter().find(is_it).unwrap();
        let words = |part| sandbox.words(&format!("dumps/{}.{part}.bin", text(case, "id")));
        (case, words("input"), words("output"))
    };
    let (_, input, output) = dumped("-vu32-");
    let mut indices: Vec<_> = (0..70001)
        .filter(|&at| input[at as usize] % 2 == 1)
        .collect();
    indices.resize(70001, POISON);
    assert!(output == indices);
    let (case, input, output) = dumped("-inplace-");
    assert!(case["schedule"]["algorithm"] == "two_pass" && output == plain_output(case, &input));

    // A sample of several scans in place is not a sample of one's output.
    let timed =
        format!("--headless {DEVICE} --variant tuned --elements 5000 --max-time 0.01 --loops 3");
    let ran = sandbox.run(&format!(
        "{timed} --op plus --scan inclusive --in-place on --details"
    ));
    ran.exits(0).says("plus, inclusive, in place");
    let wide = format!(
        "--op compact --type u64 --values u32 --tune search --compiler {}",
        compilers()
    );
    sandbox
        .run(&format!("{timed} {wide} --details"))
        .exits(0)
        .says("compact, as indices");
}

#[test]
fn a_wrong_output_fails_its_own_case_and_leaves_the_state_fit_for_the_next() {
    let sandbox = Sandbox::new()
        .with_fake_driver("miscompile-one")
        .with("FAKE_TARGET", "device*-native");
    let axes = "--op plus,compact --scan inclusive --items 4 --elements 5000";
    sandbox
        .run(&format!("--validate {DEVICE} {axes}"))
        .exits(1)
        .says("Of 6 cases, 5 passed, 1 failed")
        .says("at a length of");
}

#[test]
fn capture_frames_hold_whole_buffers_beside_tiles() {
    let Some((sandbox, _server)) = with_display(Sandbox::new().with_current_layer()) else {
        return;
    };
    let axes =
        "--scope subgroup,device --op plus --scan inclusive --items 4 --variant tuned --tune all";
    sandbox
        .run(&format!(
            "--capture {axes} --elements 5000 --frames 5 --validation-layer --json run.json"
        ))
        .exits(0);
    let cases = sandbox.cases("run.json");
    assert_eq!(
        algorithms(&cases),
        ["", "direct", "pipelined", "two_pass"].into()
    );
    assert!(cases.iter().all(|case| case["status"] == "pass"));
}

#[test]
fn a_compaction_or_a_sort_needs_no_scope() {
    let sandbox = Sandbox::new();
    let one = "--validate --variant tuned --size 300";
    let ran = sandbox.run(&format!("{one} --op compact,sort"));
    ran.exits(0).says("2 passed, 0 failed and 0 skipped");
    let ran = sandbox.run(&format!("{one} --op compact,plus"));
    ran.exits(2).says("--size needs --scope device");
}

#[test]
fn what_device_scope_cant_do_is_said() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.hlsl",
        "void custom_scan(inout Element items[ITEMS], uint lane) {}",
    );
    for (flags, status, words) in [
        (
            "--validate --scope workgroup --op compact",
            3,
            "compact needs --scope device",
        ),
        ("--validate --size 2^20", 2, "--size needs --scope device"),
        (
            "--headless --scope device --withhold 2",
            2,
            "--withhold needs --validate",
        ),
        ("--validate --scope device --size 0", 2, "must be from 1"),
        (
            "--validate --scope device --size 1,048,576",
            2,
            "a comma separates",
        ),
        (
            "--validate --scope device --segments 10,000",
            2,
            "a comma separates",
        ),
        (
            "--validate --scope device --input inline",
            3,
            "loads its input",
        ),
        (
            "--validate --scope device --active tail",
            3,
            "--active is for subgroup scope",
        ),
        (
            "--headless --scope device --loops 10001",
            3,
            "--loops is at most 10000",
        ),
        (
            "--validate --scope device --workgroup 12",
            3,
            "not a whole number of subgroups",
        ),
        (
            "--validate --config device --elements 2^30",
            3,
            "lower --elements",
        ),
        (
            "--validate --scope device --op plus --scan reduce --variant tuned --kernel mine.hlsl",
            3,
            "not a whole buffer",
        ),
    ] {
        sandbox.run(flags).exits(status).says(words);
    }
}

#[test]
fn a_buffer_too_long_for_lavapipes_loops_is_skipped_and_not_failed() {
    let shape = "--workgroup 8 --items 1 --elements 30000 --variant tuned --tune all";
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "compile {DEVICE} --op xor --scan inclusive {shape} --out modules --json run.json"
        ))
        .exits(0)
        .says("its checks need 3750");
    assert_eq!(
        algorithms(&sandbox.cases("run.json")),
        ["", "two_pass"].into()
    );
}

#[test]
fn a_schedule_that_no_run_could_have_had_is_not_exported() {
    let sandbox = Sandbox::new();
    // A scope on the command line also drops the preset's sizes.
    sandbox
        .run("compile --config device --scope subgroup --op plus --items 1 --variant native --out modules")
        .exits(0);
    sandbox
        .run(&format!(
            "compile {DEVICE} --op compact --variant native --out modules --json run.json"
        ))
        .exits(0);
    sandbox.run("export run.json --out good").exits(0);
    for (field, value) in [
        ("/schedule/workgroup", Value::from(3)),
        ("/schedule/items", 0.into()),
        ("/schedule/algorithm", "newer".into()),
        ("/subgroup", 0.into()),
        ("/scan", "reduce".into()),
        ("/scope", "subgroup".into()),
    ] {
        let mut run = sandbox.json("run.json");
        *run["cases"][0].pointer_mut(field).unwrap() = value;
        sandbox.write("damaged.json", run.to_string());
        sandbox
            .run("export damaged.json --out bad")
            .exits(2)
            .says("this version doesn't have");
    }
}
