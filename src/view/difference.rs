//! How some runs differ in what they ran, and on what.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::facts;
use crate::model::axes::{Axis, Point};
use crate::results::answer::title;
use crate::results::file::{About, Results};
use crate::results::sweep::{self, Sweep};
use crate::text::listed;

type Side<'a> = (&'a About, Vec<&'a Point>);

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
    /// By the jobs that all of them do, if there are any.
    pub fn of_runs(runs: &[&Results]) -> Self {
        let jobs = runs.iter().map(|run| run.points().map(title).collect());
        let jobs: Vec<IndexSet<_>> = jobs.collect();
        let shared = jobs.iter().cloned().reduce(|all, own| &all & &own);
        let shared = shared.unwrap_or_default();
        let counts = |it: &&Point| shared.is_empty() || shared.contains(&title(it));
        let sides = runs.iter();
        let sides = sides.map(|run| (&run.about, run.points().filter(counts).collect()));
        let sides: Vec<_> = sides.collect();
        let mut difference = Self::of_machines(&sides);
        if shared.is_empty() {
            difference.add("job", jobs.iter().map(first_of).collect());
        }
        // Only runs of the same job have a workgroup or a layout to compare.
        let mut seen = HashSet::new();
        if jobs.iter().flatten().any(|job| !seen.insert(job)) {
            difference.add_choices(&sides);
        }
        difference
    }

    pub fn of_sweeps<'a>(sweeps: impl IntoIterator<Item = &'a Sweep<'a>>) -> Self {
        let sides = sweeps.into_iter().map(|it| (it.about, vec![it.point()]));
        let sides: Vec<_> = sides.collect();
        let mut difference = Self::of_machines(&sides);
        difference.add_choices(&sides);
        difference
    }

    fn of_machines(sides: &[Side]) -> Self {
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
        difference
    }

    fn add_choices(&mut self, sides: &[Side]) {
        let choices = sides.iter().map(|it| sweep::choices(it.1.iter().copied()));
        let choices: Vec<_> = choices.collect();
        for &axis in choices.iter().take(1).flat_map(|it| it.keys()) {
            if axis != Axis::Compiler && choices.iter().all(|it| !it[&axis].is_empty()) {
                let values = choices.iter().map(|it| Vec::from_iter(it[&axis].clone()));
                let words = values.map(|values| format!("{axis} {}", values.join("/")));
                self.add(axis.into(), words.collect());
            }
        }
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

fn first_of(jobs: &IndexSet<String>) -> String {
    match jobs.len() {
        0 => String::new(),
        1 => jobs[0].clone(),
        count => format!("{} (and {} more)", jobs[0], count - 1),
    }
}
