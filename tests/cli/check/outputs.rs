//! What a buffer has to end as: the same in every run, as expected, and written.

use super::{finds, glsl, is_clean, job, sandbox_with, simulated};
use crate::support::*;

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
        .says("`offsets[990]` is never written; of its buffer's 1000 elements, only 990 are written whole");
    with("\"tile_sums.comp\"\ngroups = 8", "\"tile_sums.comp\"\ngroups = 6")
        .exits(1)
        .says("add_totals.comp:12: note: lane 0 of subgroup 0 in workgroup 6 of dispatch 2 reads an element of `offsets` that no dispatch has written");
    with("exclusive-sum", "inclusive-sum")
        .exits(1)
        .says("`offsets[0]` is 0, and the inclusive sum of `counts` is");
    with("fill = \"random\", max = 255", "fill = \"index\"").exits(0);
    for flag in ["--any-order", "--any-value"] {
        sandbox
            .run(&format!("check prefix_sum.toml {flag} offsets"))
            .exits(2)
            .says("the job has an `expect` for `offsets`");
    }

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
fn the_zeros_of_a_buffer_that_is_worked_on_in_place_hide_no_fault() {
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
        .says("with random numbers in `keys`, where zeros hide it");
    sandbox
        .run("check out/check-bitonic_tiles/job.toml")
        .exits(1)
        .says("a race on `tile[");

    // It needs its zeros.
    let (ran, _) = simulated(
        "it.comp",
        &glsl("", "results[id] = values[results[id] * 100u];"),
        "",
    );
    ran.exits(0).says("checked only with zeros there");
    finds(
        "width",
        &glsl("", "results[id] = subgroupAdd(results[id]);"),
        "",
    );
}

#[test]
fn a_check_whose_inputs_write_nothing_says_so() {
    let source = glsl("", "if (values[id] > 1000u) results[id] = 1u;");
    simulated("it.comp", &source, "")
        .0
        .exits(0)
        .says("`results` ends as it started");
}

#[test]
fn a_check_that_compares_no_output_says_so() {
    let source = [glsl("", "results[id] = values[id];")];
    let buffers = "values.elements = 512\nresults.elements = 512";
    job(buffers, &source)
        .exits(0)
        .says("gives the same output")
        .says("random, 0 to 255");
    let ran = job(&format!("{buffers}\nresults.expect = \"any\""), &source);
    let ran = ran.exits(0).says("no result was compared");
    assert!(!ran.out.contains("same output"), "{}", ran.out);
}

#[test]
fn a_huge_float_excuses_no_other_and_a_sort_is_exact() {
    let floats = "layout(binding = 2) buffer Depths { float depths[]; }; layout(binding = 3) buffer Keys { float keys[]; };";
    let body = "depths[id] = own % 4u > 0u ? 3.0e38 : float(id + gl_SubgroupSize);";
    finds("width", &glsl(floats, body), "");
    let buffers = "keys = { elements = 512, fill = \"index\" }\ndepths = { elements = 512, expect = { sorted = \"keys\" } }";
    job(buffers, &[glsl(floats, "depths[id] = keys[id];")]).exits(0);
    job(
        buffers,
        &[glsl(floats, "depths[id] = keys[id] * 1.000001;")],
    )
    .exits(1)
    .says("the sorted `keys` is 1.0");
}

#[test]
fn a_raw_word_is_a_float_only_where_it_was_stored_as_one() {
    let source = |integer: &str| {
        let float = "floatBitsToUint(2.0 + 1e-6 * float(gl_SubgroupSize))";
        glsl(
            "",
            &format!(
                "results[2u * id] = {float};\nresults[2u * id + 1u] = 0x40000000u + {integer};"
            ),
        )
    };
    is_clean(&source("id"), "");
    finds("width", &source("gl_SubgroupSize"), "")
        .0
        .says("`results[1]` is");
}

#[test]
fn a_device_may_round_packed_floats_the_other_way() {
    let sandbox = Sandbox::new();
    let source = "StructuredBuffer<float> values;\nRWStructuredBuffer<uint> results;\n\
        [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {\n\
        const min16float x = (min16float)values[id] * 2;\n\
        results[id] = f32tof16(pow((float)(x / (1 + x)), 0.45)); }";
    sandbox.write("it.hlsl", source);
    sandbox
        .run("check it.hlsl --dump dump")
        .exits(0)
        .says("gives the same output");
    assert_ne!(
        sandbox.words("dump/results.device.bin"),
        sandbox.words("dump/results.output.bin")
    );
}

#[test]
fn a_result_that_is_used_before_it_is_written_is_found() {
    let pair = "struct Pair { uint first, second, padding; }; layout(binding = 2) buffer Pairs { Pair pairs[]; };";
    let bodies = |all: &[&str]| Vec::from_iter(all.iter().map(|body| glsl(pair, body)));
    let (results, both) = (
        "results.elements = 512",
        "results.elements = 512\npairs.elements = 512",
    );
    let count = "atomicAdd(results[id], 1u);";
    job(results, &bodies(&[count, count])).exits(0);
    job(
        results,
        &bodies(&["if (id < 500u) results[id] = 0u;", count]),
    )
    .exits(1)
    .says("a value of `results` that was never written");

    let (write, read) = (
        "results[id] = id;",
        "pairs[id].first = results[id];\npairs[id].second = 1u;",
    );
    job(both, &bodies(&[write, read])).exits(0);
    job(both, &bodies(&[read, write]))
        .exits(1)
        .says("1.comp:10: error: a value of `results` that was never written");
    job(both, &bodies(&[write, "pairs[id].first = 1u;"]))
        .exits(1)
        .says("`pairs[0].second` is never written");
}
