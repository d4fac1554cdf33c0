//! Why a case can't run here: the device, the compiler or the kernel doesn't offer it.

use std::ffi::CStr;

use super::Feature;
use super::dialect::Vulkan;
use crate::model::axes::values::{Language, Op, Type};
use crate::model::program::finding::GaveUp;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unsupported {
    #[error("{0} is not defined for {1}")]
    NotForType(Op, Type),
    #[error("affine composes pairs of u32, and so takes --type u32 or u32x2")]
    AffineType,
    #[error("no driver has a native affine scan")]
    NativeAffine,
    #[error("{0} takes u32, i32, f32 or u64; the other types are for scans")]
    OnlyScanType(Op),
    #[error("--segments is for scans, and not for --op {0}")]
    NoSegments(Op),
    #[error("--scan total needs --scope device; reduce gives every lane its tile's total")]
    TotalOfTile,
    #[error(
        "a scan of a workgroup or a whole buffer needs every lane; --active is for subgroup scope"
    )]
    PartOfWorkgroup,
    #[error("this form needs every lane to be active")]
    NeedsEveryLane,
    #[error("this version has no such form for this work")]
    NoSuchForm,
    #[error("{0} needs --scope device")]
    OnlyWholeBuffers(Op),
    #[error("work on a whole buffer loads its input; --input inline is for the other scopes")]
    InlineBuffer,
    #[error("a scan has no values; --values is for --op compact and --op sort")]
    NoValues,
    #[error("a scan or a compaction has no keys; --bits and --keys are for --op sort")]
    NoKeys,
    #[error("--bits is {bits}, and a key of this type has {limit}")]
    TooManyBits { bits: u32, limit: u32 },
    #[error("a sort needs a workgroup of at least {0}")]
    SortWorkgroup(u32),
    #[error("a sort's tile holds {limit} keys, and --workgroup times --items is {keys}")]
    SortTile { keys: u32, limit: u32 },
    #[error(
        "each sample starts from unsorted keys, so a sort isn't timed in place; its export can sort in place"
    )]
    SortInPlace,
    #[error("shaderc has no partition instruction; use DXC")]
    ShadercPartition,
    #[error("--in-place is for a scan at device scope, and not for a compaction or a total")]
    NotInPlace,
    #[error("a single pass may read the input again, so only two_pass runs in place")]
    SinglePassInPlace,
    #[error("a kernel file scans a subgroup or a workgroup, not a whole buffer")]
    KernelScope,
    #[error("this form takes at most {limit} tiles on this device, and its checks need {tiles}")]
    TooManyTiles { tiles: u32, limit: u32 },
    #[error("at device scope, --loops is at most {0} without --validate")]
    TooManyScans(u32),

    /// Holds why it doesn't load.
    #[error("{0}")]
    MissingCompiler(String),
    #[error("shaderc has no 64-bit subgroup arithmetic; use DXC")]
    ShadercWideArithmetic,
    #[error("shaderc's HLSL has no 16-bit types; use DXC, or --compiler glsl")]
    Shaderc16Bits,
    #[error("shaderc has no native {0} scan; use DXC")]
    ShadercScan(Op),
    #[error("WGSL has no {0}")]
    WgslType(Type),
    #[error("WGSL has no native {0} scan")]
    WgslScan(Op),
    #[error("WGSL has no partition instruction")]
    WgslPartition,
    #[error("a kernel file is {}, and is built with --compiler {}", .0.title(), compilers(*.0))]
    KernelLanguage(Language),
    /// Holds the flags of its comments.
    #[error("the kernel says that it handles only {0}")]
    NotHandled(String),
    #[error(transparent)]
    NotSimulated(GaveUp),

    #[error("the device has no {0}")]
    Feature(Feature),
    #[error("the kernel is built for Vulkan {0}, which the device doesn't have; lower --vulkan")]
    Vulkan(Vulkan),
    #[error("the kernel needs the SPIR-V capability {0}, which is not enabled")]
    Capability(String),
    #[error("the kernel needs {}, and the device has no {}", .0, .1.to_string_lossy())]
    Extension(&'static str, &'static CStr),
    #[error("the kernel needs the SPIR-V extension {0}, which is not enabled")]
    UnknownExtension(String),
    #[error("the kernel needs {bytes} bytes of shared memory, and the device has {limit}")]
    SharedMemory { bytes: u64, limit: u64 },
    #[error("the kernel binds {buffers} storage buffers, and the device takes {limit}")]
    TooManyBuffers { buffers: u32, limit: u32 },
    #[error("the device has no timestamps; --validate still works")]
    NoTimestamps,

    #[error("the device runs subgroups of {} lanes, not {wanted}", either(.offered))]
    Width { wanted: u32, offered: Vec<u32> },
    #[error("a workgroup of {workgroup} is above the device's limit of {limit}")]
    WorkgroupTooLarge { workgroup: u32, limit: u32 },
    #[error("a workgroup of {workgroup} is smaller than a subgroup of {subgroup}")]
    WorkgroupTooSmall { workgroup: u32, subgroup: u32 },
    #[error("a workgroup of {workgroup} is not a whole number of subgroups of {subgroup}")]
    WorkgroupUneven { workgroup: u32, subgroup: u32 },
    /// Holds the compiler's first error.
    #[error("the kernel doesn't compile for a workgroup whose last subgroup isn't full: {0}")]
    PartialSubgroup(String),
    #[error("the device holds subgroups to {subgroup} lanes only in workgroups of up to {limit}")]
    WidthNotHeld { subgroup: u32, limit: u32 },

    #[error(
        "the elements take {} MiB, and a storage buffer on this device holds {} MiB; \
         lower --elements",
        .bytes.div_ceil(1 << 20),
        .limit >> 20
    )]
    BufferTooLarge { bytes: u64, limit: u64 },
    #[error(
        "its buffers take {} MiB, and the device has {} MiB to spare; lower --elements or --size",
        .bytes.div_ceil(1 << 20),
        .budget >> 20
    )]
    OverMemoryBudget { bytes: u64, budget: u64 },
    #[error("{0} workgroups don't fit one dispatch; lower --elements")]
    TooManyWorkgroups(u32),

    #[error("the driver runs this pipeline {runs} lanes wide, not {wanted}")]
    OtherWidth { runs: usize, wanted: u32 },
    #[error("the driver leaves this pipeline's subgroups partly empty")]
    PartlyEmptySubgroups,
    #[error(
        "{loops} loops would take about {seconds:.1} s in one dispatch, and a watchdog may reset \
         the GPU at 2 s; use --loops {safe_loops} or fewer"
    )]
    Watchdog {
        loops: u32,
        seconds: f64,
        safe_loops: u32,
    },
    #[error(
        "one pass would take about {seconds:.1} s, and a watchdog may reset the GPU at 2 s; use \
         --elements {safe_elements} or fewer"
    )]
    TooLongForWatchdog { seconds: f64, safe_elements: u32 },
    #[error("the dispatch is too short for this device's timestamps; raise --loops")]
    TooShortToTime,
}

fn compilers(language: Language) -> &'static str {
    match language {
        Language::Hlsl => "dxc or shaderc",
        Language::Glsl => "glsl",
        Language::Slang => "slang",
        Language::Wgsl => "wgsl",
    }
}

fn either(sizes: &[u32]) -> String {
    let sizes: Vec<_> = sizes.iter().map(u32::to_string).collect();
    sizes.join(" or ")
}
