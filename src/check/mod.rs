//! Is this output right? Comparing, checksums, simulating and shrinking.

pub mod checker;
pub mod checksum;
pub mod dump;
pub mod job;
pub mod shrink;
pub mod simulation;
pub mod validate;
pub mod watchdog;
