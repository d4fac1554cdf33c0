//! The child processes: they end with the program, and tools may print in them.

use std::fs;
use std::path::PathBuf;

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
        assert!(sandbox.processes().len() >= 2);
        running.signal(signal);
        let ran = sandbox.finish(running);
        assert_eq!(ran.status, status);
        assert!(!ran.out.contains("FAIL"));
        wait_for("the child to end", || sandbox.processes().is_empty());
    }
}

#[test]
fn a_stuck_compiler_ends_with_a_killed_program() {
    let sandbox = Sandbox::new().with_tool("spirv-val", "touch stuck\nexec sleep 600");
    let running = sandbox.start("compile --subgroup 32 --out out");
    wait_for("the tool", || sandbox.path("stuck").exists());
    assert!(sandbox.processes().len() >= 3);
    running.signal(Signal::SIGKILL);
    wait_for("every process to end", || sandbox.processes().is_empty());
}

#[test]
fn no_temporary_file_is_left_by_debug_information_or_by_a_tool_that_hangs() {
    let sandbox = Sandbox::new().with_tool("spirv-val", "[ $1 = --version ] || exec sleep 600");
    fs::create_dir(sandbox.path("tmp")).unwrap();
    let folder = sandbox.path("tmp");
    let sandbox = sandbox.with("TMPDIR", folder.display());
    let flags = "--variant native --subgroup 32 --debug-info --no-cache --compile-timeout 3";
    let ran = sandbox.run(&format!("compile {ONE} {flags} --out out"));
    ran.exits(3).says("spirv-val");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

fn compile_library(sandbox: &Sandbox, source: &str) -> PathBuf {
    sandbox.write("tool.c", source);
    let mut compiler = sandbox.program("cc", "-shared -fPIC -w tool.c -o tool.so");
    assert!(compiler.status().unwrap().success());
    sandbox.path("tool.so")
}

/// An audit library enters every process, as a profiler does, and runs `code` before `main`.
fn with_injected_tool(sandbox: Sandbox, code: &str) -> Sandbox {
    let head = "#include <fcntl.h>\n#include <unistd.h>\nunsigned la_version(unsigned version)";
    let library = compile_library(&sandbox, &format!("{head} {{ {code} return version; }}"));
    sandbox.with("LD_AUDIT", library.display())
}

#[test]
fn one_worker_for_each_thread_builds_every_kernel() {
    let log_arguments = r#"char line[4096];
        int length = read(open("/proc/self/cmdline", O_RDONLY), line, sizeof line);
        write(open("started.log", O_WRONLY | O_CREAT | O_APPEND, 0600), line, length);"#;
    let sandbox = with_injected_tool(Sandbox::new(), log_arguments).with("RAYON_NUM_THREADS", 2);
    let flags = "--op plus --items 1 --subgroup 32 --no-cache --out out --compiler";
    let ran = sandbox.run(&format!("compile {flags} {}", compilers()));
    ran.exits(0).says("0 from the cache");
    let workers = sandbox
        .read("started.log")
        .matches("--shader-worker")
        .count();
    assert!((1..=2).contains(&workers), "{workers}");
}

#[test]
fn lines_from_an_injected_tool_spoil_nothing() {
    let print = r#"write(1, "injected\n", 9); write(2, "injected\n", 9);"#;
    let sandbox = with_injected_tool(Sandbox::new().with_fake_driver("chatty"), print);
    let ran = sandbox
        .run(&format!("--validate {ONE} --no-cache --json run.json"))
        .exits(0)
        .says("3 passed");
    assert!(ran.err.contains("a layer's line") && !ran.out.contains("a layer's line"));
    assert!(text(&sandbox.json("run.json")["tools"], "spirv-tools").starts_with('v'));
}

#[test]
fn a_tool_in_the_devices_process_gets_to_save_its_data_at_exit() {
    let sandbox = Sandbox::new();
    let tool = r#"#include <stdio.h>
        #include <unistd.h>
        __attribute__((destructor)) void save() {
            usleep(300000);
            fputs("saved\n", fopen("saved.log", "a"));
        }"#;
    let library = compile_library(&sandbox, tool);
    let sandbox = sandbox.with("LD_PRELOAD", library.display());
    sandbox.run(&format!("--validate {ONE}")).exits(0);
    // The program and the device's process. A preloaded tool enters no compiler.
    assert_eq!(sandbox.read("saved.log"), "saved\nsaved\n");
}
