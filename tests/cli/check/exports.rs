//! Our own exports, as jobs with nothing assumed.

use std::fmt::Write;

use serde_json::Value;

use crate::support::*;

/// With a last one that is partly filled, and more than are interleaved at once.
const TILES: usize = 6;
/// For the algorithms whose workgroups take several tiles.
const GROUPS: usize = 5;

/// An export of each algorithm that this work has, with its example.
fn exports(axes: &str, flags: &str) -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::new();
    let shape = "--scope device --subgroup 32 --size 5000 --variant tuned --tune all";
    sandbox
        .run(&format!(
            "compile {shape} {axes} --out modules --json run.json"
        ))
        .exits(0);
    let mut cases = sandbox.cases("run.json");
    cases.retain(|case| case["status"] == "pass");
    for case in &cases {
        let (id, form) = (text(case, "id"), text(case, "form"));
        sandbox
            .run(&format!(
                "export run.json --case {id} --name it --out {form} {flags}"
            ))
            .exits(0);
    }
    (sandbox, cases)
}

fn algorithm(case: &Value) -> &str {
    text(case, "form").split('.').next().unwrap()
}

fn count_of(case: &Value) -> usize {
    (TILES - 1) * number(&case["schedule"], "workgroup") * number(&case["schedule"], "items") + 37
}

fn check(sandbox: &Sandbox, case: &Value, job: &str, flags: &str) -> Ran {
    let file = format!("{}/job.toml", text(case, "form"));
    sandbox.write(&file, job);
    sandbox.run(&format!("check {file} {flags}"))
}

/// It scans twice on one state, which a single pass has to leave ready.
fn scan_job(case: &Value, extension: &str, output: &str) -> String {
    let count = count_of(case);
    let (groups, first_phase, state) = match algorithm(case) {
        "direct" => (TILES, 1, "fill = \"zero\""),
        "pipelined" | "last_group" => (GROUPS, 1, "fill = \"zero\""),
        _ => (GROUPS, 0, "fill = \"random\""),
    };
    let is_in_place = text(case, "id").contains("place");
    let mut job = format!("[buffers]\nstate = {{ elements = 4096, {state}, expect = \"any\" }}\n");
    if !is_in_place {
        writeln!(job, "inputs = {{ elements = {count} }}").unwrap();
    }
    writeln!(job, "outputs = {{ elements = {count}, {output} }}").unwrap();
    if case["op"] == "compact" {
        job += "kept_count = { elements = 1 }\n";
    }
    for _ in 0..if is_in_place { 1 } else { 2 } {
        for phase in first_phase..=1 {
            let set = format!("count = {count}, groups = {groups}, phase = {phase}, one = 1");
            writeln!(job, "[[dispatch]]\nshader = \"it_example.{extension}\"\ngroups = {groups}\nset = {{ {set} }}").unwrap();
        }
    }
    job
}

/// Two passes sort keys of 16 bits, and leave them where they were.
fn sort_job(case: &Value, extension: &str) -> String {
    let count = count_of(case);
    let groups = if algorithm(case) == "direct" {
        TILES
    } else {
        GROUPS
    };
    let mut job = format!(
        "[buffers]\nstate = {{ elements = 8192, fill = \"zero\", expect = \"any\" }}\n\
         keys0 = {{ elements = {count}, max = 65535, expect = {{ sorted = \"keys0\" }} }}\nkeys1 = {{ elements = {count}, expect = \"any\" }}\n"
    );
    let has_values = case["values"] == "u32";
    if has_values {
        writeln!(job, "values0 = {{ elements = {count}, fill = \"index\" }}\nvalues1 = {{ elements = {count} }}").unwrap();
    }
    for (pass, phase) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        if (pass, phase) == (1, 0) && algorithm(case) != "two_pass" {
            continue;
        }
        let set = format!(
            "count = {count}, groups = {groups}, phase = {phase}, one = 1, pass_index = {pass}, first_bit = 0, bits = 16, flags = 0"
        );
        writeln!(job, "[[dispatch]]\nshader = \"it_example.{extension}\"\ngroups = {groups}\nset = {{ {set} }}").unwrap();
        for what in ["keys", "values"]
            .into_iter()
            .take(1 + usize::from(has_values))
        {
            writeln!(
                job,
                "bind.source_{what} = \"{what}{pass}\"\nbind.target_{what} = \"{what}{}\"",
                1 - pass
            )
            .unwrap();
        }
    }
    job
}

