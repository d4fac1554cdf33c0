//! A user's kernel: right, wrong and broken.

use crate::support::*;

/// The library's settings for the case, and its scan under the name `mine`.
const LIBRARY: &str = include_str!("../data/case_scan.hlsli");

/// The library's scan, with code before and after it.
pub fn kernel(before: &str, after: &str) -> String {
    format!(
        "{LIBRARY}void custom_scan(inout Element items[ITEMS], uint lane) {{\n\
         {before}\nmine_subgroup_scan(items, sgb_lane(lane, 1));\n{after}\n}}\n"
    )
}

#[test]
fn the_starter_kernel_passes_and_gets_a_timing() {
    let sandbox = Sandbox::new();
    sandbox
        .run("init my%20scan")
        .exits(0)
        .says("--kernel 'my scan/my_scan.hlsl'");
    let flags = format!(
        "--headless --kernel my%20scan/my_scan.hlsl --variant tuned --items 2 --elements 4096 --max-time 0.01 --compiler {}",
        compilers()
    );
    sandbox
        .run(&format!("{flags} --op ballot --json run.json"))
        .exits(0)
        .says("0 failed and 0 skipped");
    assert!(
        sandbox
            .cases("run.json")
            .iter()
            .any(|case| case["variant"] == "my_scan" && case["median_ns"].is_u64())
    );

    sandbox.write("my scan/my_scan.hlsl", "// my work");
    sandbox
        .run("init my%20scan")
        .exits(2)
        .says("nothing was written");
    assert_eq!(sandbox.read("my scan/my_scan.hlsl"), "// my work");
}

#[test]
fn a_fault_planted_in_the_library_makes_validation_exit_1() {
    let sandbox = Sandbox::new();
    sandbox.run("init lib").exits(0);
    sandbox.write("lib/mine.hlsl", kernel("", ""));
    let flags = format!("--validate {ONE} --variant tuned --kernel lib/mine.hlsl");
    sandbox.run(&flags).exits(0);
    let sound = sandbox.read("lib/sgb_lanes_shuffled.h");
    sandbox.write(
        "lib/sgb_lanes_shuffled.h",
        sound.replace("reach >= distance, both", "reach > distance, both"),
    );
    sandbox
        .run(&flags)
        .exits(1)
        .says("-mine tile 0, lane 1, item 0: expected")
        .says("1 passed, 1 failed");
}

#[test]
fn a_lost_lane_shows_under_every_operator_and_type() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lossy.hlsl",
        kernel("if (lane == 6) items[0] = mine_identity();", ""),
    );
    for axes in [
        "--op plus,ballot,mul,min,max,and,or,xor",
        "--op mul,max --type f32,u64",
    ] {
        sandbox.run(&format!("--validate --variant emulated --scan reduce --items 1 --elements 4096 --kernel lossy.hlsl --json run.json {axes}")).exits(1);
        for case in sandbox.cases("run.json") {
            assert_eq!(
                case["status"],
                if case["variant"] == "lossy" {
                    "fail"
                } else {
                    "pass"
                },
                "{}",
                case["id"]
            );
        }
    }
}

#[test]
fn edge_inputs_catch_what_the_hash_misses() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ones.hlsl",
        kernel("if (items[0] == 0xffffffffu) items[0] = 0;", ""),
    );
    sandbox
        .run(&format!(
            "--validate {ONE} --variant tuned --kernel ones.hlsl"
        ))
        .exits(1)
        .says("edge input \"all ones\"");

    let shortcut = "void custom_scan(inout Element items[ITEMS], uint lane) {\n\
                    items[0] = subgroupInclusiveAdd(items[0]) - items[0];\n}";
    sandbox.write("subtracts.comp", shortcut);
    let flags = "--validate --op plus --scan exclusive --items 1 --elements 4096 --variant tuned --kernel subtracts.comp";
    sandbox.run(flags).exits(0);
    sandbox
        .run(&format!("{flags} --type f32"))
        .exits(1)
        .says("edge input \"one huge value\"");
}

#[test]
fn a_kernel_that_goes_wrong_late_or_rarely_gets_no_timing() {
    let sandbox = Sandbox::new();
    let counted = |condition| {
        kernel(
            "",
            &format!("if (++calls == 30 && {condition}) items[1] += 1;"),
        )
        .replace("void custom", "static uint calls = 0;\nvoid custom")
    };
    sandbox.write("late.hlsl", counted("lane == 3"));
    sandbox.write("rare.hlsl", counted("items[0] % 16384 == 77"));
    let flags = "--headless --op plus --scan inclusive --items 2 --elements 2^18 --variant tuned --loops 40 --max-time 0.01";
    sandbox
        .run(&format!(
            "{flags} --kernel late.hlsl --kernel rare.hlsl --json run.json"
        ))
        .exits(1)
        .says("after 40 rounds");
    let timed = |case: &serde_json::Value| {
        ["samples_ns", "median_ns", "elements_per_second"]
            .iter()
            .any(|field| case.get(field).is_some())
    };
    let fates: Vec<_> = sandbox
        .cases("run.json")
        .iter()
        .map(|case| (text(case, "status").to_owned(), timed(case)))
        .collect();
    assert_eq!(
        fates,
        [
            ("pass".into(), true),
            ("fail".into(), false),
            ("fail".into(), false)
        ]
    );
}

#[test]
fn a_compile_error_shows_the_users_file_and_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "dossier é/mine.hlsl",
        format!("#include \"parts/help.hlsli\"\n{}", kernel("", "")),
    );
    sandbox.write(
        "dossier é/parts/help.hlsli",
        "#pragma once\n#include \"help.hlsli\"\nuint help() { return oops; }\n",
    );
    for compiler in compilers().split(',') {
        let flags = format!("--validate {ONE} --compiler {compiler} --kernel");
        sandbox
            .run(&format!("{flags} dossier%20é/mine.hlsl"))
            .exits(2)
            .says("/parts/help.hlsli:3:")
            .says("oops");
    }
}

#[test]
fn the_two_likeliest_first_mistakes_get_a_hint() {
    let sandbox = Sandbox::new();
    let flags = "--validate --op plus --scan exclusive --items 1 --elements 4096 --variant native --compiler shaderc --kernel mine.hlsl";
    sandbox.write(
        "mine.hlsl",
        include_str!("../../docs/faults/prefix_sum.hlsl"),
    );
    sandbox
        .run(flags)
        .exits(1)
        .says("shaderc makes WavePrefixSum");
    sandbox.write("mine.hlsl", kernel("", "").replace("custom_scan", "mine"));
    sandbox
        .run(flags)
        .exits(2)
        .says("must define `void custom_scan(");
}

#[test]
fn a_kernel_that_never_ran_is_no_success() {
    let sandbox = Sandbox::new();
    let source = "#extension GL_ARB_shader_clock : require\n\
                  void custom_scan(inout Element items[ITEMS], uint lane) { items[0] = clock2x32ARB().x; }";
    sandbox.write("clock.comp", source);
    sandbox
        .run(&format!("--validate {ONE} --kernel clock.comp"))
        .exits(3)
        .says("kernel clock was skipped in every case")
        .says("SPV_KHR_shader_clock");
}
