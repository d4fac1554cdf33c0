//! Plain typed data that the other modules pass between them.

pub mod axes;
pub mod build;
pub mod case;
pub mod count;
pub mod device;
pub mod form;
pub mod limits;
pub mod notice;
pub mod settings;
pub mod unsupported;
pub mod values;
pub mod work;
