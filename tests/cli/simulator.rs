//! What the simulator finds in a user's kernel, and what it must leave alone.

use crate::support::*;

const AXES: &str = "--op plus --scan inclusive --items 1 --workgroup 32 --elements 64";
const SYNC: &str = "GroupMemoryBarrierWithGroupSync();";

/// Its body starts on line 3.
fn kernel(globals: &str, body: &str) -> String {
    format!("{globals}\nvoid custom_scan(inout Element items[ITEMS], uint lane) {{\n{body}\n}}\n")
}

fn validate(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.run(&format!(
        "--validate {AXES} --variant native --json run.json {flags}"
    ))
}

#[test]
fn each_kind_of_fault_is_named_with_its_variable_lanes_and_line() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let room = "groupshared uint room[32];";
    let total = "items[0] += WavePrefixSum(items[0]);";
    let faults = [
        // Lockstep hides this one from any device.
        (room, "room[lane] = items[0];\nitems[0] = room[lane ^ 1];".into(), "a race on `room[", ":4) reads it"),
        (room, format!("room[lane] = items[0]; {SYNC}\nitems[0] = room[31 - lane];\nroom[lane] = 0;"), "a race on `room[", ":5) writes it"),
        (room, format!("room[lane] = items[0]; {SYNC}\nitems[0] = room[31 - lane];"), "a race on `room[", "only after several rounds"),
        (room, format!("room[lane] = items[0]; DeviceMemoryBarrierWithGroupSync();\nitems[0] = room[31 - lane]; {SYNC}"), "a race on `room[", ":3) writes it"),
        (room, format!("room[0] = lane; {SYNC}\nitems[0] = room[0]; {SYNC}"), "a race on `room[0]`", "writes it, and lane 1"),
        (room, format!("if (lane == 0) room[0] = 0;\nInterlockedAdd(room[0], 1, items[0]); {SYNC}"), "a race on `room[0]`", "atomically"),
        (room, format!("room[lane] = items[0]; {SYNC}\nitems[0] = room[lane - 1]; {SYNC}"), "an overrun of `room`", ":4) uses index -1, and it has 32"),
        ("", "uint own[2] = {1, 2};\nitems[0] = own[lane % 3];".into(), "an overrun of", ":4) uses index 2, and it has 2"),
        ("", format!("if (lane % 8 < 4)\n{SYNC}"), "a barrier that not all reach", "lane 4 of subgroup 0 never"),
        ("", format!("if (lane < 8) return;\n{SYNC}"), "a barrier that not all reach", ":4) waits there"),
        (room, format!("if (lane > 0) room[lane] = 0; {SYNC}\nitems[0] += room[lane]; {SYNC}"), "reaches the output", ":4) reads `room` before anything is written"),
        ("", "items[0] = WaveReadLaneAt(items[0], lane % 8 + 1);".into(), "reaches the output", ":3) reads lane 8, which is out of range"),
        ("", "uint carry;\nfor (uint step = 0; step < lane * bench.one; ++step) carry += step;\nitems[0] += carry;".into(), "reaches the output", "never set"),
        (room, format!("if (WaveReadLaneAt(lane, lane % 8 - 1) < 99) room[lane] = 1; {SYNC} items[0] = room[lane]; {SYNC}"), "decides a branch", "reads lane -1"),
        (room, format!("room[lane] = 1; {SYNC}\nitems[0] = room[WaveReadLaneAt(lane, lane % 8 + 1) % 32]; {SYNC}"), "is used as an index", "out of range"),
    ];
    let sandbox = Sandbox::new();
    for (globals, body, kind, detail) in faults {
        sandbox.write("mine.hlsl", kernel(globals, &format!("{body} {total}")));
        let ran = validate(&sandbox, "--scope workgroup --kernel mine.hlsl");
        ran.exits(1).says(kind).says(detail);
        assert_eq!(sandbox.cases("run.json")[1]["cause"], "undefined", "{body}");
    }
}

