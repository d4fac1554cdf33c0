//! Loads, stores and atomics.

mod access;
mod clock;
mod locate;
pub mod order;
pub mod races;
pub mod shadows;
