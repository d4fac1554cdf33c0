//! Some of a run's comparisons, named by flags such as `--type u32,f32 --items 1`.

use std::str::FromStr;

use clap::Parser;
use serde::{Serialize, Serializer};

use super::values::{Op, Type};
use super::{Axes, Work};

/// An axis that it leaves out may have any value.
#[derive(Clone, Debug, PartialEq, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
pub struct Filter {
    #[command(flatten)]
    axes: Axes,
}

impl Filter {
    pub fn admits(&self, work: &Work) -> bool {
        let as_asked_for = Work {
            ty: Type::U32,
            ..*work
        };
        self.axes.admits(work) || work.op == Op::Affine && self.axes.admits(&as_asked_for)
    }
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::try_parse_from(text.replace(", ", ",").split_whitespace())
            .map_err(|error| format!("takes only axes, such as --op plus: {}", reason(&error)))
    }
}

impl Serialize for Filter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.axes.to_flags())
    }
}

/// On one line, and without the usage.
pub fn reason(error: &clap::Error) -> String {
    let error = error.to_string();
    let lines = error.lines().take_while(|line| !line.is_empty());
    let why = lines.map(str::trim).collect::<Vec<_>>().join(" ");
    why.trim_start_matches("error: ").into()
}
