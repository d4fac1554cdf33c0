//! What an export needs of a device and of a compiler. The figures are read from its example's SPIR-V.

use anyhow::{Result, anyhow};

use super::build;
use super::comment::Paragraph;
use super::subject::Export;
use crate::library::state::total_words;
use crate::model::axes::values::{Active, Compiler, Language, Optimize, Scope};
use crate::model::device::Feature;
use crate::model::device::extension::PARTITION;
use crate::shader::{inspect, resources, spirv};

const D3D12_SHARED_BYTES: u64 = 32 << 10;
const D3D12_WORKGROUP: u32 = 1024;

/// Each with its name in `VkSubgroupFeatureFlagBits`.
const OPERATIONS: [(Feature, &str); 4] = [
    (Feature::Arithmetic, "ARITHMETIC"),
    (Feature::Ballot, "BALLOT"),
    (Feature::Shuffle, "SHUFFLE"),
    (Feature::ShuffleRelative, "SHUFFLE_RELATIVE"),
];

const DEVICE_FEATURES: [(Feature, &str); 6] = [
    (Feature::Int64, "shaderInt64"),
    (Feature::Int16, "shaderInt16"),
    (Feature::Int16, "storageBuffer16BitAccess"),
    (Feature::Int16, "uniformAndStorageBuffer16BitAccess"),
    (Feature::Float16, "shaderFloat16"),
    (Feature::ExtendedTypes, "shaderSubgroupExtendedTypes"),
];

pub struct Needs {
    pub features: Vec<Feature>,
    pub shared_bytes: u64,
    /// Whether it has NVIDIA's partition instruction.
    pub partition: bool,
}

impl Needs {
    pub fn of(module: &[u32]) -> Result<Self> {
        let module = spirv::edit(module, &Default::default());
        Ok(Self {
            features: inspect::needs(&module).map_err(|why| anyhow!(why))?,
            shared_bytes: resources::shared_bytes(&module),
            partition: inspect::extensions(&module).contains(PARTITION),
        })
    }

    /// What a device must have enabled, by Vulkan's names.
    pub fn device_features(&self) -> Vec<&'static str> {
        let used = DEVICE_FEATURES
            .iter()
            .filter(|it| self.features.contains(&it.0));
        used.map(|it| it.1).collect()
    }

    /// As Vulkan's flags end.
    pub fn operations(&self) -> Vec<&'static str> {
        let used = OPERATIONS.iter().filter(|it| self.features.contains(&it.0));
        ["BASIC"].into_iter().chain(used.map(|it| it.1)).collect()
    }
}

pub fn of(export: &Export) -> Result<Vec<Paragraph>> {
    let needs = Needs::of(&build::likeness(export, export.compiler())?)?;
    let mut all = vec![
        (
            "Needs",
            format!("{} {}", device(export, &needs), workgroup(export)),
        ),
        ("Width", width(export)),
        ("Compile", flags(export)),
    ];
    if export.language == Language::Hlsl {
        all.push(("D3D12", d3d12(export)?));
    }
    Ok(all)
}

fn device(export: &Export, needs: &Needs) -> String {
    let has = |feature| needs.features.contains(&feature);
    let operations = needs.operations().join(", ");
    let of_16_bits = needs.device_features().join(", ") + ", and no extension from Vulkan 1.2 on";
    let features = match (has(Feature::Int64), has(Feature::ExtendedTypes)) {
        _ if has(Feature::Int16) => &of_16_bits,
        (_, true) => {
            "shaderInt64, and shaderSubgroupExtendedTypes from Vulkan 1.2 or \
             VK_KHR_shader_subgroup_extended_types"
        }
        (true, _) => "shaderInt64, and no extension",
        _ if needs.partition => "VK_NV_shader_subgroup_partitioned, which only NVIDIA has",
        _ => "no extension",
    };
    let shared = match (export.picked.work.scope, needs.shared_bytes) {
        (Scope::Subgroup, 0) => "0 bytes of shared memory".into(),
        (Scope::Subgroup, bytes) => {
            format!("{bytes} bytes of shared memory, for sgb_workgroup_lane")
        }
        (_, bytes) => format!("{bytes} bytes of shared memory"),
    };
    format!("Vulkan 1.1, with the subgroup operations {operations}; {features}; {shared}.")
}

