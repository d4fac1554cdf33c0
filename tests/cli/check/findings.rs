//! Each kind of finding, and how it is told.

use serde_json::json;

use super::{finds, glsl, is_clean};
use crate::support::*;

#[test]
fn a_finding_names_both_lines_under_every_compiler_and_is_reported_once() {
    let hlsl = "RWStructuredBuffer<uint> results;\ngroupshared uint parts[64];\n#include \"neighbour.h\"\n\
        [numthreads(64, 1, 1)] void Run(uint3 id : SV_DispatchThreadID, uint own : SV_GroupIndex) {\n\
        parts[own] = own + 1;\nresults[id.x] = neighbour(own);\n}\n";
    let wgsl = "@group(0) @binding(0) var<storage, read_write> results: array<u32>;\n\
        var<workgroup> parts: array<u32, 64>;\n@compute @workgroup_size(64)\n\
        fn run(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) own: u32) {\n\
        parts[own] = own + 1;\nresults[id.x] = parts[own ^ 1];\n}\n";
    let sandbox = Sandbox::new();
    sandbox.write(
        "lib/neighbour.h",
        "uint neighbour(uint own) {\nreturn parts[own ^ 1];\n}\n",
    );
    for (file, source, flags, reader, is_here) in [
        (
            "é b.hlsl",
            hlsl,
            "",
            "lib/neighbour.h:2",
            have("DXC", dxc().exists()),
        ),
        (
            "it.hlsl",
            hlsl,
            "--compiler shaderc",
            "lib/neighbour.h:2",
            true,
        ),
        (
            "it.slang",
            hlsl,
            "",
            "lib/neighbour.h:2",
            have("slangc", slangc().exists()),
        ),
        ("it.wgsl", wgsl, "", "it.wgsl:6", true),
    ] {
        if !is_here {
            continue;
        }
        sandbox.write(file, source);
        let ran = sandbox
            .run(&format!(
                "check {} --include lib {flags}",
                file.replace(' ', "%20")
            ))
            .exits(1);
        assert_eq!(ran.out.matches(": error: ").count(), 1, "{}", ran.out);
        let starts = |start: String| {
            assert!(
                ran.out.lines().any(|it| it.starts_with(&start)),
                "{start} in {}",
                ran.out
            )
        };
        starts(format!("{file}:5: error: a race on `parts["));
        starts(format!(
            "{file}:5: note: lane 1 of subgroup 0 in workgroup 0 writes it"
        ));
        starts(format!(
            "{reader}: note: lane 0 of subgroup 0 in workgroup 0 reads it"
        ));
    }
}

#[test]
fn a_result_that_changes_with_the_width_names_two_runs_and_the_gpus() {
    let body = "if (gl_SubgroupSize > 32u && id >= 7u) return;\nresults[id] = id + 1u;";
    let (ran, finding) = finds("width", &glsl("", body), "");
    ran.says("`results[7]` is never written at 64 lanes, and 8 at 32 lanes; 505 numbers are different")
        .says("it.comp:11: note: lane 7 of subgroup 0 in workgroup 0 writes it at 32 lanes")
        .says("It differs at 64 and 128 lanes, which AMD RDNA, AMD GCN, Qualcomm Adreno and PowerVR GPUs have.")
        .says("the run at 32 lanes, which may itself be the wrong one");
    assert_eq!(
        (&finding["widths"], &finding["cause"]),
        (&json!([64, 128]), &json!("wrong"))
    );
    is_clean(&glsl("", body), "--subgroup 8,32");
}

#[test]
fn a_result_that_changes_with_the_order_is_a_finding_unless_that_is_meant() {
    let counter = "layout(binding = 2) buffer Counter { uint count; };";
    let appends = glsl(counter, "results[atomicAdd(count, 1u)] = id;");
    let (ran, _) = finds("order", &appends, "");
    ran.says(
        "`results[0]` is 511 at 32 lanes in reversed order, and 0 at 32 lanes in forward order",
    )
    .says("give --any-order results");
    is_clean(&appends, "--any-order results");

    let allocates = glsl(counter, "results[id] = atomicAdd(count, values[id]);");
    finds("order", &allocates, "--any-order results")
        .0
        .says("give --any-value results");
    is_clean(&allocates, "--any-value Results");
}

