//! Kernels as engines have them: includes, defines, languages, whole shaders, and copies of the library.

use std::path::Path;

use crate::own_kernels::kernel;
use crate::support::*;

const FLAGS: &str =
    "--validate --op plus --scan inclusive --items 1 --elements 4096 --variant native";

#[test]
fn each_known_kernel_has_its_right_outcome() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/kernels");
    let cases: toml::Table = include_str!("../data/kernels/cases.toml").parse().unwrap();
    let sandbox = Sandbox::new();
    for (file, case) in &cases {
        let text = |key: &str| case.get(key).and_then(|value| value.as_str());
        let command = text("command").unwrap_or("--validate --variant native --elements 4096");
        let flags = text("flags").unwrap_or_default();
        let mut command = sandbox.command(&format!("{command} {flags} --kernel {file}"));
        command.current_dir(&folder);
        sandbox
            .finish(sandbox.spawn(command))
            .exits(case["exit"].as_integer().unwrap() as i32)
            .says(text("names").unwrap_or_default());
    }
    assert_eq!(cases.len(), 36);
}

#[test]
fn a_ballot_of_one_word_fails_only_where_it_is_too_short() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "first.hlsl",
        include_str!("../data/kernels/ballot_first_word.hlsl"),
    );
    sandbox
        .run("simulate --op ballot --scan exclusive --items 1 --kernel first.hlsl")
        .exits(1)
        .says("first fails at 64 and 128 lanes");
}

#[test]
fn includes_are_the_compilers_to_resolve() {
    let sandbox = Sandbox::new();
    let top = "#include \"aide é.h\"\n#include \"../引擎/./sub/../aide é.h\"\n\
               #if 0\n#include \"absent.h\"\n#endif\n#include <shared.h>\n";
    sandbox.write("引擎/sub/empty.h", "");
    sandbox.write(
        "引擎/aide é.h",
        "  # pragma once // it is included twice\nuint none() { return 0u; }\n",
    );
    sandbox.write("root/shared.h", "#include \"deep/more.h\"\n");
    sandbox.write(
        "root/deep/more.h",
        "uint more() { return FROM_BUILD - FLAG; }\n",
    );
    let usage = "items[0] += none() + more();";
    sandbox.write("引擎/mine.hlsl", format!("{top}{}", kernel("", usage)));
    let config =
        "kernel = 'mine.hlsl'\ninclude = ['../root']\ndefine = ['FROM_BUILD=min(1u, 2u)', 'FLAG']";
    sandbox.write("引擎/run.toml", config);
    let flags = format!("{FLAGS} --config 引擎/run.toml --compiler {}", compilers());
    sandbox.run(&flags).exits(0).says("0 skipped");

    // shaderc takes no macro for a file's name.
    if dxc().exists() {
        sandbox.write("引擎/short.h", "#include \"aide é.h\"");
        sandbox.write(
            "macro.hlsl",
            format!("#include HELP\n{}", kernel("", "items[0] += none();")),
        );
        sandbox
            .run(&format!(
                "{FLAGS} --kernel macro.hlsl --include 引擎 --define HELP=\"short.h\""
            ))
            .exits(0);
    }

    // A new file that comes earlier in the search is a change too.
    sandbox.write("引擎/shared.h", "uint more() { return 1u; }\n");
    sandbox.run(&flags).exits(1);
    sandbox
        .run(&format!("{flags} --json 引擎/shared.h"))
        .exits(2)
        .says("would be overwritten");
    assert!(sandbox.read("引擎/shared.h").starts_with("uint more"));
}

#[test]
fn a_whole_shader_in_each_language_is_a_kernel() {
    let sandbox = Sandbox::new();
    let scan = "void custom_scan(inout uint items[ITEMS], uint lane)";
    let hlsl = format!(
        "struct Sizes {{ uint count; }};\n[[vk::push_constant]] ConstantBuffer<Sizes> sizes;\n\
         RWStructuredBuffer<uint> theirs;\n{scan} {{ items[0] = SUM(items[0]); }}\n\
         [numthreads(8, 8, 1)] void main(uint index : SV_GroupIndex) {{ theirs[index] = sizes.count; }}\n"
    );
    let sum = "#define SGB_NAME sum\n#define SGB_OP SGB_PLUS\n#define SGB_KIND SGB_INCLUSIVE\n\
               #define SGB_TYPE SGB_U32\n#include \"sgb_scan.h\"\n\
               #define SUM(value) sum_subgroup_scan(value, sgb_lane(lane, 1u))\n";
    sandbox.write("a.hlsl", format!("{sum}{hlsl}"));
    sandbox.write(
        "sums.slang",
        "public uint SUM(uint value) { return value + WavePrefixSum(value); }\n",
    );
    sandbox.write("b.slang", format!("import sums;\n{hlsl}"));
    let glsl = format!(
        "#version 460\nlayout(local_size_x = 8, local_size_y = 8) in;\n\
         layout(push_constant) uniform Sizes {{ uint count; }};\nlayout(binding = 0) buffer Theirs {{ uint theirs[]; }};\n\
         {scan} {{ items[0] = subgroupInclusiveAdd(items[0]) + gl_WorkGroupSize.x - WORKGROUP_SIZE; }}\n\
         void main() {{ theirs[gl_LocalInvocationIndex] = count; }}\n"
    );
    sandbox.write("c.GLSL", glsl);
    let kernels = "--kernel a.hlsl --kernel b.slang --kernel c.GLSL";
    let flags = format!(
        "{FLAGS} {kernels} --compiler {} --optimize on,off",
        compilers()
    );
    if have("slangc", slangc().exists()) {
        sandbox.run(&flags).exits(0).says("0 failed");
        sandbox.write(
            "sums.slang",
            "public uint SUM(uint value) { return value; }\n",
        );
        sandbox.run(&format!("{FLAGS} --kernel b.slang")).exits(1);
    }
}