fn workgroup(export: &Export) -> String {
    let picked = export.picked;
    let work = picked.work.scheduled(picked.code.schedule());
    let (name, size) = (export.name, work.workgroup);
    match (work.scope, work.active) {
        (Scope::Subgroup, Active::All) => {
            format!(
                "Call it with every lane active, in a workgroup of any size; the case had {size}."
            )
        }
        (Scope::Subgroup, _) => format!(
            "Any lanes may call it, in a workgroup of any size; the case had {size}. It scans those that arrive \
             together. Once some have left, the rest need not meet again after a further branch by lane, unless \
             your shader asks for VK_KHR_shader_maximal_reconvergence. The scan has no such branch, and \
             {name}_store has one."
        ),
        (Scope::Workgroup, _) => {
            let words = (2 * size / work.subgroup + 2) * total_words(&work, picked.element_words());
            format!(
                "The workgroup must be {size} x 1 x 1, and reach the scan together. To lend the scan {words} words \
                 of your shared memory in place of its own, define SGB_SHARED(word) before the include."
            )
        }
        (Scope::Device, _) => format!("The workgroup must be {size} x 1 x 1."),
    }
}

fn width(export: &Export) -> String {
    let lanes = export.picked.work.subgroup;
    let (noun, narrower) = match export.picked.sorts() {
        true => ("sort", ", since narrower subgroups have to take turns"),
        false => ("scan", ""),
    };
    format!(
        "Right from 4 to 128 lanes, and made for {lanes}: require that size where you can{narrower}. Set REQUIRE_FULL_SUBGROUPS \
         if the workgroup's X is a multiple of the width. Without it, the {noun} assumes invocation-order: that \
         invocations fill subgroups in the order of their index, and only the last is left partly empty."
    )
}

/// As the front ends of src/shader call them.
fn flags(export: &Export) -> String {
    let command = match export.compiler() {
        Compiler::Dxc => &format!(
            "dxc -spirv -fspv-target-env=vulkan1.1 -fspv-extension=KHR {} -E main -O0",
            profile(export)
        ),
        Compiler::Shaderc => "glslc -x hlsl -fshader-stage=compute --target-env=vulkan1.1",
        Compiler::Glsl => "glslc --target-env=vulkan1.1",
        Compiler::Wgsl => "naga",
        Compiler::Slang => {
            "slangc -target spirv -profile spirv_1_3 -entry main -stage compute -O0 \
                 -capability spvGroupNonUniform+spvGroupNonUniformBallot+spvGroupNonUniformShuffle"
        }
    };
    match export.picked.work.optimize {
        Optimize::On => format!("{command}, and then spirv-opt -O."),
        Optimize::Off => format!("{command}, with no optimizer after it."),
    }
}

fn profile(export: &Export) -> &'static str {
    match export.picked.work.ty.is_16_bit() {
        true => "-T cs_6_2 -enable-16bit-types",
        false => "-T cs_6_0",
    }
}

/// Its shared memory is that of shaderc's HLSL, which lacks the same built-ins.
fn d3d12(export: &Export) -> Result<String> {
    let picked = export.picked;
    let work = picked.work.scheduled(picked.code.schedule());
    let bytes = match work.ty.is_16_bit() {
        // shaderc's HLSL has no such types. Subgroups draw their tickets from two words.
        true => resources::shared_bytes(&build::likeness(export, Compiler::Glsl)?) + 8,
        false => resources::shared_bytes(&build::likeness(export, Compiler::Shaderc)?),
    };
    Ok(if work.workgroup > D3D12_WORKGROUP {
        format!("It doesn't fit: a workgroup there has {D3D12_WORKGROUP} invocations at most.")
    } else if bytes > D3D12_SHARED_BYTES {
        format!(
            "It doesn't fit: it takes {bytes} bytes of shared memory there, of {D3D12_SHARED_BYTES}."
        )
    } else {
        format!(
            "dxc {} -E main -Wno-ignored-attributes, with {bytes} bytes of shared memory. It has not run there.",
            profile(export)
        )
    })
}
