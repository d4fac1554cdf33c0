//! Exported scans, in shaders that are compiled and run without the program.

use serde_json::Value;

use crate::engine::{Launch, Toolchain, UNTOUCHED, random_words};
use crate::support::*;

const LANES: usize = 8;
const SMALL: &str = "--validate --workgroup 64 --elements 4096";

/// Exports the case whose id ends so, into `engine`.
fn export(sandbox: &Sandbox, run: &str, end: &str, name: &str, toolchain: Toolchain) -> Value {
    let mut cases = sandbox.cases(run).into_iter();
    let case = cases.find(|case| text(case, "id").ends_with(end)).unwrap();
    let (id, language) = (text(&case, "id"), toolchain.language());
    let flags = format!("--case {id} --name {name} --lang {language} --out engine");
    sandbox.run(&format!("export {run} {flags}")).exits(0);
    case
}

/// Empties `engine`, and puts this shader there in the toolchain's language.
fn start_engine(sandbox: &Sandbox, toolchain: Toolchain, [hlsl, glsl]: [&str; 2]) -> String {
    let _first_time = std::fs::remove_dir_all(sandbox.path("engine"));
    let file = format!("engine/shader.{}", toolchain.extension());
    let text = match toolchain {
        Toolchain::Glsl => glsl.to_owned(),
        Toolchain::Slang => hlsl.replace(".hlsli", ".slang"),
        _ => hlsl.to_owned(),
    };
    sandbox.write(&file, text);
    file
}

fn compile_for_d3d12(sandbox: &Sandbox, toolchain: Toolchain, file: &str) {
    if toolchain == Toolchain::Dxc {
        let container = Toolchain::Dxil.compile(sandbox, file).unwrap();
        assert!(container.starts_with(b"DXBC"));
    }
}

#[test]
fn a_culling_shader_whose_lanes_return_early() {
    let sandbox = Sandbox::new();
    let axes = "--op plus --scan exclusive --items 1 --active all,return";
    sandbox
        .run(&format!("{SMALL} {axes} --json run.json"))
        .exits(0);

    let objects = random_words(1001);
    let mut expected = vec![UNTOUCHED; 2 * 1024];
    for (subgroup, results) in objects.chunks(LANES).zip(expected.chunks_mut(2 * LANES)) {
        let is_kept = |&(_, &bounds): &(usize, &u32)| bounds % 3 != 0 && bounds & 0x300 != 0;
        let kept = || subgroup.iter().enumerate().filter(is_kept);
        let (mut offset, total) = (0, kept().map(|(_, bounds)| bounds >> 24).sum());
        for (lane, bounds) in kept() {
            results[2 * lane..][..2].copy_from_slice(&[offset, total]);
            offset += bounds >> 24;
        }
    }
    let is_right = |toolchain, case| {
        let sources = [
            include_str!("../data/export/culling.hlsl"),
            include_str!("../data/export/culling.comp"),
        ];
        let file = start_engine(&sandbox, toolchain, sources);
        export(&sandbox, "run.json", case, "offsets", toolchain);
        compile_for_d3d12(&sandbox, toolchain, &file);
        let launch = Launch {
            groups: 16,
            count: objects.len(),
            words: expected.len(),
        };
        toolchain.run(&sandbox, &file, &objects, launch) == expected
    };
    for toolchain in Toolchain::for_vulkan() {
        for case in ["-return-native", "-return-emulated"] {
            assert!(is_right(toolchain, case), "{toolchain:?}, {case}");
        }
    }
    // The planted fault: the first case, which was checked with every lane.
    assert!(!is_right(Toolchain::Glsl, "-tuned"));
    assert!(sandbox.read("engine/offsets.glsl").contains("lane active"));
}

