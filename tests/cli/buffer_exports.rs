//! Exported scans over whole buffers, run by their recipes and without the program.

use crate::engine::{Toolchain, UNTOUCHED, random_words};
use crate::support::*;

const ALGORITHMS: [&str; 3] = ["direct", "pipelined", "two_pass"];
const TILE: usize = 32 * 8;
/// More than two lines of the state.
const LONG: usize = 70 * TILE + 3;
const KEPT_COUNT: &str =
    "layout(std430, binding = 3) writeonly buffer KeptCount { uint kept_count; };";

/// A host that follows the recipe in one export's header.
struct Host<'a> {
    sandbox: &'a Sandbox,
    toolchain: Toolchain,
    algorithm: &'a str,
}

/// Saves a run with a case for each algorithm. `compile` has every form, and needs no pipelines.
fn sandbox_with(axes: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let shape =
        "--scope device --items 8 --workgroup 32 --elements 1000 --variant tuned --tune all";
    sandbox
        .run(&format!(
            "compile {shape} {axes} --out modules --json run.json"
        ))
        .exits(0);
    sandbox
}

fn right_sums(input: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let sums = input.iter().scan(0u32, |sum, &value| {
        *sum = sum.wrapping_add(value);
        Some(*sum)
    });
    (sums.chain([UNTOUCHED; 8]).collect(), vec![UNTOUCHED; 2])
}

impl<'a> Host<'a> {
    fn export(sandbox: &'a Sandbox, toolchain: Toolchain, algorithm: &'a str) -> Self {
        let _first_time = std::fs::remove_dir_all(sandbox.path("engine"));
        let mut cases = sandbox.cases("run.json").into_iter();
        let case = cases
            .find(|case| text(case, "form").starts_with(algorithm))
            .unwrap();
        let flags = format!(
            "--case {} --lang {}",
            text(&case, "id"),
            toolchain.language()
        );
        sandbox
            .run(&format!("export run.json {flags} --name all --out engine"))
            .exits(0);
        Self {
            sandbox,
            toolchain,
            algorithm,
        }
    }

    fn example(&self) -> String {
        format!("engine/all_example.{}", self.toolchain.extension())
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.sandbox.read(file);
        assert!(text.contains(old), "{file} has no {old}");
        self.sandbox.write(file, text.replace(old, new));
    }

    fn withhold(&self, condition: &str) {
        let hook =
            format!("#define SGB_WITHHOLDS(tile) ({condition})\n#define SGB_PATIENCE 2u\n#include");
        self.edit(&self.example(), "#include", &hook);
    }

    /// Compiles the example, and makes the state as large as the recipe says, and no larger.
    fn start(&self) {
        let module = self.toolchain.compile(self.sandbox, &self.example());
        self.sandbox.write("module.spv", module.unwrap());
        let state = match self.algorithm {
            "two_pass" => vec![0xff; 4 * 5],
            _ => vec![0; 128 + 256 * LONG.div_ceil(TILE).div_ceil(32)],
        };
        self.sandbox.write("state.bin", state);
    }

    /// The output with a few words after it, and the two words of binding 3.
    fn scan(&self, input: &[u32]) -> (Vec<u32>, Vec<u32>) {
        self.scan_with(input, |groups| groups)
    }

    /// The same with so many workgroups dispatched, given those that are pushed.
    fn scan_with(&self, input: &[u32], dispatched: fn(usize) -> usize) -> (Vec<u32>, Vec<u32>) {
        let (sandbox, count) = (self.sandbox, input.len());
        // No buffer can be empty.
        sandbox.write("input.bin", bytemuck::cast_slice(&[input, &[1]].concat()));
        sandbox.write(
            "output.bin",
            bytemuck::cast_slice(&vec![UNTOUCHED; count + 8]),
        );
        sandbox.write("kept.bin", bytemuck::cast_slice(&[UNTOUCHED; 2]));
        let tiles = count.div_ceil(TILE);
        let (groups, phases) = match self.algorithm {
            "direct" => (tiles.max(1), 1..=1),
            "pipelined" => (tiles.clamp(1, 5), 1..=1),
            _ => (tiles.clamp(1, 5), 0..=1),
        };
        let groups = format!("{}/{groups}", dispatched(groups));
        for phase in phases {
            let arguments = format!(
                "module.spv input.bin output.bin {groups} {count} {phase} state.bin kept.bin"
            );
            let command = sandbox.program(example("run_shader").to_str().unwrap(), &arguments);
            sandbox.finish(sandbox.spawn(command)).exits(0);
        }
        (sandbox.words("output.bin"), sandbox.words("kept.bin"))
    }

