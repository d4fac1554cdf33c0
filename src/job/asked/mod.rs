//! What a user asks of `check`, on the command line and in a job's file.

pub mod file;
pub mod keys;
pub mod request;
#[cfg(test)]
mod tests;
