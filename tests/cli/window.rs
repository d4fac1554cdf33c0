//! The real window, under Xvfb.

use nix::sys::signal::Signal;

use crate::children::RUNAWAY;
use crate::display::{with_display, xdotool};
use crate::faults::{runaway, wild_write};
use crate::own_kernels::kernel;
use crate::support::*;

#[test]
fn three_hundred_frames_with_resizes_leave_the_validation_layer_silent() {
    for (mode, scale) in [("--capture --loops 2", "1"), ("--max-time 0.02", "1.25")] {
        let sandbox = Sandbox::new()
            .with_current_layer()
            .with_fake_driver("")
            .with("WINIT_X11_SCALE_FACTOR", scale);
        let Some((sandbox, _server)) = with_display(sandbox) else {
            return;
        };
        let mut running = sandbox.start(&format!(
            "{mode} {ONE} --frames 300 --x11 --validation-layer"
        ));
        let mut resizes = 0;
        wait_for("300 frames", || {
            if sandbox.calls("present") > resizes * 20 {
                xdotool(
                    &sandbox,
                    &format!(
                        "windowsize {}",
                        ["400 300", "1 1", "640 200", "333 444"][resizes % 4]
                    ),
                );
                resizes += 1;
            }
            running.has_ended()
        });
        sandbox.finish(running).exits(0);
        assert!(
            sandbox.calls("present") >= 300 && sandbox.calls("swapchain") > 2,
            "{mode}"
        );
    }
}

#[test]
fn both_modes_survive_a_difficult_surface() {
    for (mode, scale) in [("--capture --loops 2", "1"), ("--max-time 0.02", "2")] {
        let sandbox = Sandbox::new()
            .with_fake_driver("stale,minimized,undefined-extent,no-storage")
            .with("WINIT_X11_SCALE_FACTOR", scale);
        let Some((sandbox, _server)) = with_display(sandbox) else {
            return;
        };
        sandbox.run(&format!("{mode} {ONE} --frames 20")).exits(0);
        assert!(
            sandbox.calls("present") > 20
                && sandbox.calls("swapchain") > 3
                && sandbox.calls("write views") == 0,
            "{mode}"
        );
    }
}

#[test]
fn the_dashboard_gives_headless_results_reruns_a_saved_kernel_and_then_rests() {
    let Some((sandbox, _server)) = with_display(Sandbox::new().with_fake_driver("")) else {
        return;
    };
    sandbox.write("mine.hlsl", kernel("", ""));
    let running = sandbox.start(&format!(
        "{ONE} --variant native --kernel mine.hlsl --loops 200 --max-time 0.02 --json run.json"
    ));
    wait_for("the first run", || {
        sandbox.read("out.txt").contains("Of 2 cases")
    });
    // A skip would mean that drawing had upset the timestamps.
    assert!(
        sandbox.read("out.txt").contains("2 passed"),
        "{}",
        sandbox.read("out.txt")
    );
    let mut presents = 0;
    wait_for("the window to rest", || {
        std::thread::sleep(std::time::Duration::from_millis(1500));
        std::mem::replace(&mut presents, sandbox.calls("present")) == presents
    });

    sandbox.write("last.h", "#define LAST 7");
    let source = kernel("", "items[0] += lane / LAST;");
    sandbox.write("mine.hlsl", format!("#include \"last.h\"\n{source}"));
    wait_for("the rerun", || {
        sandbox.read("out.txt").contains("lane 7, item 0")
    });
    sandbox.write("last.h", "#define LAST 6");
    wait_for("the rerun for an included file", || {
        sandbox.read("out.txt").contains("lane 6, item 0")
    });
    running.signal(Signal::SIGTERM);
    sandbox.finish(running).exits(130);
    assert_eq!(sandbox.cases("run.json")[1]["status"], "fail");
}

/// Starts a long run or endless frames, and waits until there is something to lose.
fn start_busy(sandbox: &Sandbox, mode: &str) -> Running {
    let running = sandbox.start(&format!(
        "{mode} --elements 4096 --json run.json --csv run.csv --trace trace.json"
    ));
    wait_for("results and frames", || {
        sandbox.path("run.json").exists() && sandbox.calls("present") > 0
    });
    running
}

const BUSY: [(&str, bool); 3] = [
    ("--items 1,2,3,4", true),
    ("--items 1,2,3,4 --frames 1000000", true),
    ("--capture --op plus --items 1 --loops 2", false),
];

fn assert_saved(sandbox: &Sandbox, partial: bool) {
    assert_eq!(sandbox.json("run.json")["partial"], partial);
    assert_eq!(
        sandbox.read("run.csv").lines().count(),
        sandbox.cases("run.json").len() + 1
    );
    assert!(sandbox.json("trace.json")["traceEvents"].is_array());
    wait_for("the child to end", || sandbox.processes().is_empty());
}

#[test]
fn closing_the_window_is_no_error_and_keeps_what_was_done() {
    for (mode, partial) in BUSY {
        let Some((sandbox, _server)) = with_display(Sandbox::new().with_fake_driver("")) else {
            return;
        };
        let running = start_busy(&sandbox, mode);
        xdotool(&sandbox, "windowclose");
        sandbox.finish(running).exits(0);
        assert_saved(&sandbox, partial);
    }
}

