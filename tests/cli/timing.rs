//! Timed runs and their files. Nothing here asserts a speed.

use std::collections::BTreeSet;

use crate::own_kernels::kernel;
use crate::support::*;

#[test]
fn a_timed_run_prints_the_comparison_and_saves_everything() {
    let sandbox = Sandbox::new();
    let flags = format!(
        "{ONE} --max-time 0.02 --tune search --json run.json --csv run.csv --trace trace.json"
    );
    let ran = sandbox
        .run(&flags)
        .exits(0)
        .says("so running headless")
        .says("This device is a CPU")
        .says("latency, ns")
        .says("Every result is right on this driver, in 3 cases.")
        .says("subgroup-bench devices")
        .says("export run.json");
    assert!(!ran.out.contains("Needs") && ran.out.matches("WARNING").count() == 1);
    assert!(ran.err.contains("[0/3] ") && !ran.err.contains('\x1b') && !ran.out.contains("[0/3]"));

    let (run, cases) = (sandbox.json("run.json"), sandbox.cases("run.json"));
    assert_eq!(
        (&run["format"], &run["partial"], &run["device"]["type"]),
        (&1.into(), &false.into(), &"cpu".into())
    );
    assert!(
        run["command_line"].to_string().contains("run.csv")
            && run["tools"]["spirv-tools"].is_string()
    );
    for case in &cases {
        let work = (number(case, "elements") * number(case, "loops")) as f64;
        let rate = case["elements_per_second"].as_f64().unwrap();
        assert!((rate * number(case, "median_ns") as f64 / 1e9 / work - 1.0).abs() < 1e-3);
        assert!(
            case["samples_ns"].as_array().unwrap().len() >= 7
                && text(case, "spirv_sha256").len() == 64
        );
        assert_eq!(
            (&case["loops"], &case["checksum"]),
            (&cases[0]["loops"], &cases[0]["checksum"])
        );
        for figure in [&case["latency"], &case["once"]] {
            let [low, high] = [0, 1].map(|end| figure["interval_ns"][end].as_f64().unwrap());
            assert!(low > 0.0 && (low..=high).contains(&figure["median_ns"].as_f64().unwrap()));
        }
        assert!(number(&case["once"], "elements") > number(case, "elements"));
        assert!(case["harness_elements_per_second"].is_f64());
        assert!((0.0..=1.0).contains(&case["clock"].as_f64().unwrap()));
    }
    assert!(
        cases[2]["defines"].to_string().contains("SGB_LANES=")
            && cases[2]["speedup"]["over"] == "native"
    );
    assert_eq!(sandbox.read("run.csv").lines().count(), 4);
}

#[test]
fn the_verdict_comes_first_and_fits_the_columns_and_the_details_are_asked_for() {
    let flags = "--headless --op plus --items 1 --elements 4096 --max-time 0.01 --tune off";
    let sandbox = Sandbox::new().with("COLUMNS", 72);
    let out = sandbox.run(flags).exits(0).out;
    assert!(out.find("Only a GPU").unwrap() < out.find("-----").unwrap());
    assert!(!out.contains("vs native") && !out.contains("What to ship"));
    let wide: Vec<_> = out.lines().filter(|line| line.len() > 72).collect();
    // A warning's case id stays whole.
    assert!(
        wide.iter().all(|line| line.starts_with("WARNING")),
        "{wide:?}"
    );

    sandbox.write("wordy.toml", "details = true");
    let ran = sandbox.run(&format!("{flags} --config wordy.toml"));
    ran.exits(0)
        .says("What to ship on this CPU driver")
        .says("vs native")
        .says("-DSGB_KIND=SGB_REDUCE");
}

/// The tiles that ran for each case's latency, and whether it says that they were several.
fn latency_tiles(sandbox: &Sandbox, flags: &str) -> Vec<(usize, bool)> {
    let flags = format!(
        "--headless {ONE} --workgroup 64 --max-time 0.01 --compiler {} {flags} --json run.json",
        compilers()
    );
    sandbox.run(&flags).exits(0);
    let cases = sandbox.cases("run.json");
    let tiles = cases.iter().map(|case| {
        let lanes = match text(case, "scope") {
            "workgroup" => 64,
            _ => number(case, "subgroup"),
        };
        let is_warned = case["warnings"].to_string().contains("whole workgroup");
        (number(&case["latency"], "elements") / 2 / lanes, is_warned)
    });
    tiles.collect()
}

#[test]
fn latency_runs_one_tile_unless_the_kernel_waits_for_others() {
    let sandbox = Sandbox::new();
    let flags = "--variant tuned --tune off --scope subgroup,workgroup --optimize on,off";
    let alone = latency_tiles(&sandbox, flags);
    assert!(alone.len() >= 4 && alone.iter().all(|&tiles| tiles == (1, false)));

    let barrier = "GroupMemoryBarrierWithGroupSync();";
    sandbox.write("waits.hlsl", kernel(barrier, ""));
    let shared = latency_tiles(&sandbox, "--variant emulated --kernel waits.hlsl");
    assert!(shared.len() >= 2 && shared.iter().all(|&(tiles, warned)| tiles > 1 && warned));
}