    /// Whether each of these inputs in turn gets its inclusive sum, on one state.
    fn sums(&self, inputs: &[&[u32]]) -> bool {
        self.start();
        inputs
            .iter()
            .all(|input| self.scan(input) == right_sums(input))
    }

    fn keeps(&self, input: &[u32], is_kept: fn(&u32) -> bool) -> bool {
        let mut expected: Vec<_> = input.iter().copied().filter(is_kept).collect();
        let kept = expected.len() as u32;
        expected.resize(input.len() + 8, UNTOUCHED);
        self.scan(input) == (expected, vec![kept, UNTOUCHED])
    }
}

#[test]
fn every_language_sums_and_compacts_by_the_recipe() {
    let words = random_words(2 * LONG);
    let sums = sandbox_with("--op plus --scan inclusive");
    let compactions = sandbox_with("--op compact");
    for toolchain in Toolchain::for_vulkan() {
        for algorithm in ALGORITHMS {
            let host = Host::export(&sums, toolchain, algorithm);
            assert!(
                host.sums(&[&words[..LONG], &words[LONG..]]),
                "{toolchain:?}, {algorithm}"
            );
            let host = Host::export(&compactions, toolchain, algorithm);
            host.start();
            assert!(
                host.keeps(&words[..LONG], |word| word % 2 == 1),
                "{toolchain:?}, {algorithm}"
            );
            if toolchain == Toolchain::Dxc {
                let container = Toolchain::Dxil.compile(&compactions, &host.example());
                assert!(container.unwrap().starts_with(b"DXBC"));
            }
        }
    }
    let header = sums.read(&format!(
        "engine/all.{}",
        Toolchain::for_vulkan().last().unwrap().language()
    ));
    assert!(
        prose(&header).contains("4 * all_GROUPS bytes")
            && header.contains("#define all_TILE_SIZE 256")
    );
}

#[test]
fn a_state_that_is_zeroed_once_serves_any_lengths_in_turn() {
    let sandbox = sandbox_with("--op plus --scan inclusive");
    let words = random_words(LONG + 4);
    let inputs = [
        &words[..LONG],
        &words[1..2],
        &[],
        &words[2..300],
        &words[3..][..LONG],
        &words[4..],
    ];
    for algorithm in ["direct", "pipelined"] {
        let host = Host::export(&sandbox, Toolchain::Glsl, algorithm);
        assert!(prose(&sandbox.read("engine/all.glsl")).contains("128 + 256 *"));
        // A stale total shows only where it is read before it is replaced.
        host.withhold(&format!("inputs[0] != {}u", words[0]));
        assert!(host.sums(&inputs), "{algorithm}");
        // The planted fault: a pass clears one line, however many the last one used.
        host.edit("engine/all.glsl", "at < 32u * used", "at < 32u");
        assert!(!host.sums(&inputs), "{algorithm}");
    }
}