#[test]
fn a_comment_says_which_cases_a_kernel_handles() {
    let sandbox = Sandbox::new();
    let body = "void custom_scan(inout uint items[ITEMS], uint lane) { items[0] = subgroupInclusiveAdd(items[0]); }";
    let comments = "// subgroup-bench: a scan for the tests\n/* Subgroup-Bench: --op plus --scan inclusive --items 1 */";
    sandbox.write("one.comp", format!("{comments}\n{body}"));
    let flags = "--validate --variant native --elements 4096 --kernel one.comp";
    sandbox.run(flags).exits(0).says("Of 2 cases, 2 passed");
    sandbox
        .run(&format!("{flags} --scan inclusive,reduce"))
        .exits(0)
        .says("handles only --op plus --scan inclusive --items 1")
        .says("3 passed, 0 failed and 1 skipped");
    sandbox.run(&format!("{flags} --op ballot")).exits(3);

    sandbox.write(
        "one.comp",
        format!("\n// subgroup-bench: --op pluss\n{body}"),
    );
    sandbox.run(flags).exits(2).says("one.comp:2").says("pluss");
}

#[test]
fn an_edited_copy_of_a_header_is_never_ignored() {
    let sandbox = Sandbox::new();
    sandbox.run("init it's").exits(0);
    let starter = sandbox.read("it's/my_scan.hlsl");
    // The harness includes this one before the kernel, and it has a guard.
    let lane = sandbox.read("it's/sgb_lane.h");
    let edited = lane
        .replace("mix(b, a, condition)", "b")
        .replace("select(condition, a, b)", "(b)");
    let edited = edited.replace("((condition) ? (a) : (b))", "(b)");
    let start = "#include \"sgb_base.h\"\n";
    sandbox.write("it's/renamed.h", &edited);
    sandbox.write("pasted.hlsl", format!("{edited}{starter}"));
    sandbox.write(
        "renamed.hlsl",
        format!("#include \"it's/renamed.h\"\n{starter}"),
    );
    sandbox.write("beside.hlsl", start.replace("sgb_", "it's/sgb_") + &starter);
    sandbox.write("beside.slang", sandbox.read("beside.hlsl"));
    let hlsl = format!("{FLAGS} --compiler {} --kernel", compilers());
    sandbox.run(&format!("{hlsl} beside.hlsl")).exits(0);

    sandbox.write("it's/sgb_lane.h", &edited);
    for file in ["pasted", "renamed", "beside"] {
        let ran = sandbox.run(&format!("{hlsl} {file}.hlsl")).exits(1);
        ran.says(&format!("{} failed", compilers().split(',').count()));
    }
    if have("slangc", slangc().exists()) {
        sandbox
            .run(&format!("{FLAGS} --kernel beside.slang"))
            .exits(1);
    }
}

#[test]
fn a_refusal_names_its_cause_and_stays_short() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sizes.hlsl",
        format!("#undef ITEMS\n#define ITEMS 3\n{}", kernel("", "")),
    );
    sandbox.write("cycle.hlsl", "#include \"cycle.hlsl\"\n");
    sandbox.write("noisy.hlsl", kernel(&"oops += missing;".repeat(5000), ""));
    for compiler in compilers().split(',') {
        for (file, words) in [
            ("sizes", "defines ITEMS"),
            ("cycle", "nest"),
            ("noisy", "oops"),
        ] {
            let flags = format!("{FLAGS} --compiler {compiler} --kernel {file}.hlsl");
            let ran = sandbox.run(&flags).exits(2).says(words);
            assert!(ran.err.len() < 6000, "{}", ran.err);
        }
    }
    for (flags, words) in [
        ("--define ITEMS=3", "ITEMS is provided"),
        ("--define 3D", "must be a macro's name"),
        ("--include absent", "no such folder"),
    ] {
        sandbox
            .run(&format!("{FLAGS} {flags}"))
            .exits(2)
            .says(words);
    }
}

