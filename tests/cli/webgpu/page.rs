//! The page of `--host`, and the module in it, in headless Chromium.

use std::os::unix::process::CommandExt;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::export;
use crate::support::*;

const SMALL: &str = "--scope device --workgroup 32 --items 4 --elements 5000";
const FLAGS: &str = "--headless --enable-unsafe-webgpu --enable-logging=stderr --user-data-dir=profile --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync";

/// The line that the page logs when it has finished. None if there is no browser.
fn verdict(sandbox: &Sandbox, page: &str) -> Option<String> {
    let browser = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(on_path);
    have("Chromium", browser.is_some());
    let mut command = sandbox.program(browser?.to_str().unwrap(), FLAGS);
    // It won't start as root with its sandbox.
    let is_root = std::os::unix::fs::MetadataExt::uid(&sandbox.path("").metadata().unwrap()) == 0;
    command.args(is_root.then_some("--no-sandbox"));
    command.arg(format!("file://{}", sandbox.path(page).display()));
    command.process_group(0);
    let mut running = sandbox.spawn(command);
    let logged = || {
        sandbox
            .read("err.txt")
            .lines()
            .find(|line| line.contains(" | "))
            .map(String::from)
    };
    wait_for("the page's verdict", || {
        logged().is_some() || running.has_ended()
    });
    killpg(Pid::from_raw(running.0.id() as i32), Signal::SIGKILL).ok();
    Some(logged().unwrap_or_else(|| sandbox.read("err.txt")))
}

fn assert_says(verdict: Option<String>, wanted: &str) {
    assert!(
        verdict.as_ref().is_none_or(|it| it.contains(wanted)),
        "{verdict:?}"
    );
}

#[test]
fn the_page_passes_a_compaction_and_fails_it_with_a_planted_fault() {
    let sandbox = Sandbox::new();
    let axes = format!("--op compact {SMALL}");
    export(
        &sandbox,
        "it",
        &axes,
        Some("pipelined.w32.i4.select"),
        "--host",
    )
    .exits(0)
    .says("open ./it.html in a browser");
    assert_says(
        verdict(&sandbox, "it.html"),
        "Passed on this device | Right at 10 lengths | Right at 10 lengths",
    );

    let sandbox_with_faults = Sandbox::new();
    let page = sandbox
        .read("it.html")
        .replace("totals.earlier + totals.before", "totals.earlier");
    sandbox_with_faults.write("it.html", page);
    let verdict = verdict(&sandbox_with_faults, "it.html");
    assert_says(
        verdict.clone(),
        "Failed on this device | With 1157 elements, output[",
    );
    // Without subgroups this workgroup is one subgroup, with none before it.
    assert_says(verdict, "| Right at 10 lengths");
}

#[test]
fn the_page_passes_a_sort_of_pairs() {
    let sandbox = Sandbox::new();
    let axes =
        "--op sort --type f32 --values u32 --scope device --workgroup 32 --items 2 --elements 5000";
    export(
        &sandbox,
        "it",
        axes,
        Some("direct.w32.i2.atomics"),
        "--host",
    )
    .exits(0);
    assert_says(
        verdict(&sandbox, "it.html#check"),
        "Passed on this device | Right at 9 lengths | Right at 9 lengths",
    );
}

#[test]
fn the_page_passes_the_totals_of_a_struct_by_offsets() {
    let sandbox = Sandbox::new();
    let axes = format!("--op affine --scan total --segments 9 {SMALL}");
    export(
        &sandbox,
        "it",
        &axes,
        Some("two_pass.w32.i4.select"),
        "--host --struct 3 --heads offsets",
    )
    .exits(0);
    assert_says(
        verdict(&sandbox, "it.html#check"),
        "Passed on this device | Right at 9 lengths | Right at 9 lengths",
    );
}

#[test]
fn the_module_runs_a_users_predicate_and_names_their_mistakes() {
    let sandbox = Sandbox::new();
    let axes = format!("--op compact {SMALL}");
    export(
        &sandbox,
        "it",
        &axes,
        Some("two_pass.w32.i4.select"),
        "--host",
    )
    .exits(0);
    let mine = sandbox
        .read("it_example.wgsl")
        .replace("(value & 1u) != 0u", "value > least");
    let line = mine
        .lines()
        .position(|line| line.contains("> least"))
        .unwrap()
        + 1;
    let page = format!(
        "<script type=text/wgsl id=it.wgsl>{}</script>\
         <script type=text/wgsl id=mine.wgsl>{mine} @group(0) @binding(6) var<uniform> least: u32;</script>\
         <script type=module>{}\n{}</script>",
        sandbox.read("it.wgsl"),
        sandbox.read("it.js"),
        include_str!("../../webgpu/own_predicate.mjs")
    );
    sandbox.write("mine.html", page);
    let said = verdict(&sandbox, "mine.html");
    for wanted in [
        "kept 3,5,6,7",
        "input has 44 bytes, and needs 48",
        "no two buffers may be the same",
        &format!("mine.wgsl:{line}: "),
        "count is 12, and must be a whole number from 0 to 11",
        "there is no option least",
        "countFrom.offset is in bytes",
    ] {
        assert_says(said.clone(), wanted);
    }
}
