//! How a case ended. `Display` is the one place where each reason is put into words.

pub mod finished;
pub mod notice;
pub mod timing;
pub mod warning;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::axes::values::Compiler;
use super::device::unsupported::Unsupported;
use super::program::assumption::Assumption;
use super::program::build::BuildError;
use super::program::finding::{Finding, Forbidden, GaveUp};
use super::trial::Trial;
use super::trial::mismatch::Mismatch;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Outcome {
    #[error("passed")]
    Pass,
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    #[error(transparent)]
    Error(#[from] CaseError),
    #[error("{mismatch}")]
    Wrong {
        mismatch: Box<Mismatch>,
        hints: Vec<Hint>,
    },
    #[error("the simulator found {finding}")]
    Found {
        finding: Box<Finding>,
        trial: Box<Trial>,
    },
    #[error(transparent)]
    Crashed(#[from] Crash),
    #[error("it didn't finish in {} s (see --device-timeout)", .0.as_secs_f64())]
    Hung(Duration),
}

/// Why a case that should have run didn't.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CaseError {
    #[error("the build failed: {0}")]
    Build(BuildError),
    /// Holds the failed Vulkan call.
    #[error("{0}")]
    Refused(String),
    #[error("its input couldn't be made: {0}")]
    NoInput(Box<Outcome>),
    #[error("{0}. Unchecked, it can't pass; --no-simulate sends it to a device as it is")]
    NotSimulated(GaveUp),
    #[error("asked for its width, the pipeline stored no lane indices")]
    NoLanes,
    #[error("the validation layer reported an error: {0}")]
    Layer(String),
    #[error(
        "the timestamps can't be right: they give {device_ms:.3} ms for a dispatch that the \
         host saw take {host_ms:.3} ms"
    )]
    Timestamps { device_ms: f64, host_ms: f64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Crash {
    #[error("the device was lost: the driver reset it, or a kernel faulted")]
    DeviceLost,
    /// Holds how the process ended.
    #[error("the driver crashed ({0})")]
    Died(String),
}

/// A likely cause of a wrong result.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Hint {
    #[strum(
        to_string = "lavapipe ends a shader's loops after 65,535 passes in all, so try \
                         fewer --loops"
    )]
    LoopsCutShort,
    #[strum(to_string = "unlike DXC, shaderc makes WavePrefixSum and WavePrefixProduct inclusive")]
    ShadercPrefix,
    #[strum(to_string = "unlike DXC, shaderc works out both sides of ?:, && and ||")]
    ShadercBothSides,
    #[strum(
        to_string = "this shows only after several rounds, so look for a missing barrier between \
                     one call and the next, or for a value left over from the last"
    )]
    LaterRound,
    #[strum(
        to_string = "that is the simulator's output: unlike this device, it runs subgroups and \
                     atomics out of order, and min16 types at 16 bits"
    )]
    OnlyInSimulator,
    #[strum(
        to_string = "that is the simulator's output for the kernel as it is written. spirv-opt hides \
                     the fault, as when it moves a subgroup operation out of a branch"
    )]
    BeforeOptimizer,
    #[strum(to_string = "it counts on {0}, which may not hold on this device")]
    Assumes(Assumption),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Fail,
    Pass,
    #[default]
    Skipped,
}

/// Why a case didn't pass, from the least grave.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cause {
    Unsupported,
    Error,
    Hung,
    Crashed,
    Undefined,
    Wrong,
}

impl Outcome {
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Self::Pass => None,
            Self::Unsupported(_) => Some(Cause::Unsupported),
            Self::Error(_) => Some(Cause::Error),
            Self::Wrong { .. } => Some(Cause::Wrong),
            Self::Found { finding, .. } => Some(match **finding {
                Finding::Endless { .. } => Cause::Hung,
                _ => Cause::Undefined,
            }),
            Self::Crashed(_) => Some(Cause::Crashed),
            Self::Hung(_) => Some(Cause::Hung),
        }
    }

    pub fn status(&self) -> Status {
        match self.cause() {
            None => Status::Pass,
            Some(Cause::Unsupported | Cause::Error) => Status::Skipped,
            Some(Cause::Hung | Cause::Crashed | Cause::Undefined | Cause::Wrong) => Status::Fail,
        }
    }

    pub fn hints(&self) -> &[Hint] {
        match self {
            Self::Wrong { hints, .. } => hints,
            Self::Found { finding, .. } if matches!(**finding, Finding::Assumes { .. }) => &[],
            // One round is simulated first, so it was clean.
            Self::Found { trial, .. } if trial.loops > 1 => &[Hint::LaterRound],
            Self::Found { finding, trial }
                if trial.work.compiler == Compiler::Shaderc
                    && matches!(
                        **finding,
                        Finding::Overrun { .. } | Finding::Forbidden(_, Forbidden::DivisionByZero)
                    ) =>
            {
                &[Hint::ShadercBothSides]
            }
            _ => &[],
        }
    }

    /// Whether a device gave the output that was wrong.
    pub fn was_seen_on_device(&self) -> bool {
        let is_simulated =
            |hint: &Hint| matches!(hint, Hint::OnlyInSimulator | Hint::BeforeOptimizer);
        matches!(self, Self::Wrong { hints, .. } if !hints.iter().any(is_simulated))
    }

    /// The trial that it failed, if that is known.
    pub fn trial(&self) -> Option<&Trial> {
        match self {
            Self::Wrong { mismatch, .. } => Some(&mismatch.trial),
            Self::Found { trial, .. } => Some(trial),
            _ => None,
        }
    }

    /// Whether it keeps a run from succeeding.
    pub fn is_problem(&self) -> bool {
        self.cause() > Some(Cause::Unsupported)
    }
}
