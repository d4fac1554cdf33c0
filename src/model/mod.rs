//! Plain typed data that the other modules pass between them.

pub mod axes;
pub mod build;
pub mod case;
pub mod checksum;
pub mod count;
pub mod device;
pub mod device_info;
pub mod extension;
pub mod finding;
pub mod finished;
pub mod form;
pub mod kernel;
pub mod limits;
pub mod notice;
pub mod outcome;
pub mod program;
pub mod readback;
pub mod saved;
pub mod schedule;
pub mod settings;
pub mod timing;
pub mod trial;
pub mod unsupported;
pub mod values;
pub mod warning;
pub mod work;
