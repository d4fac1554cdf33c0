//! Finds the compilers, drivers and layers that tests need.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

/// Where scripts/setup.sh puts the tools that only tests use.
pub fn tools() -> PathBuf {
    let home = || Path::new(&env::var_os("HOME").unwrap_or_default()).join(".cache");
    env::var_os("XDG_CACHE_HOME")
        .map_or_else(home, PathBuf::from)
        .join("subgroup-bench-tests")
}

/// Passes on whether a tool is there. A missing one fails in CI, and is announced elsewhere.
pub fn have(tool: &str, found: bool) -> bool {
    assert!(
        found || env::var_os("CI").is_none(),
        "{tool} is missing; scripts/test installs it"
    );
    if !found {
        // Not eprintln!, whose output the test runner hides.
        std::io::stderr()
            .write_all(
                format!("NOT TESTED: {tool} is missing; scripts/test installs it\n").as_bytes(),
            )
            .unwrap();
    }
    found
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.exists())
}

pub fn dxc() -> PathBuf {
    env::var_os("SUBGROUP_BENCH_DXC")
        .map_or_else(|| tools().join("libdxcompiler.so"), PathBuf::from)
}

pub fn slangc() -> PathBuf {
    env::var_os("SUBGROUP_BENCH_SLANGC").map_or_else(|| tools().join("slang/slangc"), PathBuf::from)
}

/// One of the helpers that Cargo.toml lists as examples.
pub fn example(file: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_BIN_EXE_subgroup-bench")).with_file_name("examples");
    let advice = "run all tests, or `cargo build --examples`";
    assert!(folder.join(file).exists(), "{file} is missing; {advice}");
    folder.join(file)
}

/// The value of `--compiler` that covers every language.
pub fn all_compilers() -> String {
    let slang = if have("slangc", slangc().exists()) {
        ",slang"
    } else {
        ""
    };
    format!("{},glsl{slang}", compilers())
}

/// The value of `--compiler` that covers both of HLSL's.
pub fn compilers() -> &'static str {
    if have("DXC", dxc().exists()) {
        "dxc,shaderc"
    } else {
        "shaderc"
    }
}

/// The manifest of one of Mesa's drivers, such as `lvp` or `radeon`.
pub fn mesa_driver(name: &str) -> PathBuf {
    let folder = Path::new("/usr/share/vulkan/icd.d");
    let for_one_arch = folder.join(format!("{name}_icd.{}.json", env::consts::ARCH));
    match for_one_arch.exists() {
        true => for_one_arch,
        false => folder.join(format!("{name}_icd.json")),
    }
}

/// Layers before 1.4.313 miss the reuse of present semaphores.
pub(super) fn current_layer_in(prefix: &Path) -> Option<Value> {
    let path = prefix.join("share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json");
    let manifest: Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    let version = manifest["layer"]["api_version"].as_str()?.split('.');
    let version: Vec<u32> = version.map(|part| part.parse().unwrap()).collect();
    (version >= vec![1, 4, 313]).then_some(manifest)
}