#[test]
fn a_dispatch_of_other_than_the_pushed_groups_spoils_no_later_one() {
    let sandbox = sandbox_with("--op plus --scan inclusive");
    let words = random_words(12 * TILE);
    let is_harmless = |host: &Host| {
        host.start();
        let slips: [fn(usize) -> usize; 4] = [|all| all - 2, |all| all, |all| all + 3, |all| all];
        slips.into_iter().enumerate().all(|(turn, slip)| {
            let input = &words[turn..][..[11, 7, 9, 10][turn] * TILE];
            let mut expected = right_sums(input);
            if host.algorithm == "direct" && turn == 0 {
                expected.0[9 * TILE..].fill(UNTOUCHED); // these two tiles have no workgroup
            }
            let is_right = host.scan_with(input, slip) == expected;
            // Tickets that are left over spoil a later scan only when its workgroups race.
            let tickets = sandbox.words("state.bin")[0] % (1 << 31);
            is_right && (tickets == 0 || host.algorithm == "two_pass")
        })
    };
    for algorithm in ALGORITHMS {
        // shaderc's HLSL can't see its dispatch, and the header says so.
        for toolchain in Toolchain::for_vulkan() {
            if toolchain != Toolchain::Shaderc {
                assert!(
                    is_harmless(&Host::export(&sandbox, toolchain, algorithm)),
                    "{toolchain:?}, {algorithm}"
                );
            }
        }
        // The planted fault: it trusts what was pushed.
        let host = Host::export(&sandbox, Toolchain::Glsl, algorithm);
        host.edit("engine/all.glsl", "gl_NumWorkGroups", "uvec3(groups, 1, 1)");
        assert!(!is_harmless(&host), "{algorithm}");
    }
}

#[test]
fn a_compaction_asks_its_predicate_once_for_each_element() {
    let sandbox = sandbox_with("--op compact");
    let counted = "layout(std430, binding = 3) buffer KeptCount { uint kept_count; uint asked; };
        #define SGB_KEEP(value) min(atomicAdd(asked, 1u), uint(value % 3u == 0u))";
    let words = random_words(9 * TILE + 5);
    let kept = words.iter().filter(|word| word.is_multiple_of(3)).count() as u32;
    // One thread runs the workgroups in turn, so that none falls back.
    let sandbox = sandbox.with("LP_NUM_THREADS", 1);
    let times_asked = |host: &Host| {
        let counts = host.scan(&words).1;
        assert_eq!(counts[0], kept);
        (counts[1] - UNTOUCHED) as usize
    };
    for algorithm in ALGORITHMS {
        let host = Host::export(&sandbox, Toolchain::Glsl, algorithm);
        host.edit(&host.example(), KEPT_COUNT, counted);
        host.start();
        if algorithm == "two_pass" {
            // With no room for the answers, it is still right.
            assert_eq!(times_asked(&host), 2 * words.len());
            assert!(prose(&sandbox.read("engine/all.glsl")).contains("and 128 more for each tile"));
            sandbox.write("state.bin", vec![0xff; 4 * 5 + 128 * 10]);
        }
        assert_eq!(times_asked(&host), words.len(), "{algorithm}");
    }
}

#[test]
fn a_total_that_is_worked_out_again_is_published_for_the_tiles_that_follow() {
    let sandbox = sandbox_with("--op compact").with("LP_NUM_THREADS", 1);
    let counted = "layout(std430, binding = 3) buffer KeptCount { uint kept_count; uint asked; };
        #define SGB_KEEP(value) min(atomicAdd(asked, 1u), 1u)";
    let words = random_words(32 * TILE);
    for algorithm in ["direct", "pipelined"] {
        let host = Host::export(&sandbox, Toolchain::Glsl, algorithm);
        host.edit(&host.example(), KEPT_COUNT, counted);
        host.withhold("tile % 2u == 0u");
        let tiles_read = || {
            host.start();
            let counts = host.scan(&words).1;
            assert_eq!(counts[0] as usize, words.len());
            (counts[1] - UNTOUCHED) as usize / TILE
        };
        // Each withheld tile is read once more, and a pipeline that stops reads its two again.
        assert!((48..=50).contains(&tiles_read()), "{algorithm}");
        if algorithm == "direct" {
            // The planted fault: each tile works out every withheld one before it.
            let publish = "sgb_all_publish_total(tile, bank, found);";
            host.edit("engine/all.glsl", publish, "");
            assert_eq!(tiles_read(), 32 + 16 * 16);
        }
    }
}

