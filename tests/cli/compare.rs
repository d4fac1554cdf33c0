//! `compare` as a gate: it passes only on what it has seen.

use std::io::{BufWriter, Write};

use serde_json::{Value, json};

use crate::support::*;

const SAVED: &str = include_str!("../data/format-1.json");

/// `old.json` is a run of twelve timed cases, and `new.json` is the same after an edit.
fn edited(edit: impl FnOnce(&mut Value)) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", SAVED);
    let mut run = sandbox.json("old.json");
    edit(&mut run);
    sandbox.write("new.json", run.to_string());
    sandbox
}

/// The exit status without `--strict`, and with it.
fn statuses(sandbox: &Sandbox, files: &str) -> [i32; 2] {
    ["", "--strict"].map(|strict| {
        sandbox
            .run(&format!("compare {files} {strict}"))
            .status
            .unwrap()
    })
}

fn skip(run: &mut Value, cause: Option<&str>, reason: &str) {
    let case = &mut run["cases"][1];
    case["status"] = "skipped".into();
    case["cause"] = cause.into();
    case["reason"] = reason.into();
}

#[test]
fn a_case_that_passed_and_now_is_skipped_or_has_an_error_fails_the_gate() {
    // Files of the first release have reasons, but no causes.
    let skips = [
        (Some("error"), "anything", "in error"),
        (None, "the build failed: DXC crashed", "in error"),
        (None, "can't create the pipeline: it refused", "in error"),
        (Some("unsupported"), "the build failed", "skipped"),
        (None, "the device has no subgroup ballot", "skipped"),
    ];
    for (cause, reason, how) in skips {
        let sandbox = edited(|run| skip(run, cause, reason));
        let ran = sandbox.run("compare old.json new.json");
        ran.exits(1).says(&format!("1 newly {how}"));
        assert_eq!(statuses(&sandbox, "new.json new.json"), [0, 1], "{reason}");
    }
}

#[test]
fn a_case_that_is_missing_fails_the_gate_if_the_run_ended_early() {
    for (partial, kept, expected) in [
        (true, 3, [1, 1]),
        (true, 0, [1, 1]),
        (false, 3, [0, 1]),
        (true, 12, [0, 0]),
    ] {
        let sandbox = edited(|run| {
            run["partial"] = partial.into();
            run["cases"].as_array_mut().unwrap().truncate(kept);
        });
        assert_eq!(
            statuses(&sandbox, "old.json new.json"),
            expected,
            "{partial}, {kept}"
        );
        if kept == 3 {
            assert_eq!(statuses(&sandbox, "new.json old.json"), [0, partial.into()]);
        }
        if partial && kept == 3 {
            sandbox
                .run("compare old.json new.json")
                .says("9 missing from a run that ended early");
        }
    }
}

#[test]
fn strict_adds_the_noisy_and_may_come_from_a_config() {
    let sandbox = edited(|run| {
        run["cases"][0]["samples_ns"]
            .as_array_mut()
            .unwrap()
            .truncate(3)
    });
    assert_eq!(statuses(&sandbox, "old.json new.json"), [0, 1]);
    sandbox.write(
        "gate.toml",
        "op = 'plus'\nstrict = true\nignore = ['compiler']\nthreshold = 5\n",
    );
    sandbox
        .run("compare --config gate.toml -- old.json new.json")
        .exits(1)
        .says("threshold of 5%")
        .says("0 missing, 0 skipped and 1 with no verdict");
    sandbox
        .run(&format!(
            "--validate {ONE} --variant native --config gate.toml"
        ))
        .exits(0);
}

/// The saved run, had its kernels and its reference run at these shares of their speeds.
fn at_speeds(kernel: f64, device: f64, noise: f64, clock: f64) -> Value {
    let mut run: Value = serde_json::from_str(SAVED).unwrap();
    for case in run["cases"].as_array_mut().unwrap() {
        for ns in case["samples_ns"].as_array_mut().unwrap() {
            *ns = ((ns.as_f64().unwrap() / kernel) as u64).into();
        }
        case["reference"] = json!({"adds_per_second": 3e13 * device, "noise": noise});
        case["clock"] = clock.into();
    }
    run
}

