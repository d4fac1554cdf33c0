//! The values that a dispatch is given by name, and which of them its shader takes.

use anyhow::Result;

use super::asked::keys::Pair;
use crate::text::{listed, nearest};

/// A later one goes over an earlier.
pub struct Settings {
    all: Vec<(Pair, bool)>,
    /// The names of what could be set.
    pub settable: Vec<String>,
    /// Whether one of those is made up from an offset.
    pub has_nameless: bool,
}

impl Settings {
    pub fn new(all: impl Iterator<Item = Pair>) -> Self {
        Self {
            all: all.map(|it| (it, false)).collect(),
            settable: Vec::new(),
            has_nameless: false,
        }
    }

    pub fn given(&self) -> impl Iterator<Item = &Pair> {
        self.all.iter().map(|(pair, _)| pair)
    }

    /// Those whose names fit, which then count as taken.
    pub fn take(&mut self, fits: impl Fn(&str) -> bool) -> Vec<Pair> {
        let mut taken = Vec::new();
        for (pair, is_taken) in self.all.iter_mut().filter(|it| fits(&it.0.name)) {
            *is_taken = true;
            taken.push(pair.clone());
        }
        taken
    }

    pub fn taken(&self) -> impl Iterator<Item = &Pair> {
        self.all.iter().filter(|it| it.1).map(|it| &it.0)
    }

    pub fn left(&self) -> impl Iterator<Item = &Pair> {
        self.all.iter().filter(|it| !it.1).map(|it| &it.0)
    }

    /// For the members that a shader reads, and that nothing sets.
    pub fn check_missing(&self, missing: &[String]) -> Result<(), String> {
        const SHOWN: usize = 12;
        let Some(first) = missing.first() else {
            return Ok(());
        };
        let mut quoted = Vec::from_iter(missing.iter().take(SHOWN).map(|it| format!("`{it}`")));
        if missing.len() > SHOWN {
            quoted.push(format!("{} more", missing.len() - SHOWN));
        }
        let which = if missing.len() == 1 { "it" } else { "each" };
        let mut why = format!(
            "the shader reads {}, which nothing sets; give {which} a value, as in --set {first}=1 or a job's `set`",
            listed(&quoted)
        );
        if self.has_nameless {
            why += ". Its names have been stripped, so a member goes by its offset in bytes, and a buffer by SET.BINDING";
        } else if let Some(stray) = self.left().next() {
            let meant = nearest(&stray.name, missing.iter().map(String::as_str));
            why += &format!(". Was `{}` meant for `{meant}`?", stray.name);
        }
        Err(why)
    }
}
