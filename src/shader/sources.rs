//! The HLSL that is built into the binary.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

/// File names and their text: everything that a compile can include.
pub type Sources = BTreeMap<String, String>;

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../shaders/", $folder, "/", $name)))),+]
    };
}

pub const LIBRARY: &[(&str, &str)] = embed!("scan":
    "scan_across_lanes.hlsli", "scan_config.hlsli", "scan_dxc.hlsli", "scan_items.hlsli",
    "scan_lane.hlsli", "scan_operators.hlsli", "scan_repeat.hlsli", "scan_shaderc.hlsli",
    "subgroup_scan.hlsli", "workgroup_scan.hlsli"
);

const HARNESS: &[(&str, &str)] = embed!("harness":
    "bench.hlsl", "bench_constants.hlsli", "bench_input.hlsli", "bench_memory.hlsli",
    "ceiling.hlsl", "checksum.hlsl", "clock.hlsl", "fill.hlsl",
    "version.hlsl", "width.hlsl"
);

pub const STARTER: &str = include_str!("../../shaders/starter.hlsl");

pub static BUILT_IN: LazyLock<Arc<Sources>> = LazyLock::new(|| {
    // A Windows checkout may have CRLF, which would change hashes and break line splices.
    let file = |&(name, text): &(&str, &str)| (name.to_owned(), text.replace("\r\n", "\n"));
    Arc::new(LIBRARY.iter().chain(HARNESS).map(file).collect())
});

/// Finds an include as a compiler spells it, which may be with a folder in front.
pub fn find<'a>(sources: &'a Sources, include: &str) -> Option<&'a String> {
    sources.get(
        include
            .strip_prefix("./")
            .or(include.strip_prefix(".\\"))
            .unwrap_or(include),
    )
}
