//! What an export may have beyond its case: where its segments come from, and a struct of the user's.

use crate::model::axes::count;

const MAX_STRUCT_WORDS: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HeadSource {
    /// A bit for each element
    #[default]
    Bits,
    /// Where each segment starts
    Offsets,
    /// A key for each element, which changes where a segment starts
    Keys,
    /// One length for all segments
    Rows,
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Options {
    /// What tells the example and the host's C where a whole buffer's segments start [default: bits]
    #[arg(long, ignore_case = true, value_name = "SOURCE")]
    pub heads: Option<HeadSource>,
    /// Scan a struct of yours, of 1 to 8 words, with an operator of yours
    #[arg(long = "struct", value_name = "WORDS", value_parser = count::within::<1, MAX_STRUCT_WORDS>)]
    pub struct_words: Option<u32>,
    /// Promise that the operator of --struct commutes, which makes a whole buffer faster
    #[arg(long, requires = "struct_words")]
    pub commutes: bool,
}
