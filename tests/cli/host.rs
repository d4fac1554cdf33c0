//! `export --host`: the C around a whole buffer's scan, and its test program.

use crate::engine::Toolchain;
use crate::support::*;

pub const STRICT: &str = "-Wall -Wextra -Wshadow -Wconversion -pedantic -Werror";

/// Exports the first form that starts so, as built for a GPU of 32 lanes.
fn export(sandbox: &Sandbox, axes: &str, algorithm: &str, name: &str) {
    let size = if algorithm == "direct" { 5000 } else { 1 << 23 };
    let shape = format!(
        "--scope device --subgroup 32 --workgroup 64 --items 8 --size {size} --variant tuned"
    );
    sandbox
        .run(&format!("compile --out spv --json run.json {shape} {axes}"))
        .exits(0);
    assert_eq!(
        sandbox.cases("run.json")[0]["schedule"]["algorithm"],
        algorithm
    );
    sandbox
        .run(&format!("export run.json --host --name {name}"))
        .exits(0)
        .says("-lvulkan");
}

pub fn run(sandbox: &Sandbox, program: &str, arguments: &str) -> Ran {
    sandbox.finish(sandbox.spawn(sandbox.program(program, arguments)))
}

pub fn test(sandbox: &Sandbox, arguments: &str) -> Ran {
    run(
        sandbox,
        "cc",
        &format!("-std=c99 {STRICT} it_test.c -lvulkan"),
    )
    .exits(0);
    run(sandbox, sandbox.path("a.out").to_str().unwrap(), arguments)
}

