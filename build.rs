//! Completes the link against a distribution's shaderc, and records its version.
//!
//! Debian's `libshaderc_combined.a`, despite its name, leaves out glslang and SPIRV-Tools.
//! Those are archives on some distributions, and shared libraries on others.
//! The Vulkan SDK's archive and a build from source hold everything, and need nothing here.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

const COMPANIONS: [&str; 9] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "HLSL",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn is_for_linux() -> bool {
    env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux")
}

/// The folder that shaderc-sys takes its library from, in its order of preference.
fn library_folder() -> Option<PathBuf> {
    let named = env::var_os("SHADERC_LIB_DIR").map(PathBuf::from);
    let sdk = || env::var_os("VULKAN_SDK").map(|sdk| Path::new(&sdk).join("lib"));
    let system = || {
        let arch = env::var("CARGO_CFG_TARGET_ARCH")
            .ok()
            .filter(|_| is_for_linux())?;
        let multiarch = format!("/usr/lib/{arch}-linux-gnu");
        [multiarch.as_str(), "/usr/lib64", "/usr/lib"]
            .into_iter()
            .map(PathBuf::from)
            .find(|folder| folder.is_dir())
    };
    named.or_else(sdk).or_else(system)
}

fn packaged_version(folder: &Path) -> Option<String> {
    let package = fs::read_to_string(folder.join("pkgconfig/shaderc.pc")).ok()?;
    let version = package
        .lines()
        .find_map(|line| line.strip_prefix("Version:"))?;
    Some(version.trim().to_owned())
}

fn main() -> std::io::Result<()> {
    println!("cargo:rerun-if-changed=build.rs");
    // include_dir doesn't tell Cargo what it reads.
    println!("cargo:rerun-if-changed=shaders");
    println!("cargo:rerun-if-env-changed=SHADERC_LIB_DIR");
    println!("cargo:rerun-if-env-changed=VULKAN_SDK");
    let folder = library_folder();
    let version = folder.as_deref().and_then(packaged_version);
    println!(
        "cargo:rustc-env=SHADERC_VERSION={}",
        version.as_deref().unwrap_or("(version unknown)")
    );

    let Some(folder) =
        folder.filter(|f| is_for_linux() && f.join("libshaderc_combined.a").exists())
    else {
        return Ok(());
    };
    // pkg-config makes shaderc-sys ask for `-lshaderc` beside the archive, and Debian's shared
    // library crashes next to a static glslang. An empty linker script of that name is found first.
    let own = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(
        own.join("libshaderc.so"),
        "/* libshaderc_combined.a has it all */\n",
    )?;
    println!("cargo:rustc-link-search=native={}", own.display());
    // The linker takes from these only what is still missing.
    println!("cargo:rustc-link-arg=-Wl,--start-group");
    let mut has_shared = false;
    for name in COMPANIONS {
        let [archive, shared] = ["a", "so"].map(|kind| folder.join(format!("lib{name}.{kind}")));
        if archive.exists() {
            println!("cargo:rustc-link-arg={}", archive.display());
        } else if shared.exists() {
            println!("cargo:rustc-link-arg={}", shared.display());
            has_shared = true;
        }
    }
    if has_shared && !folder.to_string_lossy().starts_with("/usr/lib") {
        println!("cargo:rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
    for argument in ["-Wl,--end-group", "-lstdc++", "-lm", "-lgcc_s", "-lc"] {
        println!("cargo:rustc-link-arg={argument}");
    }
    Ok(())
}