#[test]
fn two_scans_beside_an_engines_own_element_and_items() {
    let sandbox = Sandbox::new();
    for (run, axes) in [
        ("sum", "--op plus --scan exclusive --scope workgroup"),
        (
            "max",
            "--op max --scan inclusive --type f32 --compiler glsl",
        ),
    ] {
        let flags = format!("{SMALL} --items 1 {axes} --json {run}.json");
        sandbox.run(&flags).exits(0);
    }
    let mut elements = random_words(2 * 256);
    for [_, depth] in elements.as_chunks_mut().0 {
        *depth = (*depth as i32 as f32).to_bits();
    }
    let (mut expected, mut sum, mut deepest) = (Vec::new(), 0u32, 0.0);
    for (at, &[count, depth]) in elements.as_chunks().0.iter().enumerate() {
        let depth = f32::from_bits(depth);
        sum = if at % 64 == 0 { 0 } else { sum };
        deepest = if at % LANES == 0 {
            depth
        } else {
            depth.max(deepest)
        };
        expected.extend([sum, deepest.to_bits()]);
        sum = sum.wrapping_add(count.wrapping_mul(7));
    }

    for toolchain in Toolchain::for_vulkan() {
        for variant in ["-native", "-tuned"] {
            let sources = [
                include_str!("../data/export/two_scans.hlsl"),
                include_str!("../data/export/two_scans.comp"),
            ];
            let file = start_engine(&sandbox, toolchain, sources);
            export(&sandbox, "sum.json", variant, "first", toolchain);
            export(&sandbox, "max.json", variant, "deepest", toolchain);
            compile_for_d3d12(&sandbox, toolchain, &file);
            let launch = Launch {
                groups: 4,
                count: 0,
                words: expected.len(),
            };
            let output = toolchain.run(&sandbox, &file, &elements, launch);
            assert!(output == expected, "{toolchain:?}, {variant}");
        }
    }
}

#[test]
fn the_example_scans_in_memory_order_and_stops_within_its_last_tile() {
    let sandbox = Sandbox::new();
    let axes = "--op plus --scan inclusive --variant tuned --layout ordered";
    for (run, shape) in [
        ("subgroup", "--items 4"),
        ("workgroup", "--items 6 --scope workgroup"),
        ("some", "--items 2 --active tail"),
    ] {
        let flags = format!("{SMALL} {axes} {shape} --json {run}.json");
        sandbox.run(&flags).exits(0);
        for toolchain in Toolchain::for_vulkan() {
            let case = export(&sandbox, &format!("{run}.json"), "", run, toolchain);
            let file = format!("engine/{run}_example.{}", toolchain.extension());
            compile_for_d3d12(&sandbox, toolchain, &file);

            let (input, count) = (random_words(64 * 12 * 2), 1001);
            let mut expected = plain_scan(&case, &input);
            expected[count..].fill(UNTOUCHED);
            let launch = Launch {
                groups: input.len() / 64 / number(&case, "items"),
                count,
                words: input.len(),
            };
            let output = toolchain.run(&sandbox, &file, &input, launch);
            assert!(output == expected, "{toolchain:?}, {run}");
        }
    }
}

#[test]
fn the_examples_of_other_types_compile() {
    let sandbox = Sandbox::new();
    for (name, axes) in [
        ("wide", "--type u64 --op xor --scope workgroup --items 2"),
        ("real", "--type f32 --op min --active branch --items 1"),
        ("signed", "--type i32 --op and --items 1"),
    ] {
        let flags = "--scan exclusive --variant native --compiler glsl --subgroup 32";
        sandbox
            .run(&format!("compile --out spv {flags} {axes} --json run.json"))
            .exits(0);
        for toolchain in Toolchain::for_vulkan() {
            export(&sandbox, "run.json", "", name, toolchain);
            let file = format!("engine/{name}_example.{}", toolchain.extension());
            toolchain.compile(&sandbox, &file).unwrap();
            compile_for_d3d12(&sandbox, toolchain, &file);
        }
    }
}

#[test]
fn the_advice_prints_a_command_that_works_with_no_device() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .run(&format!(
            "--headless {ONE} --max-time 0.01 --json my%20run.json"
        ))
        .exits(0);
    let start = ran.out.find("subgroup-bench export").unwrap();
    let end = start + ran.out[start..].find("--out shaders").unwrap();
    let printed = format!("{}--out shaders", &ran.out[start..end]);

    let sandbox = sandbox
        .with("VK_ICD_FILENAMES", "none")
        .with("VK_DRIVER_FILES", "none");
    let mut shell = sandbox.program("sh", "-c");
    shell.arg(printed.replacen("subgroup-bench", env!("CARGO_BIN_EXE_subgroup-bench"), 1));
    sandbox.finish(sandbox.spawn(shell)).exits(0);
    let header = sandbox.read("shaders/my_scan.hlsli");
    assert!(header.contains("on llvmpipe") && header.contains("is a CPU"));
}

