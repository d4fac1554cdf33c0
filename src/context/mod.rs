//! The open device: its buffers, its pipelines, and the programs that run on them.

pub mod device;
pub mod dispatcher;
pub mod error;
pub mod probe;
pub mod timeline;
pub mod twin;
pub mod widths;