#[test]
fn every_compiler_gives_the_name_and_the_line() {
    let sandbox = Sandbox::new();
    let body = "room[lane] = items[0];\nitems[0] = room[lane ^ 1];";
    for (file, space) in [
        ("a.hlsl", "groupshared"),
        ("b.comp", "shared"),
        ("c.slang", "groupshared"),
    ] {
        sandbox.write(file, kernel(&format!("{space} uint room[32];"), body));
    }
    let flags = format!(
        "--compiler {} --subgroup 8 --scope workgroup",
        all_compilers()
    );
    let kernels = "--kernel a.hlsl --kernel b.comp --kernel c.slang";
    for more in ["", "--optimize off", "--debug-info"] {
        sandbox
            .run(&format!(
                "simulate {AXES} {flags} {kernels} {more} --json run.json"
            ))
            .exits(1);
        for case in sandbox
            .cases("run.json")
            .iter()
            .filter(|case| case["status"] != "skipped")
        {
            let (reason, name) = (text(case, "reason"), text(case, "variant"));
            assert!(
                reason.contains("room[")
                    && reason.contains(&format!("{name}."))
                    && reason.contains(":4)"),
                "{case}"
            );
        }
    }
}

#[test]
fn an_endless_loop_never_reaches_the_device() {
    let sandbox = Sandbox::new()
        .with_fake_driver("crash-in-creation")
        .with("FAKE_TARGET", "-endless");
    sandbox.write("endless.hlsl", include_str!("../data/kernels/endless.hlsl"));
    validate(&sandbox, "--kernel endless.hlsl")
        .exits(1)
        .says("an endless loop")
        .says("endless.hlsl:4");
    assert_eq!(sandbox.cases("run.json")[1]["cause"], "hung");
    validate(&sandbox, "--kernel endless.hlsl --no-simulate")
        .exits(1)
        .says("the driver crashed");
}

#[test]
fn what_only_this_device_gets_right_fails() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let sandbox = Sandbox::new();
    // Subgroups add their totals in whatever order they come.
    let body = format!(
        "if (lane == 0) carry = 0; {SYNC}\nuint before = 0, total = WaveActiveSum(items[0]);\n\
         if (WaveIsFirstLane()) InterlockedAdd(carry, total, before);\n\
         items[0] += WavePrefixSum(items[0]) + WaveReadLaneFirst(before); {SYNC}"
    );
    sandbox.write("arrival.hlsl", kernel("groupshared uint carry;", &body));
    sandbox.write(
        "narrow.hlsl",
        kernel(
            "",
            "min16uint own = items[0];\nitems[0] = own + WavePrefixSum(items[0]);",
        ),
    );
    for flags in [
        "--scope workgroup --kernel arrival.hlsl",
        "--kernel narrow.hlsl",
    ] {
        validate(&sandbox, flags).exits(1);
    }
    validate(
        &sandbox,
        "--scope workgroup --kernel arrival.hlsl --no-simulate",
    )
    .exits(0);
}