#[test]
fn in_any_order_a_record_keeps_its_members_together() {
    let appends = |members: &str, body: &str| {
        let buffers = format!(
            "struct Record {{ {members} }}; layout(binding = 2) buffer Counter {{ uint count; }}; \
             layout(binding = 3) buffer Records {{ Record records[]; }};"
        );
        glsl(
            &buffers,
            &format!("const uint at = atomicAdd(count, 1u); {body}"),
        )
    };
    let (pair, flag) = ("uint first, second;", "--any-order records");
    is_clean(&appends(pair, "records[at] = Record(id, 7u * id);"), flag);
    let mixed = "records[at].first = id; records[(at + 1u) % 512u].second = 7u * id;";
    finds("order", &appends(pair, mixed), flag);
    is_clean(&appends(pair, "records[at] = Record(id, at);"), flag);

    // The first members tie but for their rounding, which changes their order.
    let close = "records[at] = Record(1.0 + 1e-7 * float(at % 8u), float(id));";
    let many = format!("{flag} --groups 128 --subgroup 32");
    is_clean(&appends("float depth, size;", close), &many);
    let lists = "records[at % 2u].ids[at / 2u] = id;";
    is_clean(&appends("uint ids[256];", lists), flag);
}

#[test]
fn an_update_that_is_lost_only_where_workgroups_interleave_is_found() {
    let body = "if (own != 0u) return;\n\
        atomicExchange(results[0], atomicAdd(results[0], 0u) + 1u);";
    finds("order", &glsl("", body), "--groups 16")
        .0
        .says("lanes in shuffled order, and 16 at");
}

#[test]
fn each_assumption_is_named_and_can_be_accepted() {
    let ticket = "layout(binding = 2) buffer State { uint tickets, done; };";
    for (assumption, kind, source, flags) in [
        (
            "invocation-order",
            "order",
            glsl(
                "",
                "results[id] = uint(own % gl_SubgroupSize == gl_SubgroupInvocationID);",
            ),
            "",
        ),
        (
            "reconvergence",
            "order",
            glsl(
                "",
                "if (own >= 100u) return;\nuint sum = 0u;\nif (subgroupElect()) sum = 5u;\nresults[id] = subgroupBroadcastFirst(sum);",
            ),
            "",
        ),
        // Tickets put the workgroups in order, so only one that is starved shows the wait.
        (
            "forward-progress",
            "endless-loop",
            glsl(
                ticket,
                "if (own != 0u) return;\nconst uint ticket = atomicAdd(tickets, 1u);\nwhile (atomicAdd(done, 0u) != ticket) {}\natomicAdd(done, 1u);",
            ),
            "",
        ),
        // Every workgroup waits for all the others.
        (
            "forward-progress",
            "endless-loop",
            glsl(
                ticket,
                "if (own != 0u) return;\natomicAdd(done, 1u);\nwhile (atomicAdd(done, 0u) != gl_NumWorkGroups.x) {}",
            ),
            "--groups 20",
        ),
        (
            "full-subgroups",
            "width",
            glsl("", "results[id] = subgroupAdd(1u) / gl_SubgroupSize;").replace("= 128", "= 64"),
            "",
        ),
    ] {
        let (ran, finding) = finds(kind, &source, flags);
        ran.says(&format!(
            "it counts on {assumption}, which Vulkan doesn't promise"
        ));
        assert_eq!(
            (&finding["assumption"], &finding["cause"]),
            (&json!(assumption), &json!("undefined"))
        );
        is_clean(&source, &format!("{flags} --assume {assumption}"));
    }
}

