//! Results as data, and every way of showing them.

pub mod answer;
pub mod build;
pub mod change;
pub mod chart;
pub mod command;
pub mod compare;
pub mod csv;
pub mod difference;
pub mod facts;
pub mod grid;
mod group;
pub mod html;
pub mod problems;
mod recall;
pub mod record;
pub mod results;
pub mod rows;
pub mod situation;
pub mod sweep;
pub mod table;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod text;
pub mod trace;
