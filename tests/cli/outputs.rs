//! Nothing is lost: neither an earlier run's files, nor this run's results.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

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

    // The files from the wrong kernel have a case that this run lacks.
    sandbox.run(&flags).exits(0).says("doesn't have all");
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
fn an_old_file_that_cannot_be_copied_is_replaced_only_by_one_that_supersedes_it() {
    let sandbox = with_own_temporary_folder();
    // The copy's name would be too long.
    let name = format!("{}.json", "n".repeat(245));
    sandbox.write(&name, "an earlier run");
    let flags = format!("--validate {ONE} --json {name}");
    sandbox.run(&flags).exits(3).says("saved as");
    assert_eq!(sandbox.read(&name), "an earlier run");
    fs::remove_file(sandbox.path(&name)).unwrap();
    sandbox.run(&format!("{flags} --variant native")).exits(0);
    sandbox.run(&flags).exits(0);
    assert_eq!(sandbox.cases(&name).len(), 3);
}

#[test]
fn a_run_replaces_only_the_files_that_it_supersedes() {
    let sandbox = Sandbox::new();
    let files = "--json run.json --csv run.csv";
    let timed = format!("--headless {ONE} --max-time 0.01 {files}");
    sandbox.run(&timed).exits(0);
    let [json, csv] = ["run.json", "run.csv"].map(|name| sandbox.read(name));
    let other_driver = |text: &str| text.replace("Mesa", "Older");
    let with_notes = csv.replace('\n', ",note\n");
    for (old, flags, is_kept) in [
        ([json.clone(), csv.clone()], timed.clone(), false),
        (
            [json.clone(), csv.clone()],
            format!("--validate {ONE} {files}"),
            true,
        ),
        (
            [json.clone(), csv.clone()],
            format!("{timed} --variant native"),
            true,
        ),
        (
            [json.clone(), csv.clone()],
            format!("{timed} --elements 8192"),
            true,
        ),
        (
            [other_driver(&json), other_driver(&csv)],
            timed.clone(),
            true,
        ),
        (["my notes".into(), with_notes], timed.clone(), true),
    ] {
        sandbox.write("run.json", &old[0]);
        sandbox.write("run.csv", &old[1]);
        sandbox.run(&flags).exits(0);
        for (copy, old) in ["run.previous.json", "run.previous.csv"]
            .into_iter()
            .zip(old)
        {
            assert_eq!(
                sandbox.read(copy),
                if is_kept { &old } else { "" },
                "{flags}"
            );
            let _absent = fs::remove_file(sandbox.path(copy));
        }
    }
}

#[test]
fn the_timings_of_a_kernel_outlast_an_edit_to_its_code() {
    let files = "--kernel mine.hlsl --json run.json --csv run.csv";
    let no_effect = "if (lane == 999) items[0] = 0;";
    for (mode, edit, is_kept) in [
        ("--headless --max-time 0.01", no_effect, true),
        ("--headless --max-time 0.01", "/* a comment */", false),
        ("--validate", no_effect, false),
    ] {
        let sandbox = Sandbox::new();
        let [first, _] = ["", edit].map(|ending| {
            sandbox.write("mine.hlsl", kernel("", ending));
            sandbox.run(&format!("{mode} {ONE} {files}")).exits(0);
            ["run.json", "run.csv"].map(|name| sandbox.read(name))
        });
        let kept = ["run.previous.json", "run.previous.csv"].map(|name| sandbox.read(name));
        let expected = if is_kept { first } else { Default::default() };
        assert_eq!(kept, expected, "{mode}, {edit}");
    }
}

