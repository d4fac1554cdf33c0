//! `check` on the device, its times, and the files that it writes.

use super::{glsl, sandbox_with};
use crate::failures::reproduce;

#[test]
fn what_may_hang_or_write_out_of_bounds_never_reaches_the_driver() {
    let sandbox = sandbox_with("cases").with_fake_driver("");
    for arguments in ["chained.comp --time", "prefix_sum.toml --define NO_BOUNDS"] {
        sandbox
            .run(&format!("check {arguments}"))
            .exits(1)
            .says("No device ran it");
    }
    // It wasn't simulated at the device's width, where it overruns.
    sandbox.write(
        "it.comp",
        glsl("", "results[id * 64u / gl_SubgroupSize * 2u] = 1u;"),
    );
    assert_eq!(sandbox.calls("dispatch"), 0);
    sandbox
        .run("check it.comp --subgroup 32")
        .exits(0)
        .says("only a width that was simulated is run");
    let probes = sandbox.calls("dispatch");
    sandbox.run("check prefix_sum.toml").exits(0);
    assert_eq!(sandbox.calls("dispatch"), 2 * probes + 2);
}

#[test]
fn with_no_device_it_passes_unless_one_was_asked_for() {
    let sandbox = sandbox_with("cases").with_driver("absent.json".as_ref());
    sandbox
        .run("check prefix_sum.toml")
        .exits(0)
        .says("is clean")
        .says("No device ran it");
    sandbox
        .run("check prefix_sum.toml --time")
        .exits(3)
        .says("no device ran it");
    let sandbox = sandbox_with("cases").with_fake_driver("groups=4");
    sandbox
        .run("check prefix_sum.toml")
        .exits(0)
        .says("it takes 8 workgroups along an axis, and the device has 4");
}

#[test]
fn a_driver_that_is_wrong_or_crashes_is_a_finding_with_a_program_that_shows_it() {
    for (arguments, target) in [
        ("particles.toml", "particles"),
        ("addressed_sum.comp --set count=250", "addressed"),
    ] {
        let sandbox = sandbox_with("right")
            .with_fake_driver("skip-dispatches")
            .with("FAKE_TARGET", target);
        let ran = sandbox.run(&format!("check {arguments} --repro out --json found.json"));
        ran.exits(1)
            .says("on the device, and")
            .says("It shows on this device, at 8 lanes");
        assert_eq!(sandbox.json("found.json")["findings"][0]["kind"], "device");

        let sandbox = sandbox.with("FAKE", "").with("LD_LIBRARY_PATH", "");
        let folder = format!("out/check-{}", arguments.split('.').next().unwrap());
        reproduce(&sandbox, &folder)
            .exits(0)
            .says("right, 20 times");
        let [actual, expected] =
            ["actual.bin", "expected.bin"].map(|it| sandbox.path(&folder).join(it));
        std::fs::copy(actual, expected).unwrap();
        reproduce(&sandbox, &folder).exits(1).says("WRONG");
    }
    let sandbox = sandbox_with("cases")
        .with_fake_driver("crash")
        .with("FAKE_TARGET", "add_totals");
    sandbox
        .run("check prefix_sum.toml --json found.json")
        .exits(1);
    assert_eq!(
        sandbox.json("found.json")["findings"][0]["cause"],
        "crashed"
    );
}

#[test]
fn a_reproducer_fails_in_the_same_way_with_no_source() {
    let sandbox = sandbox_with("cases");
    sandbox.run("check prefix_sum.toml --repro out").exits(0);
    assert!(!sandbox.path("out/check-prefix_sum").exists());
    sandbox
        .run("check prefix_sum.toml --define WAVE32 --seed 5 --repro out --json first.json")
        .exits(1);
    std::fs::remove_file(sandbox.path("tile_sums.comp")).unwrap();
    let page = sandbox.read("out/check-prefix_sum/README.md");
    let command = page
        .lines()
        .find_map(|line| line.strip_prefix("    subgroup-bench "))
        .unwrap();
    let command = command.replace('\'', "").replace(
        "job.toml",
        "out/check-prefix_sum/job.toml --json second.json",
    );
    sandbox.run(&command).exits(1);
    assert_eq!(
        sandbox.json("first.json")["findings"],
        sandbox.json("second.json")["findings"]
    );
}

