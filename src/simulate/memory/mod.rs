//! Vulkan's memory model: which accesses are in order, and which race.

mod clock;
pub mod order;
pub mod races;
pub mod shadows;
