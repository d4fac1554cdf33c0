//! Shader builds: what is in the modules, reuse, the cache, and tools that misbehave.

use std::fs;

use serde_json::Value;

use crate::own_kernels::kernel;
use crate::support::*;

const COMPILE: &str = "compile --subgroup 32 --out out --json build.json";

fn with_own_cache() -> Sandbox {
    let sandbox = Sandbox::new();
    let cache = sandbox.path("cache");
    // With no driver, to prove that none is needed.
    sandbox
        .with("SUBGROUP_BENCH_CACHE", cache.display())
        .with("VK_ICD_FILENAMES", "none")
        .with("VK_DRIVER_FILES", "none")
}

/// Builds, and returns the kernels from the cache, the front-end runs, and the modules.
fn build(sandbox: &Sandbox, flags: &str) -> (usize, usize, Vec<Vec<u32>>) {
    sandbox.run(&format!("{COMPILE} {flags}")).exits(0);
    let totals = &sandbox.json("build.json")["build"];
    let module = |case: &Value| sandbox.words(&format!("out/{}.spv", text(case, "id")));
    (
        number(totals, "from_cache"),
        number(totals, "front_end_runs"),
        sandbox.cases("build.json").iter().map(module).collect(),
    )
}

fn listing(module: &[u32]) -> String {
    rspirv::binary::Disassemble::disassemble(&rspirv::dr::load_words(module).unwrap())
}

#[test]
fn modules_hold_what_their_names_say_and_nothing_else() {
    let sandbox = with_own_cache();
    let (_, _, modules) = build(
        &sandbox,
        &format!(
            "--items 1 --variant native,emulated --compiler {}",
            compilers()
        ),
    );
    assert!(sandbox.json("build.json").get("device").is_none());
    for (case, module) in sandbox.cases("build.json").iter().zip(modules) {
        let (listing, id) = (listing(&module), text(case, "id"));
        let lines = |word: &'static str| listing.lines().filter(move |line| line.contains(word));
        assert!(
            ["OpName", "OpSource", "OpLine", "OpString", "Partitioned"]
                .iter()
                .all(|word| !listing.contains(word)),
            "{id}"
        );
        let families = [
            ("Arithmetic", "OpGroupNonUniformIAdd"),
            ("Ballot", "OpGroupNonUniformBallot"),
            ("ShuffleRelative", "OpGroupNonUniformShuffleUp"),
        ];
        for (capability, instruction) in families {
            assert_eq!(
                listing.contains(&format!("OpCapability GroupNonUniform{capability}")),
                listing.contains(instruction),
                "{id}"
            );
        }
        if case["variant"] == "native" {
            let instruction = if case["op"] == "plus" {
                "OpGroupNonUniformIAdd"
            } else {
                "OpGroupNonUniformBallotBitCount"
            };
            // shaderc has one kind for each operator, and its module is left as it makes it.
            let kind = match ["compiler", "op", "scan"].map(|field| text(case, field)) {
                ["shaderc", "plus", "exclusive"] => "inclusive",
                ["shaderc", "ballot", "inclusive"] => "exclusive",
                [.., kind] => kind,
            };
            // The first round, eight unrolled ones and the remainder's; and a reduction's count of lanes.
            let counts_lanes = case["op"] == "ballot" && kind == "reduce";
            assert_eq!(
                lines(instruction)
                    .filter(|line| line.to_lowercase().contains(kind))
                    .count(),
                10 + usize::from(counts_lanes),
                "{id}"
            );
        } else {
            // A reduction counts its lanes, with one ballot.
            let others = lines("OpGroupNonUniform").filter(|line| !line.contains("Shuffle"));
            assert!(
                others.count() == if case["scan"] == "reduce" { 2 } else { 0 }
                    && lines("Shuffle").count() >= 50,
                "{id}"
            );
        }
    }
}

#[test]
fn shaderc_builds_every_native_form_that_the_planner_promises() {
    let flags = "--compiler shaderc --variant native --op ballot,mul,min,xor --type f32,u64 --scan exclusive,reduce --scope subgroup,workgroup --items 1";
    let ran = Sandbox::new().run(&format!("{COMPILE} {flags}")).exits(0);
    assert!(!ran.out.contains("the build failed"), "{}", ran.out);
}

#[test]
fn debug_info_keeps_the_source_and_is_recorded() {
    let sandbox = Sandbox::new();
    let flags = format!(
        "{ONE} --variant tuned --debug-info --compiler {}",
        all_compilers()
    );
    for module in build(&sandbox, &flags).2 {
        assert!(
            String::from_utf8_lossy(bytemuck::cast_slice(&module))
                .contains("void sgb_subgroup_scan(inout SgbElement")
        );
    }
    sandbox
        .run(&format!("--validate {flags} --json run.json"))
        .exits(0)
        .says("0 skipped");
    assert_eq!(sandbox.json("run.json")["settings"]["debug-info"], true);
}

