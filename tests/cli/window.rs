//! The real window, under Xvfb.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use nix::sys::signal::Signal;

use crate::children::RUNAWAY;
use crate::faults::{runaway, wild_write};
use crate::own_kernels::kernel;
use crate::support::*;

/// A display of its own, which lasts as long as the process beside it.
fn with_display(sandbox: Sandbox) -> Option<(Sandbox, Running)> {
    ["Xvfb", "xdotool"]
        .iter()
        .all(|tool| have(tool, on_path(tool).is_some()))
        .then(|| {
            let mut command = Command::new("Xvfb");
            command.args([
                "-displayfd",
                "1",
                "-noreset",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                "2600x1500x24",
            ]);
            let mut server = Running(
                command
                    .stdout(Stdio::piped())
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap(),
            );
            let mut number = String::new();
            BufReader::new(server.0.stdout.as_mut().unwrap())
                .read_line(&mut number)
                .unwrap();
            (
                sandbox.with("DISPLAY", format!(":{}", number.trim())),
                server,
            )
        })
}

fn xdotool(sandbox: &Sandbox, action: &str) {
    // The window may not be there yet, or any more.
    sandbox
        .program("xdotool", &format!("search --name subgroup-bench {action}"))
        .stderr(Stdio::null())
        .status()
        .unwrap();
}

#[test]
fn capture_needs_a_display() {
    Sandbox::new()
        .run("--capture")
        .exits(3)
        .says("--capture needs a display");
}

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
fn views_are_written_once_for_each_swapchain_after_every_pipeline_is_built() {
    let Some((sandbox, _server)) = with_display(Sandbox::new().with_fake_driver("")) else {
        return;
    };
    sandbox
        .run(&format!("--capture {ONE} --frames 30 --validation-layer"))
        .exits(0)
        .says("ngfx --activity")
        .says("Each frame holds 3 cases");
    assert_eq!(
        (sandbox.calls("present"), sandbox.calls("write views")),
        (30, sandbox.calls("swapchain"))
    );
    let log = sandbox.read("calls.log");
    let after_first_present = log.split_once("present").unwrap().1;
    assert!(
        !after_first_present.contains("pipeline") && !after_first_present.contains("write other")
    );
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

    sandbox.write("mine.hlsl", kernel("", "items[0] += lane / 7;"));
    wait_for("the rerun", || {
        sandbox.read("out.txt").contains("lane 7, item 0")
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
fn renderdoc_sees_one_labelled_dispatch_for_each_case_and_a_present() {
    let Some((sandbox, _server)) = with_display(Sandbox::new())
        .filter(|_| have("RenderDoc", on_path("renderdoccmd").is_some()))
    else {
        return;
    };
    let flags = "--capture --op plus --scan inclusive --items 1,2 --elements 4096 --loops 2 --renderdoc-frame 30 --frames 33";
    sandbox.run(flags).exits(3).says("started from RenderDoc");
    let mut capture = sandbox.program("renderdoccmd", "capture -w -d . -c scans");
    capture
        .arg(env!("CARGO_BIN_EXE_subgroup-bench"))
        .args(flags.split(' '))
        .args(["--json", "run.json"]);
    sandbox.finish(sandbox.spawn(capture)).exits(0);
    let file = std::fs::read_dir(sandbox.path(""))
        .unwrap()
        .flatten()
        .find(|entry| entry.path().extension().is_some_and(|e| e == "rdc"))
        .unwrap();
    let mut convert = sandbox.program("renderdoccmd", "convert -o scans.xml -c xml -f");
    convert.arg(file.path());
    sandbox.finish(sandbox.spawn(convert)).exits(0);

    let xml = sandbox.read("scans.xml");
    let (set_up, frame) = xml.split_once("Beginning of Capture").unwrap();
    let between = |text: &str, start: &str, end: char| {
        text.split_once(start)
            .unwrap()
            .1
            .split(end)
            .next()
            .unwrap()
            .to_owned()
    };
    let (mut labels, mut dispatched, mut calls) = (Vec::new(), Vec::new(), Vec::new());
    for chunk in frame.split("<chunk ").skip(1) {
        let name = between(chunk, "name=\"", '"');
        match name.as_str() {
            "vkCmdBeginDebugUtilsLabelEXT" => {
                labels.push(between(chunk.split_once("pLabelName").unwrap().1, ">", '<'))
            }
            "vkCmdEndDebugUtilsLabelEXT" => drop(labels.pop()),
            "vkCmdDispatch" => dispatched.push(labels.clone()),
            _ => {}
        }
        calls.push(name);
    }
    let ids: Vec<_> = sandbox
        .cases("run.json")
        .iter()
        .map(|case| text(case, "id").to_owned())
        .collect();
    let nested = |id: &String| {
        vec![
            "subgroup-bench".to_owned(),
            id.rsplit_once('-').unwrap().0.to_owned(),
            id.clone(),
        ]
    };
    assert_eq!(
        (ids.len(), dispatched),
        (6, ids.iter().map(nested).collect())
    );
    let count = |name: &str| calls.iter().filter(|call| call.contains(name)).count();
    assert_eq!(
        [
            "vkQueuePresentKHR",
            "vkCmdBindDescriptorSets",
            "vkCmdPipelineBarrier"
        ]
        .map(count),
        [1, 1, 6],
        "{calls:?}"
    );
    assert_eq!(
        [
            "Blit",
            "Draw",
            "Copy",
            "Clear",
            "vkCreate",
            "UpdateDescriptor"
        ]
        .map(count),
        [0; 6],
        "{calls:?}"
    );
    assert!(
        !frame.contains("VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER")
            && frame.contains("VK_STRUCTURE_TYPE_MEMORY_BARRIER")
    );
    assert!(
        ids.iter()
            .map(String::as_str)
            .chain(["input", "output"])
            .all(|name| set_up.contains(&format!(">{name}<")))
    );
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
    let flags = format!("{ONE} --variant native --kernel wild.hlsl --loops 2");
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
