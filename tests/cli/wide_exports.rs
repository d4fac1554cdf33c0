//! Exports of segments, of the 16-bit and vector types, and of a user's own struct.

use crate::engine::{Launch, Toolchain, UNTOUCHED, random_words};
use crate::host;
use crate::support::*;

const WIDTHS: [usize; 3] = [4, 8, 16];

/// Exports, as `it`, the first form that starts so of a case that was built for a GPU of 32 lanes.
fn export(sandbox: &Sandbox, axes: &str, form: &str, flags: &str) {
    let shape = "--subgroup 32 --workgroup 64 --variant tuned --tune all --compiler glsl";
    sandbox
        .run(&format!("compile --out spv --json run.json {shape} {axes}"))
        .exits(0);
    let cases = sandbox.cases("run.json");
    let case = cases.iter().find(|it| text(it, "form").starts_with(form));
    let id = text(case.unwrap(), "id");
    sandbox
        .run(&format!("export run.json --case {id} --name it {flags}"))
        .exits(0);
}

#[track_caller]
fn passes_its_test(lanes: usize, axes: &str, algorithm: &str, flags: &str) {
    let sandbox = Sandbox::new().with_lanes(lanes);
    let axes = format!("--scope device --size 5000 {axes}");
    export(&sandbox, &axes, algorithm, &format!("--host {flags}"));
    let sandbox = sandbox.with("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    let ran = host::test(&sandbox, "").exits(0).says("it is right on");
    assert!(!ran.out.contains("Validation"), "{axes}: {}", ran.out);
}

#[test]
fn a_product_for_each_screen_tile_from_its_offset() {
    let axes = "--op mul --type f32 --scan total --segments 100 --items 8";
    for (lanes, algorithm) in WIDTHS.into_iter().zip(["pipelined", "direct", "two_pass"]) {
        passes_its_test(lanes, axes, algorithm, "--heads offsets");
    }
}

#[test]
fn the_host_takes_each_source_of_heads_and_each_kind_of_type() {
    for (axes, algorithm, flags) in [
        (
            "--op min --type f16 --scan exclusive --segments 9 --items 8",
            "direct",
            "",
        ),
        (
            "--op plus --type f32x3 --scan reduce --segments 9 --items 4",
            "two_pass",
            "--heads keys",
        ),
        (
            "--op affine --scan total --segments 9 --items 3",
            "pipelined",
            "--heads rows --struct 3",
        ),
        (
            "--op plus --type u16 --scan inclusive --items 16",
            "pipelined",
            "",
        ),
    ] {
        passes_its_test(8, axes, algorithm, flags);
    }
}

#[test]
fn its_test_fails_where_a_segment_ends_in_the_wrong_place() {
    let sandbox = Sandbox::new();
    let axes = "--scope device --size 5000 --op plus --scan total --segments 9 --items 2";
    export(&sandbox, axes, "two_pass", "--host --heads rows");
    let right = sandbox.read("it_host.h");
    let wrong = right.replace("= info->row_length;", "= info->row_length + 1;");
    sandbox.write("it_host.h", wrong);
    host::test(&sandbox, "").exits(1).says("WRONG");
}

#[test]
fn the_host_sizes_a_struct_by_the_strides_that_come_with_its_code() {
    let sandbox = Sandbox::new();
    let axes = "--scope device --size 5000 --op affine --scan total --items 3";
    export(&sandbox, axes, "last_group", "--host --struct 6");
    let right = sandbox.read("it_test.c");
    for (strides, status) in [
        ("", 2),
        (".input_stride = 32, .output_stride = 24,", 2),
        (".input_stride = 24, .output_stride = 24,", 0),
    ] {
        let with_code = right
            .replace(
                "    const it_create_info",
                "size_t bytes;\nconst uint32_t* code = it_spirv(&bytes);\nconst it_create_info",
            )
            .replace(
                ".counts =",
                &format!(".code = code, .code_bytes = bytes, {strides} .counts ="),
            );
        sandbox.write("it_test.c", with_code);
        host::test(&sandbox, "").exits(status);
    }
}

/// The example, with one of the structs of tests/data/export/own_structs.h in place of its own.
fn with_own_struct(sandbox: &Sandbox, toolchain: Toolchain, define: &str) -> Vec<u8> {
    let words = match toolchain {
        Toolchain::Glsl => "Point vec3\nTO_FLOAT uintBitsToFloat\nTO_BITS floatBitsToUint",
        _ => "Point float3\nTO_FLOAT asfloat\nTO_BITS asuint",
    };
    let macros = words.lines().chain([define, "WORDS(index) inputs[index]"]);
    let macros: String = macros.map(|it| format!("#define {it}\n")).collect();
    let own = include_str!("../data/export/own_structs.h");

    let example = sandbox.read(&format!("it_example.{}", toolchain.extension()));
    let (start, rest) = example.split_once("// Put your own struct").unwrap();
    let (_, rest) = rest.split_once("unpack_item(words)\n").unwrap();
    let (buffers, rest) = rest.split_once("#define SGB_READ(").unwrap();
    let (_, rest) = rest.split_once("= value\n").unwrap();
    let buffers = buffers.replace("Item", "uint");
    let file = format!("mine.{}", toolchain.extension());
    sandbox.write(&file, format!("{start}{buffers}{macros}{own}{rest}"));
    let module = toolchain.compile(sandbox, &file);
    module.unwrap_or_else(|errors| panic!("{toolchain:?}: {errors}"))
}

/// The output of these phases in turn, twice on one state.
fn run_buffer(
    lanes: usize,
    module: &[u8],
    input: &[u32],
    launch: Launch,
    phases: &[u32],
) -> Vec<u32> {
    let sandbox = Sandbox::new().with_lanes(lanes);
    let Launch {
        groups,
        count,
        words,
    } = launch;
    sandbox.write("module.spv", module);
    sandbox.write("input.bin", bytemuck::cast_slice(input));
    sandbox.write("state.bin", vec![0; 1 << 14]);
    for _ in 0..2 {
        sandbox.write("output.bin", bytemuck::cast_slice(&vec![UNTOUCHED; words]));
        for phase in phases {
            let arguments =
                format!("module.spv input.bin output.bin {groups} {count} {phase} state.bin");
            host::run(
                &sandbox,
                example("run_shader").to_str().unwrap(),
                &arguments,
            )
            .exits(0);
        }
    }
    sandbox.words("output.bin")
}

#[test]
fn a_bounding_box_is_one_dispatch_that_writes_one_value() {
    let points: Vec<_> = random_words(3 * 7001)
        .iter()
        .map(|&it| it as i32 as f32)
        .collect();
    let side = |axis: usize, pick: fn(f32, f32) -> f32| {
        let all = points.iter().copied().skip(axis).step_by(3);
        all.reduce(pick).unwrap().to_bits()
    };
    let low = [0, 1, 2].map(|axis| side(axis, f32::min));
    let high = [0, 1, 2].map(|axis| side(axis, f32::max));
    let launch = Launch {
        groups: 5,
        count: 7001,
        words: 9,
    };
    for (toolchain, lanes) in Toolchain::for_vulkan().into_iter().zip([4, 8, 16, 8]) {
        let sandbox = Sandbox::new();
        let axes = "--scope device --size 5000 --op min --type f32x3 --scan total --items 4";
        let flags = format!("--struct 6 --commutes --lang {}", toolchain.language());
        export(&sandbox, axes, "last_group", &flags);
        let module = with_own_struct(&sandbox, toolchain, "BOXES");
        let output = run_buffer(lanes, &module, bytemuck::cast_slice(&points), launch, &[1]);
        assert_eq!(
            output,
            [low, high, [UNTOUCHED; 3]].concat(),
            "{toolchain:?}"
        );
    }
}

/// The running products of the matrices that these words stand for, each with its count.
fn products(input: &[u32]) -> Vec<u32> {
    let mut so_far = [1u32, 0, 0, 1];
    let each = input.iter().zip(1..).flat_map(|(&x, count)| {
        let [a, b, c, d] = so_far;
        so_far = [
            a.wrapping_mul(x).wrapping_add(b),
            a,
            c.wrapping_mul(x).wrapping_add(d),
            c,
        ];
        so_far.into_iter().chain([(count as f32).to_bits()])
    });
    each.collect()
}

#[test]
fn a_struct_whose_operator_does_not_commute_over_a_whole_buffer() {
    // More tiles than a workgroup has invocations, so that each looks back at several.
    let input = random_words(70 * 128 + 5);
    let right = [products(&input), vec![UNTOUCHED; 5]].concat();
    let mut toolchains = Toolchain::for_vulkan().into_iter().cycle();
    for (algorithm, groups, phases) in [
        ("direct", 71, &[1][..]),
        ("pipelined", 3, &[1]),
        ("two_pass", 70, &[0, 1]),
    ] {
        let (sandbox, toolchain) = (Sandbox::new(), toolchains.next().unwrap());
        let axes = "--scope device --size 5000 --op affine --scan inclusive --items 6";
        let flags = format!("--struct 5 --lang {}", toolchain.language());
        export(&sandbox, axes, algorithm, &flags);
        let module = with_own_struct(&sandbox, toolchain, "MATRICES");
        let launch = Launch {
            groups,
            count: input.len(),
            words: right.len(),
        };
        for lanes in WIDTHS {
            let output = run_buffer(lanes, &module, &input, launch, phases);
            assert!(output == right, "{algorithm}, {toolchain:?}, {lanes} lanes");
        }
    }
}

#[test]
fn the_same_struct_in_a_workgroup() {
    let (sandbox, input) = (Sandbox::new(), random_words(300));
    let axes = "--scope workgroup --op plus --scan inclusive --items 2";
    export(&sandbox, axes, "predicated", "--struct 5");
    let module = with_own_struct(&sandbox, Toolchain::Glsl, "MATRICES");
    let right: Vec<_> = input.chunks(128).flat_map(products).collect();
    for lanes in WIDTHS {
        let sandbox = Sandbox::new().with_lanes(lanes);
        sandbox.write("module.spv", &module);
        let launch = Launch {
            groups: 3,
            count: input.len(),
            words: right.len(),
        };
        assert!(launch.run(&sandbox, &input) == right, "{lanes} lanes");
    }
}

#[test]
fn the_examples_of_tiles_compile_with_no_warning_in_every_language() {
    for axes in [
        "--scope workgroup --op max --type f32x3 --scan exclusive --segments 5 --items 2",
        "--op plus --type u32x2 --scan reduce --segments 5 --items 1 --active return",
    ] {
        for toolchain in [Toolchain::for_vulkan(), vec![Toolchain::Dxil]].concat() {
            let sandbox = Sandbox::new();
            export(
                &sandbox,
                axes,
                if axes.contains("return") {
                    "sparse"
                } else {
                    ""
                },
                &format!("--lang {}", toolchain.language()),
            );
            let example = format!("it_example.{}", toolchain.extension());
            if toolchain.is_here() {
                let module = toolchain.compile(&sandbox, &example);
                assert_eq!(module.err(), None, "{toolchain:?}: {axes}");
            }
        }
    }
}

#[test]
fn options_that_do_not_fit_the_case_are_refused() {
    let sandbox = Sandbox::new();
    export(
        &sandbox,
        "--op ballot --scan inclusive --items 1",
        "ballots",
        "",
    );
    let id = text(&sandbox.cases("run.json")[0], "id").to_owned();
    for (flags, said) in [
        ("--heads keys", "--heads is for a case that ran with"),
        ("--struct 2", "export one of --op affine"),
        ("--struct 9", "from 1 to 8"),
        ("--commutes", "--struct"),
    ] {
        let ran = sandbox.run(&format!("export run.json --case {id} {flags}"));
        ran.exits(2).says(said);
    }
}
