//! The child processes: they end with the program, and tools may print in them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::Signal;

use crate::faults::runaway;
use crate::support::*;

/// A dispatch that would outlast the test's patience, with no timeout to end it.
pub const RUNAWAY: &str = "--op plus --scan inclusive --items 1 --variant native --elements 2^25 \
    --kernel runaway.hlsl --no-simulate --device-timeout 86400";

#[test]
fn any_signal_ends_a_runaway_dispatch_and_leaves_no_process() {
    for (signal, status) in [
        (Signal::SIGINT, Some(130)),
        (Signal::SIGTERM, Some(130)),
        (Signal::SIGKILL, None),
    ] {
        let sandbox = Sandbox::new()
            .with_fake_driver("")
            .with("FAKE_TARGET", "-runaway");
        sandbox.write("runaway.hlsl", runaway());
        let running = sandbox.start(&format!("--validate {RUNAWAY}"));
        // The first is the probe of its width.
        wait_for("the dispatch", || sandbox.calls("submit target") == 2);
        assert_eq!(sandbox.processes().len(), 2);
        running.signal(signal);
        let ran = sandbox.finish(running);
        assert_eq!(ran.status, status);
        assert!(!ran.out.contains("FAIL"));
        wait_for("the child to end", || sandbox.processes().is_empty());
    }
}

#[test]
fn a_stuck_compiler_ends_with_a_killed_program() {
    let sandbox = Sandbox::new();
    sandbox.write("bin/spirv-val", "#!/bin/sh\ntouch stuck\nexec sleep 600\n");
    fs::set_permissions(
        sandbox.path("bin/spirv-val"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let sandbox = sandbox.with("PATH", path);
    let running = sandbox.start("compile --subgroup 32 --out out");
    wait_for("the tool", || sandbox.path("stuck").exists());
    assert!(sandbox.processes().len() >= 3);
    running.signal(Signal::SIGKILL);
    wait_for("every process to end", || sandbox.processes().is_empty());
}

#[test]
fn lines_from_an_injected_tool_spoil_nothing() {
    let sandbox = Sandbox::new().with_fake_driver("chatty");
    // An audit library enters every process, as a profiler does, and prints before `main`.
    let tool = "#include <unistd.h>\n\
                unsigned la_version(unsigned version) {\n\
                write(1, \"injected\\n\", 9); write(2, \"injected\\n\", 9); return version; }";
    sandbox.write("tool.c", tool);
    assert!(
        sandbox
            .program("cc", "-shared -fPIC -w tool.c -o tool.so")
            .status()
            .unwrap()
            .success()
    );
    let library = sandbox.path("tool.so");
    let sandbox = sandbox.with("LD_AUDIT", library.display());
    let ran = sandbox
        .run(&format!("--validate {ONE} --no-cache --json run.json"))
        .exits(0)
        .says("3 passed");
    assert!(ran.err.contains("a layer's line") && !ran.out.contains("a layer's line"));
    assert!(text(&sandbox.json("run.json")["tools"], "spirv-tools").starts_with('v'));
}
