//! Tests through the real binary, on lavapipe. scripts/test installs the tools that they need.

#![cfg(target_os = "linux")]
#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test fails by panicking, in its helpers too"
)]

mod active;
mod assumptions;
mod buffer_exports;
mod buffers;
mod builds;
mod capture;
mod capture_from;
mod check;
mod children;
mod compare;
mod devices;
mod differential;
mod display;
mod engine;
mod export;
mod export_widths;
mod extensions;
mod failures;
mod faults;
mod host;
mod inputs;
mod kernel_files;
mod kernels;
mod library;
mod mutants;
mod opening;
mod outputs;
mod own_kernels;
mod pinned;
mod released;
mod resources;
mod rounding;
mod segments;
mod simulator;
mod sort_exports;
mod sorts;
mod still;
mod support;
mod timing;
mod tutorial;
mod twins;
mod vendors;
mod wayland;
mod webgpu;
mod wide;
mod wide_exports;
mod wide_mutants;
mod window;
