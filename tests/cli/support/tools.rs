//! Finds the helpers, drivers and layers that tests need.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use super::compilers::{dxc, have, slangc};

pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.exists())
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
