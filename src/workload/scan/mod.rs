//! What the scans of tiles and of whole buffers share: their operators and their inputs.

pub mod bits;
pub mod common;
pub mod edges;
mod geometry;
pub mod input;
pub mod operator;
pub mod patterns;
