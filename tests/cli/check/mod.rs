//! `check`, on whole shaders and on jobs.

mod corpus;
mod device;
mod exports;
mod findings;
mod fuzz;
mod inputs;
mod manual;
mod memory_model;
mod outputs;
mod window;

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::*;

/// With a copy of a folder of tests/data/shaders.
fn sandbox_with(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/shaders")
        .join(folder);
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        sandbox.write(
            path.file_name().unwrap().to_str().unwrap(),
            fs::read(&path).unwrap(),
        );
    }
    sandbox
}

/// A shader of 128 invocations, whose `body` is on line 10. It has `id`, `own`, and these buffers.
fn glsl(declarations: &str, body: &str) -> String {
    format!(
        "#version 450\n\
         #extension GL_KHR_shader_subgroup_arithmetic : require\n\
         #extension GL_KHR_shader_subgroup_ballot : require\n\
         #extension GL_KHR_memory_scope_semantics : require\n\
         layout(local_size_x = 128) in;\n\
         layout(binding = 0) readonly buffer Values {{ uint values[]; }};\n\
         layout(binding = 1) buffer Results {{ uint results[]; }};\n\
         {declarations}\n\
         void main() {{ const uint id = gl_GlobalInvocationID.x, own = gl_LocalInvocationIndex;\n\
         {body}\n}}\n"
    )
}

/// Checks one shader in the simulator. Returns what was printed, and the findings.
fn simulated(file: &str, source: &str, flags: &str) -> (Ran, Vec<Value>) {
    let sandbox = Sandbox::new();
    sandbox.write(file, source);
    let ran = sandbox.run(&format!(
        "check {file} --no-device --json found.json {flags}"
    ));
    assert!(sandbox.path("found.json").exists(), "{source}\n{}", ran.err);
    let findings = sandbox.json("found.json")["findings"]
        .as_array()
        .unwrap()
        .clone();
    (ran, findings)
}

/// Checks a job of these buffers, with a dispatch of each of these shaders.
fn job(buffers: &str, sources: &[String]) -> Ran {
    let sandbox = Sandbox::new();
    let mut text = format!("[buffers]\n{buffers}\n");
    for (source, number) in sources.iter().zip(1..) {
        sandbox.write(&format!("{number}.comp"), source);
        text += &format!("[[dispatch]]\nshader = \"{number}.comp\"\n");
    }
    sandbox.write("job.toml", text);
    sandbox.run("check job.toml")
}

#[track_caller]
fn is_clean(source: &str, flags: &str) {
    simulated("it.comp", source, flags)
        .0
        .exits(0)
        .says("is clean");
}

/// The one finding, which is of this kind.
#[track_caller]
fn finds(kind: &str, source: &str, flags: &str) -> (Ran, Value) {
    let (ran, mut findings) = simulated("it.comp", source, flags);
    let ran = ran.exits(1);
    assert!(
        findings.len() == 1 && findings[0]["kind"] == kind,
        "{}",
        ran.out
    );
    (ran, findings.remove(0))
}

#[test]
fn a_prefix_sum_and_a_chain_get_the_right_outcomes() {
    let sandbox = sandbox_with("cases");
    let tiles = "tile_sums.comp --groups 8 --set count=1000";
    for (arguments, exit, text) in [
        ("prefix_sum.toml", 0, "gives the same output, at 8 lanes"),
        (
            tiles,
            0,
            "is clean in 18 simulated runs at 4, 8, 16, 32, 64 and 128 lanes",
        ),
        (
            "tile_sums.comp --groups 8",
            2,
            "reads `count`, which nothing sets",
        ),
        (
            &format!("{tiles} --define NO_BARRIER"),
            1,
            "a race on `parts[0]`",
        ),
        (
            &format!("{tiles} --define WAVE32"),
            1,
            "It differs at 4, 8, 16, 64 and 128 lanes",
        ),
        (
            "prefix_sum.toml --define NO_BOUNDS",
            1,
            "out of bounds of `offsets`, which has 1000 elements",
        ),
        ("chained.comp --groups 8", 1, "counts on forward-progress"),
        (
            "chained.comp --groups 8 --define NO_WAIT",
            1,
            "a race on `running[0]`",
        ),
        (
            "chained.comp --groups 100 --assume forward-progress --no-device",
            0,
            "with forward-progress assumed",
        ),
    ] {
        sandbox
            .run(&format!("check {arguments}"))
            .exits(exit)
            .says(text);
    }
}
