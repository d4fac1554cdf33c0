//! The real shaders at widths that lavapipe doesn't have, in the interpreter.

use serde_json::Value;

use crate::interpreter::{self, GARBAGE};
use crate::own_kernels::kernel;
use crate::support::*;

/// Whether a module gives the documented output, by the documented rule between rounds.
fn is_right(case: &Value, module: &[u32], loops: u32) -> bool {
    let (subgroup, workgroup) = (number(case, "subgroup"), number(case, "workgroup"));
    let mut rng = fastrand::Rng::with_seed(1);
    let input: Vec<_> = (0..workgroup * number(case, "items"))
        .map(|_| rng.u32(..))
        .collect();
    let constants = [0, 0, 0, 0, 0, 0, 0, loops, 1, 1, 1, workgroup as u32];
    let module = rspirv::dr::load_words(module).unwrap();
    let output = interpreter::run(&module, subgroup, workgroup, &constants, &input);
    // A lane that left has stored nothing, and counts as zeros.
    let has_left = |&result: &u32| case["active"] != "all" && result == GARBAGE;
    let scan = |values: &[u32]| {
        let pairs = values.iter().zip(&output);
        let kept = pairs.map(|(&value, result)| if has_left(result) { 0 } else { value });
        plain_scan(case, &kept.collect::<Vec<_>>())
    };
    let (mut keys, mut expected) = (input.clone(), scan(&input));
    for _ in 1..loops {
        let straight = case["op"] == "plus" && case["scan"] == "inclusive";
        keys = keys
            .iter()
            .zip(expected)
            .map(|(key, result)| {
                if straight {
                    result
                } else {
                    key.rotate_right(1).wrapping_add(result)
                }
            })
            .collect();
        expected = scan(&keys);
    }
    let mut pairs = output.iter().zip(&expected);
    output.iter().filter(|result| has_left(result)).count() < output.len() * 3 / 4
        && pairs.all(|(result, expected)| has_left(result) || result == expected)
}

/// The ids of the cases that come out wrong.
fn wrong_cases(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    sandbox
        .run(&format!("compile --out out --json build.json {flags}"))
        .exits(0)
        .says("0 skipped");
    let wrong = |case: &Value| {
        !is_right(
            case,
            &sandbox.words(&format!("out/{}.spv", text(case, "id"))),
            11,
        )
    };
    sandbox
        .cases("build.json")
        .iter()
        .filter(|case| wrong(case))
        .map(|case| text(case, "id").to_owned())
        .collect()
}

#[test]
fn every_op_kind_and_variant_at_64_and_128_lanes() {
    for axes in [
        "--subgroup 128 --items 1",
        "--subgroup 64 --items 3 --scope workgroup --workgroup 320",
    ] {
        assert_eq!(
            wrong_cases(
                &Sandbox::new(),
                &format!("{axes} --compiler {}", compilers())
            ),
            [""; 0]
        );
    }
}

#[test]
fn every_tuned_form_at_64_and_128_lanes() {
    for axes in [
        "--subgroup 64 --op plus --scan inclusive --items 17",
        "--subgroup 128 --op ballot --scan exclusive --items 2 --scope workgroup --workgroup 640 --layout vector",
    ] {
        assert_eq!(
            wrong_cases(
                &Sandbox::new(),
                &format!("{axes} --variant tuned --tune all")
            ),
            [""; 0]
        );
    }
}

#[test]
fn inactive_lanes_and_ordered_accesses_at_32_to_128_lanes() {
    let some = "--active return,tail --items 2 --variant native,emulated --workgroup 512";
    let ordered = "--layout ordered --items 3,8,20 --variant tuned --workgroup 256";
    for axes in [
        format!("{some} --subgroup 64,128 --scan exclusive,reduce"),
        format!("{ordered} --subgroup 32,64,128 --op plus --scan inclusive"),
    ] {
        assert_eq!(wrong_cases(&Sandbox::new(), &axes), [""; 0]);
    }
}

#[test]
fn a_scan_that_is_not_told_the_width_at_32_to_128_lanes() {
    let sandbox = Sandbox::new();
    sandbox.write("any.hlsl", include_str!("../data/any_lanes.hlsl"));
    let axes = "--op plus --scan inclusive --items 1 --active all,return --subgroup 32,64,128";
    let flags = format!("{axes} --workgroup 512 --variant native --kernel any.hlsl");
    assert_eq!(wrong_cases(&sandbox, &flags), [""; 0]);
}

#[test]
fn the_most_items() {
    let flags = format!(
        "--subgroup 128 --workgroup 128 --op plus --scan exclusive --items 63,64 --variant tuned --compiler {}",
        compilers()
    );
    assert_eq!(wrong_cases(&Sandbox::new(), &flags), [""; 0]);
}

#[test]
fn a_kernel_that_assumes_32_lanes_is_caught() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "narrow.hlsl",
        kernel("", "").replace("scan_lane(lane,", "scan_lane(lane & 31,"),
    );
    let wrong = wrong_cases(
        &sandbox,
        "--subgroup 32,64 --op plus --scan inclusive --items 1 --variant native --kernel narrow.hlsl",
    );
    assert!(
        matches!(&wrong[..], [id] if id.contains("-s64-") && id.ends_with("narrow")),
        "{wrong:?}"
    );
}
