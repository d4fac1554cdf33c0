//! Seeded damage to jobs and to SPIR-V, which must end in a verdict or a message.

use super::{corpus, sandbox_with};
use crate::engine::Toolchain;
use crate::support::*;

/// `FUZZ_SCALE` asks for so many times as many.
fn scaled(count: usize) -> usize {
    count * std::env::var("FUZZ_SCALE").map_or(1, |it| it.parse().unwrap())
}

/// Returns its exit status.
#[track_caller]
fn survives(sandbox: &Sandbox, arguments: &str, input: &str) -> usize {
    let ran = sandbox.run(&format!(
        "check {arguments} --no-device --subgroup 8 --dxc absent"
    ));
    let is_told = ran.status.is_some_and(|it| it <= 3) && !ran.err.contains("panicked");
    assert!(is_told, "{input}\n{:?}: {}", ran.status, ran.err);
    ran.status.unwrap() as usize
}

#[test]
fn no_job_panics() {
    const VALUES: [&str; 22] = [
        "0",
        "1",
        "3",
        "-1",
        "4294967295",
        "9223372036854775807",
        "1e40",
        "nan",
        "true",
        "\"\"",
        "\"é\\u001b\"",
        "[]",
        "[[1], 2]",
        "{}",
        "\"index\"",
        "\"any-order\"",
        "{ file = \"blur.toml\" }",
        "{ sorted = \"keys\" }",
        "{ exclusive-sum = \"counts\" }",
        "7, type = \"u8\"",
        "7, type = \"f64\", max = 1e38",
        "2, fill = \"random\", expect = \"any-order\"",
    ];
    let sandbox = sandbox_with("right");
    let jobs = [
        "bitonic",
        "blur",
        "cull_spheres",
        "histogram",
        "particles",
        "tile_scan",
    ];
    let jobs = jobs.map(|it| sandbox.read(&format!("{it}.toml")));
    let (mut rng, mut exits) = (fastrand::Rng::with_seed(1), [0; 4]);
    for _ in 0..scaled(120) {
        let mut job = rng.choice(&jobs).unwrap().clone();
        let values = job.match_indices("= ").map(|(at, _)| at + 2);
        let start = rng.choice(Vec::from_iter(values)).unwrap();
        let end = start + job[start..].find([',', ' ', '\n']).unwrap();
        job.replace_range(start..end, rng.choice(VALUES).unwrap());
        sandbox.write("damaged.toml", &job);
        exits[survives(&sandbox, "damaged.toml", &job)] += 1;
    }
    assert!(exits[..3].iter().all(|&count| count > 0), "{exits:?}");
}

/// Most random damage is caught by spirv-val, so this also gives an operand another's value, or one nearby.
fn damage(words: &mut [u32], rng: &mut fastrand::Rng) {
    let at = rng.usize(5..words.len());
    words[at] = match rng.u8(..6) {
        0 => words[at] ^ 1 << rng.u32(..32),
        1 => rng
            .choice([0, 1, 3, 64, 1 << 20, u32::MAX / 2, u32::MAX - 3, u32::MAX])
            .unwrap(),
        2 => words[at].wrapping_add(rng.u32(1..5)),
        3 => words[at].wrapping_mul(4),
        _ => words[rng.usize(5..words.len())],
    };
}

#[test]
fn no_damaged_module_panics() {
    let sandbox = sandbox_with("right");
    let mut shaders = corpus::shaders();
    shaders.retain(|(file, _)| file.ends_with(".comp"));
    let modules = shaders
        .iter()
        .map(|(file, _)| Toolchain::Glsl.compile(&sandbox, file).unwrap());
    let modules: Vec<Vec<u32>> = modules
        .map(|it| bytemuck::pod_collect_to_vec(&it))
        .collect();
    let (mut rng, mut exits) = (fastrand::Rng::with_seed(2), [0; 4]);
    for round in 0..scaled(600) {
        let place = rng.usize(..modules.len());
        let mut words = modules[place].clone();
        damage(&mut words, &mut rng);
        sandbox.write("damaged.spv", bytemuck::cast_slice(&words));
        let mut validator = sandbox.program(
            "spirv-val",
            "--target-env vulkan1.1 --scalar-block-layout damaged.spv",
        );
        if words == modules[place]
            || !validator.output().unwrap().status.success() && round % 20 != 0
        {
            continue;
        }
        let (file, arguments) = &shaders[place];
        let (first, flags) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let arguments = match first.ends_with(".toml") {
            true => {
                sandbox.write(
                    "damaged.toml",
                    sandbox.read(first).replace(file, "damaged.spv"),
                );
                "damaged.toml".into()
            }
            false => format!("damaged.spv {flags}"),
        };
        exits[survives(&sandbox, &arguments, &format!("{file}, in round {round}"))] += 1;
    }
    assert!(exits[..3].iter().all(|&count| count > 0), "{exits:?}");
}
