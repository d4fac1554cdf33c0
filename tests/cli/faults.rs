//! Drivers and kernels that crash, hang or complain: each costs one case, and is no success.

use serde_json::Value;

use crate::own_kernels::kernel;
use crate::support::*;

const TWO: &str = "--op plus --scan inclusive --items 1,2 --elements 4096 --max-time 0.01 \
    --json run.json";
/// The second of those six cases.
const TARGET: &str = "-i1-*-emulated";

fn faulty(behaviours: &str, target: &str) -> Sandbox {
    Sandbox::new()
        .with_fake_driver(behaviours)
        .with("FAKE_TARGET", target)
}

/// Each case's cause, or `pass`.
fn outcomes(sandbox: &Sandbox) -> String {
    let cases = sandbox.cases("run.json");
    let outcomes: Vec<_> = cases
        .iter()
        .map(|case| case["cause"].as_str().unwrap_or(text(case, "status")))
        .collect();
    outcomes.join(" ")
}

#[test]
fn each_fault_of_a_driver_costs_one_case() {
    let faults = [
        ("lose-device", "crashed", 1, "the device was lost"),
        ("crash", "crashed", 1, "SIGABRT"),
        ("crash-in-creation", "crashed", 1, "SIGABRT"),
        ("refuse", "error", 3, "can't create the pipeline"),
        ("skip-dispatches", "error", 3, "stored no lane indices"),
    ];
    for (fault, cause, status, words) in faults {
        for mode in ["--validate", "--headless"] {
            let sandbox = faulty(fault, TARGET);
            sandbox
                .run(&format!("{mode} {TWO} --csv run.csv"))
                .exits(status)
                .says(words);
            assert_eq!(
                outcomes(&sandbox),
                format!("pass {cause} pass pass pass pass"),
                "{fault}"
            );
            assert_eq!(sandbox.json("run.json")["partial"], false);
            let sheet = sandbox.read("run.csv");
            assert!(
                sheet
                    .lines()
                    .nth(2)
                    .unwrap()
                    .contains(&format!(",{cause},"))
            );
        }
    }
}

#[test]
fn a_driver_that_hangs_costs_one_case() {
    let sandbox = faulty("hang", TARGET);
    sandbox
        .run(&format!("--validate {TWO} --device-timeout 5"))
        .exits(1)
        .says("didn't finish in 5 s");
    assert_eq!(outcomes(&sandbox), "pass hung pass pass pass pass");
}

#[test]
fn a_kernel_that_runs_away_costs_its_own_case() {
    let sandbox = Sandbox::new();
    sandbox.write("a_runaway.hlsl", runaway());
    sandbox.write("b_right.hlsl", kernel("", ""));
    let flags = "--validate --op plus --scan inclusive --items 1 --variant native --elements 2^22 \
        --kernel a_runaway.hlsl --kernel b_right.hlsl --no-simulate --device-timeout 5 --json run.json";
    sandbox.run(flags).exits(1);
    assert_eq!(outcomes(&sandbox), "pass hung pass");
}

/// Lavapipe ends the loop after 65,535 passes, which takes minutes for millions of elements.
pub fn runaway() -> String {
    let spin = "[loop] for (uint step = 0; step < bench.one; step += step) {\n\
                items[0] = items[0] * 3 + WaveReadLaneAt(items[0], (lane + 1) % SUBGROUP_SIZE);\n}";
    kernel(spin, "")
}

/// Far outside shared memory at two items, which takes lavapipe down. Right at one.
pub fn wild_write() -> String {
    // In many places, since any one of them may happen to be mapped.
    let write = "for (uint far = 31; far > 0; far--) {\n\
                     room[(ITEMS - 1) * far * 0xF12340 * bench.one + lane] = 0;\n\
                 }\n\
                 GroupMemoryBarrierWithGroupSync();\nitems[0] += room[lane];";
    format!("groupshared uint room[64];\n{}", kernel(write, ""))
}

#[test]
fn a_kernel_that_crashes_lavapipe_fails_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("wild.hlsl", wild_write());
    let flags = TWO.replace("1,2", "2,1");
    sandbox
        .run(&format!(
            "--headless {flags} --variant native --kernel wild.hlsl --no-simulate"
        ))
        .exits(1)
        .says("-wild the driver crashed");
    assert_eq!(outcomes(&sandbox), "pass crashed pass pass");
}