#[test]
fn nothing_but_results_goes_over_results_and_a_report_keeps_what_is_no_report() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("--validate {ONE} --json a.json"))
        .exits(0);
    let run = sandbox.read("a.json");
    sandbox.write("b.json", &run);
    for command in [
        "report a.json --out",
        "--validate --csv",
        "--validate --trace",
    ] {
        let ran = sandbox.run(&format!("{command} b.json"));
        ran.exits(2).says("b.json holds a run's results");
        assert_eq!(sandbox.read("b.json"), run);
    }
    sandbox.write("page.html", "<!DOCTYPE html><title>Mine</title>");
    for _ in 0..2 {
        sandbox.run("report a.json --out page.html").exits(0);
    }
    assert!(sandbox.read("page.previous.html").contains("Mine"));
    assert!(!sandbox.path("page.previous-2.html").exists());
    sandbox.write("b.json", run.replace("Mesa", "Older"));
    sandbox.run("report b.json --out page.html").exits(0);
    assert!(sandbox.read("page.previous-2.html").contains("Mesa"));
}

#[test]
fn a_file_that_a_kernel_includes_is_never_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.hlsl",
        format!("#include \"part.hlsli\"\n{}", kernel("", "")),
    );
    sandbox.write("part.hlsli", "// mine");
    for flag in ["--trace", "--json", "--csv"] {
        let ran = sandbox.run(&format!(
            "--validate {ONE} --kernel mine.hlsl {flag} part.hlsli"
        ));
        ran.exits(2).says("would be overwritten");
        assert_eq!(sandbox.read("part.hlsli"), "// mine");
    }
}

#[test]
fn a_read_only_file_is_never_replaced() {
    let sandbox = Sandbox::new();
    let validate = format!("--validate {ONE} --variant native");
    let commands = [
        format!("{validate} --json run.json"),
        format!("{validate} --csv run.csv"),
        format!("{validate} --trace trace.json"),
        "report run.json --out page.html".into(),
        format!("{validate} --dump dump"),
        format!("compile {ONE} --variant native --out modules"),
    ];
    for command in commands {
        sandbox.run(&command).exits(0);
        let mut path = sandbox.path(command.rsplit(' ').next().unwrap());
        if path.is_dir() {
            path = fs::read_dir(path).unwrap().next().unwrap().unwrap().path();
        }
        fs::set_permissions(&path, PermissionsExt::from_mode(0o444)).unwrap();
        let time = || path.metadata().unwrap().modified().unwrap();
        let before = time();
        sandbox.run(&command).exits(2).says("it is read-only");
        assert_eq!(time(), before, "{command}");
    }
}

#[test]
fn a_reproducer_that_was_edited_is_moved_and_any_other_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong.hlsl", kernel("", "items[0] += 1;"));
    let flags = format!("--validate {ONE} --variant native --kernel wrong.hlsl --repro out");
    let folders = || fs::read_dir(sandbox.path("out")).unwrap();
    for _ in 0..2 {
        sandbox.run(&flags).exits(1);
    }
    assert_eq!(folders().count(), 1);
    let folder = folders().next().unwrap().unwrap().path();
    fs::write(folder.join("README.md"), "my report").unwrap();
    sandbox.run(&flags).exits(1).says("a reproducer was edited");
    let page = |folder: &Path| fs::read_to_string(folder.join("README.md")).unwrap();
    assert_eq!(page(&folder.with_added_extension("previous")), "my report");
    assert!(page(&folder).contains("To see it"));
}

#[test]
fn of_two_runs_on_one_path_neither_record_vanishes() {
    let sandbox = Sandbox::new();
    let flags = format!("--headless {ONE} --max-time 0.01 --json run.json");
    let first = sandbox.start(&format!("{flags} --seed 1"));
    wait_for("the start", || sandbox.read("err.txt").contains("[0/"));
    first.signal(Signal::SIGSTOP);
    let second = sandbox.command(&format!("{flags} --seed 2")).output();
    assert!(second.unwrap().status.success());
    first.signal(Signal::SIGCONT);
    sandbox.finish(first).exits(0).says("another program wrote");
    let seed = |name| sandbox.json(name)["settings"]["seed"].clone();
    assert_eq!([seed("run.json"), seed("run.previous.json")], [1, 2]);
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
