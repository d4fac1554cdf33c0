//! The hash that names modules and cache entries.

use sha2::{Digest, Sha256};

use crate::model::program::build::{BuildStats, Module};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

pub fn hashed_module(words: Vec<u32>, stats: BuildStats) -> Module {
    Module {
        sha256: sha256(bytemuck::cast_slice(&words)),
        words: words.into(),
        front_end: None,
        stats,
    }
}