fn hlsl_or_glsl() -> (&'static str, &'static str) {
    match have("DXC", dxc().exists()) {
        true => ("--lang hlsl", "hlsl"),
        false => ("--lang glsl", "comp"),
    }
}

#[test]
fn every_scan_is_clean_at_every_width() {
    let (hlsl, glsl) = (hlsl_or_glsl(), ("--lang glsl", "comp"));
    let mut algorithms = Vec::new();
    for (axes, (language, extension), output) in [
        (
            "--op plus --scan inclusive",
            glsl,
            "expect = { inclusive-sum = \"inputs\" }",
        ),
        (
            "--op plus --scan exclusive --type u64 --compiler glsl",
            glsl,
            "expect = { exclusive-sum = \"inputs\" }",
        ),
        (
            "--op plus --scan inclusive --type f32",
            hlsl,
            "expect = { inclusive-sum = \"inputs\" }",
        ),
        (
            "--op plus --scan exclusive --in-place on",
            hlsl,
            "expect = { exclusive-sum = \"outputs\" }",
        ),
        ("--op max --scan reduce", glsl, "type = \"u32\""),
        ("--op compact --scan exclusive", hlsl, "fill = \"zero\""),
    ] {
        let (sandbox, mut cases) = exports(&format!("{axes} --workgroup 64 --items 4"), language);
        cases.dedup_by_key(|case| algorithm(case).to_owned());
        for case in cases {
            let ran = check(&sandbox, &case, &scan_job(&case, extension, output), "");
            ran.exits(0)
                .says("at 4, 8, 16, 32, 64 and 128 lanes.")
                .says("gives the same output");
            algorithms.push(algorithm(&case).to_owned());
        }
    }
    assert_eq!(algorithms.len(), 4 * 3 + 2, "{algorithms:?}");
}

/// Each form of an export whose totals take several words, with its job.
fn wide_jobs(axes: &str, flags: &str) -> (Sandbox, Vec<(Value, String)>) {
    let axes = format!("{axes} --workgroup 64 --items 2 --compiler glsl");
    let (sandbox, mut cases) = exports(&axes, flags);
    cases.dedup_by_key(|case| algorithm(case).to_owned());
    let with_job = |case: Value| {
        let mut job = scan_job(&case, "comp", "fill = \"zero\"");
        if flags.contains("keys") {
            let keys = format!(
                "[buffers]\nkeys = {{ elements = {}, max = 1 }}\n",
                count_of(&case)
            );
            job = job.replace("[buffers]\n", &keys);
        }
        (case, job)
    };
    (sandbox, cases.into_iter().map(with_job).collect())
}

#[test]
fn totals_of_several_words_are_clean_at_every_width() {
    let mut algorithms = Vec::new();
    for (axes, flags) in [
        ("--op affine --scan inclusive", "--struct 8"),
        ("--op affine --scan exclusive --segments 9", "--heads keys"),
        ("--op affine --scan total", ""),
    ] {
        let (sandbox, jobs) = wide_jobs(axes, flags);
        for (case, job) in jobs {
            let ran = check(&sandbox, &case, &job, "--no-device");
            ran.exits(0).says("at 4, 8, 16, 32, 64 and 128 lanes.");
            algorithms.push(algorithm(&case).to_owned());
        }
    }
    assert_eq!(algorithms.len(), 2 * 3 + 1, "{algorithms:?}");
}

#[test]
fn an_operator_that_branches_and_indexes_gets_nothing_but_its_own_values() {
    let (sandbox, jobs) = wide_jobs("--op affine --scan exclusive", "--struct 1");
    for (case, job) in jobs {
        let example = format!("{}/it_example.comp", text(&case, "form"));
        let source = sandbox.read(&example);
        let (start, rest) = source.split_once("// Put your own struct").unwrap();
        let (_, rest) = rest.split_once("unpack_item(words)\n").unwrap();
        let best_of_four = "const uint weights[4] = {0u, 9u, 3u, 5u};\n\
            uint heavier(uint a, uint b) { if (weights[b] > weights[a]) return b; return a; }\n\
            #define SGB_STRUCT_TYPE uint\n#define SGB_IDENTITY 0u\n#define SGB_COMBINE(a, b) heavier(a, b)\n\
            #define SGB_PACK(value, words) words[0] = value\n#define SGB_UNPACK(words) words[0]\n";
        let rest = rest
            .replace("Item", "uint")
            .replace("inputs[index]", "inputs[index] % 4u");
        sandbox.write(&example, format!("{start}{best_of_four}{rest}"));
        check(&sandbox, &case, &job, "--subgroup 4,32 --no-device").exits(0);
    }
}

