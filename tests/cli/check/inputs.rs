//! What `check` takes, and what it refuses.

use super::{glsl, sandbox_with};
use crate::engine::Toolchain;
use crate::support::*;

#[test]
fn a_bad_job_names_its_key_and_its_line() {
    let sandbox = sandbox_with("cases");
    sandbox.write("short.bin", [0; 3996]);
    let job = sandbox.read("prefix_sum.toml");
    for (old, new, text) in [
        (
            "totals = { elements",
            "totals = { elemnts",
            "line 4: unknown key `elemnts`, expected one of `elements`",
        ),
        ("groups = 8", "group = 8", "line 8: unknown key `group`"),
        ("[buffers]", "[bufers]", "line 1: unknown key `bufers`"),
        ("\"random\"", "\"rand\"", "line 2: unknown value `rand`"),
        (
            "groups = 8",
            "groups = [8, 0]",
            "line 8: `groups`: must be from 1",
        ),
        (
            "groups = 8",
            "groups = [4096, 4096]",
            "line 7: `groups` of 4096,4096,1, with 128 invocations each, are past the limit",
        ),
        (
            "elements = 8",
            "elements = \"2^30\"",
            "line 4: buffer `totals`: 1073741824 elements take 4096 MiB, and all buffers together may take 256 MiB",
        ),
        (
            "elements = 8",
            "elements = -8",
            "line 4: `elements`: expected a whole number",
        ),
        (
            "totals = {",
            "spare = {}\ntotals = {",
            "line 4: no dispatch binds the buffer `spare`",
        ),
        (
            "totals = {",
            "total = {",
            "line 7: nothing is bound to the shader's `totals`: add it to [buffers], or give it one with `bind = { totals = \"BUFFER\" }`; the nearest is `total`",
        ),
        (
            "totals = {",
            "\"../totals\" = {",
            "line 4: `../totals`: a buffer's name has only letters",
        ),
        (
            "fill = \"random\", max = 255",
            "fill = { file = \"short.bin\" }",
            "line 2: buffer `counts`: short.bin has 3996 bytes, and 1000 elements of 4 bytes take 4000",
        ),
        (
            "fill = \"random\", max = 255",
            "fill = { file = \"absent.bin\" }",
            "line 2: buffer `counts`: file absent.bin",
        ),
        (
            "\"random\"",
            "\"zero\"",
            "line 2: `max` is a number from 0 up, and goes with fill = \"random\"",
        ),
        (
            "= \"counts\"",
            "= \"count\"",
            "line 3: buffer `offsets`: `expect`: there is no buffer `count`; the nearest is `counts`",
        ),
        (
            "counts = { elements = 1000",
            "counts = { elements = 10",
            "line 3: buffer `offsets`: it has 1000 elements, which can't be worked out from the 10",
        ),
        (
            "count = 1000",
            "cuont = 1000",
            "Was `cuont` meant for `count`?",
        ),
        (
            "count = 1000",
            "count = 1000, cuont = 1",
            "line 9: the shader has no constant `cuont`; the nearest is `count`",
        ),
        (
            "count = 1000",
            "count = -1",
            "line 9: `count`: `-1` is no u32",
        ),
        (
            "count = 1000",
            "count = [1, 2]",
            "line 9: `count`: it takes one value",
        ),
        (
            "groups = 8",
            "bind = { 7 = \"totals\" }",
            "line 8: `bind`: the shader has no buffer `7`",
        ),
        (
            "groups = 8",
            "bind = { totals = \"sums\" }",
            "line 8: `bind`: there is no buffer `sums`",
        ),
        (
            "groups = 8",
            "define = [\"1X\"]",
            "line 8: `define`: must be a macro's name",
        ),
        (
            "totals = {",
            "main = {}\ntotals = {",
            "line 4: no dispatch binds the buffer `main`",
        ),
        (
            "\"random\", max = 255",
            "3",
            "line 2: expected a word in quotes, or a table",
        ),
        ("tile_sums.comp", "absent.comp", "shader absent.comp"),
    ] {
        assert!(job.contains(old), "{old}");
        sandbox.write("bad.toml", job.replacen(old, new, 1));
        sandbox.run("check bad.toml").exits(2).says(text);
    }
    sandbox.write("bad.toml", "[dispatch]\nshader = \"a.comp\"");
    sandbox
        .run("check bad.toml")
        .exits(2)
        .says("each dispatch starts with [[dispatch]]");
    sandbox.write("bad.toml", "[buffers]\n");
    sandbox
        .run("check bad.toml")
        .exits(2)
        .says("it has no [[dispatch]]");
    sandbox
        .run("check prefix_sum.toml --any-order sums")
        .exits(2)
        .says("--any-order: there is no buffer `sums`");
    sandbox.run("init mine").exits(0);
    let ran = sandbox.run("check mine/my_scan.hlsl");
    ran.exits(2).says("--validate --kernel");
    let ran =
        sandbox.run("--validate --op plus --scan inclusive --items 1 --kernel add_totals.comp");
    ran.exits(2).says("subgroup-bench check FILE");
}

