//! The simulator gives the output that lavapipe gives: for the library, for each instruction, and for
//! random kernels.

use fastrand::Rng;

use crate::support::*;

const SMALL: &str = "--workgroup 32 --elements 1024";
/// These kernels are no scans, so the built-in variant beside them is all that passes.
const ANY_KERNEL: &str = "--op plus --scan inclusive --variant native";

/// Of each case that ran, right or wrong.
fn checksums(sandbox: &Sandbox, command: &str) -> Vec<(String, String)> {
    let ran = sandbox.run(&format!("{command} --json run.json"));
    assert!(matches!(ran.status, Some(0 | 1)), "{}{}", ran.out, ran.err);
    let cases = sandbox.cases("run.json");
    let ran = cases.iter().filter(|case| case["status"] != "skipped");
    ran.inspect(|case| assert!(case["checksum"].is_string(), "{case}"))
        .map(|case| (text(case, "id").into(), text(case, "checksum").into()))
        .collect()
}

/// Returns how many cases agree. `EMULATED` is 1 for lavapipe.
fn compare(sandbox: &Sandbox, lanes: usize, flags: &str) -> usize {
    let flags = format!("{flags} --subgroup {lanes} {SMALL}");
    let simulated = checksums(sandbox, &format!("simulate {flags} --define EMULATED=0"));
    let real = checksums(
        sandbox,
        &format!("--validate --no-simulate {flags} --define EMULATED=1"),
    );
    assert_eq!(simulated.len(), real.len());
    for (simulated, real) in simulated.iter().zip(&real) {
        assert_eq!(simulated, real);
    }
    real.len()
}

#[test]
fn the_library() {
    for lanes in [4, 8, 16] {
        let flags = format!("--config validation --sample 3 --seed {lanes} --loops 3 --tune off");
        assert!(compare(&Sandbox::new().with_lanes(lanes), lanes, &flags) > 1);
    }
}

#[test]
fn each_instruction() {
    if !have("DXC", dxc().exists()) || !have("slangc", slangc().exists()) {
        return;
    }
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/instructions");
    let files = std::fs::read_dir(folder).unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    for (lanes, optimize) in [(4, "on"), (8, "off"), (16, "on")] {
        let sandbox = Sandbox::new().with_lanes(lanes);
        let mut flags = format!("{ANY_KERNEL} --items 8 --optimize {optimize}");
        for file in &files {
            let name = file.file_name().unwrap().to_str().unwrap();
            sandbox.write(name, std::fs::read(file).unwrap());
            flags += &format!(" --kernel {name}");
        }
        assert_eq!(compare(&sandbox, lanes, &flags), files.len() + 3);
    }
}

/// Writes GLSL whose every value is defined, over four words that start as the items.
struct Writer {
    rng: Rng,
    loops: usize,
}

