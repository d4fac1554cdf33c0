//! A job as it was asked for, before any shader has been read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::bad_input;
use crate::model::program::finding::GaveUp;
use crate::model::shape::{Number, Scalar};
use crate::text::printable;

/// The most steps of one lane in one run of a job.
pub const MAX_STEPS: u64 = 20_000_000_000;

/// Where something was said: a line of a job, or a flag.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place(pub String);

impl Place {
    pub fn refuse(&self, why: impl Display) -> anyhow::Error {
        bad_input(printable(&format!("{}: {why}", self.0)))
    }

    /// Why the simulator can't answer for a shader. What is past a limit is bad input.
    pub fn give_up(&self, why: &GaveUp) -> anyhow::Error {
        match why {
        GaveUp::Unknown(_) => anyhow::anyhow!("{}: {why}, so nothing was checked", self.0),
        GaveUp::TooLong => self.refuse(format!(
            "it takes more than the limit of {MAX_STEPS:e} steps, summed over its lanes; check fewer workgroups or shorter loops"
        )),
        GaveUp::TooLarge | GaveUp::TooManyElements => self.refuse(
            "it takes more than the simulator's limit on memory; check smaller arrays or a smaller dispatch",
        ),
        GaveUp::Workgroup(_) => self.refuse(why),
    }
    }
}

/// A key and its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub name: String,
    pub value: String,
    pub place: Place,
}

impl Pair {
    pub fn refuse(&self, why: String) -> anyhow::Error {
        self.place.refuse(format!("`{}`: {why}", self.name))
    }
}

#[derive(Debug, Default)]
pub struct Description {
    /// None for a shader by itself.
    pub buffers: Option<Vec<BufferKeys>>,
    pub dispatches: Vec<DispatchKeys>,
}

#[derive(Debug, Default)]
pub struct BufferKeys {
    pub name: String,
    pub place: Place,
    pub elements: Option<u64>,
    pub number_type: Option<NumberType>,
    pub fill: Option<Fill>,
    pub max: Option<f64>,
    pub expect: Option<Expect>,
}

#[derive(Debug, Default)]
pub struct DispatchKeys {
    pub place: Place,
    pub shader: PathBuf,
    pub entry: Option<String>,
    pub groups: [u32; 3],
    pub set: Vec<Pair>,
    /// Each as `NAME=VALUE`.
    pub define: Vec<String>,
    pub bind: Vec<Pair>,
}

impl BufferKeys {
    pub fn refuse(&self, why: String) -> anyhow::Error {
        self.place.refuse(format!("buffer `{}`: {why}", self.name))
    }

    /// That of its fill, and that of what it is to end as.
    pub fn files(&self) -> [Option<&Path>; 2] {
        let fill = match &self.fill {
            Some(Fill::File(path)) => Some(path.as_path()),
            _ => None,
        };
        let expect = match &self.expect {
            Some(Expect::File(path)) => Some(path.as_path()),
            _ => None,
        };
        [fill, expect]
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fill {
    Zero,
    Random,
    Index,
    Value(f64),
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expect {
    Any,
    AnyOrder,
    File(PathBuf),
    InclusiveSum(String),
    ExclusiveSum(String),
    Sorted(String),
}

impl Expect {
    /// The buffer that it is worked out from.
    pub fn source(&self) -> Option<&str> {
        match self {
            Self::InclusiveSum(name) | Self::ExclusiveSum(name) | Self::Sorted(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NumberType {
    U8,
    U16,
    U32,
    U64,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl NumberType {
    pub fn scalar(self) -> Scalar {
        let (number, width) = match self {
            Self::U8 => (Number::Unsigned, 8),
            Self::U16 => (Number::Unsigned, 16),
            Self::U32 => (Number::Unsigned, 32),
            Self::U64 => (Number::Unsigned, 64),
            Self::I32 => (Number::Signed, 32),
            Self::I64 => (Number::Signed, 64),
            Self::F16 => (Number::Float, 16),
            Self::F32 => (Number::Float, 32),
            Self::F64 => (Number::Float, 64),
        };
        Scalar { width, number }
    }
}

/// A name that is safe in a path and in C.
pub fn file_name(name: &str) -> String {
    let safe = |it: char| {
        if it.is_alphanumeric() || "_-.".contains(it) {
            it
        } else {
            '_'
        }
    };
    name.chars().take(80).map(safe).collect()
}
