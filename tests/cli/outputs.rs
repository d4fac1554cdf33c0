//! Nothing is lost: neither an earlier run's files, nor this run's results.

use std::fs;

use nix::sys::signal::Signal;

use crate::own_kernels::kernel;
use crate::support::*;

const LONG: &str = "--headless --items 1,2,3,4 --elements 4096";

/// For runs that save their results in the temporary folder, and leave them there.
fn with_own_temporary_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tmp/file", "");
    let folder = sandbox.path("tmp");
    sandbox.with("TMPDIR", folder.display())
}

#[test]
fn only_a_run_that_ends_well_does_away_with_the_old_files() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong.hlsl", kernel("", "items[0] += 1;"));
    let flags = format!("--validate {ONE} --json base.json --csv base.csv --trace trace");
    for name in ["base.json", "base.csv", "trace"] {
        sandbox.write(name, name);
    }
    sandbox
        .run(&format!("{flags} --subgroup 32"))
        .exits(3)
        .says("the earlier base.json is kept as base.previous.json");
    assert_eq!(
        ["base.previous.json", "base.previous.csv", "trace.previous"]
            .map(|name| sandbox.read(name)),
        ["base.json", "base.csv", "trace"]
    );
    assert_eq!(sandbox.cases("base.json")[0]["cause"], "unsupported");

    sandbox
        .run(&format!("{flags} --kernel wrong.hlsl"))
        .exits(1)
        .says("kept as base.previous-2.json");
    assert_eq!(sandbox.read("base.previous.json"), "base.json");

    let files = fs::read_dir(sandbox.path("")).unwrap().count();
    let ran = sandbox.run(&flags).exits(0);
    assert!(!ran.err.contains("earlier"));
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), files);
}

#[test]
fn ctrl_c_and_a_kill_keep_both_the_old_file_and_what_was_done() {
    for (signal, status) in [(Signal::SIGINT, Some(130)), (Signal::SIGKILL, None)] {
        let sandbox = Sandbox::new();
        sandbox.write("run.json", "an earlier run");
        let running = sandbox.start(&format!("{LONG} --json run.json"));
        wait_for("the first checkpoint", || {
            sandbox.read("run.json").starts_with('{')
        });
        running.signal(signal);
        assert_eq!(sandbox.finish(running).status, status);
        assert!((3..72).contains(&sandbox.cases("run.json").len()));
        assert_eq!(sandbox.json("run.json")["partial"], true);
        assert_eq!(sandbox.read("run.previous.json"), "an earlier run");
        sandbox.run("report run.json --out page.html").exits(0);
    }
}

#[test]
fn two_signals_at_once_are_one_request_to_stop() {
    let sandbox = Sandbox::new();
    let running = sandbox.start(&format!("{LONG} --json run.json --csv run.csv"));
    wait_for("a checkpoint", || sandbox.path("run.json").exists());
    // Two of one kind might merge.
    running.signal(Signal::SIGTERM);
    running.signal(Signal::SIGINT);
    sandbox
        .finish(running)
        .exits(130)
        .says("stopped before the end");
    assert!(sandbox.path("run.csv").exists());
}

#[test]
fn an_old_file_that_cannot_be_copied_is_replaced_only_by_a_good_run() {
    let sandbox = with_own_temporary_folder();
    // The copy's name would be too long.
    let name = format!("{}.json", "n".repeat(245));
    sandbox.write(&name, "an earlier run");
    let flags = format!("--validate {ONE} --json {name}");
    sandbox
        .run(&format!("{flags} --subgroup 32"))
        .exits(3)
        .says("saved as");
    assert_eq!(sandbox.read(&name), "an earlier run");
    sandbox.run(&flags).exits(0);
    assert_eq!(sandbox.cases(&name).len(), 3);
}

/// Starts a run, and once it has begun, puts a folder where its file should go.
fn start_blocked(sandbox: &Sandbox) -> Running {
    let running = sandbox.start(&format!("{LONG} --op plus --max-time 0.1 --json run.json"));
    wait_for("the start", || sandbox.read("err.txt").contains("[0/"));
    wait_for("the path", || {
        let _ = fs::remove_file(sandbox.path("run.json"));
        fs::create_dir(sandbox.path("run.json")).is_ok()
    });
    running
}

#[test]
fn a_checkpoint_that_cannot_be_written_is_a_warning() {
    let sandbox = Sandbox::new();
    let running = start_blocked(&sandbox);
    wait_for("the warning", || {
        sandbox.read("err.txt").contains("warning: no checkpoint")
    });
    fs::remove_dir(sandbox.path("run.json")).unwrap();
    sandbox.finish(running).exits(0);
    assert_eq!(sandbox.cases("run.json").len(), 36);
}

#[test]
fn results_that_cannot_be_written_go_somewhere_else() {
    let sandbox = with_own_temporary_folder();
    let ran = sandbox
        .finish(start_blocked(&sandbox))
        .exits(3)
        .says("can't write run.json");
    let (_, rest) = ran.err.split_once("saved as ").unwrap();
    assert_eq!(
        sandbox.cases(rest.split_once(" instead").unwrap().0).len(),
        36
    );
}