impl Writer {
    fn pick<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.rng.usize(..all.len())]
    }

    /// Fills in each `$` with a value, each `?` with a condition and each `@` with statements.
    fn filled(&mut self, shape: &str, depth: u32) -> String {
        let mut part = |letter| match letter {
            '$' => self.value(depth.saturating_sub(1)),
            '?' => self.condition(depth.saturating_sub(1)),
            '@' => self.statements(depth.saturating_sub(1)),
            '#' => self.pick(&["w[0]", "w[1]", "w[2]", "w[3]"]).into(),
            other => other.to_string(),
        };
        shape.chars().map(&mut part).collect()
    }

    fn value(&mut self, depth: u32) -> String {
        const LEAVES: [&str; 7] = ["#", "#", "#", "lane", "3u", "0x9e3779b9u", "w[# % 4u]"];
        #[rustfmt::skip]
        const SHAPES: [&str; 16] = [
            "($ + $)", "($ - $)", "($ * $)", "($ ^ $)", "($ & $)", "($ >> $ % 32u)", "($ << $ % 32u)", "($ / ($ | 1u))",
            "($ % ($ >> 20 | 1u))", "min($, $)", "uint(int($) >> 3)", "uint(max(int($), int($)))", "uint(bitCount($))",
            "mix($, $, ?)", "uint(float($ >> 20) * float($ >> 22))", "uint(uint64_t($) * uint64_t($) >> 32)",
        ];
        let shape = self.pick(if depth == 0 { &LEAVES } else { &SHAPES });
        self.filled(shape, depth)
    }

    fn condition(&mut self, depth: u32) -> String {
        let shape = self.pick(&[
            "($ < $)",
            "($ % 3u == 1u)",
            "(lane % 2u == 0u)",
            "(lane < 3u || int($) < 0)",
        ]);
        self.filled(shape, depth.min(1))
    }

    fn statements(&mut self, depth: u32) -> String {
        (0..self.rng.u32(1..=3))
            .map(|_| self.statement(depth) + "\n")
            .collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        #[rustfmt::skip]
        const PLAIN: [&str; 14] = [
            "# += $;", "# ^= $;", "w[$ % 4u] += $;", "{ uint kept = w[0]; w[0] = w[1]; w[1] = kept; }",
            "# += subgroupAdd($);", "# += subgroupInclusiveAdd($);", "# ^= subgroupExclusiveAdd($);", "# += subgroupInclusiveXor($);",
            "# -= subgroupMax($);", "# += subgroupBallot(?).x;", "# += subgroupBallotExclusiveBitCount(subgroupBallot(?));",
            "# += uint(subgroupAny(?)) + 2u * uint(subgroupAll(?));", "# += subgroupBroadcastFirst($);", "# += uint(subgroupElect());",
        ];
        #[rustfmt::skip]
        const NESTED: [&str; 7] = [
            "if (?) {\n@}", "if (?) {\n@} else {\n@}", "if (subgroupAny(?)) {\n@}",
            "for (uint N = $ % 4u; N > 0u; --N) {\n@}", "for (uint N = 0u; N < 3u; ++N) {\n@if (?) break;\n@}",
            "for (uint N = 0u; N < 3u; ++N) {\nif (?) continue;\n@}",
            "switch ($ % 4u) {\ncase 0u: @break;\ncase 2u: # += $;\ncase 3u: # ^= $; break;\ndefault: @}",
        ];
        if depth == 0 || self.rng.u32(..3) == 0 {
            let shape = self.pick(&PLAIN);
            return self.filled(shape, 2);
        }
        self.loops += 1;
        let shape = self.pick(&NESTED).replace('N', &format!("n{}", self.loops));
        self.filled(&shape, depth)
    }

    fn kernel(&mut self) -> String {
        let shape = "#extension GL_KHR_shader_subgroup_vote : require\n";
        let body = self.filled(
            "@# += subgroupShuffle($, $ % SUBGROUP_SIZE);\n@# += subgroupShuffleXor($, 3u);\n",
            3,
        );
        format!("{shape}void custom_scan(inout uint w[ITEMS], uint lane) {{\n{body}}}\n")
    }
}

#[test]
fn random_kernels() {
    const KERNELS: usize = 12;
    for (lanes, optimize) in [(4, "on"), (8, "off"), (16, "on")] {
        let sandbox = Sandbox::new().with_lanes(lanes);
        let rng = Rng::with_seed(lanes as u64);
        let mut writer = Writer { rng, loops: 0 };
        let mut flags = format!("{ANY_KERNEL} --items 4 --optimize {optimize}");
        for number in 0..KERNELS {
            // Lavapipe's compiler takes far longer over the largest.
            let mut kernels = std::iter::repeat_with(|| writer.kernel());
            let kernel = kernels.find(|it| (800..1800).contains(&it.len())).unwrap();
            sandbox.write(&format!("random{number}.comp"), kernel);
            flags += &format!(" --kernel random{number}.comp");
        }
        assert_eq!(compare(&sandbox, lanes, &flags), KERNELS + 1);
    }
}