#[test]
fn each_dispatch_and_the_whole_job_are_timed_from_the_same_buffers() {
    let sandbox = sandbox_with("right").with_current_layer();
    let flags = "--subgroup 8 --time --max-time 0.02 --validation-layer";
    sandbox
        .run(&format!("check bitonic.toml {flags} --json timed.json"))
        .exits(0)
        .says("2: bitonic_step.comp")
        .says("whole job");
    let times = sandbox.json("timed.json")["times"]
        .as_array()
        .unwrap()
        .clone();
    let dispatches = Vec::from_iter(times.iter().map(|it| it["dispatch"].as_u64()));
    assert_eq!(dispatches, [Some(1), Some(2), Some(3), None]);
    for time in times {
        let mut samples: Vec<f64> = serde_json::from_value(time["samples_ns"].clone()).unwrap();
        samples.sort_by(f64::total_cmp);
        let middle = (samples[(samples.len() - 1) / 2] + samples[samples.len() / 2]) / 2.0;
        assert!(
            samples.len() >= 6 && samples[0] > 0.0 && time["median_ns"] == middle,
            "{time}"
        );
    }

    // Run on what it has left, this would write far out of bounds, and the driver would crash.
    let body = "if (id == 0u) { results[(results[0] - 1u) * 0x1234567u + 1u] = 1u; results[0]++; }";
    sandbox.write("once.comp", glsl("", body).replace("= 128", "= 8"));
    sandbox.write("ones.bin", bytemuck::cast_slice(&[1u32, 0]));
    sandbox.write(
        "once.toml",
        "buffers.results.fill.file = \"ones.bin\"\n[[dispatch]]\nshader = \"once.comp\"",
    );
    sandbox
        .run("check once.toml --time --max-time 0.02")
        .exits(0);
}

#[test]
fn no_file_of_the_users_is_lost() {
    let sandbox = sandbox_with("cases");
    let shader = sandbox.read("add_totals.comp");
    sandbox
        .run("check prefix_sum.toml --json prefix_sum.toml")
        .exits(2)
        .says("would be overwritten");
    sandbox
        .run("check prefix_sum.toml --json add_totals.comp")
        .exits(2)
        .says("would be overwritten");
    assert_eq!(sandbox.read("add_totals.comp"), shader);
    sandbox.write("run.json", include_str!("../../data/format-1.json"));
    sandbox
        .run("check prefix_sum.toml --json run.json")
        .exits(2)
        .says("holds a run's results");

    // A check replaces an earlier one of the same file, unless that has times.
    let count = || std::fs::read_dir(sandbox.path("saved")).unwrap().count();
    sandbox.write("saved/notes.txt", "");
    for (flags, files) in [
        ("--define WAVE32", 2),
        ("--time --max-time 0.01", 2),
        ("--no-device", 3),
    ] {
        sandbox.run(&format!(
            "check prefix_sum.toml --json saved/it.json {flags}"
        ));
        assert_eq!(count(), files, "{flags}");
    }

    sandbox.write("mine/offsets.output.bin", "mine");
    sandbox.write("mine/offsets.faulty.bin", "mine too");
    for seed in [1, 2] {
        sandbox
            .run(&format!("check prefix_sum.toml --dump mine --seed {seed}"))
            .exits(0);
    }
    assert_eq!(sandbox.read("mine/offsets.output.previous.bin"), "mine");
    assert_eq!(sandbox.read("mine/offsets.faulty.bin"), "mine too");
    assert!(!sandbox.path("mine/counts.input.previous.bin").exists());

    // A dump's output may be the job's expected one.
    sandbox.run("check prefix_sum.toml --dump dump").exits(0);
    let (counts, offsets) = (
        sandbox.words("dump/counts.input.bin"),
        sandbox.words("dump/offsets.output.bin"),
    );
    assert_eq!(
        (offsets[999], offsets.len()),
        (counts[..999].iter().sum(), 1000)
    );
    let job = sandbox.read("prefix_sum.toml").replace(
        "exclusive-sum = \"counts\"",
        "file = \"dump/offsets.output.bin\"",
    );
    sandbox.write("kept.toml", job);
    sandbox.run("check kept.toml --dump dump").exits(0);
    sandbox
        .run("check kept.toml --dump dump --seed 2")
        .exits(2)
        .says("would be overwritten");
    assert_eq!(sandbox.words("dump/offsets.output.bin"), offsets);
}
