//! Exported sorts, with the host's C and without the program.

use crate::engine::Toolchain;
use crate::host::{STRICT, run, test};
use crate::support::*;

const PAGE: &str = include_str!("../../docs/splats.md");

/// Exports one tuned form, with few items so that its pipelines are quick to build.
fn export(sandbox: &Sandbox, axes: &str, form: [&str; 2], flags: &str) {
    let shape =
        "--scope device --op sort --workgroup 64 --items 2 --size 5000 --variant tuned --tune all";
    sandbox
        .run(&format!("compile --out spv --json run.json {shape} {axes}"))
        .exits(0);
    let form = form.join(".w64.i2.");
    let cases = sandbox.cases("run.json");
    let case = cases.iter().find(|case| case["form"] == form).unwrap();
    let id = text(case, "id");
    sandbox
        .run(&format!("export run.json --case {id} {flags}"))
        .exits(0);
}

#[test]
fn its_test_passes_in_every_order_at_other_widths_with_no_error_from_the_layer() {
    for (axes, form, lanes) in [
        (
            "--subgroup 32 --type f32 --values u32",
            ["pipelined", "atomics"],
            4,
        ),
        (
            "--subgroup 8 --type u64 --bits 40 --compiler glsl",
            ["two_pass", "ballots"],
            16,
        ),
    ] {
        let sandbox = Sandbox::new().with_lanes(lanes);
        export(&sandbox, axes, form, "--host --name it");
        let layer = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
        let sandbox = sandbox
            .with("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .with("VK_LAYER_ENABLES", layer);
        let ran = test(&sandbox, "")
            .exits(0)
            .says("for 56 counts from a buffer");
        assert!(!ran.out.contains("Validation"), "{axes}: {}", ran.out);
        sandbox.write("engine.cpp", "#include \"it_host.h\"\n");
        run(
            &sandbox,
            "c++",
            &format!("-std=c++11 {STRICT} -c engine.cpp"),
        )
        .exits(0);
    }
}

/// Puts a build of the example, as it now stands, in place of the host's SPIR-V.
fn rebuild_host(sandbox: &Sandbox) {
    let example = sandbox.read("it_example.comp");
    let example = example.replacen('\n', "\n#define it_COUNT_FROM_BUFFER\n", 1);
    sandbox.write("built.comp", example);
    let module = Toolchain::Glsl.compile(sandbox, "built.comp").unwrap();
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&module);
    let words = String::from_iter(words.iter().map(|word| format!("{word}u,\n")));
    let host = sandbox.read("it_host.h");
    let (start, rest) = host.split_once("words[] = {").unwrap();
    let (_, end) = rest.split_once('}').unwrap();
    sandbox.write("it_host.h", format!("{start}words[] = {{{words}}}{end}"));
}

/// Lavapipe serves the lanes of an atomic in order, so only the hook takes a tile down that path.
#[test]
fn a_tile_that_is_ranked_out_of_order_on_purpose_is_ranked_again() {
    let sandbox = Sandbox::new().with_lanes(8);
    let axes = "--subgroup 8 --values u32 --compiler glsl";
    export(&sandbox, axes, ["direct", "atomics"], "--host --name it");
    let sound = sandbox.read("it.glsl");
    let unchecked = sound.replace("if (falls != 0u)", "if (false)");
    let hook = "#define SGB_MISRANKS(tile) (tile % 2u == 0u)\n";
    for (source, status) in [
        (format!("{hook}{sound}"), 0),
        (format!("{hook}{unchecked}"), 1),
        (unchecked, 0),
    ] {
        sandbox.write("it.glsl", source);
        rebuild_host(&sandbox);
        test(&sandbox, "").exits(status);
    }
}

