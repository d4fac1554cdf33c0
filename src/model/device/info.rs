//! What a device says about itself, and how one is asked for.

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::model::program::PipelineSpec;

/// Tells a device from the others, in any process.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeviceId {
    pub name: String,
    pub driver: String,
    pub uuid: [u8; 16],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub id: DeviceId,
    pub vendor_id: u32,
    pub device_id: u32,
    /// In the vendor's own encoding.
    pub driver_version: u32,
    pub api_version: String,
    pub limits: Limits,
    /// Whether a pipeline can require full subgroups.
    pub full_subgroups: bool,
    pub problem: Option<Unusable>,
}

impl DeviceInfo {
    /// The size that a pipeline gets, as the driver calls it.
    pub fn subgroup_size_of(&self, spec: &PipelineSpec) -> Option<u32> {
        let default = self.limits.widths.iter().find(|width| width.default);
        spec.subgroup_size.or(default.map(|width| width.reported))
    }

    pub fn can_require_full_subgroups(&self, spec: &PipelineSpec) -> bool {
        let size = self.subgroup_size_of(spec);
        self.full_subgroups && size.is_some_and(|size| spec.workgroup.is_multiple_of(size))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Unusable {
    #[error("it has Vulkan 1.0, and subgroups need 1.1")]
    TooOld,
    #[error("it has no subgroup operations in compute shaders")]
    NoSubgroups,
    #[error("it can't present to this window; try --headless")]
    CannotPresent,
    #[error("it has no compute queue")]
    NoComputeQueue,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum WantedDevice {
    Best,
    /// An index or part of a name, as `--device` gives it.
    Named(String),
    Exactly(DeviceId),
}