#[test]
fn a_device_that_cannot_be_opened_again_ends_the_run() {
    let sandbox = faulty("lose-device,stay-lost", "-i2-*-native");
    sandbox
        .run(&format!("--validate {TWO}"))
        .exits(3)
        .says("the device can't be opened again");
    assert_eq!(outcomes(&sandbox), "pass pass pass crashed");
    assert_eq!(sandbox.json("run.json")["partial"], true);
}

#[test]
fn a_fast_miscompiled_form_fails_and_a_right_one_is_timed() {
    let sandbox = faulty("miscompile-one", "-tuned");
    sandbox
        .run(&format!(
            "--headless {ONE} --variant tuned --tune search --max-time 0.01 --json run.json"
        ))
        .exits(1)
        .says("never written");
    let [tuned, wrong] = &sandbox.cases("run.json")[..] else {
        panic!("{}", sandbox.read("run.json"))
    };
    assert!(tuned["median_ns"].is_u64() && tuned["form"] != wrong["form"]);
    assert_eq!(
        (text(wrong, "variant"), text(wrong, "cause")),
        (format!("tuned.{}", text(wrong, "form")).as_str(), "wrong")
    );
}

#[test]
fn an_error_from_the_validation_layer_is_an_error_of_its_case_or_else_of_the_run() {
    // Eleven alike and more, since the layer would fall silent after ten.
    let many = "--op plus --items 1,2,3,4 --variant native --elements 4096 --json run.json";
    for (flags, target, expected) in [
        (TWO, TARGET, "pass error pass pass pass pass".to_owned()),
        (many, "-native", ["error"; 12].join(" ")),
        (TWO, "width", ["pass"; 6].join(" ")),
    ] {
        let sandbox = faulty("upset-layer", target);
        let ran = sandbox.run(&format!("--validate {flags} --validation-layer"));
        assert_eq!(
            (ran.status, outcomes(&sandbox)),
            (Some(3), expected),
            "{}",
            ran.err
        );
        assert!(ran.err.contains("validation layer: ") && ran.err.contains("vkCmdPushConstants"));
        assert_ne!(sandbox.json("run.json")["layer_errors"], Value::Null);
    }
}

#[test]
fn a_build_that_fails_is_an_error_for_a_case_and_for_one_form() {
    let sandbox = Sandbox::new();
    // Fails the first time that it is asked to optimize, unless the folder `failed` is there.
    let script = format!(
        "case \"$*\" in *\" -O \"*) mkdir failed 2>/dev/null && exit 1;; esac\n\
         exec {} \"$@\"\n",
        on_path("spirv-opt").unwrap().display()
    );
    let cache = sandbox.path("cache");
    let sandbox = sandbox
        .with_tool("spirv-opt", &script)
        .with("SUBGROUP_BENCH_CACHE", cache.display());

    // The harness's own kernels go into the cache.
    let flags = "--validate --op plus --scan inclusive --elements 4096 --json run.json";
    sandbox.write("failed/file", "");
    sandbox
        .run(&format!("{flags} --items 1 --variant native"))
        .exits(0);
    for (axes, expected) in [
        ("--items 1,2 --variant native", "pass error"),
        ("--items 1 --variant tuned --tune search", "error"),
    ] {
        std::fs::remove_dir_all(sandbox.path("failed")).unwrap();
        sandbox
            .run(&format!("{flags} {axes}"))
            .exits(3)
            .says("1 case should have run")
            .says("the build failed");
        assert_eq!(outcomes(&sandbox), expected);
    }
}

#[test]
fn running_out_of_address_space_is_no_kernels_fault() {
    let sandbox = faulty("crash,hoard-memory", TARGET);
    let mut capped = sandbox.capped(8_000_000, &format!("--validate {TWO}"));
    capped.env("RAYON_NUM_THREADS", "2");
    let ran = sandbox
        .finish(sandbox.spawn(capped))
        .exits(3)
        .says("out of host memory");
    assert!(!ran.out.contains("FAIL"));

    let sandbox = Sandbox::new();
    let capped = sandbox.capped(
        400_000,
        "--headless --op plus --scan inclusive --items 1 --elements 2^25",
    );
    sandbox.finish(sandbox.spawn(capped)).exits(3);
}
