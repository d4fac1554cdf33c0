//! Devices that aren't here, staged on lavapipe by tests/fake_driver.

use crate::support::*;

fn faked(behaviours: &str) -> Sandbox {
    Sandbox::new().with_fake_driver(behaviours)
}

#[test]
fn devices_lists_the_facts_and_the_compilers() {
    Sandbox::new()
        .run("devices")
        .exits(0)
        .says("0: llvmpipe")
        .says("8 lanes counted")
        .says("shaderc")
        .says("spirv-tools v");
    faked("vulkan=0")
        .run("devices")
        .exits(3)
        .says("unusable it has Vulkan 1.0");
    Sandbox::new()
        .run("--headless --device radeon")
        .exits(2)
        .says("matches none of: 0: llvmpipe");
}

#[test]
fn no_driver_and_no_loader_are_named() {
    Sandbox::new()
        .with("VK_ICD_FILENAMES", "none")
        .with("VK_DRIVER_FILES", "none")
        .run("--headless")
        .exits(3)
        .says("install your GPU's");
    let broken = faked("");
    broken.write("fake/libvulkan.so.1", "not a library");
    broken.run("--headless").exits(3).says("no Vulkan loader");
}

#[test]
fn with_plain_shuffles_alone_emulated_and_tuned_still_run() {
    let flags = format!(
        "--validate --scan exclusive --items 2 --elements 4096 --compiler {}",
        compilers()
    );
    faked("plain-shuffles")
        .run(&flags)
        .exits(0)
        .says("skipped pass pass")
        .says("no subgroup arithmetic")
        .says("no subgroup ballot");
}

#[test]
fn without_timestamps_validation_still_runs() {
    let sandbox = faked("timestamp-bits=0");
    sandbox.run(&format!("--validate {ONE} --loops 5")).exits(0);
    sandbox
        .run(&format!("--headless {ONE}"))
        .exits(3)
        .says("no timestamps");
}

#[test]
fn a_wrong_timestamp_period_gives_no_number() {
    let sandbox = faked("wrong-period");
    sandbox
        .run(&format!(
            "--headless {ONE} --variant native --loops 200 --max-time 0.01"
        ))
        .exits(3)
        .says("timestamps can't be right");
}

#[test]
fn the_timestamp_period_is_read_again_for_each_comparison() {
    // It is forty times too long when the device is opened.
    let sandbox = faked("changing-period").with("FAKE_TARGET", "-native");
    let flags = "--scan inclusive --items 1 --elements 4096 --variant native --loops 200";
    let reads = ["plus", "plus,min,max"].map(|ops| {
        sandbox.write("calls.log", "");
        let ran = sandbox.run(&format!("--headless --op {ops} {flags} --max-time 0.01"));
        ran.exits(0).says("0 failed and 0 skipped");
        sandbox.calls("period")
    });
    assert_eq!(reads[1], reads[0] + 2);
}

#[test]
fn a_small_portable_vulkan_1_1_device_with_a_compute_queue_and_a_folded_grid() {
    let sandbox =
        faked("vulkan=1,portability,compute-only,minimum-limits,groups=7,timestamp-bits=36");
    sandbox
        .run(&format!("--headless {ONE} --max-time 0.01"))
        .exits(0)
        .says("workgroup 128")
        .says("3 passed");
    sandbox
        .run(&format!("--validate {ONE}"))
        .exits(0)
        .says("3 passed");
}

#[test]
fn the_width_that_runs_wins_over_the_one_reported() {
    let sandbox = faked("vulkan=1,portability,reported-width=32");
    sandbox
        .run(&format!("--validate {ONE} --json run.json"))
        .exits(0)
        .says("reports subgroups of 32 lanes, but runs 8");
    assert!(
        sandbox
            .cases("run.json")
            .iter()
            .all(|case| case["subgroup"] == 8 && case["status"] == "pass")
    );
}

#[test]
fn running_out_of_memory_is_named_and_spares_the_last_results() {
    let sandbox = faked("memory-mib=32");
    sandbox.write("run.json", "an earlier run");
    sandbox
        .run("--headless --elements 2^24 --json run.json")
        .exits(3)
        .says("out of device memory; lower --elements")
        .says("run.json is left as it was");
    assert_eq!(sandbox.read("run.json"), "an earlier run");
}

#[test]
fn sizes_that_do_not_fit_the_devices_memory_are_skipped_and_the_others_run() {
    for memory in ["heap-mib=64", "memory-mib=16"] {
        let sandbox = faked(memory);
        let flags = "--scope device --op plus --scan inclusive --variant native --max-time 0.01";
        sandbox
            .run(&format!(
                "--headless {flags} --size 2^16,2^23,2^18 --json run.json"
            ))
            .exits(0)
            .says("its buffers take 65 MiB");
        let cases = sandbox.cases("run.json");
        let statuses: Vec<_> = cases.iter().map(|case| &case["status"]).collect();
        assert_eq!(statuses, ["pass", "skipped", "pass"], "{memory}");
    }
}

/// A GPU searches by default, and a search builds some candidates late.
#[test]
fn a_search_runs_no_case_that_was_skipped_for_its_size() {
    let sandbox = faked("heap-mib=64");
    let flags = "--scope device --op plus --scan inclusive --items 4 --workgroup 64 --tune search";
    sandbox
        .run(&format!(
            "--headless {flags} --max-time 0.01 --size 2^12,2^23 --json run.json"
        ))
        .exits(0);
    let cases = sandbox.cases("run.json");
    let statuses: Vec<_> = cases.iter().map(|case| &case["status"]).collect();
    assert_eq!(statuses, [["pass"; 3], ["skipped"; 3]].concat());
}

#[test]
fn loops_that_would_trip_a_watchdog_are_never_submitted() {
    for mode in ["--headless", "--validate"] {
        Sandbox::new()
            .run(&format!("{mode} {ONE} --loops 2^30"))
            .exits(3)
            .says("watchdog")
            .says("use --loops");
    }
}

#[test]
fn a_missing_slangc_or_a_kernel_in_another_language_is_a_skip_with_its_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.hlsl", crate::own_kernels::kernel("", ""));
    let flags = "--variant native --compiler shaderc,glsl,slang --kernel mine.hlsl";
    sandbox
        .run(&format!("--validate {ONE} {flags} --slangc nowhere"))
        .exits(0)
        .says("Slang doesn't run as nowhere")
        .says("a kernel file is HLSL")
        .says("3 passed, 0 failed and 3 skipped");
}
