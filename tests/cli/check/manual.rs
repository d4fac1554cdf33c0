//! docs/check.md, followed as it is written.

use crate::support::*;

const PAGE: &str = include_str!("../../../docs/check.md");

fn blocks(language: &str) -> Vec<&'static str> {
    let all = PAGE.split("```").skip(1).step_by(2);
    all.filter_map(|it| Some(it.strip_prefix(language)?.trim()))
        .collect()
}

#[test]
fn its_shader_fails_is_mended_and_joins_a_job() {
    let (shaders, printed) = (blocks("glsl"), blocks("text"));
    let (command, findings) = printed[0].split_once('…').unwrap();
    let command = command.trim().strip_prefix("$ subgroup-bench ").unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("tile_sums.comp", shaders[0]);
    let words = Vec::from_iter(findings.split_whitespace());
    sandbox.run(command).exits(1).says(&words.join(" "));

    sandbox.write(
        "tile_sums.comp",
        shaders[0].replace("// barrier", "barrier"),
    );
    sandbox.run(command).exits(0).says(printed[1]);

    sandbox.write("add_totals.comp", shaders[1]);
    sandbox.write("prefix_sum.toml", blocks("toml")[0]);
    sandbox.run("check prefix_sum.toml").exits(0);
}