#[test]
fn its_host_refuses_bad_ranges_and_bits_and_its_test_finds_a_planted_fault() {
    let sandbox = Sandbox::new().with_lanes(8);
    let axes = "--subgroup 8 --values u32 --compiler glsl";
    export(&sandbox, axes, ["direct", "atomics"], "--host --name it");
    test(&sandbox, "--time").exits(0).says("5000 elements take");
    for (file, old, new, status, said) in [
        (
            "it_test.c",
            "{0, capacity / 2,",
            "{0, capacity + 1,",
            2,
            "it_record(",
        ),
        (
            "it_test.c",
            "output_values = job.output_values",
            "output_values = job.output",
            2,
            "it_create",
        ),
        ("it_test.c", ".input = job.input.range,", "", 2, "it_create"),
        (
            "it_test.c",
            "{.bits = 0},",
            "{.first_bit = 1, .bits = 32},",
            2,
            "it_record_counted",
        ),
        (
            "it_host.h",
            "passes += passes % 2",
            "passes += 0",
            1,
            "WRONG",
        ),
        (
            "it_host.h",
            "is_descending ? 1u",
            "is_descending ? 0u",
            1,
            "WRONG",
        ),
    ] {
        let sound = sandbox.read(file);
        assert!(sound.contains(old), "{old}");
        sandbox.write(file, sound.replace(old, new));
        test(&sandbox, "").exits(status).says(said);
        sandbox.write(file, sound);
    }
}

#[test]
fn every_ranking_compiles_in_each_language_as_its_header_says() {
    let sandbox = Sandbox::new();
    let mut toolchains = Toolchain::for_vulkan();
    toolchains.extend(Toolchain::Dxil.is_here().then_some(Toolchain::Dxil));
    let forms = [
        ["direct", "partition"],
        ["pipelined", "atomics"],
        ["two_pass", "ballots"],
    ];
    for form in forms {
        for toolchain in &toolchains {
            let flags = format!("--name it --lang {}", toolchain.language());
            export(
                &sandbox,
                "--subgroup 32 --values u32 --compiler glsl",
                form,
                &flags,
            );
            let example = format!("it_example.{}", toolchain.extension());
            let built = toolchain.compile(&sandbox, &example);
            built.unwrap_or_else(|errors| panic!("{toolchain:?}, {form:?}: {errors}"));
        }
    }
}

/// The page's blocks of code in one language.
fn blocks(language: &str) -> Vec<&'static str> {
    let all = PAGE.split("```").skip(1).step_by(2);
    all.filter_map(|block| block.strip_prefix(&format!("{language}\n")))
        .collect()
}

#[test]
fn the_manuals_splats_are_culled_and_sorted() {
    let sandbox = Sandbox::new();
    for line in blocks("sh")[0].lines() {
        let command = line.strip_prefix("subgroup-bench ").unwrap();
        let command = command.replace("2^22", "3000").replace("2^21", "3000");
        let quick = "--max-time 0.01 --items 2 --workgroup 64 --variant tuned";
        let quick = if command.starts_with("export") {
            ""
        } else {
            quick
        };
        sandbox.run(&format!("{command} {quick}")).exits(0);
    }
    let example = sandbox.read("shaders/by_depth_example.comp");
    let plain = example.replace("#include", &format!("{}#include", blocks("glsl")[0]));
    let counted = plain.replacen('\n', "\n#define by_depth_COUNT_FROM_BUFFER\n", 1);
    sandbox.write("splats.c", include_str!("../data/splats.c"));
    let [create, frame] = blocks("c").try_into().unwrap();
    for (shader, create, frame, status) in [
        (&counted, create, frame, 0),
        (&counted, create, &frame.replace("VK_TRUE", "VK_FALSE"), 1),
        // Either slip would give a wrong order without a word.
        (&plain, create, frame, 2),
        (&counted, &create.replace(".own = scene,", ""), frame, 2),
    ] {
        sandbox.write("shaders/sort_splats.comp", shader);
        let module = Toolchain::Glsl.compile(&sandbox, "shaders/sort_splats.comp");
        sandbox.write("sort_splats.spv", module.unwrap());
        sandbox.write("create.c", create);
        sandbox.write("frame.c", frame);
        run(&sandbox, "cc", "splats.c -lvulkan").exits(0);
        run(&sandbox, sandbox.path("a.out").to_str().unwrap(), "").exits(status);
    }
}
