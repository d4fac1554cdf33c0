//! How some runs differ in what they ran on.

use super::facts;
use super::results::Results;
use super::sweep;
use super::text::listed;
use crate::model::axes::Axis;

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
    pub fn between(runs: &[&Results]) -> Self {
        let mut difference = Self {
            values: vec![Vec::new(); runs.len()],
            ..Self::default()
        };
        let devices = runs.iter().map(|run| run.about.device.clone());
        let devices = devices.map(Option::unwrap_or_default);
        let (names, drivers) = devices.map(|it| (it.name, it.driver)).unzip();
        let compilers = runs.iter().map(|run| facts::compilers(run)).collect();
        for (aspect, values) in [("GPU", names), ("driver", drivers), ("compiler", compilers)] {
            let common = difference.add(aspect, values);
            difference.common.extend(common.filter(|it| !it.is_empty()));
        }
        for axis in sweep::choices() {
            if axis != Axis::Compiler {
                let values = runs.iter().map(|run| values_in_words(axis, run));
                difference.add(axis.into(), values.collect());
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
    pub fn label(&self, run: usize) -> String {
        self.values[run].join(", ")
    }
}

fn values_in_words(axis: Axis, run: &Results) -> String {
    let values = Vec::from_iter(sweep::values_on(axis, run));
    format!("{axis} {}", values.join("/"))
}
