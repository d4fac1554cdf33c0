//! Capture frames of what won in a saved run.

use serde_json::{Value, json};

use crate::own_kernels::kernel;
use crate::support::*;

const FROM: &str = "--capture --headless --frames 2 --from run.json --json frames.json";
const TIME: &str = "--headless --op plus --scan inclusive --max-time 0.01 --json run.json";

/// What makes a case's dispatch the same.
fn dispatches(cases: &[Value]) -> Vec<Value> {
    let fields = [
        "id",
        "form",
        "schedule",
        "loops",
        "elements",
        "spirv_sha256",
        "checksum",
    ];
    let passed = cases.iter().filter(|case| case["status"] == "pass");
    passed
        .map(|case| fields.iter().map(|&field| case[field].clone()).collect())
        .collect()
}

fn edit(sandbox: &Sandbox, mut run: Value, change: impl Fn(&mut Value)) {
    change(&mut run);
    sandbox.write("run.json", run.to_string());
}

#[test]
fn the_frames_hold_just_what_won_and_nothing_is_searched() {
    for axes in [
        "--items 1,8 --elements 4096 --seed 7 --tune search",
        "--scope device --size 5000,70000 --tune search",
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("{TIME} {axes}")).exits(0);
        let ran = sandbox.run(FROM).exits(0).says("--from /");
        assert!(!ran.err.contains("another device") && !ran.out.contains("saved run had"));
        let saved = dispatches(&sandbox.cases("run.json"));
        assert_eq!(
            (saved.len(), &dispatches(&sandbox.cases("frames.json"))),
            (6, &saved)
        );
        let build = &sandbox.json("frames.json")["build"];
        assert_eq!(build["kernels"], build["from_cache"]);
        // The others count the lanes, fill the input, follow the clock and take checksums.
        assert!(number(build, "kernels") <= saved.len() + 4, "{build}");

        let last = &sandbox.cases("run.json")[5];
        let items = &last.get("schedule").unwrap_or(last)["items"];
        sandbox.run(&format!("{FROM} --items {items}")).exits(0);
        assert_eq!(
            sandbox.cases("frames.json").last().unwrap()["id"],
            last["id"]
        );
    }
}

#[test]
fn flags_narrow_a_saved_run_and_its_kernel_files_come_along() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.hlsl", kernel("items[0] += ZERO;", ""));
    let axes = "--items 1,2 --elements 4096 --loops 3 --kernel mine.hlsl --define ZERO=0";
    // One that failed is not needed again.
    sandbox.write("wrong.hlsl", kernel("items[0]++;", ""));
    sandbox
        .run(&format!("{TIME} {axes} --kernel wrong.hlsl"))
        .exits(1);
    std::fs::remove_file(sandbox.path("wrong.hlsl")).unwrap();
    let framed = |flags: &str| -> Vec<_> {
        sandbox.run(&format!("{FROM} {flags}")).exits(0);
        let describe = |case: &Value| {
            let [items, loops, elements] = ["items", "loops", "elements"].map(|it| &case[it]);
            format!("{} {items} {loops} {elements}", text(case, "variant"))
        };
        sandbox.cases("frames.json").iter().map(describe).collect()
    };
    assert_eq!(
        framed("--items 2")[2..],
        ["tuned 2 3 4096", "mine 2 3 4096"]
    );
    assert_eq!(
        framed("--variant tuned --loops 2 --elements 600"),
        ["tuned 1 2 768", "tuned 2 2 1024"]
    );
    assert_eq!(framed("--sample 1").len(), 4);
    let fails = |flags: &str, words| drop(sandbox.run(flags).exits(2).says(words));
    fails(
        &format!("{FROM} --items 4"),
        "no case that passed in run.json has the values",
    );
    fails("--from run.json", "--from needs --capture");
    fails(
        "--capture --from run.json --json run.json",
        "would be overwritten",
    );
    sandbox.write("other.hlsl", kernel("", ""));
    fails(
        &format!("{FROM} --kernel mine.hlsl --kernel other.hlsl"),
        "no kernel named other passed",
    );

    sandbox.write("mine.hlsl", kernel("items[0] += ZERO + lane / 512;", ""));
    let ran = sandbox.run(&format!("{FROM} --items 1"));
    ran.exits(0)
        .says("-mine: its SPIR-V is not what the saved run had");
    std::fs::remove_file(sandbox.path("mine.hlsl")).unwrap();
    fails(FROM, "its --kernel mine.hlsl isn't there");

    // A config file's `from` goes with its `capture`.
    sandbox.write(
        "c.toml",
        "capture = true\nheadless = true\nframes = 1\nfrom = 'run.json'",
    );
    sandbox
        .run("--config c.toml --capture --variant native")
        .exits(0)
        .says("Each frame holds 2 cases");
    sandbox
        .run(&format!("--config c.toml --validate {ONE}"))
        .exits(0)
        .says("3 passed");
}

#[test]
fn a_file_that_no_run_could_have_saved_is_refused_or_skipped() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{TIME} {ONE} --variant tuned --loops 2"))
        .exits(0);
    let run = sandbox.json("run.json");
    for (field, value) in [
        ("items", json!(0)),
        ("items", json!(4_000_000_000u32)),
        ("subgroup", json!(0)),
        ("elements", json!(4097)),
        ("loops", json!(0)),
        ("op", json!("median")),
        ("form", json!("direct.w64.i16.masked")),
    ] {
        edit(&sandbox, run.clone(), |run| {
            run["cases"][0][field] = value.clone()
        });
        sandbox
            .run(FROM)
            .exits(2)
            .says("has values that this version can't run");
    }
    edit(&sandbox, run.clone(), |run| {
        run["cases"][0]["form"] = "ballots.pairs".into()
    });
    sandbox
        .run(FROM)
        .exits(3)
        .says("this version has no such form");
    edit(&sandbox, run.clone(), |run| run["mode"] = "validate".into());
    sandbox
        .run(FROM)
        .exits(2)
        .says("a run of `validate` chooses no forms or loops");
    edit(&sandbox, run.clone(), |run| {
        run["settings"]["seed"] = "many".into()
    });
    sandbox.run(FROM).exits(2).says("`seed`: bad value `many`");
    edit(&sandbox, run, |run| {
        run["settings"]["dxc"] = "planted.so".into();
        run["device"]["name"] = "Another GPU".into();
    });
    let ran = sandbox
        .run(FROM)
        .exits(0)
        .says("chosen on another device or driver: Another GPU");
    assert!(!ran.err.contains("planted"));
}

#[test]
fn a_run_of_the_first_release_is_taken_too() {
    let sandbox = Sandbox::new();
    sandbox.write("run.json", include_str!("../data/format-1.json"));
    // It was saved on a GPU with wider subgroups.
    let ran = sandbox.run(FROM).exits(3);
    ran.says("the device runs subgroups of 8 lanes, not 32");
}