#[test]
fn what_simulate_finds_is_found_in_a_whole_shader() {
    for (kind, body, text) in [
        (
            "barrier",
            "if (own < 100u) barrier();\nresults[id] = 1u;",
            "never comes",
        ),
        (
            "undefined-behaviour",
            "results[id] = 5u / (own % 7u);",
            "divides an integer by zero",
        ),
        (
            "undefined-value",
            "uint unset;\nif (own > 0u) unset = 1u;\nresults[id] = unset;",
            "reads `unset` before",
        ),
        (
            "overrun",
            "results[id] = values[id * 9u];",
            "`values`, which has 4096 elements",
        ),
        ("overrun", "results[int(id) - 1] = 1u;", "uses index -1"),
        (
            "endless-loop",
            "while (values[0] != 1000u) {}\nresults[id] = 1u;",
            "a loop that doesn't end",
        ),
    ] {
        let (ran, finding) = finds(kind, &glsl("", body), "--subgroup 32");
        ran.says(text);
        assert!(
            finding["location"]
                .as_str()
                .unwrap()
                .starts_with("it.comp:1"),
            "{finding}"
        );
    }
}

#[test]
fn an_address_is_held_to_its_own_buffer() {
    let source = |body: &str| {
        let declarations = "layout(buffer_reference) buffer Words { uint at[]; };\n\
            layout(push_constant) uniform Push { Words first, second; };";
        let source = glsl(declarations, &format!("second.at[id] = 1u;\n{body}"));
        source.replacen('\n', "\n#extension GL_EXT_buffer_reference : require\n", 1)
    };
    is_clean(&source("first.at[id + 3584u] = 1u;"), "");
    finds("overrun", &source("first.at[id + 3585u] = 1u;"), "")
        .0
        .says("`first`, which has 4096 elements");
    finds("race", &source("first.at[own] = id;"), "")
        .0
        .says("a race on `first[0]`");
    // However an address gets to its store, the buffer is compared.
    let by_way_of = |body: &str| {
        source(body)
            .replace("Words first, second;", "Words both[2], second; uint which;")
            .replace("void main", "shared uvec2 passed; void main")
    };
    for body in [
        "both[which].at[id] = gl_SubgroupSize;",
        "passed = uvec2(both[1]);\nbarrier();\nWords(passed).at[id] = gl_SubgroupSize + which;",
    ] {
        let source = by_way_of(body).replacen(
            '\n',
            "\n#extension GL_EXT_buffer_reference_uvec2 : require\n",
            1,
        );
        finds("width", &source, "--set which=1")
            .0
            .says("`both_1_[0]` is");
    }
    finds(
        "undefined-behaviour",
        &source("first.at[id] = 1u;"),
        "--set first=0",
    )
    .0
    .says("is in no buffer");
}

#[test]
fn workgroups_that_wait_for_later_ones_never_go_to_a_device_and_only_so_many_can() {
    let body = "if (own != 0u) return;\natomicAdd(results[0], 1u);\nwhile (atomicAdd(results[0], 0u) != gl_NumWorkGroups.x) {}";
    let sandbox = Sandbox::new();
    sandbox.write("it.comp", glsl("", body).replace("= 128", "= 8"));
    let check = |groups| {
        sandbox.run(&format!(
            "check it.comp --subgroup 8 --assume forward-progress --groups {groups}"
        ))
    };
    check(40)
        .exits(0)
        .says("No device ran it: its workgroups wait for later ones");
    check(2000)
        .exits(1)
        .says("it.comp:12: error: a loop that doesn't end");
}

#[test]
fn a_long_loop_of_atomics_that_get_somewhere_is_no_wait() {
    let body = "if (id == 0u) { for (uint i = 0u; i < 200000u; i++) atomicAdd(results[0], 1u); }";
    is_clean(&glsl("", body), "--subgroup 8 --groups 1");
}

#[test]
fn a_ballot_that_is_too_narrow_is_one_fault() {
    let body = "results[id] = subgroupBallot(true).x >> gl_SubgroupInvocationID % 32u & uint(gl_SubgroupInvocationID < 32u);";
    assert_eq!(
        finds("width", &glsl("", body), "").1["widths"],
        json!([64, 128])
    );
}
