//! What `check` is asked, beside the settings that it shares with other commands.

use std::path::PathBuf;

use crate::model::axes::count;

pub const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct Request {
    /// A compute shader in HLSL, GLSL, Slang, WGSL or SPIR-V, or a job in TOML
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    /// The workgroups of the dispatch [default: 4]
    #[arg(long, value_name = "X[,Y,Z]", value_parser = groups)]
    pub groups: Option<[u32; 3]>,
    /// A member of a push-constant or uniform block, or a specialization constant (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// The entry point [default: main, or the only one]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// These buffers' words may come in any order
    #[arg(long, value_name = "BUFFER,...", value_delimiter = ',')]
    pub any_order: Vec<String>,
    /// These buffers may end up holding anything
    #[arg(long, value_name = "BUFFER,...", value_delimiter = ',')]
    pub any_value: Vec<String>,
    /// How far floats may differ, as a share of their size [default: 0.0001]
    #[arg(long, value_name = "SHARE", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// Also time each dispatch and the whole job
    #[arg(long, conflicts_with = "no_device")]
    pub time: bool,
    /// Only simulate
    #[arg(long)]
    pub no_device: bool,
}

impl Request {
    pub fn is_job(&self) -> bool {
        (self.file.extension()).is_some_and(|it| it.eq_ignore_ascii_case("toml"))
    }
}

pub fn groups(text: &str) -> Result<[u32; 3], String> {
    let sides: Vec<_> = text
        .split(',')
        .map(count::within::<1, { u32::MAX }>)
        .collect();
    let mut all = [1; 3];
    if sides.len() > all.len() {
        return Err("must be one, two or three counts".into());
    }
    for (side, given) in all.iter_mut().zip(sides) {
        *side = given?;
    }
    Ok(all)
}

pub fn setting(text: &str) -> Result<(String, String), String> {
    let parts = text
        .split_once('=')
        .map(|(name, value)| (name.trim(), value.trim()));
    match parts.filter(|(name, value)| !name.is_empty() && !value.is_empty()) {
        Some((name, value)) => Ok((name.into(), value.into())),
        None => Err("must be a name, = and a value, such as count=1000".into()),
    }
}

fn tolerance(text: &str) -> Result<f64, String> {
    let share = text.trim().parse().ok();
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "must be from 0 to 1".into())
}
