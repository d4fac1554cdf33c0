//! The shader source that is built into the binary.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// Where a compiler finds the built-in sources.
pub const LIBRARY_FOLDER: &str = "subgroup-bench";

/// File names and their text.
pub type Sources = BTreeMap<String, String>;

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../shaders/", $folder, "/", $name)))),+]
    };
}

/// sgb_scan.h, and all that it may include.
pub const LIBRARY: &[(&str, &str)] = embed!("scan":
    "sgb_across_rake.h", "sgb_across_serial.h", "sgb_across_textbook.h", "sgb_across_tree.h",
    "sgb_base.h", "sgb_carry.h", "sgb_element.h", "sgb_for_dxc_dxil.h", "sgb_for_dxc_spirv.h",
    "sgb_for_glsl.h", "sgb_for_shaderc.h", "sgb_for_slang.h", "sgb_gather.h", "sgb_hlsl.h",
    "sgb_items_balanced.h", "sgb_items_pairs.h", "sgb_items_scan_first.h", "sgb_items_total.h",
    "sgb_items_total_first.h", "sgb_lanes_native.h", "sgb_lanes_shuffled.h",
    "sgb_lanes_sparse.h", "sgb_memory.h", "sgb_memory_coalesced.h", "sgb_names.h",
    "sgb_operator.h", "sgb_repeat.h", "sgb_scan.h", "sgb_settings.h", "sgb_shared.h",
    "sgb_subgroup.h", "sgb_workgroup.h",
    "sgb_device.h", "sgb_device_access.h", "sgb_device_direct.h",
    "sgb_device_emit_kept.h", "sgb_device_emit_scan.h", "sgb_device_look.h",
    "sgb_device_pipelined.h", "sgb_device_rows.h", "sgb_device_settings.h",
    "sgb_device_state.h", "sgb_device_totals.h", "sgb_device_two_pass.h"
);

/// The headers over it for a shader with one scan, which kernel files use.
pub const ONE_SCAN_LAYER: &[(&str, &str)] = embed!("scan":
    "scan_across_lanes.hlsli", "scan_checks.hlsli", "scan_config.hlsli", "scan_dxc.hlsli",
    "scan_instance.hlsli", "scan_items.hlsli", "scan_lane.hlsli", "scan_operators.hlsli",
    "scan_primitives.hlsli", "scan_repeat.hlsli", "scan_shaderc.hlsli", "subgroup_scan.hlsli",
    "workgroup_scan.hlsli"
);

const HARNESS: &[(&str, &str)] = embed!("harness":
    "bench.hlsl", "bench_active.hlsli", "bench_after_kernel.hlsli", "bench_before_kernel.hlsli",
    "bench_constants.hlsli", "bench_input.hlsli",
    "bench_language.hlsli", "bench_memory.hlsli", "ceiling.hlsl", "checksum.hlsl", "clock.hlsl",
    "device.hlsl", "device_fill.hlsl", "fill.hlsl", "version.hlsl", "width.hlsl"
);

pub const STARTER: &str = include_str!("../../shaders/starter.hlsl");

pub static BUILT_IN: LazyLock<Arc<Sources>> = LazyLock::new(|| {
    // A Windows checkout may have CRLF, which would change hashes and break line splices.
    let file = |&(name, text): &(&str, &str)| (name.to_owned(), text.replace("\r\n", "\n"));
    let files = LIBRARY.iter().chain(ONE_SCAN_LAYER).chain(HARNESS);
    Arc::new(files.map(file).collect())
});

/// Whether a file that a module's debug information names is one of ours.
pub fn is_built_in(file: &str) -> bool {
    let path = Path::new(file.trim_start_matches("./"));
    let folder = path.parent().and_then(Path::file_name);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    BUILT_IN.contains_key(&*name)
        && (name.starts_with("bench") || folder == Some(LIBRARY_FOLDER.as_ref()))
}