#[test]
fn files_as_windows_saves_them_and_flags_from_a_config_give_the_same_result() {
    let sandbox = sandbox_with("cases");
    let clean = sandbox
        .run("check prefix_sum.toml --no-device")
        .exits(0)
        .out;
    for file in ["prefix_sum.toml", "tile_sums.comp"] {
        let text = format!("\u{feff}{}", sandbox.read(file).replace('\n', "\r\n"));
        sandbox.write(
            file,
            Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
        );
    }
    assert_eq!(
        sandbox
            .run("check prefix_sum.toml --no-device")
            .exits(0)
            .out,
        clean
    );

    let config = "groups = [4, 2]\nset = [\"count=1000\"]\ndefine = [\"ITEMS=4\"]\nno-device = true\nsubgroup = 32\nop = \"plus\"";
    sandbox.write("config.toml", config);
    sandbox
        .run("check tile_sums.comp --config config.toml")
        .exits(0)
        .says("4×2")
        .says("at 32 lanes");
}

#[test]
fn a_resource_that_it_cannot_supply_is_refused_by_name_unless_it_is_unused() {
    let sandbox = Sandbox::new();
    for (declaration, use_of_it, text) in [
        (
            "uniform sampler2D depth;",
            "uint(texelFetch(depth, ivec2(0), 0).x)",
            "the texture `depth`",
        ),
        (
            "uniform usamplerBuffer table;",
            "texelFetch(table, 0).x",
            "the texel buffer `table`",
        ),
        (
            "buffer Many { uint at[]; } many[2];",
            "many[1].at[0]",
            "the array of buffers `many`",
        ),
    ] {
        let declaration = format!("layout(set = 2, binding = 0) {declaration}");
        sandbox.write(
            "it.comp",
            glsl(&declaration, &format!("results[id] = {use_of_it};")),
        );
        sandbox.run("check it.comp").exits(2).says(text);
        sandbox.write("it.comp", glsl(&declaration, "results[id] = 1u;"));
        sandbox
            .run("check it.comp")
            .exits(0)
            .says("gives the same output");
    }
}

#[test]
fn only_the_constants_that_are_read_need_values_and_each_gets_its_own() {
    let sandbox = Sandbox::new();
    let declarations = "struct Light { vec3 color; int level; }; layout(constant_id = 7) const int BIAS = 1;\n\
        layout(binding = 2) uniform Scene { Light lights[2]; float unused; bool is_on; } scene;";
    let body = "if (id > 0u) return;\nconst Light light = scene.lights[1];\n\
        results[0] = uint(light.level + BIAS);\nresults[1] = floatBitsToUint(light.color.z);\nresults[2] = uint(scene.is_on);";
    sandbox.write("it.comp", glsl(declarations, body));
    sandbox
        .run("check it.comp")
        .exits(2)
        .says("reads `lights[1].color`, `lights[1].level` and `is_on`, which nothing sets");
    let values = "--set color=9 --set lights[1].color=1,2,0.5f --set scene.lights[1].level=-3 --set is_on=true";
    for bias in ["BIAS=2^4", "7=16"] {
        sandbox
            .run(&format!("check it.comp {values} --set {bias} --dump dump"))
            .exits(0);
        assert_eq!(
            sandbox.words("dump/results.device.bin")[..4],
            [13, 0.5f32.to_bits(), 1, 0]
        );
    }
}