#[test]
fn a_slower_device_is_told_from_a_slower_kernel() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", at_speeds(1.0, 1.0, 0.001, 1.0).to_string());
    for (kernel, device, noise, clock, word, expected) in [
        (0.993, 0.993, 0.001, 1.0, "same", [0, 0]),
        (0.97, 1.0, 0.001, 1.0, "slower", [1, 1]),
        (0.98, 1.0, 0.001, 1.0, "near tie", [0, 0]),
        (0.7, 0.7, 0.001, 1.0, "device slowed", [0, 1]),
        // As a kernel that memory binds would be.
        (0.95, 0.7, 0.001, 1.0, "device slowed", [0, 1]),
        (0.6, 0.7, 0.001, 1.0, "slower", [1, 1]),
        (1.3, 1.3, 0.001, 1.0, "device sped up", [0, 1]),
        (0.9, 1.0, 0.06, 1.0, "too noisy", [0, 1]),
        (0.7, 1.0, 0.001, 0.7, "low clock", [0, 1]),
        (0.5, 0.97, 0.001, 0.97, "slower", [1, 1]),
    ] {
        let new = at_speeds(kernel, device, noise, clock);
        sandbox.write("new.json", new.to_string());
        let out = sandbox.run("compare old.json new.json").out;
        let rows = out
            .lines()
            .filter(|line| line.ends_with(&format!("  {word}")));
        assert_eq!(rows.count(), 12, "{out}");
        assert_eq!(statuses(&sandbox, "old.json new.json"), expected, "{out}");
    }
}

#[test]
fn a_slower_latency_or_once_is_listed_and_fails_the_gate_unless_the_device_slowed_then() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", include_str!("../data/situations.json"));
    assert_eq!(statuses(&sandbox, "old.json old.json"), [0, 0]);
    for situation in ["latency", "once"] {
        let mut run = sandbox.json("old.json");
        let figure = &mut run["cases"][4][situation];
        let ns = figure["median_ns"].as_f64().unwrap() * 2.0;
        (figure["median_ns"], figure["interval_ns"]) = (json!(ns), json!([ns, ns]));
        sandbox.write("new.json", run.to_string());
        let ran = sandbox.run("compare old.json new.json");
        ran.says(&format!("emulated: {situation} is slower"))
            .says("0.50x");
        assert_eq!(statuses(&sandbox, "old.json new.json"), [1, 1]);
        assert_eq!(statuses(&sandbox, "new.json old.json"), [0, 0]);

        let mut reference = run["cases"][4]["reference"].clone();
        reference["adds_per_second"] = json!(reference["adds_per_second"].as_f64().unwrap() / 2.0);
        run["cases"][4][situation]["reference"] = reference;
        sandbox.write("new.json", run.to_string());
        sandbox.run("compare old.json new.json").exits(0);
    }
}

/// A run of one whole buffer, with this algorithm and these microseconds in the caches and cold.
fn one_buffer(algorithm: &str, [warm, cold]: [f64; 2]) -> String {
    let mut run: Value =
        serde_json::from_str(include_str!("../data/format-1-buffers.json")).unwrap();
    let cases = run["cases"].as_array_mut().unwrap();
    cases.retain(|case| case["schedule"].is_object());
    cases.truncate(1);
    let (case, cold_ns) = (&mut cases[0], cold * 1e3);
    case["schedule"]["algorithm"] = algorithm.into();
    case["samples_ns"] = json!(vec![(warm * 1e3) as u64; 20]);
    case["cold"] = json!({
        "median_ns": cold_ns,
        "interval_ns": [cold_ns, cold_ns],
        "elements": case["elements"],
        "samples": 20,
    });
    run.to_string()
}

#[test]
fn another_schedule_that_ties_is_no_regression_but_one_that_loses_is() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", one_buffer("direct", [13.01, 23.83]));
    for (algorithm, times, exit) in [
        ("pipelined", [13.92, 21.40], 0),
        ("pipelined", [12.3, 26.5], 0),
        ("pipelined", [14.9, 21.40], 1),
        ("pipelined", [13.01, 25.0], 1),
        ("direct", [13.92, 21.40], 1),
    ] {
        sandbox.write("new.json", one_buffer(algorithm, times));
        let ran = sandbox.run("compare old.json new.json");
        assert_eq!(statuses(&sandbox, "old.json new.json"), [exit; 2]);
        assert_eq!(ran.out.contains("traded"), exit == 0, "{}", ran.out);
    }
}

