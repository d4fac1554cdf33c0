//! What the simulator finds in a user's kernel, and what it must leave alone.

use crate::support::*;

pub const AXES: &str = "--op plus --scan inclusive --items 1 --workgroup 32 --elements 64";
const SYNC: &str = "GroupMemoryBarrierWithGroupSync();";

/// Its body starts on line 3.
pub fn kernel(globals: &str, body: &str) -> String {
    format!("{globals}\nvoid custom_scan(inout Element items[ITEMS], uint lane) {{\n{body}\n}}\n")
}

pub fn validate(sandbox: &Sandbox, flags: &str) -> Ran {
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
        // An invocation's own atomic doesn't hide its plain access, nor those of others before it.
        (room, format!("if (lane == 7) room[0] = 0;\nif (lane < 8) InterlockedAdd(room[0], 1); {SYNC} items[0] += room[0] - 8; {SYNC}"), "a race on `room[0]`", ":3) writes it"),
        (room, format!("room[lane] = 0; {SYNC} if (lane == 7) items[0] += room[0];\nif (lane < 8) {{ InterlockedOr(room[0], 0); InterlockedAdd(room[0], 1); }} {SYNC}"), "a race on `room[0]`", ":3) reads it"),
        (room, format!("room[lane] = 0; {SYNC} if (lane < 8) InterlockedAdd(room[0], 1);\nif (lane == 0) items[0] += room[0] - 8; {SYNC}"), "a race on `room[0]`", ":4) reads it"),
        ("struct Halves { uint low : 16; uint high : 16; };", "Halves own; own.low = lane;\nitems[0] += own.high;".into(), "reaches the output", "lane 0"),
        (room, format!("room[lane] = items[0]; {SYNC}\nitems[0] = room[lane - 1]; {SYNC}"), "an overrun of `room`", ":4) uses index -1, and it has 32"),
        ("", "uint own[2] = {1, 2};\nitems[0] = own[lane % 3];".into(), "an overrun of", ":4) uses index 2, and it has 2"),
        ("", format!("if (lane % 8 < 4)\n{SYNC}"), "a barrier that not all reach", "lane 4 of subgroup 0 never"),
        ("", format!("if (lane < 8) return;\n{SYNC}"), "a barrier that not all reach", ":4) waits there"),
        (room, format!("if (lane > 0) room[lane] = 0; {SYNC}\nitems[0] += room[lane]; {SYNC}"), "reaches the output", ":4) reads `room` before anything is written"),
        ("", "items[0] = WaveReadLaneAt(items[0], lane % 8 + 1);".into(), "reaches the output", ":3) reads lane 8, which is out of range"),
        ("", "uint carry;\nfor (uint step = 0; step < lane * bench.one; ++step) carry += step;\nitems[0] += carry;".into(), "reaches the output", "never set"),
        (room, format!("if (WaveReadLaneAt(lane, lane % 8 - 1) < 99) room[lane] = 1; {SYNC} items[0] = room[lane]; {SYNC}"), "decides a branch", "reads lane -1"),
        (room, format!("room[lane] = 1; {SYNC}\nitems[0] = room[WaveReadLaneAt(lane, lane % 8 + 1) % 32]; {SYNC}"), "is used as an index", "out of range"),
        // Arithmetic doesn't clear an undefined value.
        ("", "items[0] += WaveReadLaneAt(items[0], lane % 8 - 1) * (bench.one - 1);".into(), "reaches the output", ":3) reads lane -1"),
        ("", "items[0] += WaveReadLaneAt(items[0], lane % 8 - 1) & (bench.one - 1);".into(), "reaches the output", ":3) reads lane -1"),
        ("", "items[0] = select(lane < 99 * bench.one, items[0], 7 / lane);".into(), "undefined behaviour: lane 0", ":3) divides an integer by zero"),
        ("", "items[0] = select(lane < 99 * bench.one, items[0], 7 % lane);".into(), "undefined behaviour: lane 0", ":3) divides an integer by zero"),
        ("", "items[0] = select(lane < 99 * bench.one, items[0], int(1u << 31) / -int(bench.one));".into(), "undefined behaviour", "the lowest integer by -1"),
        ("", "items[0] += int(lane) % -int(bench.one);".into(), "reaches the output", ":3) takes a signed remainder"),
        ("", "items[0] += uint(sqrt(float(lane) - 1) > 9);".into(), "reaches the output", ":3) gives a function a number"),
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
        (
            "discards",
            "",
            "uint value = items[0];\nfor (uint distance = 1u; distance < SUBGROUP_SIZE; distance *= 2u) {\n\
          uint both = value + subgroupShuffleUp(value, distance) / 1u;\n\
          if (lane / bench.one >= distance) value = both;\n}\nitems[0] = value;",
        ),
        // glslang works out both sides of so plain an `&&`.
        (
            "guards",
            "",
            "uint below = subgroupShuffleUp(subgroupInclusiveAdd(items[0]), 1u);\nif (lane > 0u && below != 0u) items[0] += below;",
        ),
        // One variable takes both halves of a vector in turn, while a neighbour writes the other.
        (
            "halves",
            "shared uvec2 pairs[WORKGROUP_SIZE];",
            "uint own = gl_LocalInvocationIndex, zero = 0u;\nuvec2 pair = uvec2(0u);\npairs[own] = pair;\nbarrier();\n\
          pair = pairs[own ^ 1u];\npairs[own].y = items[0] | 1u;\nif (lane < 3u) zero += pair.x;\nbarrier();\n\
          pair = pairs[own ^ 1u];\npairs[own].x = items[0] | 1u;\nif (lane < 3u) zero += uint(pair.y == 0u);\nbarrier();\n\
          items[0] = subgroupInclusiveAdd(items[0]) + zero;",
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
          room[first + lane] = items[0];\nsubgroupBarrier();\n\
          for (uint other = 0u; other < lane; ++other) items[0] += room[first + other];\nsubgroupBarrier();",
        ),
        (
            "zeroed",
            "#extension GL_EXT_null_initializer : require\nshared uint zero = {};",
            "items[0] = subgroupInclusiveAdd(items[0]) + zero;",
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
fn a_half_of_a_vector_that_is_used_still_races() {
    let sandbox = Sandbox::new();
    let halves = include_str!("../data/kernels/vector_halves.hlsl");
    sandbox.write(
        "other.hlsl",
        halves.replace("both[lane - d].xy", "both[lane - d].zy"),
    );
    let ran = sandbox.run("simulate --subgroup 8 --optimize on,off --kernel other.hlsl");
    ran.exits(1).says("a race on `both[").says("0 passed");
}

#[test]
fn a_release_and_an_acquire_must_each_cover_both_sides() {
    let sandbox = Sandbox::new();
    let barrier = |scope, semantics| {
        format!(
            "controlBarrier(gl_ScopeWorkgroup, gl_Scope{scope}, gl_StorageSemanticsShared, gl_Semantics{semantics});"
        )
    };
    let fence = |scope, semantics| {
        format!(
            "memoryBarrier(gl_Scope{scope}, gl_StorageSemanticsShared, gl_Semantics{semantics});"
        )
    };
    let bare = "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);";
    let (release, acquire) = (fence("Workgroup", "Release"), fence("Workgroup", "Acquire"));
    let flagged = |scope, store, load| {
        format!(
            "if (own == 0u) atomicStore(flag, 1u, gl_Scope{scope}, {store});\n\
             while (atomicLoad(flag, gl_Scope{scope}, {load}) == 0u) {{}}"
        )
    };
    let [releases, acquires] =
        ["Release", "Acquire"].map(|it| format!("gl_StorageSemanticsShared, gl_Semantics{it}"));
    let (no_release, no_acquire) = ("doesn't release", "has no acquire");
    let ways = [
        (barrier("Workgroup", "AcquireRelease"), ""),
        (format!("{release} {bare} {acquire}"), ""),
        (flagged("Workgroup", &releases[..], &acquires[..]), ""),
        (
            format!(
                "{release} {} {acquire}",
                flagged("Workgroup", "0, 0", "0, 0")
            ),
            "",
        ),
        (barrier("Subgroup", "AcquireRelease"), no_release),
        (barrier("Workgroup", "Acquire"), no_release),
        (barrier("Workgroup", "Release"), no_acquire),
        (
            format!("{} {bare} {acquire}", fence("Subgroup", "Release")),
            no_release,
        ),
        (
            format!("{release} {bare} {}", fence("Subgroup", "Acquire")),
            no_acquire,
        ),
        (
            format!("if (own == 1u) {release} {bare} {acquire}"),
            no_release,
        ),
        (flagged("Workgroup", &releases, "0, 0"), no_acquire),
        (flagged("Workgroup", "0, 0", &acquires), "a race on `zero`"),
        (
            flagged("Subgroup", &releases, &acquires),
            "a race on `flag`",
        ),
    ];
    for (between, fault) in ways {
        let body = format!(
            "uint own = gl_LocalInvocationIndex;\nif (own == 0u) {{ flag = 0u; zero = 1u; }}\nbarrier();\n\
             if (own == 0u) zero = 0u;\n{between}\nitems[0] = subgroupInclusiveAdd(items[0]) + zero;\nbarrier();"
        );
        sandbox.write("mine.comp", kernel("shared uint flag, zero;", &body));
        let assume = "--assume forward-progress,reconvergence";
        let ran = sandbox.run(&format!(
            "simulate {AXES} --subgroup 8 {assume} --kernel mine.comp"
        ));
        ran.exits(i32::from(!fault.is_empty())).says(fault);
    }
}

#[test]
fn what_the_optimizer_drops_or_moves_is_still_a_fault() {
    let sandbox = Sandbox::new();
    let faults = [
        ("uint unused = 7u / lane;", "divides an integer by zero"),
        (
            "uint unused = subgroupClusteredAdd(lane, 16u);",
            "wider than the subgroup",
        ),
        (
            "uint unused = subgroupBroadcast(items[0], lane / 4u);",
            "must be the same in every lane",
        ),
        (
            "uint unused = subgroupQuadBroadcast(items[0], lane % 2u);",
            "must be the same in every lane",
        ),
    ];
    for (line, fault) in faults {
        let body = format!("{line}\nitems[0] = subgroupInclusiveAdd(items[0]);");
        sandbox.write(
            "mine.comp",
            kernel(
                "#extension GL_KHR_shader_subgroup_clustered : require\n#extension GL_KHR_shader_subgroup_quad : require",
                &body,
            ),
        );
        let ran = sandbox.run(&format!(
            "simulate {AXES} --subgroup 8 --vulkan 1.2 --kernel mine.comp"
        ));
        ran.exits(1).says(fault).says("mine.comp:4");
    }
}

#[test]
fn a_subgroup_barrier_orders_only_the_lanes_that_come_to_it() {
    let sandbox = Sandbox::new();
    let source = |condition| {
        let body = format!(
            "uint own = gl_SubgroupID * SUBGROUP_SIZE + lane, sum = subgroupInclusiveAdd(items[0]);\n\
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

fn looping(outer: u32, inner: u32) -> String {
    let body = format!(
        "for (uint turn = 0u; turn < {outer}u * bench.one; ++turn)\n\
         for (uint step = 0u; step < {inner}u * bench.one; ++step) items[0] += step & (1u - bench.one);\n\
         items[0] = subgroupInclusiveAdd(items[0]);"
    );
    kernel("", &body)
}

#[test]
fn a_long_loop_is_not_an_endless_one() {
    let sandbox = Sandbox::new();
    sandbox.write("long.comp", looping(1, 3000));
    validate(&sandbox, "--kernel long.comp").exits(0);
    let rounds = "--subgroup 8 --variant emulated --loops 60000";
    sandbox.run(&format!("simulate {AXES} {rounds}")).exits(0);
}

#[test]
fn a_kernel_that_the_simulator_cannot_finish_neither_passes_nor_is_advised() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.comp", looping(1000, 1000));
    let ran = sandbox.run(&format!(
        "--headless {AXES} --variant native --max-time 0.01 --kernel slow.comp --details --json run.json"
    ));
    let ran = ran
        .exits(3)
        .says("too long to simulate")
        .says("--no-simulate");
    assert!(
        !ran.out.contains("ship slow") && !ran.out.contains("endless"),
        "{}",
        ran.out
    );
    let case = &sandbox.cases("run.json")[1];
    assert_eq!(
        (text(case, "status"), text(case, "cause")),
        ("skipped", "error")
    );

    sandbox.write("quick.comp", looping(1, 1));
    validate(&sandbox, "--kernel quick.comp --no-simulate")
        .exits(0)
        .says("may have gone unseen");
    assert_eq!(
        sandbox.cases("run.json")[1]["warning_kinds"][0],
        "not_simulated"
    );
}

#[test]
fn faults_through_pointers_name_the_variable() {
    if !have("slangc", slangc().exists()) {
        return;
    }
    let sandbox = Sandbox::new();
    let right = include_str!("../data/instructions/rare.slang");
    for (old, new, fault) in [
        (
            "    GroupMemoryBarrierWithGroupSync();\n        put",
            "put",
            "a race on `right[",
        ),
        (
            "from[lane ^ turn]",
            "from[int(lane - turn)]",
            "an overrun of `right`",
        ),
    ] {
        assert!(right.contains(old));
        sandbox.write("mine.slang", right.replace(old, new));
        let flags =
            "--op plus --scan inclusive --items 4 --workgroup 8 --subgroup 8 --kernel mine.slang";
        sandbox
            .run(&format!("simulate {flags}"))
            .exits(1)
            .says(fault);
    }
}

#[test]
fn a_word_that_was_never_set_may_be_filled_a_field_at_a_time() {
    if !have("DXC", dxc().exists()) || !have("slangc", slangc().exists()) {
        return;
    }
    let sandbox = Sandbox::new();
    let body = "Halves own;\nown.low = items[0] & 0xffff;\nown.high = items[0] >> 16;\n\
                items[0] = uint(own.low) + (uint(own.high) << 16) + WavePrefixSum(items[0]);";
    for file in ["a.hlsl", "b.slang"] {
        sandbox.write(
            file,
            kernel("struct Halves { uint low : 16; uint high : 16; };", body),
        );
    }
    let ran = sandbox.run(&format!(
        "simulate {AXES} --subgroup 8 --kernel a.hlsl --kernel b.slang"
    ));
    ran.exits(0).says("2 passed");
}