#[test]
fn right_kernels_that_sail_close_are_clean() {
    let sandbox = Sandbox::new();
    let kernels = [
        // It branches on an undefined value, and throws the result away.
        (
            "discards",
            "",
            "uint value = items[0];\nfor (uint distance = 1u; distance < SUBGROUP_SIZE; distance *= 2u) {\n\
          uint below = subgroupShuffleUp(value, distance), both = value;\n\
          if (below != 0u) both += below;\n\
          if (both != value && lane / bench.one >= distance) value = both;\n}\nitems[0] = value;",
        ),
        (
            "either",
            "",
            "uint below = subgroupShuffleUp(subgroupInclusiveAdd(items[0]), 1u);\nif (!(below == 0u || lane / bench.one == 0u)) items[0] += below;",
        ),
        (
            "masks",
            "",
            "uint below = subgroupShuffleUp(subgroupInclusiveAdd(items[0]), 1u);\nitems[0] += below & (0u - uint(lane > 0u) * bench.one);",
        ),
        (
            "alike",
            "shared uint zero;",
            "zero = 0u;\nitems[0] = subgroupInclusiveAdd(items[0]) + zero;",
        ),
        (
            "staged",
            "shared uint room[WORKGROUP_SIZE];",
            "uint first = gl_SubgroupID * SUBGROUP_SIZE;\n\
          room[gl_LocalInvocationIndex] = items[0];\nsubgroupBarrier();\n\
          for (uint other = 0u; other < lane; ++other) items[0] += room[first + other];\nsubgroupBarrier();",
        ),
        // The first subgroup passes a value on through a flag, which the others wait for.
        (
            "flagged",
            "shared uint flag, zero;",
            "if (gl_LocalInvocationIndex == 0u) { flag = 0u; zero = 1u; }\nbarrier();\n\
          if (gl_LocalInvocationIndex == 0u) { zero = 0u; memoryBarrierShared(); atomicExchange(flag, 1u); }\n\
          subgroupBarrier();\nwhile (atomicOr(flag, 0u) == 0u) {}\nmemoryBarrierShared();\n\
          items[0] = subgroupInclusiveAdd(items[0]) + zero;\nbarrier();",
        ),
    ];
    let mut flags = format!("simulate {AXES} --subgroup 4,32 --optimize on,off");
    for (name, globals, body) in kernels {
        sandbox.write(&format!("{name}.comp"), kernel(globals, body));
        flags += &format!(" --kernel {name}.comp");
    }
    sandbox.run(&flags).exits(0).says("24 passed");
}

#[test]
fn an_unknown_instruction_is_a_notice_and_never_a_silent_pass() {
    let sandbox = Sandbox::new();
    let body = "items[0] = subgroupInclusiveAdd(items[0]) + uint(sin(float(lane)) > 2.0);";
    sandbox.write("sine.comp", kernel("", body));
    validate(&sandbox, "--kernel sine.comp")
        .exits(0)
        .says("may have gone unseen: the simulator doesn't know the function Sin");
    assert_eq!(
        sandbox.cases("run.json")[1]["warning_kinds"][0],
        "not_simulated"
    );
    sandbox
        .run(&format!("simulate {AXES} --subgroup 8 --kernel sine.comp"))
        .exits(3)
        .says("doesn't know the function Sin");
}

#[test]
fn a_subgroup_barrier_orders_only_the_lanes_that_come_to_it() {
    let sandbox = Sandbox::new();
    let source = |condition| {
        let body = format!(
            "uint own = gl_LocalInvocationIndex, sum = subgroupInclusiveAdd(items[0]);\n\
             room[own] = sum;\nif ({condition}) subgroupBarrier();\n\
             uint last = subgroupBallotFindMSB(subgroupBallot(true));\n\
             items[0] = sum + room[own - lane + last] - subgroupShuffle(sum, last);\nsubgroupBarrier();"
        );
        kernel("shared uint room[WORKGROUP_SIZE];", &body)
    };
    let flags = format!("simulate {AXES} --subgroup 8 --active all,branch,tail --kernel mine.comp");
    sandbox.write("mine.comp", source("true"));
    sandbox.run(&flags).exits(0);
    sandbox.write("mine.comp", source("subgroupElect()"));
    sandbox
        .run(&flags)
        .exits(1)
        .says("0 passed")
        .says("a race on `room[");
}

#[test]
fn a_long_loop_is_not_an_endless_one() {
    let sandbox = Sandbox::new();
    let body = "for (uint step = 0u; step < 30000u * bench.one; ++step) items[0] += step & (1u - bench.one);\n\
                items[0] = subgroupInclusiveAdd(items[0]);";
    sandbox.write("long.comp", kernel("", body));
    let ran = validate(&sandbox, "--kernel long.comp").says("too long to simulate");
    assert!(!ran.out.contains("endless"), "{}", ran.out);
    let rounds = "--subgroup 8 --variant emulated --loops 60000";
    sandbox.run(&format!("simulate {AXES} {rounds}")).exits(0);
}