#[test]
fn spirv_is_taken_as_it_is_and_refused_when_it_is_damaged() {
    let sandbox = sandbox_with("cases");
    let module = Toolchain::Glsl.compile(&sandbox, "tile_sums.comp").unwrap();
    sandbox.write("it.spv", &module);
    sandbox
        .run("check it.spv --set count=500")
        .exits(0)
        .says("gives the same output");
    sandbox
        .run("check it.spv --entry other")
        .exits(2)
        .says("no compute shader named `other`; give --entry, which can be `main`");
    let mut command = sandbox.program("spirv-opt", "--strip-debug it.spv -o stripped.spv");
    assert!(command.status().unwrap().success());
    sandbox
        .run("check stripped.spv")
        .exits(2)
        .says("reads `offset0`")
        .says("names have been stripped");
    sandbox
        .run("check stripped.spv --set offset0=500 --any-order 1")
        .exits(0)
        .says("the same, in any order");

    // With no subgroup operations, glslang's default is SPIR-V 1.0.
    sandbox.write(
        "plain.comp",
        "#version 450\nlayout(binding = 0) buffer B { uint b; };\nvoid main() { b = 1u; }",
    );
    let plain = Toolchain::Glsl.compile(&sandbox, "plain.comp").unwrap();
    sandbox.write("plain.spv", plain);
    let mut command = sandbox.program("sh", "-c");
    command.arg("spirv-dis plain.spv | sed 's/ StorageBuffer/ Uniform/; s/ Block/ BufferBlock/' | spirv-as --target-env spv1.0 -o old.spv -");
    assert!(command.status().unwrap().success());
    sandbox
        .run("check old.spv")
        .exits(0)
        .says("gives the same output");

    for length in [20, 101, module.len() / 8 * 4, module.len() - 4] {
        sandbox.write("cut.spv", &module[..length]);
        sandbox
            .run("check cut.spv")
            .exits(2)
            .says("shader cut.spv: its SPIR-V is truncated");
    }
    sandbox.write("text.spv", "#version 450");
    sandbox
        .run("check text.spv")
        .exits(2)
        .says("it isn't SPIR-V");
}

#[test]
fn hlsl_needs_its_entry_point_only_among_several_and_never_gets_shadercs_scan_unasked() {
    let sandbox = sandbox_with("right");
    sandbox
        .run("check counting_sort.hlsl")
        .exits(2)
        .says("give --entry, which can be `Count`, `Scan` and `Scatter`");
    let source = "RWStructuredBuffer<uint> sums;\n[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {\n\
        sums[id] = WaveActiveMin(WavePrefixSum(1u)) + 1; }";
    sandbox.write("it.hlsl", source);
    sandbox
        .run("check it.hlsl --dxc absent")
        .exits(3)
        .says("it.hlsl needs DXC");
    sandbox
        .run("check it.hlsl --dxc absent --compiler shaderc")
        .exits(0);
    sandbox
        .run("check blelloch.toml --dxc absent")
        .exits(0)
        .says("shaderc");
    sandbox.write("it.hlsl", source.replace("1u", "undeclared"));
    sandbox.run("check it.hlsl").exits(2).says("it.hlsl:3");
}

#[test]
fn a_workgroup_size_that_is_left_to_the_host_has_to_be_set() {
    let sandbox = sandbox_with("right");
    sandbox.write(
        "it.toml",
        sandbox.read("particles.toml").replace("0 = 96, ", ""),
    );
    sandbox
        .run("check it.toml")
        .exits(2)
        .says("the specialization constant 0, which nothing sets");
}

#[test]
fn hlsl_keeps_its_registers_its_counters_and_its_wave_size() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let sandbox = Sandbox::new();
    let source = "ConsumeStructuredBuffer<uint> Free : register(u0);\nAppendStructuredBuffer<uint> Taken : register(u1);\n\
        StructuredBuffer<uint> Extra : register(t0);\n[WaveSize(32)] [numthreads(64, 1, 1)]\n\
        void main() { Taken.Append(Free.Consume() + Extra[0] + WaveGetLaneCount()); }";
    sandbox.write("it.hlsl", source);
    let job = "[buffers]\nfree = { elements = 256, fill = \"index\" }\nFree_counter.fill.value = 256\n\
        Taken.elements = 256\nTaken_counter = {}\nextra.elements = 1\n\
        [[dispatch]]\nshader = \"it.hlsl\"\nbind = { u0 = \"free\", t0 = \"extra\" }";
    sandbox.write("it.toml", job);
    sandbox
        .run("check it.toml --no-device")
        .exits(0)
        .says("runs at 32 lanes.")
        .says("the same, in any order");
    sandbox
        .run("check it.toml --subgroup 16,32")
        .exits(1)
        .says("changes with the subgroup's width");
}

#[test]
fn a_buffer_of_a_declared_length_may_be_large() {
    let declaration = "layout(binding = 2) readonly buffer Large { vec4 large[2097152]; };";
    super::is_clean(
        &glsl(
            declaration,
            "results[id] = uint(large[id * 4096u].x * 256.0);",
        ),
        "--subgroup 32",
    );
}

#[test]
fn a_dispatch_that_is_on_course_past_the_limit_on_steps_is_refused() {
    let sandbox = Sandbox::new();
    let body = "uint sum = id;\nfor (uint i = 0u; i < 5000u; i++) sum = sum * 3u + i;\nif (sum == 0u) results[0] = 1u;";
    sandbox.write("it.comp", glsl("", body));
    sandbox
        .run("check it.comp --groups 60000 --subgroup 128")
        .exits(2)
        .says("the limit of 2e10 steps");
}
