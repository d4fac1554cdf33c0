//! Kernels that count on what Vulkan doesn't promise, and others like them that don't.

use serde_json::json;

use crate::simulator::{AXES, kernel, validate};
use crate::support::*;

const SUM: &str = "items[0] = subgroupInclusiveAdd(items[0]);";
const SHARED: &str = "shared uint room[WORKGROUP_SIZE], flag;";
/// A branch by lane that no optimizer can flatten.
const PARTS: &str = "if (lane == 1u) room[gl_LocalInvocationIndex] = 1u;";

fn simulate(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.run(&format!(
        "simulate {AXES} --subgroup 4,16 --kernel mine.comp --json run.json {flags}"
    ))
}

/// Kernels that a device gets right, each with its flags and what it counts on.
fn kernels() -> Vec<(String, &'static str, &'static str)> {
    let waits = |waiter: &str, setter: &str| {
        format!(
            "if (gl_LocalInvocationIndex == 0u) flag = 0u;\nbarrier();\n\
             if (gl_SubgroupID == {setter}) atomicExchange(flag, 1u);\n\
             for (uint polls = 0u; gl_SubgroupID == {waiter} && atomicOr(flag, 0u) == 0u; ++polls) {{}}\nbarrier();\n{SUM}"
        )
    };
    let by_subgroup = |body: &str| format!("if (gl_SubgroupID % 2u == 0u) {{ {body} }} else {SUM}");
    let by_index = "uint sum = subgroupInclusiveAdd(items[0]);\nitems[0] = subgroupShuffle(sum, gl_LocalInvocationIndex % SUBGROUP_SIZE);";
    vec![
        (by_index.into(), "", "invocation-order"),
        // On a path that only small numbers take.
        (
            format!(
                "if (subgroupBallotBitCount(subgroupBallot(items[0] - 4u < 4u)) == SUBGROUP_SIZE) {{ {by_index} }} else {SUM}"
            ),
            "",
            "invocation-order",
        ),
        (
            format!("{PARTS}\n{SUM}"),
            "--active return",
            "reconvergence",
        ),
        (
            format!("{PARTS}\n{SUM}"),
            "--active branch",
            "reconvergence",
        ),
        (by_subgroup(&format!("{PARTS} {SUM}")), "", "reconvergence"),
        (
            format!(
                "for (uint turn = 0u; turn < 2u * bench.one; ++turn) {{\nif (turn == 1u) {SUM}\nif (lane == 1u) continue;\nroom[gl_LocalInvocationIndex] = turn;\n}}"
            ),
            "",
            "reconvergence",
        ),
        // A whole workgroup does meet again, and some operations are right for any lanes.
        (format!("{PARTS}\n{SUM}"), "", ""),
        (format!("if (bench.one == 1u) {{ {PARTS} {SUM} }}"), "", ""),
        (by_subgroup(&format!("{SUM} {PARTS}")), "", ""),
        (
            by_subgroup(&format!(
                "{SUM} {PARTS} if (subgroupMax(lane) > 999u * bench.one) items[0] = 0u;"
            )),
            "",
            "",
        ),
        (waits("0u", "1u"), "", "forward-progress"),
        (waits("1u", "0u"), "", "forward-progress"),
        (
            waits("1u", "0u").replace("== 0u; ++polls", "== 0u && polls < 5000u; ++polls"),
            "",
            "",
        ),
    ]
}

#[test]
fn simulate_fails_on_each_by_name_until_it_is_accepted() {
    let sandbox = Sandbox::new();
    for (body, flags, name) in kernels() {
        sandbox.write("mine.comp", kernel(SHARED, &body));
        if name.is_empty() {
            simulate(&sandbox, flags).exits(0);
            assert!(sandbox.cases("run.json")[0]["assumes"].is_null(), "{body}");
            continue;
        }
        let says = format!("counts on {name}, which Vulkan doesn't promise");
        simulate(&sandbox, flags)
            .exits(1)
            .says(&says)
            .says(&format!("--assume {name} accepts"));
        let case = &sandbox.cases("run.json")[0];
        assert_eq!(
            (&case["cause"], &case["assumes"]),
            (&json!("undefined"), &json!([name])),
            "{body}"
        );
        simulate(&sandbox, &format!("{flags} --assume {name}"))
            .exits(0)
            .says(&says);
    }
}

