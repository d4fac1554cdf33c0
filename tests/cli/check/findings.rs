//! Each kind of finding, and how it is told.

use serde_json::json;

use super::{finds, glsl, is_clean, sandbox_with, simulated};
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
        .says("It shows at 64 and 128 lanes, which AMD RDNA, AMD GCN, Qualcomm Adreno and PowerVR GPUs have.");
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
fn an_update_that_is_lost_only_where_workgroups_interleave_is_found() {
    let body = "if (own != 0u) return;\n\
        atomicExchange(results[0], atomicAdd(results[0], 0u) + 1u);";
    finds("order", &glsl("", body), "--groups 16")
        .0
        .says("lanes in shuffled order, and 16 at");
}

#[test]
fn floats_may_round_differently_but_only_so_far() {
    let sums = |error: &str| {
        let declarations = "layout(binding = 2) buffer Sums { float sums[]; };";
        glsl(
            declarations,
            &format!("sums[id] = 3.0 + {error} * float(gl_SubgroupSize);"),
        )
    };
    is_clean(&sums("1e-6"), "");
    finds("width", &sums("1e-4"), "");
    is_clean(&sums("1e-4"), "--tolerance 0.01");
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
    finds(
        "undefined-behaviour",
        &source("first.at[id] = 1u;"),
        "--set first=0",
    )
    .0
    .says("is in no buffer");
}

#[test]
fn a_job_finds_output_that_is_wrong_or_never_written() {
    let sandbox = sandbox_with("cases");
    let job = sandbox.read("prefix_sum.toml");
    let with = |old: &str, new: &str| {
        assert!(job.contains(old));
        sandbox.write("edited.toml", job.replace(old, new));
        sandbox.run("check edited.toml --no-device")
    };
    with("count = 1000", "count = 990")
        .exits(1)
        .says("`offsets[990]` is never written; of its 1000 elements, only 990 are");
    with("\"tile_sums.comp\"\ngroups = 8", "\"tile_sums.comp\"\ngroups = 6")
        .exits(1)
        .says("add_totals.comp:12: note: lane 0 of subgroup 0 in workgroup 6 of dispatch 2 reads an element of `offsets` that no dispatch has written");
    with("exclusive-sum", "inclusive-sum")
        .exits(1)
        .says("`offsets[0]` is 0, and the inclusive sum of `counts` is");
    with("fill = \"random\", max = 255", "fill = \"index\"").exits(0);

    let sums = (0..1000u32).map(|index| index * index.saturating_sub(1) / 2);
    let mut sums = Vec::from_iter(sums);
    let job = job.replace("fill = \"random\", max = 255", "fill = \"index\"");
    sandbox.write(
        "filed.toml",
        job.replace("exclusive-sum = \"counts\"", "file = \"sums.bin\""),
    );
    sandbox.write("sums.bin", bytemuck::cast_slice(&sums));
    sandbox.run("check filed.toml").exits(0);
    sums[700] += 1;
    sandbox.write("sums.bin", bytemuck::cast_slice(&sums));
    sandbox
        .run("check filed.toml")
        .exits(1)
        .says("`offsets[700]` is 244650, and the one in sums.bin is 244651; 1 number is wrong");
}

#[test]
fn the_zeros_of_a_buffer_that_is_worked_on_in_place_hide_no_race() {
    let sandbox = sandbox_with("right");
    let arguments = "check bitonic_tiles.comp --set first=2 --set last=256 --no-device --repro out";
    sandbox.run(arguments).exits(0);
    let source = sandbox.read("bitonic_tiles.comp");
    sandbox.write(
        "bitonic_tiles.comp",
        source.replace("    }\n    barrier();", "    }"),
    );
    sandbox
        .run(arguments)
        .exits(1)
        .says("with random numbers in the buffers that it works on in place");
    sandbox
        .run("check out/check-bitonic_tiles/job.toml")
        .exits(1)
        .says("a race on `tile[");

    // It needs its zeros.
    is_clean(&glsl("", "results[id] = values[results[id] * 100u];"), "");
}

#[test]
fn a_check_whose_inputs_write_nothing_says_so() {
    let source = glsl("", "if (values[id] > 1000u) results[id] = 1u;");
    simulated("it.comp", &source, "")
        .0
        .exits(0)
        .says("`results` ends as it started");
}
