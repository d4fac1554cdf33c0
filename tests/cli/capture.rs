//! What a profiler sees of capture frames.

use crate::display::with_display;
use crate::support::*;

#[test]
fn capture_needs_a_display_or_headless() {
    Sandbox::new()
        .run("--capture")
        .exits(3)
        .says("--capture needs a display, or --headless");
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
fn headless_frames_end_with_a_boundary_where_the_driver_offers_one() {
    let flags = format!("--capture --headless {ONE} --loops 2 --frames 3");
    for (behaviours, ends) in [("log-labels,frame-boundary", 3), ("log-labels", 0)] {
        let sandbox = Sandbox::new().with_fake_driver(behaviours);
        sandbox
            .run(&flags)
            .exits(0)
            .says("nsys profile")
            .says("--capture --headless --scope");
        let log = sandbox.read("calls.log");
        let seen: Vec<_> = log
            .lines()
            .filter(|line| line.starts_with("end of frame"))
            .collect();
        assert_eq!(
            seen,
            ["end of frame 1", "end of frame 2", "end of frame 3"][..ends]
        );
        assert_eq!(sandbox.calls("frame boundaries"), ends.min(1));
        // One more warms the pipelines.
        assert_eq!(sandbox.calls("label subgroup-bench"), 4);
    }
    let sandbox = Sandbox::new().with_current_layer();
    sandbox.run(&format!("{flags} --validation-layer")).exits(0);
}

#[test]
fn headless_frames_go_on_until_they_are_interrupted_or_the_device_is_lost() {
    let flags = format!("--capture --headless {ONE} --loops 2 --json run.json");
    let sandbox = Sandbox::new().with_fake_driver("frame-boundary");
    let running = sandbox.start(&flags);
    wait_for("frames", || sandbox.calls("end of frame 20") == 1);
    running.signal(nix::sys::signal::Signal::SIGINT);
    let ran = sandbox.finish(running).exits(130).says("until Ctrl-C");
    assert!(!ran.err.contains("error"), "{}", ran.err);
    assert_eq!(sandbox.cases("run.json").len(), 3);

    let sandbox = Sandbox::new().with_fake_driver("frame-boundary,lose-frames");
    sandbox.write("run.json", "a baseline");
    sandbox.run(&flags).exits(3).says("DEVICE_LOST");
    assert_eq!(sandbox.read("run.previous.json"), "a baseline");
}

#[test]
fn renderdoc_sees_one_labelled_dispatch_for_each_case_and_a_present() {
    if let Some((sandbox, _server)) = with_display(Sandbox::new()) {
        check_renderdoc_capture(&sandbox, "", 1);
    }
}

#[test]
fn renderdoc_sees_the_same_frame_with_no_window() {
    check_renderdoc_capture(&Sandbox::new(), "--headless", 0);
}

fn check_renderdoc_capture(sandbox: &Sandbox, mode: &str, presents: usize) {
    if !have("RenderDoc", on_path("renderdoccmd").is_some()) {
        return;
    }
    let flags = &format!(
        "--capture {mode} --op plus --scan inclusive --items 1,2 --elements 4096 --loops 2 \
         --renderdoc-frame 30 --frames 33"
    );
    sandbox.run(flags).exits(3).says("started from RenderDoc");
    let mut capture = sandbox.program("renderdoccmd", "capture -w -d . -c scans");
    capture
        .arg(env!("CARGO_BIN_EXE_subgroup-bench"))
        .args(flags.split_whitespace())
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
        [presents, 1, 6],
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
fn a_capture_keeps_the_old_file_until_its_frames_have_ended_well() {
    for (fault, status, is_kept) in [("", 0, false), ("lose-every-present", 3, true)] {
        let Some((sandbox, _server)) = with_display(Sandbox::new().with_fake_driver(fault)) else {
            return;
        };
        sandbox.write("run.json", r#"{"format": 1, "cases": []}"#);
        sandbox
            .run(&format!(
                "--capture {ONE} --loops 2 --frames 5 --json run.json"
            ))
            .exits(status);
        assert_eq!(sandbox.path("run.previous.json").exists(), is_kept);
    }
}
