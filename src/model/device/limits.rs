//! A device as the planner sees it: plain data, so that tests can describe any device.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::dialect::Vulkan;
use super::extension::Extension;
use super::unsupported::Unsupported;
use super::{Feature, Kind, Quirk, Width};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub kind: Kind,
    pub vulkan: Vulkan,
    pub widths: Vec<Width>,
    pub features: Vec<Feature>,
    /// The SPIR-V extensions that are enabled. None stands for all.
    pub extensions: Option<Vec<String>>,
    pub quirks: Vec<Quirk>,
    pub max_workgroup: u32,
    /// Subgroups in a workgroup whose subgroup size is held.
    pub max_held_subgroups: u32,
    pub max_groups: [u32; 2],
    /// The storage buffers that one kernel can have.
    pub max_buffers: u32,
    pub max_buffer_bytes: u64,
    pub max_shared_bytes: u64,
    /// What only a user's own shader can reach.
    pub for_users: UserLimits,
    /// NVIDIA's and AMD's drivers tell.
    pub multiprocessors: Option<NonZeroU32>,
    /// The largest heap of the device's own memory.
    pub memory_bytes: u64,
    /// How much of that a run's buffers may take.
    pub memory_budget: u64,
    pub timestamps: bool,
    /// Whether a pipeline can ask for `robustBufferAccess2`.
    pub has_robust_pipelines: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct UserLimits {
    /// Along each axis.
    pub workgroup: [u32; 3],
    pub groups: [u32; 3],
    pub uniform_buffers: u32,
    pub uniform_bytes: u32,
    pub push_constant_bytes: u32,
}

impl Limits {
    /// A device that can run anything at these widths, for building kernels without one.
    pub fn unlimited(widths: &[u32]) -> Self {
        let widths = widths.iter().map(|&runs| Width {
            runs,
            reported: runs,
            holdable: true,
            default: false,
        });
        Self {
            kind: Kind::Other,
            vulkan: Vulkan::V1_3,
            widths: widths.collect(),
            features: Feature::VARIANTS.to_vec(),
            extensions: None,
            quirks: Vec::new(),
            max_workgroup: u32::MAX,
            max_held_subgroups: u32::MAX,
            max_groups: [u32::MAX; 2],
            max_buffers: u32::MAX,
            max_buffer_bytes: u64::MAX,
            max_shared_bytes: u64::MAX,
            for_users: UserLimits {
                workgroup: [u32::MAX; 3],
                groups: [u32::MAX; 3],
                uniform_buffers: u32::MAX,
                uniform_bytes: u32::MAX,
                push_constant_bytes: u32::MAX,
            },
            multiprocessors: None,
            memory_bytes: u64::MAX,
            memory_budget: u64::MAX,
            timestamps: true,
            has_robust_pipelines: false,
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn has_quirk(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// The size at which an input and an output buffer overflow any GPU's caches, as far as the
    /// device can spare it. A CPU's timings don't earn the wait.
    pub fn uncached_bytes(&self) -> u64 {
        let wanted = match self.kind {
            Kind::Cpu => 1 << 20,
            _ => 256 << 20,
        };
        // A power of two, so that runs agree while the budget wavers.
        let spare = 1 << (self.memory_budget / 4).max(1).ilog2();
        self.max_buffer_bytes
            .min(self.memory_bytes / 16)
            .min(spare)
            .min(wanted)
    }

    /// The most rounds that a kernel can loop through.
    pub fn max_loops(&self) -> u32 {
        if self.has_quirk(Quirk::LoopsAreCutShort) {
            1 << 8
        } else {
            1 << 16
        }
    }

    /// How often a kernel can do what takes so many passes of its loops.
    pub fn max_turns(&self, passes: u32) -> u32 {
        match self.has_quirk(Quirk::LoopsAreCutShort) {
            true => (u32::from(u16::MAX) / passes).max(1),
            false => u32::MAX,
        }
    }

    /// The lanes of each width.
    pub fn subgroup_sizes(&self) -> Vec<u32> {
        self.widths.iter().map(|width| width.runs).collect()
    }

    pub fn require(&self, features: &[Feature]) -> Result<(), Unsupported> {
        match features.iter().find(|&&feature| !self.has(feature)) {
            Some(&missing) => Err(Unsupported::Feature(missing)),
            None => Ok(()),
        }
    }

    pub fn require_extension(&self, spirv: &str) -> Result<(), Unsupported> {
        match &self.extensions {
            Some(enabled) if !enabled.iter().any(|name| name == spirv) => {
                Err(match Extension::named(spirv) {
                    Some(known) => Unsupported::Extension(known.spirv, known.vulkan),
                    None => Unsupported::UnknownExtension(spirv.to_owned()),
                })
            }
            _ => Ok(()),
        }
    }

    /// The subgroup size that a pipeline should require, if any, to run at this width.
    pub fn required_size(&self, subgroup: u32, workgroup: u32) -> Result<Option<u32>, Unsupported> {
        let Some(width) = self.widths.iter().find(|width| width.runs == subgroup) else {
            return Err(Unsupported::Width {
                wanted: subgroup,
                offered: self.subgroup_sizes(),
            });
        };
        if workgroup > self.max_workgroup {
            let limit = self.max_workgroup;
            return Err(Unsupported::WorkgroupTooLarge { workgroup, limit });
        }
        if workgroup < subgroup {
            return Err(Unsupported::WorkgroupTooSmall {
                workgroup,
                subgroup,
            });
        }
        if !workgroup.is_multiple_of(subgroup) {
            return Err(Unsupported::WorkgroupUneven {
                workgroup,
                subgroup,
            });
        }
        let limit = width.reported.saturating_mul(self.max_held_subgroups);
        if width.holdable && workgroup <= limit && workgroup.is_multiple_of(width.reported) {
            Ok(Some(width.reported))
        } else if width.default {
            Ok(None)
        } else {
            Err(Unsupported::WidthNotHeld { subgroup, limit })
        }
    }

    /// Folds workgroups into rows that fit the dispatch limits. The last row may have spares.
    pub fn grid(&self, groups: u32) -> [u32; 2] {
        let rows = groups.div_ceil(self.max_groups[0].max(1)).max(1);
        [groups.div_ceil(rows), rows]
    }
}
