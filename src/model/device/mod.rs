//! The words that describe a device: its kind, features, subgroup widths and quirks.

pub mod dialect;
pub mod extension;
pub mod info;
pub mod limits;
pub mod unsupported;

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
    #[strum(to_string = "64-bit and 16-bit subgroup operations")]
    ExtendedTypes,
    #[strum(to_string = "16-bit integers")]
    Int16,
    #[strum(to_string = "16-bit floats")]
    Float16,
    #[strum(to_string = "64-bit floats")]
    Float64,
    #[strum(to_string = "8-bit integers")]
    Int8,
    #[strum(to_string = "preservation of infinities")]
    Infinities,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// From the most preferred.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Discrete,
    Integrated,
    Virtual,
    Other,
    /// Slow, so it gets smaller defaults; and no watchdog resets it.
    Cpu,
}

/// A driver's known fault, which the program works around.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quirk {
    /// It offers relative shuffles, but crashes on them.
    ShuffleUpCrashes,
    /// It cuts a shader's loops short after 65,535 passes in all, inner ones included.
    LoopsAreCutShort,
    /// Once anything has been drawn, it puts a timestamp off until the next barrier.
    TimestampsWaitForBarrier,
}
