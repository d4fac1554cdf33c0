//! Other implementations of Vulkan: AMD's compiler in RADV, and SwiftShader.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::*;

const EVERYTHING: &str = "--op plus,ballot,mul,min,max,and,or,xor --type u32,i32,f32,u64 \
                          --layout strided,vector,blocked --items 1,3,8,16 --json run.json";

/// RADV compiles for a GPU that isn't there, and can run nothing.
fn radv(family: &str) -> Option<Sandbox> {
    let driver = mesa_driver("radeon");
    let sandbox = Sandbox::new().with_driver(&driver);
    have("RADV", driver.exists()).then(|| sandbox.with("RADV_FORCE_FAMILY", family))
}

fn swiftshader() -> Option<Sandbox> {
    let folders = [
        "/usr/lib/chromium",
        "/usr/lib64/chromium-browser",
        "/opt/google/chrome",
    ];
    let drivers = folders.map(|folder| Path::new(folder).join("vk_swiftshader_icd.json"));
    let driver = drivers.iter().find(|path| path.exists());
    have("SwiftShader", driver.is_some());
    Some(Sandbox::new().with_driver(driver?))
}

#[test]
fn amds_compiler_takes_a_sample_of_the_kernels_at_32_and_64_lanes() {
    let Some(sandbox) = radv("navi21") else {
        return;
    };
    let samples = [
        format!("{EVERYTHING} --scope subgroup,workgroup --tune all --sample 16"),
        format!("{EVERYTHING} --active branch,return,tail --sample 8"),
        "--scope device --op plus,compact,max --type u32,u64 --sample 5 --json run.json".into(),
        "--scope device --op sort --values u32 --variant tuned --json run.json".into(),
    ];
    for sample in samples {
        let flags = format!("--compiler {},glsl --seed 16 {sample}", compilers());
        sandbox.run(&format!("compile --out out {flags}")).exits(0);
        let mut cases = sandbox.cases("run.json");
        cases.retain(|case| case["status"] == "pass");
        let widths: BTreeSet<_> = cases.iter().map(|case| number(case, "subgroup")).collect();
        assert_eq!(widths, [32, 64].into(), "{sample}");
        for case in &cases {
            let isa = sandbox.read(&format!("out/{}.isa.txt", text(case, "id")));
            assert!(
                isa.contains("s_endpgm") && !isa.contains('\0'),
                "{}",
                case["id"]
            );
            assert!(number(&case["pipeline_statistics"], "VGPRs") > 0);
        }
    }
}

#[test]
fn compile_shows_what_native_and_emulated_become() {
    let Some(sandbox) = radv("vega10") else {
        return;
    };
    sandbox
        .run(&format!(
            "compile {ONE} --variant native,emulated --out out --json run.json"
        ))
        .exits(0)
        .says("its subgroup sizes are those that it reports")
        .says("variant time registers instructions code bytes");
    let cases = sandbox.cases("run.json");
    let isa = |index: usize| sandbox.read(&format!("out/{}.isa.txt", text(&cases[index], "id")));
    assert!(isa(0).contains("row_shr") && !isa(0).contains("ds_bpermute"));
    assert!(isa(1).contains("ds_bpermute"));

    let flags = "--variant native --subgroup 64 --debug-info --device absent";
    let ran = sandbox.run(&format!("compile {ONE} {flags} --out out"));
    ran.exits(0).says("warning: With no device");
    assert!(isa(0).is_empty() && !isa(1).is_empty());
}

#[test]
fn compile_writes_the_modules_whatever_the_device_makes_of_them() {
    let flags = format!("compile {ONE} --variant native --out out --json run.json");
    let compile = |sandbox: Sandbox, width: u32| {
        let ran = sandbox.run(&format!("{flags} --subgroup {width}"));
        let case = &sandbox.cases("run.json")[0];
        assert!(
            !sandbox
                .words(&format!("out/{}.spv", text(case, "id")))
                .is_empty()
        );
        (ran, case.get("pipeline_ms").is_some())
    };
    let faked = |fault| {
        Sandbox::new()
            .with_fake_driver(fault)
            .with("FAKE_TARGET", "native")
    };
    let none = || Sandbox::new().with_driver(Path::new("none"));
    for (sandbox, width, status, words, is_created) in [
        (faked(""), 8, 0, "Pipelines:", true),
        (
            faked(""),
            32,
            0,
            "No pipeline for 1 kernel: the device runs subgroups of 8",
            false,
        ),
        (
            none(),
            8,
            0,
            "With no device, there are no pipelines",
            false,
        ),
        (faked("refuse"), 8, 3, "can't create the pipeline", false),
        (
            faked("crash-in-creation"),
            8,
            1,
            "the driver crashed",
            false,
        ),
    ] {
        let (ran, has_pipeline) = compile(sandbox, width);
        ran.exits(status).says(words);
        assert_eq!(has_pipeline, is_created, "{words}");
    }
    none()
        .run(&flags)
        .exits(3)
        .says("without --subgroup, compile needs a device");

    let sandbox = faked("");
    sandbox.run(&format!("{flags} --subgroup 8")).exits(0);
    assert_eq!(
        ["pipeline", "submit"].map(|call| sandbox.calls(call)),
        [1, 0]
    );
}

#[test]
fn swiftshader_validates_a_sample() {
    let Some(sandbox) = swiftshader() else { return };
    let axes = "--op plus,ballot,mul,min,xor --type u32,i32,f32 --items 1,3 --workgroup 32";
    for sample in [
        format!("{axes} --scope subgroup,workgroup --elements 1024 --sample 8"),
        "--scope device --op plus,compact --scan exclusive --variant tuned --elements 5000".into(),
        "--scope device --op sort --values u32 --variant tuned --items 2 --elements 5000 --sample 1".into(),
    ] {
        let flags = format!("--compiler {} --seed 16 --json run.json", compilers());
        sandbox
            .run(&format!("--validate {sample} {flags}"))
            .exits(0)
            .says("SwiftShader");
        let cases = sandbox.cases("run.json");
        let passed = cases.iter().filter(|case| case["status"] == "pass");
        assert!(passed.count() * 2 > cases.len(), "{sample}");
    }
}