#[test]
fn only_shaders_wait_between_the_passes_of_a_sample() {
    for (axes, barriers) in [
        ("--op plus --scan inclusive --tune all --items 4", 1),
        ("--op sort --bits 16 --items 2 --workgroup 64", 3),
    ] {
        let sandbox = Sandbox::new().with_fake_driver("log-barriers");
        let flags = format!("--headless --scope device {axes} --variant emulated,tuned");
        sandbox
            .run(&format!("{flags} --elements 9000 --max-time 0.01"))
            .exits(0);
        let log = sandbox.read("calls.log");
        let samples = log.split("timestamp 0\n").skip(1);
        let samples = samples.filter_map(|rest| rest.split_once("timestamp 1\n"));
        // Lavapipe's first timestamp needs a barrier of its own.
        let samples = samples.map(|(sample, _)| sample.trim_start_matches("full barrier\n"));
        let passes = samples.filter(|it| it.contains("shader barrier"));
        let counts = passes.map(|it| ["shader", "full"].map(|kind| it.matches(kind).count()));
        assert_eq!(
            BTreeSet::from_iter(counts),
            [[barriers, 0]].into(),
            "{axes}"
        );
    }
}

#[test]
fn the_device_takes_the_checksum_that_the_host_would() {
    let sandbox = Sandbox::new();
    // Enough elements for each invocation of the checksum kernel to take several vectors.
    let work = "--op plus --scan inclusive --items 3 --variant emulated --type u32,u64 \
                --elements 300000 --loops 2 --max-time 0.01";
    for compiler in compilers().split(',') {
        let checksums = ["--headless", "--validate"].map(|mode| {
            let flags = format!("{mode} {work} --compiler {compiler} --json run.json");
            assert!(!sandbox.run(&flags).exits(0).err.contains("checksum"));
            let cases = sandbox.cases("run.json");
            [0, 1].map(|index| text(&cases[index], "checksum").to_owned())
        });
        assert_eq!(checksums[0], checksums[1]);
    }
}

#[test]
fn a_trace_has_cpu_spans_and_a_gpu_track_on_one_clock() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "--headless {ONE} --max-time 0.02 --no-cache --json run.json --trace trace.json"
        ))
        .exits(0);
    let trace = sandbox.json("trace.json");
    let of = |category: &str| {
        trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["cat"] == category)
            .collect::<Vec<_>>()
    };
    for stage in [
        "front end",
        "optimize",
        "validate SPIR-V",
        "pipeline creation",
        "reference",
        "readback",
    ] {
        assert!(
            of(stage)
                .iter()
                .any(|event| text(event, "name").contains("plus-inclusive")),
            "{stage}"
        );
    }
    let span = |event: &serde_json::Value| {
        (
            event["ts"].as_f64().unwrap(),
            event["ts"].as_f64().unwrap() + event["dur"].as_f64().unwrap(),
        )
    };
    let (gpu, run) = (of("gpu"), span(of("run")[0]));
    let samples: Vec<_> = gpu
        .iter()
        .filter(|event| event["args"]["kind"] == "sample")
        .collect();
    assert_eq!(
        samples.len(),
        sandbox
            .cases("run.json")
            .iter()
            .map(|case| case["samples_ns"].as_array().unwrap().len())
            .sum::<usize>()
    );
    assert!(samples.iter().all(|event| run.0 <= span(event).0
        && span(event).1 <= run.1
        && event["pid"] != of("plan")[0]["pid"]));
    assert!(
        gpu.iter()
            .any(|event| text(event, "name").ends_with("(warm-up)"))
    );
}

#[test]
fn a_buffer_in_the_caches_is_timed_apart_from_the_other_variants() {
    let sandbox = Sandbox::new();
    let work = "--scope device --op plus --scan inclusive --elements 4096 --tune off";
    sandbox
        .run(&format!(
            "--headless {work} --max-time 0.01 --trace trace.json"
        ))
        .exits(0);
    let trace = sandbox.json("trace.json");
    let events = trace["traceEvents"].as_array().unwrap().iter();
    let samples = events.filter(|event| event["args"]["kind"] == "sample");
    let names: Vec<_> = samples.map(|event| text(event, "name")).collect();
    let streaks: Vec<_> = names.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    assert!(
        streaks.len() >= 14 && streaks.iter().all(|runs| runs % 8 == 0),
        "{streaks:?}"
    );
}

#[test]
fn a_cases_id_labels_its_samples_and_every_other_dispatch_says_what_it_is_for() {
    let sandbox = Sandbox::new().with_fake_driver("log-labels");
    let flags = "--max-time 0.01 --json run.json --trace trace.json";
    sandbox.run(&format!("--headless {ONE} {flags}")).exits(0);
    let trace = sandbox.json("trace.json");
    let events = trace["traceEvents"].as_array().unwrap();
    let named = |name: &str| events.iter().filter(|event| event["name"] == name).count();
    for case in sandbox.cases("run.json") {
        let (id, samples) = (text(&case, "id"), case["samples_ns"].as_array().unwrap());
        // A dispatch has its label before it is known to have run at a low clock.
        let at_most = samples.len() + named(&format!("{id} (discarded)"));
        assert!((samples.len()..=at_most).contains(&sandbox.calls(&format!("label {id}"))));
        for purpose in ["check", "warm-up", "latency", "once"] {
            assert!(sandbox.calls(&format!("label {id} ({purpose})")) > 0);
        }
    }
}
