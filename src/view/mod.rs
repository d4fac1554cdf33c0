//! Every way of showing results.

pub mod chart;
pub mod check;
pub mod command;
pub mod csv;
pub mod difference;
pub mod facts;
pub mod figures;
pub mod grid;
pub mod html;
pub mod problems;
pub mod table;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod trace;
