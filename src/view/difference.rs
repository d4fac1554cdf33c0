//! How some runs differ in what they ran on.

use std::collections::HashSet;

use super::facts;
use crate::model::axes::{Axis, Point};
use crate::results::answer::QUESTION;
use crate::results::file::{About, Results};
use crate::results::sweep::{self, Sweep};
use crate::text::listed;

#[derive(Default)]
pub struct Difference {
    /// Such as `GPU` and `compiler`.
    aspects: Vec<String>,
    /// For each run, its values in those aspects.
    values: Vec<Vec<String>>,
    /// The GPU, the driver and the compiler, where all the runs have the same.
    pub common: Vec<String>,
}

impl Difference {
    /// By the questions that all of them answer, if there are any.
    pub fn of_runs(runs: &[&Results]) -> Self {
        let questions = |run: &&Results| run.points().map(|it| it.values(&QUESTION)).collect();
        let each = runs.iter().map(questions);
        let shared: Option<HashSet<_>> = each.reduce(|all, own| &all & &own);
        let shared = shared.unwrap_or_default();
        let counts = |it: &&Point| shared.is_empty() || shared.contains(&it.values(&QUESTION));
        let sides = runs.iter();
        let sides = sides.map(|run| (&run.about, run.points().filter(counts).collect()));
        Self::between(&sides.collect::<Vec<_>>())
    }

    pub fn of_sweeps<'a>(sweeps: impl IntoIterator<Item = &'a Sweep<'a>>) -> Self {
        let sides = sweeps.into_iter().map(|it| (it.about, vec![it.point()]));
        Self::between(&sides.collect::<Vec<_>>())
    }

    fn between(sides: &[(&About, Vec<&Point>)]) -> Self {
        let mut difference = Self {
            values: vec![Vec::new(); sides.len()],
            ..Self::default()
        };
        let devices = sides.iter().map(|(about, _)| about.device.clone());
        let devices = devices.map(Option::unwrap_or_default);
        let (names, drivers) = devices.map(|it| (it.name, it.driver)).unzip();
        let compilers = sides.iter();
        let compilers =
            compilers.map(|(about, points)| facts::compilers(about, points.iter().copied()));
        let compilers = compilers.collect();
        for (aspect, values) in [("GPU", names), ("driver", drivers), ("compiler", compilers)] {
            let common = difference.add(aspect, values);
            difference.common.extend(common.filter(|it| !it.is_empty()));
        }
        let choices = sides.iter().map(|it| sweep::choices(it.1.iter().copied()));
        let choices: Vec<_> = choices.collect();
        for &axis in choices.iter().take(1).flat_map(|it| it.keys()) {
            if axis != Axis::Compiler && choices.iter().all(|it| !it[&axis].is_empty()) {
                let values = choices.iter().map(|it| Vec::from_iter(it[&axis].clone()));
                let words = values.map(|values| format!("{axis} {}", values.join("/")));
                difference.add(axis.into(), words.collect());
            }
        }
        difference
    }

    /// Returns the value instead, if all the runs have the same.
    fn add(&mut self, aspect: &str, mut values: Vec<String>) -> Option<String> {
        if values.windows(2).all(|pair| pair[0] == pair[1]) {
            return values.pop();
        }
        self.aspects.push(aspect.into());
        for (all, value) in self.values.iter_mut().zip(values) {
            all.extend((!value.is_empty()).then_some(value));
        }
        None
    }

    /// Such as `differ in GPU and compiler`.
    pub fn summary(&self) -> String {
        match self.aspects.as_slice() {
            [] => "have the same GPU, driver and compiler".into(),
            aspects => format!("differ in {}", listed(aspects)),
        }
    }

    /// What sets one run apart. Empty if nothing does.
    pub fn label(&self, place: usize) -> String {
        self.values[place].join(", ")
    }
}
