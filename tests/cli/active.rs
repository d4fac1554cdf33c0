//! Scans that only some lanes take part in.

use serde_json::Value;

use crate::own_kernels::kernel;
use crate::support::*;

/// Checks a case's dump against a scan in which the other lanes hold zeros.
fn check_dump(sandbox: &Sandbox, case: &Value) {
    let file = |part| format!("dump/{}.{part}.bin", text(case, "id"));
    let (input, output) = (
        sandbox.words(&file("input")),
        sandbox.words(&file("output")),
    );
    let active = std::fs::read(sandbox.path(&file("active"))).unwrap();
    assert_eq!(active.len(), input.len());
    let share = active.iter().filter(|&&byte| byte == 1).count() * 100 / active.len();
    assert!((40..70).contains(&share), "{share}% of {}", case["id"]);

    let kept = input.iter().zip(&active).map(|(x, &on)| x * u32::from(on));
    let expected = plain_scan(case, &kept.collect::<Vec<_>>());
    for at in 0..input.len() {
        let right = match (active[at], text(case, "active")) {
            (1, _) => expected[at],
            (_, "branch") => input[at],
            _ => 0xdead_beef,
        };
        assert_eq!(output[at], right, "element {at} of {}", case["id"]);
    }
}

#[test]
fn every_compiler_scans_the_active_lanes_alone() {
    let axes = "--active branch,return,tail --items 1,3 --layout strided,ordered --sample 12";
    for lanes in [4, 8, 16] {
        let sandbox = Sandbox::new().with("LP_NATIVE_VECTOR_WIDTH", lanes * 32);
        let compilers = all_compilers();
        let flags = format!("--compiler {compilers} --variant native,emulated --seed {lanes}");
        let files = "--elements 3000 --workgroup 64 --dump dump --json run.json";
        sandbox
            .run(&format!("--validate {axes} {flags} {files}"))
            .exits(0)
            .says("0 failed and 0 skipped");
        for case in sandbox.cases("run.json") {
            check_dump(&sandbox, &case);
        }
    }
}

#[test]
fn a_form_that_needs_every_lane_is_skipped_and_never_advised() {
    let sandbox = Sandbox::new();
    let axes = "--op plus --scan exclusive --items 1 --active branch --scope subgroup,workgroup";
    let flags = "--tune all --elements 4096 --max-time 0.01 --details --json run.json";
    let ran = sandbox
        .run(&format!("--headless {axes} {flags}"))
        .exits(0)
        .says("with any lanes active");
    assert!(!ran.out.contains("with every lane active"));
    for case in sandbox.cases("run.json") {
        let reason = match text(&case, "variant") {
            _ if case["scope"] == "workgroup" => "--active is for subgroup scope",
            "tuned.predicated" | "tuned.masked" | "tuned.select" => "needs every lane",
            _ => "",
        };
        assert!(text(&case, "reason").contains(reason), "{case}");
        assert_eq!(case["median_ns"].is_u64(), reason.is_empty(), "{case}");
    }
}

#[test]
fn a_kernel_that_needs_every_lane_fails_and_one_that_does_not_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("every.hlsl", kernel("", ""));
    sandbox.write("any.hlsl", include_str!("../data/any_lanes.hlsl"));
    let flags = "--variant native --active branch,return --layout ordered --json run.json";
    sandbox
        .run(&format!(
            "--validate {ONE} {flags} --kernel every.hlsl --kernel any.hlsl"
        ))
        .exits(1);
    for case in sandbox.cases("run.json") {
        assert_eq!(
            case["status"] == "fail",
            case["variant"] == "every",
            "{case}"
        );
    }
}