#[test]
fn cases_share_a_front_end_and_neither_reuse_nor_the_cache_changes_a_byte() {
    let sandbox = with_own_cache();
    let flags = format!("{ONE} --variant tuned --optimize on,off --workgroup 64,128");
    let (cached, front_ends, modules) = build(&sandbox, &format!("{flags} --no-cache"));
    assert_eq!(
        (cached, front_ends, sandbox.path("cache").exists()),
        (0, 1, false)
    );
    assert!(modules[0].len() < modules[1].len() && modules[0] != modules[2]);
    assert_eq!(
        build(&sandbox, &format!("{flags} --no-reuse")),
        (0, 4, modules.clone())
    );
    assert_eq!(
        build(
            &sandbox,
            &format!("{flags} --loops 9 --seed 5 --elements 1M")
        ),
        (4, 0, modules)
    );
}

#[test]
fn editing_an_included_file_misses_the_cache() {
    let sandbox = with_own_cache();
    sandbox.write(
        "mine.hlsl",
        format!(
            "#include \"sub/a.hlsli\"\n{}",
            kernel("", "items[0] += OFFSET;")
        ),
    );
    sandbox.write("sub/a.hlsli", "#include \"../offset.hlsli\"\n");
    let built = [1, 1, 2].map(|offset| {
        sandbox.write("offset.hlsli", format!("#define OFFSET {offset}\n"));
        build(
            &sandbox,
            &format!("{ONE} --variant native --kernel mine.hlsl"),
        )
    });
    assert_eq!([built[0].0, built[1].0, built[2].0], [0, 2, 1]);
    assert_ne!(built[1].2[1], built[2].2[1]);
}

#[test]
fn damaged_entries_are_rebuilt_and_an_unusable_cache_is_only_a_notice() {
    let sandbox = with_own_cache();
    let (_, _, modules) = build(&sandbox, ONE);
    for (index, entry) in fs::read_dir(sandbox.path("cache/spirv"))
        .unwrap()
        .flatten()
        .enumerate()
    {
        let mut bytes = fs::read(entry.path()).unwrap();
        bytes[1000] ^= 1;
        fs::write(entry.path(), &bytes[..[0, 2000, bytes.len()][index]]).unwrap();
    }
    assert_eq!(build(&sandbox, ONE), (0, 3, modules.clone()));
    assert_eq!(build(&sandbox, ONE), (3, 0, modules));

    sandbox.write("a file", "");
    let below_a_file = sandbox.path("a file/cache");
    sandbox
        .with("SUBGROUP_BENCH_CACHE", below_a_file.display())
        .run(&format!("{COMPILE} {ONE}"))
        .exits(0)
        .says("not caching shaders");
}

#[test]
fn two_runs_share_a_cache_at_once() {
    let first = with_own_cache();
    let second = Sandbox::new().with("SUBGROUP_BENCH_CACHE", first.path("cache").display());
    let flags = "--op plus --items 1";
    let [a, b] = std::thread::scope(|scope| {
        [&first, &second]
            .map(|sandbox| scope.spawn(move || build(sandbox, flags).2))
            .map(|run| run.join().unwrap())
    });
    assert_eq!(a, b);
    assert_eq!(build(&first, flags), (9, 0, a));
}

#[test]
fn a_dxc_that_is_missing_or_crashes_leaves_shaderc() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "crash.c",
        "__attribute__((constructor)) void crash(void) { *(volatile int*)0 = 0; }",
    );
    assert!(
        sandbox
            .program("cc", "-shared -fPIC crash.c -o old.so")
            .status()
            .unwrap()
            .success()
    );
    for (library, cause) in [("old.so", "crashed"), ("absent.so", "No such file")] {
        let flags = format!("--validate {ONE} --dxc {library} --json run.json");
        sandbox
            .run(&flags)
            .exits(0)
            .says(cause)
            .says("using shaderc");
        assert!(
            sandbox
                .cases("run.json")
                .iter()
                .all(|case| case["compiler"] == "shaderc")
        );
        sandbox
            .run(&format!("{flags} --compiler dxc"))
            .exits(3)
            .says("DXC doesn't load");
    }
}

#[test]
fn a_tool_that_hangs_costs_only_its_kernels() {
    let script = format!(
        "case \"$*\" in *\" -O \"*) exec sleep 600;; esac\nexec {} \"$@\"",
        on_path("spirv-opt").unwrap().display()
    );
    let sandbox = with_own_cache().with_tool("spirv-opt", &script);
    let flags = format!("{COMPILE} {ONE} --variant native --optimize on,off --compile-timeout 3");
    sandbox
        .run(&flags)
        .exits(3)
        .says("spirv-opt didn't finish in 3 s")
        .says("1 built, 0 failed and 1 skipped");
    sandbox
        .with("PATH", "/nowhere")
        .with("VULKAN_SDK", "/nowhere")
        .run(&flags)
        .exits(3)
        .says("install SPIRV-Tools");
}