#[test]
fn a_fault_planted_in_the_protocol_of_a_wide_total_is_found() {
    for (scan, old, new, said) in [
        // The words of a total may become visible in any order.
        (
            "inclusive",
            "least = min(least, words[j]);",
            "least = max(words[0], j);",
            "differ",
        ),
        ("total", "memoryBarrierBuffer();", "", "a race on `state["),
    ] {
        let (sandbox, jobs) = wide_jobs(&format!("--op affine --scan {scan}"), "");
        let (case, job) = &jobs[0];
        let header = format!("{}/it.glsl", text(case, "form"));
        let right = sandbox.read(&header);
        assert!(right.contains(old), "{old}");
        sandbox.write(&header, right.replace(old, new));
        check(&sandbox, case, job, "--subgroup 32 --no-device")
            .exits(1)
            .says(said);
    }
}

#[test]
fn every_sort_is_clean_at_every_width() {
    let (language, extension) = hlsl_or_glsl();
    let mut count = 0;
    for (values, language, extension) in [
        ("none", "--lang glsl", "comp"),
        ("u32", language, extension),
    ] {
        let (sandbox, cases) = exports(
            &format!("--op sort --values {values} --workgroup 128 --items 3"),
            language,
        );
        // Each algorithm and each ranking, with keys or with pairs.
        for case in cases.iter().skip(count.min(1)).step_by(2) {
            let ran = check(&sandbox, case, &sort_job(case, extension), "--no-device");
            ran.exits(0).says("at 4, 8, 16, 32, 64 and 128 lanes.");
            count += 1;
        }
    }
    assert!(count >= 6, "{count}");
}

#[test]
fn a_fault_planted_in_the_protocol_between_workgroups_is_found() {
    let (sandbox, cases) = exports(
        "--op plus --scan inclusive --workgroup 64 --items 4",
        "--lang glsl",
    );
    let case = cases.iter().find(|it| algorithm(it) == "direct").unwrap();
    let header = format!("{}/it.glsl", text(case, "form"));
    let (right, job) = (
        sandbox.read(&header),
        scan_job(case, "comp", "expect = { inclusive-sum = \"inputs\" }"),
    );
    for (old, new, text) in [
        ("patience > 0u;", "true;", "counts on forward-progress"),
        (
            "atomicLoad(SGB_STATE(sgb_word), gl_ScopeDevice, 0, 0)",
            "SGB_STATE(sgb_word)",
            "a race on `state[",
        ),
        // Only a workgroup that is late makes another work its total out.
        ("total = found;", "total = found + 1u;", "numbers are wrong"),
    ] {
        assert!(right.contains(old), "{old}");
        sandbox.write(&header, right.replace(old, new));
        check(&sandbox, case, &job, "--subgroup 32")
            .exits(1)
            .says(text);
    }
}

#[test]
fn a_scan_that_needs_every_lane_is_found_out_where_some_have_left() {
    let checked = |active: &str, form: &str| {
        let sandbox = Sandbox::new();
        let axes = format!("--op plus --scan inclusive --items 1 --subgroup 32 --active {active}");
        sandbox
            .run(&format!(
                "compile {axes} --tune all --out modules --json run.json"
            ))
            .exits(0);
        let cases = sandbox.cases("run.json");
        let id = text(cases.iter().find(|it| it["form"] == form).unwrap(), "id");
        sandbox
            .run(&format!(
                "export run.json --case {id} --name it --lang hlsl"
            ))
            .exits(0);
        sandbox.write(
            "odd.hlsl",
            r#"#include "it.hlsli"
            StructuredBuffer<uint> counts;
            RWStructuredBuffer<uint> sums;
            [numthreads(128, 1, 1)] void main(uint3 thread : SV_DispatchThreadID) {
                const SgbLane lane = sgb_lane(WaveGetLaneIndex(), 1u);
                if (counts[thread.x] % 2 == 0) return;
                sums[thread.x] = it_subgroup_scan(counts[thread.x], lane);
            }"#,
        );
        sandbox.run("check odd.hlsl --any-value sums --no-device")
    };
    checked("all", "predicated")
        .exits(1)
        .says("an undefined value");
    checked("return", "sparse").exits(0);
}
