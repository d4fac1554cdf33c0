//! Every Vulkan call. Objects are owned by types that keep the device alive and destroy them
//! on drop, and every submission is waited for, so nothing is ever destroyed while in use.

#![expect(unsafe_code, reason = "this module is the boundary with Vulkan")]

pub mod adapter;
pub mod choice;
mod commands;
pub mod compute;
pub mod device;
pub mod error;
mod extensions;
pub mod frames;
pub mod instance;
mod layouts;
mod names;
#[cfg(feature = "window")]
pub mod present;
mod properties;
#[cfg(feature = "window")]
pub mod surface;
mod ticks;
