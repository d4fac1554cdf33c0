//! Axes and device limits in; cases, and skips with their reasons, out.

mod candidates;
pub mod cases;
mod memory;
pub mod products;
mod sample;
mod saved;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use anyhow::Result;

use crate::error::bad_input;
use crate::model::axes::values::{AxisValue, Compiler, Language, Tune};
use crate::model::axes::{Axes, Work, count_distinct, remove_repeats};
use crate::model::case::Comparison;
use crate::model::case::kernel::KernelInfo;
use crate::model::device::Kind;
use crate::model::device::limits::Limits;
use crate::model::program::buffers::Buffers;
use crate::model::settings::{Mode, Settings};
use crate::model::trial::Trial;
use crate::shader::toolchain::Tools;
use crate::shader::user::{self, UserKernel};
use crate::stop::StopFlag;
use crate::workload::harness;
use crate::workload::interface::Recipe;
use cases::Machine;

pub const MAX_CASES: usize = 100_000;
const MAX_DRAWN_FROM: usize = 1_000_000;

/// What a run is going to do.
pub struct Plan {
    /// With every default resolved.
    pub settings: Settings,
    pub mode: Mode,
    pub limits: Limits,
    pub kernels: Vec<UserKernel>,
    pub comparisons: Vec<Comparison>,
    pub stop: StopFlag,
}

impl Plan {
    pub fn new(
        settings: &Settings,
        mode: Mode,
        limits: &Limits,
        tools: &Tools,
        stop: &StopFlag,
    ) -> Result<Self> {
        let _span = tracing::info_span!("plan").entered();
        let kernels = user::load_all(settings)?;
        let infos: Vec<_> = kernels.iter().map(|kernel| kernel.info.clone()).collect();
        let machine = Machine {
            limits,
            missing: tools.missing(),
        };
        let settings = resolve(settings, &machine, mode);
        Ok(Self {
            comparisons: comparisons(&settings, &machine, &infos, mode)?,
            settings,
            mode,
            limits: limits.clone(),
            kernels,
            stop: stop.clone(),
        })
    }

    pub fn recipe(&self) -> Recipe<'_> {
        Recipe {
            kernels: &self.kernels,
            limits: &self.limits,
            debug_info: self.settings.debug_info,
        }
    }

    /// On the run's own input.
    pub fn trial(&self, work: &Work, loops: u32) -> Trial {
        Trial::plain(*work, harness::seed_word(self.settings.seed()), loops)
    }

    pub fn buffers(&self) -> Buffers {
        memory::buffers(&self.comparisons, self.mode, &self.limits)
    }

    pub fn count_cases(&self) -> usize {
        self.comparisons.iter().map(|it| it.cases.len()).sum()
    }

    /// Runs of comparisons with enough kernels to keep every core busy, and few enough to hold at once.
    pub fn batches(&self, kernels_per_core: usize) -> Vec<&[Comparison]> {
        let wanted = kernels_per_core * rayon::current_num_threads();
        let mut kernels = 0;
        let batches = self.comparisons.split_inclusive(|comparison| {
            let cases = comparison.cases.iter();
            kernels += cases.map(|case| case.runnable().len()).sum::<usize>();
            let is_full = kernels >= wanted;
            if is_full {
                kernels = 0;
            }
            is_full
        });
        batches.collect()
    }
}

/// Fills in the defaults that depend on the machine, and drops repeated values.
pub fn resolve(settings: &Settings, machine: &Machine, mode: Mode) -> Settings {
    let limits = machine.limits;
    let mut settings = settings.clone();
    settings.seed = Some(settings.seed());
    if settings.from.is_some() {
        settings.tune = None;
        return settings;
    }
    let axes = &mut settings.axes;
    products::set_common_shapes(axes, limits);
    if axes.subgroup.is_empty() {
        axes.subgroup = limits.subgroup_sizes();
    }
    let languages: Vec<_> = settings
        .kernel
        .iter()
        .map(|path| Language::of_file(path))
        .collect();
    if axes.compiler.is_empty() && (languages.is_empty() || languages.contains(&Language::Hlsl)) {
        axes.compiler
            .push(match machine.missing.get(&Compiler::Dxc) {
                None => Compiler::Dxc,
                Some(_) => Compiler::Shaderc,
            });
    }
    // The other languages leave no choice.
    for compiler in Compiler::choices(&[]) {
        if compiler.language() != Language::Hlsl && languages.contains(&compiler.language()) {
            axes.compiler.push(compiler);
        }
    }
    axes.remove_repeats();
    remove_repeats(&mut settings.variant);

    settings.elements.get_or_insert(match (limits.kind, mode) {
        (_, Mode::Simulate) => 1 << 12,
        (Kind::Cpu, _) => 1 << 16,
        (_, Mode::Validate) => 1 << 20,
        _ => 1 << 24,
    });
    settings.tune.get_or_insert(match limits.kind {
        // A CPU's timings can't say which form a GPU likes, and its pipelines are slow to build.
        Kind::Cpu => Tune::Off,
        _ => Tune::Search,
    });
    settings
}

fn too_many(cases: usize) -> anyhow::Error {
    bad_input(format!(
        "the axes give at least {cases} cases, and the limit is {MAX_CASES}: split the run"
    ))
}

/// The size of the axes' product, or the refusal of one that is too large. An axis that
/// isn't resolved yet counts as one value.
pub fn count_comparisons(settings: &Settings) -> Result<usize> {
    let products = products::of(settings, &Limits::unlimited(&[]));
    let comparisons = products
        .iter()
        .map(Axes::count)
        .fold(0, usize::saturating_add);
    // What --always names is counted once it is planned.
    let drawn = [settings.sample, settings.others()].into_iter().flatten();
    let planned = drawn.fold(comparisons, |most, drawn| most.min(drawn as usize));
    let cases = planned.saturating_mul(count_distinct(&settings.variant) + settings.kernel.len());
    if cases > MAX_CASES {
        return Err(too_many(cases));
    }
    // It goes through them all.
    if settings.others().is_some() && comparisons > MAX_DRAWN_FROM {
        return Err(bad_input(format!(
            "the axes give {comparisons} comparisons, and --others draws from at most {MAX_DRAWN_FROM}: split the run"
        )));
    }
    Ok(comparisons)
}

/// Every one that resolved settings ask for.
fn comparisons(
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
    mode: Mode,
) -> Result<Vec<Comparison>> {
    let mut all = match &settings.from {
        Some(run) => saved::comparisons(run, settings, machine, kernels)?,
        None => from_axes(settings, machine, kernels, mode)?,
    };
    if !matches!(mode, Mode::Compile | Mode::Simulate) {
        memory::skip_what_does_not_fit(&mut all, mode, machine.limits);
    }
    Ok(all)
}

fn from_axes(
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
    mode: Mode,
) -> Result<Vec<Comparison>> {
    let mut all = Vec::new();
    let products = products::of(settings, machine.limits);
    let mut planned = HashSet::new();
    let cases_of = |work: &Work| cases::of(work, settings, machine, kernels, mode);
    let can_run = |work: &Work| cases_of(work).iter().any(|case| case.support.is_ok());
    for work in sample::works(settings, &products, count_comparisons(settings)?, can_run) {
        // A compaction is the same whatever the scan kind.
        if !planned.insert(work) {
            continue;
        }
        all.push(Comparison {
            work,
            loops: settings.loops,
            cases: cases_of(&work),
        });
    }
    let cases = all.iter().map(|it| it.cases.len()).sum();
    if cases > MAX_CASES {
        return Err(too_many(cases));
    }
    Ok(all)
}