#[test]
fn its_test_passes_for_each_algorithm_type_and_width_with_no_error_from_the_layer() {
    let cases = [
        (
            "--op compact --values u32 --type u64 --compiler glsl",
            "pipelined",
            4,
        ),
        ("--op compact --type f32 --compiler shaderc", "direct", 16),
        ("--op plus --scan exclusive --in-place on", "two_pass", 32),
        (
            "--op min --scan exclusive --type f32 --compiler glsl",
            "direct",
            8,
        ),
        (
            "--op and --scan reduce --type i32 --compiler shaderc",
            "two_pass",
            8,
        ),
    ];
    for (axes, algorithm, lanes) in cases {
        let layer = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
        let mut sandbox = Sandbox::new().with_lanes(lanes);
        export(&sandbox, axes, algorithm, "it");
        sandbox = sandbox
            .with("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .with("VK_LAYER_ENABLES", layer);
        let ran = test(&sandbox, "")
            .exits(0)
            .says("for 40 counts from a buffer");
        assert!(!ran.out.contains("Validation"), "{axes}: {}", ran.out);
    }
}

#[test]
fn its_test_fails_for_a_planted_fault_and_says_when_it_cannot_run() {
    let sandbox = Sandbox::new();
    export(
        &sandbox,
        "--op plus --scan inclusive --compiler glsl",
        "direct",
        "it",
    );
    test(&sandbox, "--time").exits(0).says("5000 elements take");
    test(&sandbox, "9").exits(2).says("no such device");
    let sound = sandbox.read("it_host.h");
    for (old, new, status, said) in [
        (
            "scan->capacity, word)",
            "scan->capacity, word - 1)",
            1,
            "with a count of 0",
        ),
        ("(scan->capacity), 0)", "(scan->capacity), 1)", 1, "WRONG"),
        ("it_MAX_CAPACITY ||", "9 ||", 2, "it_create"),
    ] {
        assert!(sound.contains(old), "{old}");
        sandbox.write("it_host.h", sound.replace(old, new));
        test(&sandbox, "").exits(status).says(said);
    }
}

#[test]
fn ranges_that_overlap_or_are_missing_are_refused() {
    let sandbox = Sandbox::new();
    export(&sandbox, "--op compact --compiler glsl", "direct", "it");
    let sound = sandbox.read("it_test.c");
    for (old, new, said) in [
        (".input = job.input", ".input = job.output", "it_create"),
        (".kept = job.kept", ".kept = job.output", "it_create"),
        (".counts = job.count.range,", "", "it_record_counted"),
        // SPIR-V that lacks the counts' binding would scan the whole capacity.
        (
            ".counts =",
            ".code = (uint32_t[9]){0}, .code_bytes = 36, .counts =",
            "it_create",
        ),
        ("commands, 0));", "commands, 1));", "it_record_counted"),
    ] {
        assert!(sound.contains(old), "{old}");
        sandbox.write("it_test.c", sound.replace(old, new));
        test(&sandbox, "").exits(2).says(said);
    }
}

#[test]
fn a_predicate_reads_a_buffer_of_its_own_and_no_binding_goes_without_one() {
    let sandbox = Sandbox::new();
    export(&sandbox, "--op compact --compiler glsl", "direct", "it");
    let (example, program) = (sandbox.read("it_example.comp"), sandbox.read("it_test.c"));
    // The test program expects the lowest bit, which is a mask of 1.
    let run = |binding: &str, mask: u32, own: &str| {
        let predicate = format!(
            "#define it_COUNT_FROM_BUFFER\nlayout(binding = {binding}) readonly buffer Own {{ uint mask; }};\n\
             #define SGB_KEEP(value) (value & mask)\nlayout("
        );
        sandbox.write("mine.comp", example.replacen("layout(", &predicate, 1));
        let code = Toolchain::Glsl.compile(&sandbox, "mine.comp").unwrap();
        let code: Vec<u32> = bytemuck::pod_collect_to_vec(&code);
        let words = Vec::from_iter(code.iter().map(|word| format!("{word}u"))).join(",");
        let setup = format!(
            "static const uint32_t code[] = {{{words}}};\n\
             const Buffer own = MakeBuffer(gpu, 4, 1);\n*(uint32_t*)own.mapped = {mask};\nJob job;"
        );
        let fields = format!(".code = code, .code_bytes = sizeof code, {own} .counts =");
        let edited = program.replace("Job job;", &setup);
        sandbox.write("it_test.c", edited.replace(".counts =", &fields));
        test(&sandbox, "")
    };
    let own = ".own = own.range,";
    run("6", 1, own).exits(0);
    run("6", 2, own).exits(1).says("WRONG");
    for (binding, own) in [("6", ""), ("5", own), ("7", own), ("6, set = 1", own)] {
        run(binding, 1, own).exits(2).says("it_create");
    }
}

#[test]
fn a_scan_is_never_replaced_without_its_host() {
    let sandbox = Sandbox::new();
    export(&sandbox, "--op compact --compiler glsl", "direct", "it");
    let direct = sandbox.read("it.glsl");
    export(
        &sandbox,
        "--op compact --compiler glsl",
        "pipelined",
        "other",
    );
    let ran = sandbox.run("export run.json --name it");
    ran.exits(2).says("it_host.h").says("--host");
    assert_eq!(sandbox.read("it.glsl"), direct);
    sandbox.run("export run.json --name it --host").exits(0);
    assert!(sandbox.read("it_host.h").contains("#define it_GROUPS"));
}

#[test]
fn two_hosts_share_a_file_of_cpp() {
    let sandbox = Sandbox::new();
    export(
        &sandbox,
        "--op compact --compiler glsl",
        "pipelined",
        "visible",
    );
    export(
        &sandbox,
        "--op plus --scan reduce --compiler glsl",
        "two_pass",
        "total",
    );
    sandbox.write(
        "engine.cpp",
        "#include \"visible_host.h\"\n#include \"total_host.h\"\n#include \"total_host.h\"\n",
    );
    run(
        &sandbox,
        "c++",
        &format!("-std=c++11 {STRICT} -c engine.cpp"),
    )
    .exits(0);
}

#[test]
fn a_missing_compiler_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    export(&sandbox, "--op compact --compiler glsl", "direct", "it");
    let ran = sandbox.run("export run.json --host --lang hlsl --dxc absent.so --out more");
    ran.exits(3).says("DXC doesn't load").says("--lang glsl");
    assert!(!sandbox.path("more").exists());
}
