//! Finds the compilers that aren't linked in. The unit tests use it too.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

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

pub fn dxc() -> PathBuf {
    env::var_os("SUBGROUP_BENCH_DXC")
        .map_or_else(|| tools().join("libdxcompiler.so"), PathBuf::from)
}

pub fn slangc() -> PathBuf {
    env::var_os("SUBGROUP_BENCH_SLANGC").map_or_else(|| tools().join("slang/slangc"), PathBuf::from)
}
