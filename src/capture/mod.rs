//! What capture frames need of a profiler, and how they run with no window.

pub mod headless;
pub mod recipes;
pub mod renderdoc;
