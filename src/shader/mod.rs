//! Shader source to checked, optimized SPIR-V.

pub mod builder;
mod cache;
mod declared;
pub mod front_end;
pub mod hash;
pub mod includes;
pub mod inspect;
pub mod job;
pub mod names;
mod optimize;
pub mod resources;
pub mod sources;
pub mod spirv;
#[cfg(test)]
mod tests;
pub mod toolchain;
pub mod user;
pub mod wgsl;
pub mod whole;
pub mod worker;
mod workers;
mod working_folder;
