//! The results file, and what follows from it: the verdict, and how two runs compare.

pub mod answer;
pub mod change;
pub mod check;
pub mod compare;
pub mod file;
pub mod group;
mod point;
mod recall;
pub mod record;
pub mod rows;
pub mod run_file;
pub mod situation;
pub mod sweep;
