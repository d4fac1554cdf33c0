//! Right shaders in the styles that engines use, and the same with faults planted.

use std::collections::BTreeSet;
use std::fs;

use super::sandbox_with;
use crate::support::*;

const LANGUAGES: [&str; 4] = ["comp", "hlsl", "slang", "wgsl"];

/// A shader's file, and the arguments that its `// check` line gives.
pub fn shaders() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/shaders/right");
    let mut all = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        let arguments = text.lines().find_map(|line| line.strip_prefix("// check "));
        all.extend(arguments.map(|it| (name, it.to_owned())));
    }
    all.retain(|(name, _)| match name.rsplit('.').next() {
        Some("hlsl") => have("DXC", dxc().exists()),
        Some("slang") => have("slangc", slangc().exists()),
        _ => true,
    });
    all.sort();
    all
}

#[test]
fn none_gets_a_false_alarm_and_the_device_agrees_with_each() {
    let all = shaders();
    assert!(all.len() >= 20);
    for ((file, arguments), lanes) in all.iter().zip([4, 8, 16].into_iter().cycle()) {
        let sandbox = sandbox_with("right").with_lanes(lanes).with_current_layer();
        // The layer objects to the strides that naga leaves on shared arrays.
        let layer = if file.ends_with("wgsl") {
            ""
        } else {
            "--validation-layer"
        };
        let ran = sandbox.run(&format!("check {arguments} {layer}"));
        let ran = ran
            .exits(0)
            .says(&format!("gives the same output, at {lanes} lanes"));
        assert!(!ran.out.contains("untried"), "{file}: {}", ran.out);
    }
}

/// A way to get a line wrong. It is told whether a job gives the buffers their true lengths.
type Mutation = fn(&str, bool) -> Option<String>;

const MUTATIONS: [(&str, Mutation); 8] = [
    ("no barrier", |line, _| {
        let call = line.trim().strip_suffix("();")?.to_lowercase();
        (call.contains("barrier") && !call.contains(' ')).then(String::new)
    }),
    ("a barrier on shared memory alone", |line, _| {
        replaced(
            line,
            &["DeviceMemoryBarrierWith", "AllMemoryBarrierWith"],
            "GroupMemoryBarrierWith",
        )
    }),
    ("a width of 32", |line, _| {
        replaced(line, &["gl_SubgroupSize", "WaveGetLaneCount()"], "32u")
    }),
    ("no atomic", |line, _| {
        let calls = [
            ("atomicAdd(", "+="),
            ("InterlockedAdd(", "+="),
            ("InterlockedOr(", "|="),
        ];
        calls.into_iter().find_map(|(call, operator)| {
            let operands = line.trim().strip_prefix(call)?.strip_suffix(");")?;
            let (place, value) = operands
                .rsplit_once(", ")
                .filter(|it| !it.0.ends_with("1u"))?;
            Some(format!("{place} {operator} {value};"))
        })
    }),
    ("no coherence", |line, _| {
        replaced(line, &["globallycoherent ", "coherent "], "")
    }),
    ("shared memory of half the size", |line, _| {
        let is_shared = line.starts_with("shared ") || line.starts_with("groupshared ");
        let (start, _) = line.rsplit_once(']').filter(|_| is_shared)?;
        Some(format!("{start} / 2];"))
    }),
    ("shared memory that isn't cleared", |line, _| {
        (line.ends_with("] = 0u;") || line.contains("== 0) ") && line.ends_with(" = 0u;"))
            .then(String::new)
    }),
    ("one past the end", |line, has_lengths| {
        let guards = [
            (" >= frame.count)", " > frame.count)"),
            (" >= KeyCount)", " > KeyCount)"),
            (" < count;", " <= count;"),
            (" >= size.y)", " > size.y)"),
            (" < uint(offsets", " <= uint(offsets"),
        ];
        let mut guards = guards.into_iter().filter(|_| has_lengths);
        guards.find_map(|(old, new)| replaced(line, &[old], new))
    }),
];

fn replaced(line: &str, any: &[&str], new: &str) -> Option<String> {
    let old = any.iter().find(|old| line.contains(**old))?;
    Some(line.replace(old, new))
}

/// Each mutation is made on every line that it fits, one at a time. The seed gives each its inputs and orders.
fn plant_faults(is_wanted: fn(&str) -> bool) -> (usize, BTreeSet<&'static str>) {
    let mut rng = fastrand::Rng::with_seed(30);
    let (mut count, mut kinds, mut missed) = (0, BTreeSet::new(), Vec::new());
    for (file, arguments) in shaders().into_iter().filter(|it| is_wanted(&it.0)) {
        let sandbox = sandbox_with("right");
        let source = sandbox.read(&file);
        for (index, line) in source
            .lines()
            .enumerate()
            .filter(|it| !it.1.starts_with("//"))
        {
            for (kind, mutation) in MUTATIONS {
                let Some(wrong) = mutation(line, arguments.contains(".toml")) else {
                    continue;
                };
                let mut lines: Vec<_> = source.lines().collect();
                lines[index] = &wrong;
                sandbox.write(&file, lines.join("\n"));
                let ran = sandbox.run(&format!(
                    "check {arguments} --no-device --seed {}",
                    rng.u32(..)
                ));
                if ran.status != Some(1) || !ran.out.contains(&format!("{file}:")) {
                    missed.push(format!(
                        "{file}:{}, {kind}:\n{}{}",
                        index + 1,
                        ran.out,
                        ran.err
                    ));
                }
                count += 1;
                kinds.insert(kind);
            }
        }
    }
    println!("{count} faults planted");
    assert!(missed.is_empty(), "{}", missed.join("\n"));
    (count, kinds)
}

#[test]
fn every_fault_planted_in_glsl_is_caught() {
    let (count, kinds) = plant_faults(|file| file.ends_with(LANGUAGES[0]));
    assert!(
        count >= 30 && kinds.len() == MUTATIONS.len() - 1,
        "{count}: {kinds:?}"
    );
}

#[test]
fn every_fault_planted_in_the_other_languages_is_caught() {
    let (count, kinds) = plant_faults(|file| LANGUAGES[1..].iter().any(|it| file.ends_with(it)));
    assert!(
        !dxc().exists() || count >= 30 && kinds.len() == MUTATIONS.len(),
        "{count}: {kinds:?}"
    );
}
