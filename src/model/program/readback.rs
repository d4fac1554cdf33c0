//! What a program hands back once its steps have finished.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::buffers::BufferName;
use super::checksum::Checksum;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Readback {
    pub buffer: BufferName,
    pub range: Range<u64>,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wanted {
    Bytes,
    Checksum,
    /// And the checksum. Hashing bytes is far quicker than passing them between processes.
    Hash,
}

/// Only what was wanted is filled in.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// The range's share of the whole buffer's checksum.
    pub checksum: Checksum,
    pub hash: u128,
}

pub fn hash(bytes: &[u8]) -> u128 {
    XxHash3_128::oneshot(bytes)
}

impl Readback {
    pub fn new(buffer: &BufferName, range: Range<u64>, wanted: Wanted) -> Self {
        Self {
            buffer: buffer.clone(),
            range,
            wanted,
        }
    }

    pub fn length(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// `read` must hand its argument the whole range, piece by piece.
    pub fn gather<E>(
        &self,
        read: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<(), E>,
    ) -> Result<Contents, E> {
        let mut bytes = Vec::new();
        let mut checksum = Checksum::from_byte(self.range.start);
        let mut hasher = XxHash3_128::new();
        read(&mut |piece| match self.wanted {
            Wanted::Bytes => bytes.extend_from_slice(piece),
            Wanted::Checksum => checksum.add(piece),
            Wanted::Hash => {
                checksum.add(piece);
                hasher.write(piece);
            }
        })?;
        Ok(Contents {
            bytes,
            checksum,
            hash: hasher.finish_128(),
        })
    }
}
