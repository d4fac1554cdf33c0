//! docs/tutorial.md, followed as it is written.

use crate::engine::{Toolchain, random_words};
use crate::support::*;

const PAGE: &str = include_str!("../../docs/tutorial.md");
const COUNT: usize = 1000;

/// The page's first command that starts with these words.
fn command(start: &str) -> &'static str {
    let lines = PAGE.lines();
    let mut commands = lines.filter_map(|line| line.strip_prefix("subgroup-bench "));
    commands.find(|it| it.starts_with(start)).unwrap()
}

/// Each meshlet's five words, and whether it is visible. None is near a side of the frustum.
fn meshlets() -> Vec<([u32; 5], bool)> {
    let meshlet = |word: u32| {
        let x: f32 = [0.0, 5.0, -30.0][word as usize % 3];
        let [x_bits, y, z, radius] = [x, 1.0, 10.0, 0.5].map(f32::to_bits);
        ([x_bits, y, z, radius, 1 + (word >> 25)], x >= 0.0)
    };
    random_words(COUNT).into_iter().map(meshlet).collect()
}

/// Whether the visible meshlets' ranges fill the count, with no gap and no overlap.
fn ranges_are_right(sandbox: &Sandbox, toolchain: Toolchain, shader: &str) -> bool {
    sandbox.write("shaders/cull.hlsl", shader);
    let module = toolchain.compile(sandbox, "shaders/cull.hlsl");
    sandbox.write("cull.spv", module.unwrap());
    let (words, visible): (Vec<_>, Vec<_>) = meshlets().into_iter().unzip();
    sandbox.write("meshlets.bin", bytemuck::cast_slice(&words));
    sandbox.write("ranges.bin", [0; 4 * (1 + COUNT)]);
    let groups = COUNT.div_ceil(64);
    let arguments = format!("cull.spv meshlets.bin ranges.bin {groups} {COUNT}");
    let engine = sandbox.program(example("run_shader").to_str().unwrap(), &arguments);
    sandbox.finish(sandbox.spawn(engine)).exits(0);

    let output = sandbox.words("ranges.bin");
    let kept = (0..COUNT).filter(|&index| visible[index]);
    let mut ranges: Vec<_> = kept
        .map(|index| (output[1 + index], words[index][4]))
        .collect();
    ranges.sort_unstable();
    let mut ranges = ranges.into_iter();
    let end = ranges.try_fold(0, |end, (first, count)| (first == end).then(|| end + count));
    end == Some(output[0])
}

#[test]
fn its_shader_culls_with_whichever_variant_wins() {
    let (_, rest) = PAGE.split_once("```hlsl\n").unwrap();
    let (shader, _) = rest.split_once("```").unwrap();
    for narrowed in ["", "--variant native", "--variant tuned"] {
        let sandbox = Sandbox::new();
        let run = command("--headless");
        let ran = sandbox
            .run(&format!("{run} --max-time 0.01 {narrowed}"))
            .exits(0);
        let mut words = ran.out.split_whitespace();
        let offered = words.find(|it| it.starts_with("subgroup-plus")).unwrap();
        let exported = sandbox.run(command("export")).exits(0);
        exported.says(&format!("That is the case {offered}."));
        for toolchain in [Toolchain::Dxc, Toolchain::Shaderc] {
            if toolchain.is_here() {
                assert!(
                    ranges_are_right(&sandbox, toolchain, shader),
                    "{toolchain:?}"
                );
            }
        }
        sandbox.run(command("check")).exits(0);
        let broken = shader.replace(" + offset", "");
        assert!(!ranges_are_right(&sandbox, Toolchain::Shaderc, &broken));
    }
}

#[test]
fn a_saved_run_is_shown_whole_and_compared_with_a_word_on_the_cpu() {
    let sandbox = Sandbox::new();
    let run = command("--headless");
    sandbox.run(&format!("{run} --max-time 0.01")).exits(0);
    let opened = |axes| sandbox.run(&format!("--open run.json --headless {axes}"));
    opened("--op min").exits(0).says("the axes don't narrow it");
    assert!(!opened("").err.contains("narrow"));
    let compared = sandbox.run("compare run.json run.json");
    compared.exits(0).says("This device is a CPU");
}

#[test]
fn it_ends_with_a_program_that_runs() {
    let sandbox = Sandbox::new();
    let run = command("--headless --scope device").replace("2^20", "5000");
    sandbox.run(&format!("{run} --max-time 0.01")).exits(0);
    sandbox.run(command("export list.json")).exits(0);
    let line = PAGE.lines().find(|line| line.starts_with("cc ")).unwrap();
    let mut shell = sandbox.program("sh", "-c");
    shell.arg(line);
    sandbox
        .finish(sandbox.spawn(shell))
        .exits(0)
        .says("visible is right on llvmpipe");
}