#[test]
fn exporting_again_replaces_only_files_that_nobody_has_edited() {
    let sandbox = Sandbox::new();
    let flags = "--op plus --scan inclusive --items 1,2 --variant native --compiler glsl";
    sandbox
        .run(&format!(
            "compile --out spv --subgroup 32 {flags} --json run.json"
        ))
        .exits(0);
    let export = |items: usize| {
        let id = text(&sandbox.cases("run.json")[items - 1], "id").to_owned();
        sandbox.run(&format!("export run.json --case {id} --out shaders"))
    };
    let (scan, example) = ("shaders/my_scan.glsl", "shaders/my_scan_example.comp");
    export(1).exits(0);
    assert_eq!(
        std::fs::read_dir(sandbox.path("shaders")).unwrap().count(),
        2
    );
    assert!(sandbox.read(scan).contains("and never run"));

    // As Git or an editor on Windows saves it.
    let saved = sandbox.read(scan).replace('\n', " \r\n");
    sandbox.write(scan, format!("\u{feff}{}", saved.trim_end()));
    export(2).exits(0);
    let unedited = sandbox.read(scan);
    assert!(unedited.contains("#define my_scan_ITEMS 2\n"));

    for (edited, cause) in [
        (unedited.replace("a + b", "b + a"), "has been edited"),
        (unedited.clone() + "// my note\n", "has been edited"),
        ("// my work".into(), "no checksum"),
    ] {
        sandbox.write(scan, &edited);
        let _earlier = std::fs::remove_file(sandbox.path(example));
        export(1)
            .exits(2)
            .says("my_scan.glsl")
            .says(cause)
            .says("nothing was written");
        assert_eq!(sandbox.read(scan), edited);
        assert!(!sandbox.path(example).exists());
    }
}

#[test]
fn what_cannot_be_exported_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("first.json", include_str!("../data/format-1.json"));
    let winner = "subgroup-plus-inclusive-u32-i4-w256-s32-strided-buffer-dxc-tuned";
    for (flags, cause) in [
        ("--name a", winner),
        ("--name a --case tuned", "no case tuned"),
        ("--name 2d", "ASCII letter"),
        ("--name ../up", "ASCII letter"),
        ("--name a_", "underscore"),
        ("--name gl", "gl_"),
        ("--name sgb_scan", "sgb"),
        ("--name a --lang metal", "hlsl, glsl, slang"),
        (&format!("--case {winner} --host"), "--scope device"),
    ] {
        sandbox
            .run(&format!("export first.json --out out {flags}"))
            .exits(2)
            .says(cause);
    }
    assert!(!sandbox.path("out").exists());
    // Its private names must stay clear of those that every export shares.
    for name in ["most", "lane", "subgroup", "workgroup"] {
        let flags = format!("--case {winner} --name {name}");
        sandbox.run(&format!("export first.json {flags}")).exits(0);
    }
}

#[test]
fn a_predicate_or_a_key_below_the_include_is_an_error() {
    for (op, setting) in [("compact", "SGB_KEEP"), ("sort", "SGB_KEY")] {
        let sandbox = Sandbox::new();
        let shape = "--scope device --workgroup 64 --items 4 --size 5000 --variant tuned";
        sandbox
            .run(&format!(
                "compile --out spv --json run.json {shape} --op {op}"
            ))
            .exits(0);
        for toolchain in Toolchain::for_vulkan() {
            let language = toolchain.language();
            sandbox
                .run(&format!("export run.json --name it --lang {language}"))
                .exits(0);
            let extension = toolchain.extension();
            let example = sandbox.read(&format!("it_example.{extension}"));
            let include = example.lines().find(|it| it.starts_with("#include"));
            let (include, define) = (include.unwrap(), format!("#define {setting}(at) at"));
            let built = |first: &str, second: &str| {
                let file = format!("mine.{extension}");
                sandbox.write(
                    &file,
                    example.replace(include, &format!("{first}\n{second}")),
                );
                toolchain.compile(&sandbox, &file)
            };
            built(&define, include).unwrap();
            let errors = built(include, &define).unwrap_err();
            assert!(errors.contains("above the include"), "{errors}");
        }
    }
}