#[test]
fn closing_the_window_during_a_rerun_clears_no_failure_or_error() {
    for (fault, status) in [("refuse", 3), ("crash-in-creation", 1)] {
        let sandbox = Sandbox::new()
            .with_fake_driver(fault)
            .with("FAKE_TARGET", "-emulated");
        let Some((sandbox, _server)) = with_display(sandbox) else {
            return;
        };
        sandbox.write("mine.hlsl", kernel("", ""));
        let running = sandbox.start(&format!(
            "{ONE} --variant emulated --kernel mine.hlsl --max-time 0.01"
        ));
        wait_for("the first run", || {
            sandbox.read("out.txt").contains("Of 2 cases")
        });
        // This rerun never gets past its build, so it can't see the fault again.
        let slow = "[unroll] for (uint i = 0; i < 1000; i++)\n\
                    [unroll] for (uint j = 0; j < 1000; j++) items[0] = items[0] * items[1] + j;";
        sandbox.write("mine.hlsl", kernel(slow, ""));
        wait_for("the rerun's compiler", || sandbox.processes().len() > 1);
        xdotool(&sandbox, "windowclose");
        sandbox.finish(running).exits(status);
    }
}

#[test]
fn losing_the_x_server_exits_3_and_keeps_what_was_done() {
    for (mode, partial) in BUSY {
        let Some((sandbox, server)) = with_display(Sandbox::new().with_fake_driver("")) else {
            return;
        };
        let running = start_busy(&sandbox, mode);
        drop(server);
        sandbox
            .finish(running)
            .exits(3)
            .says("the connection to the X server was lost");
        assert_saved(&sandbox, partial);
    }
}

#[test]
fn the_dashboard_opens_its_own_device_again_unless_that_keeps_failing() {
    for (fault, status, words) in [
        ("lose-at-present=3", 0, "has been opened again"),
        ("lose-at-present=3,stay-lost", 3, "can't be opened again"),
        ("lose-every-present", 3, "the device was lost"),
    ] {
        let Some((sandbox, _server)) = with_display(Sandbox::new().with_fake_driver(fault)) else {
            return;
        };
        sandbox
            .run(&format!("{ONE} --frames 10"))
            .exits(status)
            .says(words);
    }
}

#[test]
fn drawing_never_overlaps_a_sample() {
    let Some((sandbox, _server)) = with_display(Sandbox::new().with_fake_driver("log-busy")) else {
        return;
    };
    // With `--frames` the window draws as fast as it can.
    let running = sandbox.start(&format!("{ONE} --loops 200 --frames 1000000 "));
    wait_for("the run", || sandbox.read("out.txt").contains("3 passed"));
    let window = running.0.id().to_string();
    running.signal(Signal::SIGTERM);
    sandbox.finish(running).exits(130);

    let (mut drawing, mut dispatching, mut next_is_dispatch) = (false, false, false);
    let mut frames_between = 0;
    let mut dispatches = 0;
    for line in sandbox.read("calls.log").lines() {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("dispatch", _) => next_is_dispatch = true,
            ("busy", process) if process == window => {
                drawing = true;
                frames_between += usize::from(dispatches > 0);
            }
            ("busy", _) => {
                dispatching = std::mem::take(&mut next_is_dispatch);
                dispatches += usize::from(dispatching);
            }
            ("idle", process) if process == window => drawing = false,
            ("idle", _) => dispatching = false,
            _ => {}
        }
        assert!(!(drawing && dispatching));
    }
    assert!(dispatches > 50 && frames_between > 10);
}

#[test]
fn a_crash_costs_one_case_in_the_dashboard_and_in_a_capture() {
    let Some((sandbox, _server)) = with_display(Sandbox::new()) else {
        return;
    };
    sandbox.write("wild.hlsl", wild_write());
    let flags = format!("{ONE} --variant native --kernel wild.hlsl --no-simulate --loops 2");
    sandbox
        .run(&format!("--capture {flags} --frames 5"))
        .exits(1)
        .says("Each frame holds 1 case,");

    let running = sandbox.start(&format!("{flags} --max-time 0.01"));
    wait_for("the crash", || {
        sandbox.read("out.txt").contains("the driver crashed")
    });
    sandbox.write("wild.hlsl", kernel("", ""));
    wait_for("the rerun", || sandbox.read("out.txt").contains("2 passed"));
    running.signal(Signal::SIGINT);
    sandbox.finish(running).exits(130);
}

#[test]
fn a_signal_ends_a_runaway_dispatch_behind_the_dashboard() {
    let sandbox = Sandbox::new()
        .with_fake_driver("")
        .with("FAKE_TARGET", "-runaway");
    let Some((sandbox, _server)) = with_display(sandbox) else {
        return;
    };
    sandbox.write("runaway.hlsl", runaway());
    let running = sandbox.start(RUNAWAY);
    wait_for("the dispatch", || sandbox.calls("submit target") == 2);
    running.signal(Signal::SIGTERM);
    sandbox.finish(running).exits(130);
    wait_for("the child to end", || sandbox.processes().is_empty());
}
