//! `--compiler wgsl`, and kernel files in WGSL.

use super::runtimes::on_current_lavapipe;
use crate::support::*;

const KERNEL: &str = include_str!("../../data/kernels/prefix_sum.wgsl");
const MINE: &str = "--validate --kernel mine.wgsl --variant native --elements 3072";

fn passed(sandbox: &Sandbox) -> usize {
    let cases = sandbox.cases("run.json");
    cases.iter().filter(|case| case["status"] == "pass").count()
}

#[test]
fn a_sample_of_every_kind_of_work_passes() {
    let types =
        "--type u32,i32,f32,f16,u32x2,f32x3,f32x4 --segments 0,5 --op plus,ballot,min,xor,affine";
    for (lanes, axes, least) in [
        (
            4,
            format!(
                "{types} --scope subgroup,workgroup --items 1,3 --layout vector,ordered --sample 6"
            ),
            6,
        ),
        (
            16,
            format!(
                "{types} --scope device --scan exclusive,reduce,total --variant tuned --sample 6"
            ),
            3,
        ),
        (
            8,
            "--scope device --op sort,compact --values u32 --items 4 --variant tuned".into(),
            2,
        ),
    ] {
        let sandbox = Sandbox::new().with_lanes(lanes);
        let flags =
            "--validate --compiler wgsl --elements 3072 --forms 1 --seed 32 --json run.json";
        sandbox.run(&format!("{flags} {axes}")).exits(0);
        assert!(passed(&sandbox) >= least, "{axes}");
    }
}

#[test]
fn halves_pass_at_each_scope() {
    let axes = "--type f16 --op plus --scan exclusive --scope subgroup,workgroup,device --items 8 --variant tuned";
    Sandbox::new()
        .run(&format!(
            "--validate --compiler wgsl {axes} --forms 1 --elements 4096"
        ))
        .exits(0)
        .says("3 passed");
}

#[test]
fn a_driver_that_checks_buffers_is_left_to_and_the_validation_layer_agrees() {
    let Some(sandbox) = on_current_lavapipe().map(Sandbox::with_current_layer) else {
        return;
    };
    let axes = "--compiler wgsl --op plus --scan inclusive --items 2 --variant native --scope workgroup --segments 5 \
                --elements 4096 --json run.json";
    sandbox
        .run(&format!("--validate --validation-layer {axes}"))
        .exits(0)
        .says("1 passed");
    let size = || {
        number(
            &sandbox.cases("run.json")[0]["build"]["after"],
            "instructions",
        )
    };
    let left_to_the_driver = size();
    sandbox
        .run(&format!("compile --subgroup 8 --out spv {axes}"))
        .exits(0);
    assert!(left_to_the_driver < size());
}

/// Nothing else in the run makes the buffers longer than this case asks for.
#[test]
fn the_last_elements_are_read_where_they_fill_no_vector() {
    let axes = "--scope device --op compact --variant tuned --tune off --elements 50003";
    Sandbox::new()
        .run(&format!("--validate --compiler wgsl {axes}"))
        .exits(0)
        .says("1 passed");
}

#[test]
fn it_is_simulated_at_widths_that_lavapipe_lacks() {
    let sandbox = Sandbox::new();
    let axes =
        "--op ballot --scan inclusive --items 1 --scope workgroup --subgroup 64,128 --forms 1";
    sandbox
        .run(&format!("simulate --compiler wgsl {axes} --json run.json"))
        .exits(0);
    assert_eq!(passed(&sandbox), 6);
}

#[test]
fn a_kernel_has_wgpus_checks_and_no_optimizer() {
    let sandbox = Sandbox::new();
    let axes =
        "--op plus --scan inclusive --items 1 --variant native --subgroup 32 --scope workgroup";
    sandbox
        .run(&format!(
            "compile --compiler wgsl {axes} --out spv --json run.json"
        ))
        .exits(0);
    let file = format!("spv/{}.spv", text(&sandbox.cases("run.json")[0], "id"));
    let code = sandbox
        .finish(sandbox.spawn(sandbox.program("spirv-dis", &file)))
        .exits(0)
        .out;
    // The buffer's length, the limit on a loop, and a function that wasn't inlined.
    for wanted in [
        "OpArrayLength",
        "uint_4294967295 %uint_4294967295",
        "OpFunctionCall",
    ] {
        assert!(code.contains(wanted), "no {wanted}");
    }
    let lock = include_str!("../../../Cargo.lock").replace("\r\n", "\n");
    let version = &sandbox.json("run.json")["tools"]["naga"];
    assert!(
        lock.contains(&format!("name = \"naga\"\nversion = {version}")),
        "{version}"
    );
}

#[test]
fn what_wgsl_lacks_is_skipped_with_the_reason() {
    let flags = "--op min --scan inclusive --items 1 --type u32,u64 --variant native,emulated --elements 1024";
    Sandbox::new()
        .run(&format!("--validate --compiler wgsl {flags}"))
        .exits(0)
        .says("WGSL has no native min scan")
        .says("WGSL has no u64")
        .says("1 passed");
}

#[test]
fn a_kernel_file_runs_beside_its_own_main_and_takes_defines() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.wgsl", KERNEL);
    sandbox
        .run(&format!("{MINE} --define SHIFT=0x0u --type u32,f32"))
        .exits(0)
        .says("8 passed");
    sandbox
        .run(&format!("{MINE} --scan inclusive"))
        .exits(1)
        .says("tile 0, lane 0, item 0");

    // As a Windows editor saves it, and with a constant from the command.
    let saved = KERNEL
        .replace("override SHIFT = 1u;", "")
        .replace("enable subgroups", "enable f16, subgroups")
        .replace('\n', "\r\n");
    sandbox.write("mine.wgsl", format!("\u{feff}{saved}"));
    sandbox
        .run(&format!("{MINE} --define SHIFT=0 --scan inclusive"))
        .exits(0)
        .says("2 passed");
}

#[test]
fn a_kernel_files_mistakes_are_named_with_its_own_lines() {
    let sandbox = Sandbox::new();
    for (old, new, message) in [
        ("total += items[i]", "total += item[i]", "mine.wgsl:8:"),
        (
            "custom_scan",
            "my_scan",
            "the harness calls `fn custom_scan(items: ptr<function, array<Element, ITEMS>>, lane: u32)`",
        ),
        (
            "override SHIFT = 1u;",
            "const ITEMS = 3u;",
            "mine.wgsl:4 declares `ITEMS`",
        ),
        ("total += items[i]", "total += own[0][i]", "`own`"),
    ] {
        sandbox.write("mine.wgsl", KERNEL.replace(old, new));
        let ran = sandbox.run(&format!("{MINE} --scan inclusive --define SHIFT=0"));
        assert_ne!(ran.says(message).status, Some(0));
    }
}

#[test]
fn the_simulator_names_a_kernel_files_line() {
    let sandbox = Sandbox::new();
    let faulty = KERNEL.replace(
        "subgroupExclusiveAdd(total)",
        "subgroupShuffleUp(total, 1u)",
    );
    sandbox.write("mine.wgsl", faulty);
    sandbox
        .run("simulate --kernel mine.wgsl --variant native --scan inclusive --subgroup 8")
        .exits(1)
        .says("mine.wgsl:9");
}
