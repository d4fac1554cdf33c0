//! Times kernels on the open device, at its best speed and clear of other programs.

pub mod bounds;
pub mod ceilings;
pub mod figures;
pub mod lookout;
pub mod measurer;
pub mod places;
pub mod programs;
pub mod situations;
pub mod timer;
pub mod variants;
pub mod watch;