#[test]
fn reconvergence_is_shown_at_its_line_and_may_be_asked_for() {
    let sandbox = Sandbox::new();
    let body = format!("if (gl_SubgroupID % 2u == 0u) {{\n{PARTS}\n{SUM}\n}} else {SUM}");
    sandbox.write("mine.comp", kernel(SHARED, &body));
    simulate(&sandbox, "")
        .exits(1)
        .says("mine.comp:5) takes a subgroup operation without the others");
    let asks = "#extension GL_EXT_subgroup_uniform_control_flow : require\n\
                void main() [[subgroup_uniform_control_flow]] {}\n";
    sandbox.write("mine.comp", asks.to_owned() + &kernel(SHARED, &body));
    simulate(&sandbox, "").exits(0);
}

#[test]
fn accepting_one_hides_neither_another_nor_a_fault() {
    let sandbox = Sandbox::new();
    let [order, waits] = [0, 10].map(|index| kernels().swap_remove(index).0);
    sandbox.write("mine.comp", kernel(SHARED, &waits.replace(SUM, &order)));
    simulate(&sandbox, "--assume invocation-order")
        .exits(1)
        .says("counts on forward-progress");
    sandbox.write(
        "run.toml",
        "assume = ['forward-progress', 'Invocation-Order']",
    );
    simulate(&sandbox, "--config run.toml")
        .exits(0)
        .says("counts on invocation-order and forward-progress");
    sandbox.write(
        "mine.comp",
        kernel(SHARED, &format!("{order}\nflag = lane;")),
    );
    simulate(&sandbox, "--config run.toml")
        .exits(1)
        .says("the simulator found a race on `flag`");
    simulate(&sandbox, "--assume order")
        .exits(2)
        .says("invocation-order");
}

#[test]
fn a_device_passes_a_kernel_whose_assumptions_hold_there_and_names_them() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.comp", kernel(SHARED, &kernels()[0].0));
    validate(&sandbox, "--kernel mine.comp").exits(0).says(
        "mine counts on invocation-order, which Vulkan doesn't promise. It held on this device",
    );
    let cases = sandbox.cases("run.json");
    assert_eq!(
        [&cases[0]["assumes"], &cases[1]["assumes"]],
        [&json!(null), &json!(["invocation-order"])]
    );
}

#[test]
fn a_last_subgroup_that_is_not_full_is_tried() {
    let sandbox = Sandbox::new();
    sandbox.run("init .").exits(0);
    let axes = "simulate --op plus --scan reduce --items 2 --workgroup 24 --elements 64";
    let compilers = format!("--compiler {}", compilers());
    sandbox
        .run(&format!(
            "{axes} {compilers} --kernel my_scan.hlsl --input buffer,inline"
        ))
        .exits(0)
        .says("my_scan is clean at 4, 8, 16, 32, 64 and 128 lanes.");

    let from_last = "items[0] = items[1] = subgroupShuffle(subgroupInclusiveAdd(items[0] + items[1]), SUBGROUP_SIZE - 1);";
    sandbox.write("last.comp", kernel("", from_last));
    sandbox
        .run(&format!("{axes} --kernel last.comp"))
        .exits(1)
        .says("counts on full-subgroups")
        .says("last fails at 16, 32, 64 and 128 lanes, and is clean at 4 and 8 lanes.");
    sandbox
        .run(&format!(
            "{axes} --kernel last.comp --assume full-subgroups"
        ))
        .exits(0)
        .says("last is clean at 4 and 8 lanes.");

    sandbox.write(
        "racy.comp",
        kernel(SHARED, "flag = lane;\nitems[0] = flag;"),
    );
    let racy = sandbox.run(&format!("{axes} --subgroup 16 --kernel racy.comp"));
    racy.exits(1).says("the simulator found a race on `flag`");

    // Rounded down, the array has no room for the last subgroup, or none at all.
    let totals = |count| {
        let body = "uint sum = subgroupAdd(items[0] + items[1]);\nif (subgroupElect()) totals[gl_SubgroupID] = sum;\nbarrier();\n\
                    sum = 0u;\nfor (uint at = 0u; at < gl_NumSubgroups; ++at) sum += totals[at];\nbarrier();\nitems[0] = items[1] = sum;";
        sandbox.write(
            "totals.comp",
            kernel(
                &format!("shared uint totals[{count} / SUBGROUP_SIZE];"),
                body,
            ),
        );
        sandbox.run(&format!("{axes} --scope workgroup --kernel totals.comp"))
    };
    totals("(WORKGROUP_SIZE + SUBGROUP_SIZE - 1)")
        .exits(0)
        .says("6 passed");
    totals("WORKGROUP_SIZE")
        .exits(1)
        .says("an overrun of `totals`")
        .says("doesn't compile for a workgroup whose last subgroup isn't full");
}
