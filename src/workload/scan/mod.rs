//! What the scans of tiles and of whole buffers share: their operators and their inputs.

pub mod bits;
pub mod common;
pub mod component;
pub mod edges;
pub mod floats;
mod geometry;
pub mod heads;
pub mod input;
pub mod operator;
pub mod patterns;
pub mod segments;