#[test]
fn a_figure_that_cannot_be_compared_is_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", include_str!("../data/situations.json"));
    let mut run = sandbox.json("old.json");
    run["cases"][4]["once"]["elements"] = 1024.into();
    run["cases"][5]["latency"] = Value::Null;
    sandbox.write("new.json", run.to_string());
    let ran = sandbox.run("compare old.json new.json");
    ran.says("No verdict on 2 other figures");
    assert_eq!(statuses(&sandbox, "old.json new.json"), [0, 1]);
}

#[test]
fn a_figure_from_a_shared_device_gets_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", at_speeds(1.0, 1.0, 0.001, 1.0).to_string());
    let mut new = at_speeds(0.7, 1.0, 0.001, 1.0);
    for case in new["cases"].as_array_mut().unwrap() {
        case["warnings"] = json!(["another program interrupted it"]);
        case["warning_kinds"] = json!(["shared_device"]);
    }
    sandbox.write("new.json", new.to_string());
    for files in ["old.json new.json", "new.json old.json"] {
        let ran = sandbox.run(&format!("compare {files}"));
        ran.says("0 slower, 0 faster")
            .says("12 more, since another program");
        assert_eq!(statuses(&sandbox, files), [0, 1]);
    }
    let ran = sandbox.run("--headless --open new.json").says("no verdict");
    assert!(!ran.out.contains("ship tuned"), "{}", ran.out);
    sandbox.run("export new.json").exits(2).says("name a case");
}

#[test]
fn another_model_of_device_is_compared_as_it_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", at_speeds(1.0, 1.0, 0.001, 1.0).to_string());
    let mut other = at_speeds(0.7, 0.7, 0.001, 1.0);
    other["device"]["name"] = "A smaller GPU".into();
    sandbox.write("new.json", other.to_string());
    let ran = sandbox.run("compare old.json new.json");
    ran.exits(1).says("12 slower");
}

#[test]
fn ignore_pairs_cases_that_differ_in_those_axes() {
    let sandbox = edited(|_| {});
    sandbox.write(
        "new.json",
        SAVED
            .replace("-dxc-", "-shaderc-")
            .replace("\"compiler\": \"dxc\"", "\"compiler\": \"shaderc\""),
    );
    sandbox
        .run("compare old.json new.json")
        .exits(2)
        .says("--ignore");
    sandbox
        .run("compare old.json new.json --ignore layout")
        .exits(2);
    sandbox
        .run("compare old.json new.json --ignore Compiler,subgroup --strict")
        .exits(0)
        .says("12 the same");
    sandbox
        .run("compare old.json new.json --ignore compiler,variant")
        .exits(2)
        .says("matches both");
    sandbox
        .run("compare old.json old.json --ignore items,variant")
        .exits(0)
        .says("12 the same");
    sandbox
        .run("compare old.json new.json --ignore compilr")
        .exits(2)
        .says("similar value exists: 'compiler'");
}

#[test]
fn the_largest_runs_are_compared_in_little_memory() {
    let sandbox = Sandbox::new();
    let mut case = serde_json::from_str::<Value>(SAVED).unwrap()["cases"][2].take();
    case["id"] = format!("{}-NUMBER", text(&case, "id")).into();
    case["workgroup"] = json!("NUMBER");
    let case = case.to_string().replace("\"NUMBER\"", "NUMBER");
    let mut file = BufWriter::new(std::fs::File::create(sandbox.path("run.json")).unwrap());
    for number in 0..100_000 {
        let lead = if number == 0 {
            "{\"format\": 1, \"cases\": ["
        } else {
            ","
        };
        write!(
            file,
            "{lead}{}",
            case.replace("NUMBER", &number.to_string())
        )
        .unwrap();
    }
    write!(file, "]}}").unwrap();
    drop(file);
    let ran = sandbox
        .finish(sandbox.spawn(sandbox.capped(300_000, "compare run.json run.json")))
        .exits(0)
        .says("100000 the same");
    // The table is put together from pieces, whose columns must line up.
    let rows = ran.out.lines().filter(|line| line.ends_with("same"));
    assert_eq!(
        rows.map(str::len)
            .collect::<std::collections::HashSet<_>>()
            .len(),
        1
    );
}

#[test]
fn a_validation_layer_error_outside_any_case_fails_the_gate() {
    let sandbox = edited(|run| run["layer_errors"] = 2.into());
    sandbox
        .run("compare old.json new.json")
        .exits(1)
        .says("The validation layer reported errors");
    assert_eq!(statuses(&sandbox, "new.json new.json"), [0, 1]);
    assert_eq!(statuses(&sandbox, "new.json old.json"), [0, 0]);
}
