//! What to bear in mind about a case that passed, each with its remedy.

use serde::{Deserialize, Serialize};

use crate::model::device::unsupported::Unsupported;

#[derive(Clone, Debug, PartialEq, thiserror::Error, strum::EnumDiscriminants)]
#[strum_discriminants(name(WarningKind), derive(Hash, Serialize, Deserialize))]
#[strum_discriminants(serde(rename_all = "snake_case"))]
pub enum Warning {
    /// Holds the change, as a share of the median.
    #[error(
        "times drifted by {:+.1}%; let the clocks and temperature settle, or lock the clocks",
        .0 * 100.0
    )]
    Drift(f64),
    #[error("{count} of {samples} samples are outliers; close other programs that use the device")]
    Outliers { count: usize, samples: usize },
    /// Holds its share of the time.
    #[error(
        "the launch, loads and stores take {:.0}% of the time; to time the scan alone, raise \
         --loops or change --elements",
        .0 * 100.0
    )]
    FixedCost(f64),
    /// Holds the device's speed, as a share of its best.
    #[error(
        "the device ran at {:.0}% of its best speed in this run, and couldn't be held there; let \
         it cool, plug it in, or close other programs that use it",
        .0 * 100.0
    )]
    Clock(f64),
    #[error(
        "another program interrupted these samples, so the figures may be low and decide nothing; \
         close it, or shorten the dispatches with fewer --loops or --elements"
    )]
    SharedDevice,
    #[error(
        "a kernel has workgroup barriers, so latency was timed with a whole workgroup running; \
         set --workgroup to the subgroup size to time one subgroup alone"
    )]
    SharedLatency,
    #[error("the launch takes most of the time that latency is measured in, so latency is rough")]
    RoughLatency,
    #[error("one form was left out; {0}")]
    FormLeftOut(Unsupported),
    #[error("with --no-simulate, races and undefined values may have gone unseen")]
    NotSimulated,
    /// Holds its name.
    #[error("the file's own `{0}` was not run or checked; only `custom_scan` was")]
    MainNotRun(String),
    #[error(
        "its SPIR-V is not what the saved run had: the source, a compiler, the device's features \
         or --debug-info differ"
    )]
    NotAsSaved,
}

impl WarningKind {
    pub fn is_about_timing(self) -> bool {
        match self {
            Self::Drift
            | Self::Outliers
            | Self::FixedCost
            | Self::Clock
            | Self::SharedDevice
            | Self::SharedLatency
            | Self::RoughLatency => true,
            Self::FormLeftOut | Self::NotSimulated | Self::MainNotRun | Self::NotAsSaved => false,
        }
    }
}
