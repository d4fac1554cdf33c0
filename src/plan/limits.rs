//! A device as the planner sees it: plain data, so that tests can describe any device.

use serde::{Deserialize, Serialize};

/// What a kernel may need of a device.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
pub enum Feature {
    #[strum(to_string = "subgroup vote")]
    Vote,
    #[strum(to_string = "subgroup arithmetic")]
    Arithmetic,
    #[strum(to_string = "subgroup ballot")]
    Ballot,
    #[strum(to_string = "subgroup shuffle")]
    Shuffle,
    #[strum(to_string = "relative shuffle")]
    ShuffleRelative,
    #[strum(to_string = "clustered operations")]
    Clustered,
    #[strum(to_string = "quad operations")]
    Quad,
    #[strum(to_string = "64-bit integers")]
    Int64,
    #[strum(to_string = "64-bit subgroup operations")]
    ExtendedTypes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width {
    /// The lanes that were counted.
    pub runs: u32,
    /// The size that the driver calls it.
    pub reported: u32,
    /// Whether pipelines can require that size.
    pub holdable: bool,
    /// Whether pipelines get that size without asking.
    pub default: bool,
}

#[derive(Clone, Debug)]
pub struct Limits {
    pub widths: Vec<Width>,
    pub features: Vec<Feature>,
    pub max_workgroup: u32,
    /// Subgroups in a workgroup whose subgroup size is held.
    pub max_held_subgroups: u32,
    pub max_groups: [u32; 2],
    pub max_buffer_bytes: u64,
    pub timestamps: bool,
    pub is_cpu: bool,
    /// The driver offers relative shuffles, but is known to crash on them.
    pub shuffle_up_crashes: bool,
}

impl Limits {
    /// A device that can run anything at these widths, for building kernels without one.
    pub fn unlimited(widths: &[u32]) -> Self {
        let width = |&runs| Width {
            runs,
            reported: runs,
            holdable: true,
            default: false,
        };
        Self {
            widths: widths.iter().map(width).collect(),
            features: <Feature as strum::VariantArray>::VARIANTS.to_vec(),
            max_workgroup: u32::MAX,
            max_held_subgroups: u32::MAX,
            max_groups: [u32::MAX; 2],
            max_buffer_bytes: u64::MAX,
            timestamps: true,
            is_cpu: false,
            shuffle_up_crashes: false,
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Why the device can't run something that needs these features.
    pub fn lack(&self, needs: &[Feature]) -> Option<String> {
        let missing = needs.iter().find(|&&feature| !self.has(feature))?;
        Some(format!("the device has no {missing}"))
    }

    /// The subgroup size that a pipeline should require, if any, or why it can't run.
    pub fn hold(&self, subgroup: u32, workgroup: u32) -> Result<Option<u32>, String> {
        let Some(width) = self.widths.iter().find(|width| width.runs == subgroup) else {
            let sizes: Vec<_> = self
                .widths
                .iter()
                .map(|width| width.runs.to_string())
                .collect();
            return Err(format!(
                "the device runs subgroups of {} lanes, not {subgroup}",
                sizes.join(" or ")
            ));
        };
        if workgroup > self.max_workgroup {
            return Err(format!(
                "a workgroup of {workgroup} is above the device's limit of {}",
                self.max_workgroup
            ));
        }
        if workgroup < subgroup {
            return Err(format!(
                "a workgroup of {workgroup} is smaller than a subgroup of {subgroup}"
            ));
        }
        if !workgroup.is_multiple_of(subgroup) {
            return Err(format!(
                "a workgroup of {workgroup} is not a whole number of subgroups of {subgroup}"
            ));
        }
        let most = width.reported.saturating_mul(self.max_held_subgroups);
        if width.holdable && workgroup <= most && workgroup.is_multiple_of(width.reported) {
            Ok(Some(width.reported))
        } else if width.default {
            Ok(None)
        } else {
            Err(format!(
                "the device holds subgroups to {subgroup} lanes only in workgroups of up to {most}"
            ))
        }
    }

    /// Folds workgroups into rows that fit the dispatch limits. The last row may have spares.
    pub fn grid(&self, groups: u32) -> [u32; 2] {
        let rows = groups.div_ceil(self.max_groups[0].max(1)).max(1);
        [groups.div_ceil(rows), rows]
    }
}
