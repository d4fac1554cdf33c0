//! Finds each new case's counterpart in the old run.

use std::collections::HashMap;
use std::str::FromStr;

use anyhow::Result;

use super::case::Brief;
use crate::error::bad_input;
use crate::model::axes::{AXES, Axis};

/// Something in which two cases may differ, and still be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ignored {
    Axis(Axis),
    Variant,
}

impl Ignored {
    pub fn names() -> Vec<&'static str> {
        AXES.iter()
            .map(|&axis| axis.into())
            .chain(["variant"])
            .collect()
    }
}

impl FromStr for Ignored {
    type Err = strum::ParseError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().as_str() {
            "variant" => Ok(Self::Variant),
            name => name.parse().map(Self::Axis),
        }
    }
}

/// For each new case, the index of the old one with its id, or else of the one that differs
/// only in what is ignored.
pub fn pair(old: &[Brief], new: &[Brief], ignored: &[Ignored]) -> Result<Vec<Option<usize>>> {
    let by_id: HashMap<_, _> = old.iter().map(|case| &case.id).zip(0..).collect();
    let mut pairs: Vec<_> = new
        .iter()
        .map(|case| by_id.get(&case.id).copied())
        .collect();
    if ignored.is_empty() {
        return Ok(pairs);
    }
    let mut by_key = HashMap::<_, Vec<usize>>::new();
    for (index, case) in old.iter().enumerate() {
        by_key.entry(key(case, ignored)).or_default().push(index);
    }
    for (case, pair) in new
        .iter()
        .zip(&mut pairs)
        .filter(|(_, pair)| pair.is_none())
    {
        match by_key.get(&key(case, ignored)).map(Vec::as_slice) {
            Some(&[first, second, ..]) => {
                return Err(bad_input(format!(
                    "with --ignore, {} matches both {} and {}; ignore fewer axes",
                    case.id, old[first].id, old[second].id
                )));
            }
            found => *pair = found.and_then(<[_]>::first).copied(),
        }
    }
    Ok(pairs)
}

fn key(case: &Brief, ignored: &[Ignored]) -> String {
    let kept = AXES
        .iter()
        .filter(|&&axis| !ignored.contains(&Ignored::Axis(axis)));
    let mut values: Vec<_> = kept.map(|&axis| case.point.value(axis)).collect();
    if !ignored.contains(&Ignored::Variant) {
        values.push(case.variant.to_string());
    }
    values.join("\n")
}