#[test]
fn the_sign_of_zero_is_forgiven_in_every_round() {
    let sandbox = Sandbox::new();
    let negative = "for (uint i = 0; i < ITEMS; ++i) items[i] = asfloat(items[i] == 0 ? 0x80000000u * bench.one : asuint(items[i]));";
    sandbox.write("mine.hlsl", kernel("", negative));
    let axes = "--type f32 --op plus,max --scan inclusive --items 2 --elements 4096 --loops 20";
    sandbox
        .run(&format!(
            "--headless {axes} --max-time 0.01 --variant native --kernel mine.hlsl"
        ))
        .exits(0);
}

#[test]
fn a_name_that_is_provided_is_named_where_a_file_declares_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sizes.h",
        "// The engine's own.\nstatic const uint WORKGROUP_SIZE = 64;\n",
    );
    for compiler in compilers().split(',') {
        sandbox.write(
            "mine.hlsl",
            format!("#include \"sizes.h\"\n{}", kernel("", "")),
        );
        sandbox
            .run(&format!("{FLAGS} --kernel mine.hlsl --compiler {compiler}"))
            .exits(2)
            .says("sizes.h:2 declares `WORKGROUP_SIZE`, which is already provided");
    }
    sandbox.write("mine.comp", "const uint ROWS = 2u, SCAN_MAX = 9u;");
    sandbox
        .run(&format!("{FLAGS} --kernel mine.comp"))
        .exits(2)
        .says("mine.comp:1 declares `SCAN_MAX`");
}

#[test]
fn an_entry_point_that_was_not_run_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plain.hlsl",
        format!("// void main() {{}}\n{}", kernel("", "")),
    );
    sandbox.write(
        "whole.hlsl",
        kernel("", "") + "[numthreads(64, 1, 1)] void Cull() {}",
    );
    sandbox
        .run(&format!(
            "{FLAGS} --kernel plain.hlsl --kernel whole.hlsl --json run.json"
        ))
        .exits(0)
        .says("the file's own `Cull` was not run");
    let cases = sandbox.cases("run.json");
    assert!(cases[1]["warning_kinds"].is_null());
    assert_eq!(cases[2]["warning_kinds"][0], "main_not_run");
}

#[test]
fn a_file_chooses_its_hlsl() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let sandbox = Sandbox::new();
    // HLSL 2021 has `select` for this.
    let old = kernel(
        "",
        "uint2 both = uint2(lane, 1) > 200 ? uint2(1, 1) : uint2(0, 0); items[0] += both.x;",
    );
    let run = |flags: &str| sandbox.run(&format!("{FLAGS} --kernel mine.hlsl {flags}"));
    sandbox.write("mine.hlsl", &old);
    run("").exits(2).says("select");
    run("--hlsl-version 2016").exits(0);
    sandbox.write("run.toml", "hlsl-version = 2017\nvulkan = 1.2");
    run("--config run.toml").exits(0);
    run("--hlsl-version 2019")
        .exits(2)
        .says("2016, 2017, 2018, 2021");
    sandbox.write(
        "mine.hlsl",
        format!("// subgroup-bench: --hlsl-version 2018\n{old}"),
    );
    run("--hlsl-version 2021").exits(0).says("2 passed");
}

#[test]
fn a_file_chooses_its_vulkan() {
    let sandbox = Sandbox::new().with_current_layer();
    let hlsl = "void custom_scan(inout Element items[ITEMS], uint lane) { items[0] += WavePrefixSum(items[0]); }";
    let glsl = hlsl.replace("WavePrefixSum", "subgroupExclusiveAdd");
    let mut files = vec![("a.comp", &glsl[..])];
    files.extend(have("DXC", dxc().exists()).then_some(("b.hlsl", hlsl)));
    files.extend(have("slangc", slangc().exists()).then_some(("c.slang", hlsl)));
    for (vulkan, spirv) in [("1.2", 0x10500), ("1.3", 0x10600)] {
        for (file, source) in &files {
            sandbox.write(
                file,
                format!("// subgroup-bench: --vulkan {vulkan}\n{source}"),
            );
            let flags = format!("{FLAGS} --kernel {file}");
            sandbox
                .run(&format!("{flags} --validation-layer --json run.json"))
                .exits(0);
            let flags = flags.replace("--validate", "compile --out modules");
            sandbox.run(&flags).exits(0);
            let id = text(&sandbox.cases("run.json")[1], "id").to_owned();
            assert_eq!(
                sandbox.words(&format!("modules/{id}.spv"))[1],
                spirv,
                "{id}"
            );
        }
    }
}

#[test]
fn shared_memory_counts_where_specialization_constants_size_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.comp",
        "layout(constant_id = 1) const uint ROWS = 64u;\nshared uint room[ROWS * 256u + 1u];\n\
         void custom_scan(inout Element items[ITEMS], uint lane) { items[0] = atomicAdd(room[lane], 1u); }",
    );
    sandbox
        .run(&format!("{FLAGS} --kernel mine.comp"))
        .exits(3)
        .says("needs 65540 bytes of shared memory");
}
