//! How many low bits of a key a sort goes by.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::count;
use super::values::AxisValue;

const ALL_NAME: &str = "all";

/// A results file has 0 for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bits {
    Low(u32),
    All,
}

impl FromStr for Bits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case(ALL_NAME) {
            return Ok(Self::All);
        }
        let low = count::within::<1, { u64::BITS }>(text).map(Self::Low);
        low.map_err(|_| format!("must be from 1 to 64, or {ALL_NAME}"))
    }
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Low(bits) => bits.fmt(f),
            Self::All => f.write_str(ALL_NAME),
        }
    }
}

impl Serialize for Bits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Low(bits) => serializer.serialize_u32(bits),
            Self::All => serializer.serialize_str(ALL_NAME),
        }
    }
}

impl AxisValue for Bits {
    type Saved = u32;

    fn saved(self) -> u32 {
        match self {
            Self::Low(bits) => bits,
            Self::All => 0,
        }
    }

    fn from_saved(saved: &u32) -> Option<Self> {
        Some(match *saved {
            0 => Self::All,
            bits => Self::Low(bits),
        })
    }

    fn choices(_: &[u32]) -> Vec<Self> {
        vec![Self::Low(8), Self::Low(16), Self::Low(24), Self::All]
    }
}
