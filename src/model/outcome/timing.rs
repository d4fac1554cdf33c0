//! What timing a case gives.

use serde::{Deserialize, Serialize};

use super::warning::Warning;

/// A figure that was taken below this share of the device's best speed is marked.
pub const FULL_SPEED: f64 = 0.985;

/// A clock, if it is low enough to mark what was timed at it.
pub fn if_low(clock: Option<f64>) -> Option<f64> {
    clock.filter(|&clock| clock < FULL_SPEED)
}

#[derive(Clone, Debug)]
pub struct Timing {
    pub samples_ns: Vec<u64>,
    /// Whether they were worked out from shorter dispatches.
    pub estimated: bool,
    pub stop: Stop,
    pub warmups: u32,
    /// The part of a dispatch that doesn't grow with the loops, as calibration estimated it.
    pub fixed_ns: u64,
    pub latency: Option<Figure>,
    pub once: Option<Figure>,
    pub cold: Option<Figure>,
    pub ceiling: Option<Bound>,
    pub harness_elements_per_second: Option<f64>,
    pub reference: Option<Reading>,
    /// The device's speed in the slowest situation, as a share of its best so far.
    pub clock: Option<f64>,
    pub warnings: Vec<Warning>,
}

/// The time of one round over some elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figure {
    pub median_ns: f64,
    pub interval_ns: [f64; 2],
    pub elements: u64,
    pub elements_per_second: f64,
    pub samples: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub estimated: bool,
    /// Files from 0.1 have only the case's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reading>,
}

/// What the reference kernel showed between a case's samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub adds_per_second: f64,
    /// The share by which it varied by chance.
    pub noise: f64,
}

/// Why sampling ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// The interval became tight.
    Converged,
    TimeLimit,
}

/// What the device was measured to do each second. Shuffles and adds count every lane's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ceilings {
    pub subgroup: u32,
    /// Memory is measured at the size of the run's buffers, since caches favour small ones.
    pub buffer_bytes: u64,
    pub shuffles_per_second: Option<f64>,
    pub adds_per_second: f64,
    /// Bytes copied, each of them read once and written once.
    pub copy_bytes_per_second: Option<f64>,
    pub store_bytes_per_second: f64,
    /// The reference kernel at its slowest while these were measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference_adds_per_second: Option<f64>,
}

/// The most that a case could reach, given the ceilings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// `shuffle`, `add`, `copy`, `store` or `harness`.
    pub name: String,
    pub elements_per_second: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Situation {
    #[default]
    Repeated,
    Latency,
    Once,
    #[strum(to_string = "whole buffer")]
    Buffer,
    Cold,
}
