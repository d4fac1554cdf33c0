//! What build.rs links, on distributions other than this one.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

#[test]
fn each_companion_of_shaderc_is_its_archive_or_else_its_shared_library() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, script) = (folder.path(), folder.path().join("script"));
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--edition=2024", "build.rs", "-o"])
        .arg(&script);
    assert!(rustc.status().unwrap().success());
    for name in [
        "shaderc_combined.a",
        "glslang.so",
        "SPIRV-Tools.a",
        "SPIRV-Tools.so",
    ] {
        fs::write(folder.join(format!("lib{name}")), "").unwrap();
    }
    let mut script = Command::new(script);
    script.envs([("OUT_DIR", folder), ("SHADERC_LIB_DIR", folder)]);
    let printed = script
        .env("CARGO_CFG_TARGET_OS", "linux")
        .output()
        .unwrap()
        .stdout;
    let printed = String::from_utf8(printed)
        .unwrap()
        .replace(folder.to_str().unwrap(), "DIR");
    let arguments = printed
        .lines()
        .filter_map(|line| line.strip_prefix("cargo:rustc-link-arg="));
    assert_eq!(
        arguments
            .filter(|word| word.contains("DIR"))
            .collect::<Vec<_>>(),
        [
            "DIR/libglslang.so",
            "DIR/libSPIRV-Tools.a",
            "-Wl,-rpath,DIR"
        ]
    );
}
