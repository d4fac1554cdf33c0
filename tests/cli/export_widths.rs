//! Exports for a GPU of 32 or 64 lanes, on lavapipe at its own widths.

use serde_json::Value;

use crate::engine::{Launch, Toolchain, UNTOUCHED, random_words};
use crate::support::*;

/// The lanes that lavapipe reports, and those that it runs.
const WIDTHS: [(usize, usize); 4] = [(4, 4), (8, 8), (16, 16), (32, 16)];

/// Exports each toolchain's cases, checks that they are fit to review, and gives their examples' modules.
fn exports(axes: &str) -> Vec<(Value, Vec<u8>)> {
    let sandbox = Sandbox::new();
    let flags = format!(
        "--variant tuned --subgroup 32,64 --compiler {}",
        all_compilers()
    );
    sandbox
        .run(&format!("compile --out spv --json run.json {flags} {axes}"))
        .exits(0);
    let export = |case: Value| {
        let toolchain = match text(&case, "compiler") {
            "dxc" => Toolchain::Dxc,
            "shaderc" => Toolchain::Shaderc,
            "glsl" => Toolchain::Glsl,
            _ => Toolchain::Slang,
        };
        let ran = sandbox.run(&format!(
            "export run.json --case {} --name it",
            text(&case, "id")
        ));
        let file = ran
            .exits(0)
            .out
            .split([' ', ','])
            .nth(1)
            .unwrap()
            .to_owned();
        let scan = sandbox.read(&file);
        assert!(
            !scan.contains("#include") && !scan.contains(".h;"),
            "{scan}"
        );
        assert!(scan.contains("MIT") && scan.contains(env!("CARGO_PKG_VERSION")));
        assert!(
            case["scope"] != "subgroup" || scan.lines().count() < 250,
            "{scan}"
        );

        let example = format!("it_example.{}", toolchain.extension());
        let d3d12 = (toolchain == Toolchain::Dxc).then_some(Toolchain::Dxil);
        let mut modules = [toolchain].into_iter().chain(d3d12).map(|toolchain| {
            assert!(prose(&scan).contains(toolchain.command()), "{scan}");
            toolchain.compile(&sandbox, &example).unwrap()
        });
        let module = modules.next().unwrap();
        modules.for_each(|container| assert!(container.starts_with(b"DXBC")));
        (case, module)
    };
    sandbox.cases("run.json").into_iter().map(export).collect()
}

fn tiles_are_right(axes: &str) {
    let input = random_words(192 * 4 * 3);
    let launch = Launch {
        groups: 3,
        count: input.len() - 7,
        words: input.len(),
    };
    for (mut case, module) in exports(&format!(
        "--op plus --items 4 --workgroup 192 --layout ordered {axes}"
    )) {
        for (reported, lanes) in WIDTHS {
            let sandbox = Sandbox::new().with_lanes(reported);
            sandbox.write("module.spv", &module);
            case["subgroup"] = lanes.into();
            let mut expected = plain_scan(&case, &input);
            expected[launch.count..].fill(UNTOUCHED);
            assert!(
                launch.run(&sandbox, &input) == expected,
                "{} at {reported}",
                case["id"]
            );
        }
    }
}

#[test]
fn subgroup_scans() {
    tiles_are_right("--scan exclusive");
}

#[test]
fn workgroup_scans() {
    tiles_are_right("--scan inclusive --scope workgroup");
}

#[test]
fn compactions_of_whole_buffers() {
    let input = random_words(5 * 512 + 9);
    let mut expected: Vec<_> = input.iter().copied().filter(|word| word % 2 == 1).collect();
    let kept = expected.len() as u32;
    expected.resize(input.len(), UNTOUCHED);
    for (case, module) in
        exports("--scope device --op compact --size 2^24 --workgroup 128 --items 4")
    {
        assert_eq!(case["schedule"]["algorithm"], "pipelined");
        for (reported, _) in WIDTHS {
            let sandbox = Sandbox::new().with_lanes(reported);
            sandbox.write("module.spv", &module);
            sandbox.write("input.bin", bytemuck::cast_slice(&input));
            sandbox.write(
                "output.bin",
                bytemuck::cast_slice(&vec![UNTOUCHED; input.len()]),
            );
            sandbox.write("state.bin", [0; 128 + 256]);
            sandbox.write("kept.bin", [0; 4]);
            let arguments = format!(
                "module.spv input.bin output.bin 3 {} 1 state.bin kept.bin",
                input.len()
            );
            let engine = sandbox.program(example("run_shader").to_str().unwrap(), &arguments);
            sandbox.finish(sandbox.spawn(engine)).exits(0);
            let found = (sandbox.words("output.bin"), sandbox.words("kept.bin"));
            assert!(
                found == (expected.clone(), vec![kept]),
                "{} at {reported}",
                case["id"]
            );
        }
    }
}