#[test]
fn totals_that_never_come_or_that_look_unpublished_are_worked_out_again() {
    let sandbox = sandbox_with("--op plus --scan inclusive");
    // Each tile's total is its salt, which is published as zero.
    let mut salted = vec![0; 6 * TILE];
    for (tile, number) in salted.chunks_mut(TILE).zip(1u32..) {
        tile[7] = number.wrapping_mul(0x9e37_79b9);
    }
    let words = random_words(LONG);
    for algorithm in ["direct", "pipelined"] {
        let host = Host::export(&sandbox, Toolchain::Glsl, algorithm);
        assert!(host.sums(&[&salted]), "{algorithm}");
        host.withhold("tile % 2u == 0u");
        assert!(host.sums(&[&words]), "{algorithm}");
        // The planted fault: no fallback.
        host.edit(
            "engine/all.glsl",
            "sgb_all_total_of_tile(missing - 1u, lane)",
            "total",
        );
        assert!(!host.sums(&[&words]), "{algorithm}");
    }
}

#[test]
fn a_compaction_with_its_own_test_reads_nothing_past_the_end() {
    let sandbox = sandbox_with("--op compact");
    let watched = "layout(std430, binding = 3) buffer KeptCount { uint kept_count; uint overrun; };
        uint watch(uint index, uint last) { if (last >= constants.count) overrun = last; return index; }
        #define SGB_KEEP(value) (value % 3u == 0u)";
    let thirds = |word: &u32| word.is_multiple_of(3);
    let words = random_words(2 * TILE + 5);
    for algorithm in ALGORITHMS {
        let host = Host::export(&sandbox, Toolchain::Glsl, algorithm);
        let file = &host.example();
        host.edit(file, KEPT_COUNT, watched);
        host.edit(file, "inputs[index]", "inputs[watch(index, index)]");
        host.edit(
            file,
            "input_words[index]",
            "input_words[watch(index, 4u * (index) + 3u)]",
        );
        host.start();
        for input in [
            &[][..],
            &[3],
            &[4],
            &words[..TILE - 1],
            &words[..TILE],
            &words,
        ] {
            assert!(host.keeps(input, thirds), "{algorithm}, {}", input.len());
        }
        // The planted fault: the last tile is filled up from past the end.
        host.edit("engine/all.glsl", "+ i, count - 1u)", "+ i, count)");
        host.start();
        assert_eq!(host.scan(&words).1[1], words.len() as u32);
    }
}

#[test]
fn direct_and_two_pass_round_floats_alike_every_time() {
    let sandbox = sandbox_with("--op plus --scan inclusive --type f32");
    let floats = random_words(LONG)
        .into_iter()
        .map(|word| (word as f32 * 1e-7).sin().to_bits());
    let floats: Vec<_> = floats.collect();
    for algorithm in ["direct", "two_pass"] {
        let host = Host::export(&sandbox, Toolchain::Glsl, algorithm);
        assert!(prose(&sandbox.read("engine/all.glsl")).contains("the same bits every time"));
        host.start();
        let first = host.scan(&floats).0;
        let exact: f64 = floats
            .iter()
            .map(|&bits| f64::from(f32::from_bits(bits)))
            .sum();
        let error = (f64::from(f32::from_bits(first[LONG - 1])) - exact).abs();
        assert!(error > 0.0 && error < 1e-3, "{error}");
        host.withhold("tile % 2u == 0u");
        host.start();
        assert!(host.scan(&floats).0 == first, "{algorithm}");
    }
}

#[test]
fn an_export_from_a_device_without_relative_shuffles_does_without_them_at_every_scope() {
    let sandbox = Sandbox::new().with_fake_driver("no-relative-shuffles");
    let cases = "--op plus --scan inclusive --items 8 --workgroup 32 --variant tuned --tune off";
    let flags = format!("{cases} --scope subgroup,workgroup,device --elements 1000");
    sandbox
        .run(&format!("--validate {flags} --json run.json"))
        .exits(0)
        .says("3 passed");
    for case in sandbox.cases("run.json") {
        let (id, scope) = (text(&case, "id"), text(&case, "scope"));
        let command = format!("export run.json --case {id} --lang hlsl --out {scope}");
        sandbox.run(&command).exits(0);
        let header = sandbox.read(&format!("{scope}/my_scan.hlsli"));
        assert!(
            !header.contains("op_shuffle_up") && !header.contains("RELATIVE"),
            "{scope}"
        );
    }
}
