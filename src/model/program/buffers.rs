//! A program's buffers, which its steps know by name.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

pub type BufferName = CompactString;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BufferSpec {
    pub name: BufferName,
    pub bytes: u64,
    /// Whether it must be zeroed once. Kernels then leave it fit for the next.
    pub is_zeroed: bool,
    /// Whether a user's shader may take it as a uniform buffer, or by its address.
    pub is_users: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buffers(Vec<BufferSpec>);

impl Buffers {
    pub fn with(self, name: BufferName, bytes: u64) -> Self {
        self.with_spec(BufferSpec {
            name,
            bytes,
            is_zeroed: false,
            is_users: false,
        })
    }

    pub fn with_zeroed(self, name: BufferName, bytes: u64) -> Self {
        self.with_spec(BufferSpec {
            name,
            bytes,
            is_zeroed: true,
            is_users: false,
        })
    }

    pub fn with_users(self, name: BufferName, bytes: u64) -> Self {
        self.with_spec(BufferSpec {
            name,
            bytes,
            is_zeroed: false,
            is_users: true,
        })
    }

    /// Those that serve the users of either.
    pub fn merged(self, other: Self) -> Self {
        other.0.into_iter().fold(self, Self::with_spec)
    }

    fn with_spec(mut self, mut spec: BufferSpec) -> Self {
        // Buffers are filled by the word.
        spec.bytes = spec.bytes.next_multiple_of(4);
        match self.0.iter_mut().find(|known| known.name == spec.name) {
            Some(known) => {
                known.bytes = known.bytes.max(spec.bytes);
                known.is_zeroed |= spec.is_zeroed;
            }
            None => self.0.push(spec),
        }
        self
    }

    pub fn specs(&self) -> &[BufferSpec] {
        &self.0
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|spec| spec.name == name)
    }

    pub fn bytes_of(&self, name: &str) -> u64 {
        self.place_of(name).map_or(0, |place| self.0[place].bytes)
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|spec| spec.bytes).sum()
    }
}

/// What the output holds before a kernel runs, in every word.
pub const POISON: u32 = 0xdead_beef;
