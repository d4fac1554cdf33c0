//! Plain typed data that the other modules pass between them.

pub mod axes;
pub mod case;
pub mod device;
pub mod outcome;
pub mod program;
pub mod settings;
pub mod shape;
pub mod trial;
pub mod window_options;
