//! The host's side of the shader library: its forms, their settings, and the size of their state.

pub mod forms;
pub mod settings;
pub mod sort;
pub mod state;
