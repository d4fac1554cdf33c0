//! Axes and device limits in; cases, and skips with their reasons, out.

mod device;
pub mod memory;
mod products;
mod saved;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;

use crate::error::bad_input;
use crate::model::axes::values::{Active, Compiler, Language, Layout, Scope, Tune, Type, Variant};
use crate::model::axes::{Axes, Work, count_distinct, remove_repeats};
use crate::model::case::code::Code;
use crate::model::case::kernel::KernelInfo;
use crate::model::case::{Case, Group};
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::device::{Feature, Kind};
use crate::model::program::assumption::Assumption;
use crate::model::settings::{Mode, Settings};
use crate::workload;
pub use products::reset_shapes;

pub const MAX_CASES: usize = 100_000;

/// What the machine offers a run.
pub struct Machine<'a> {
    pub limits: &'a Limits,
    /// The compilers that can't be used, each with the reason.
    pub missing: BTreeMap<Compiler, String>,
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
    // At device scope they are searched for, and so stay unset.
    if !axes.scope.contains(&Scope::Device) {
        products::set_shapes(axes, limits);
    }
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
    // These languages leave no choice.
    for compiler in [Compiler::Glsl, Compiler::Slang] {
        axes.compiler
            .extend(languages.contains(&compiler.language()).then_some(compiler));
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
    let planned = settings
        .sample
        .map_or(comparisons, |sample| comparisons.min(sample as usize));
    let cases = planned.saturating_mul(count_distinct(&settings.variant) + settings.kernel.len());
    if cases > MAX_CASES {
        return Err(too_many(cases));
    }
    Ok(comparisons)
}

/// Every comparison that resolved settings ask for.
pub fn plan(
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
    mode: Mode,
) -> Result<Vec<Group>> {
    let mut groups = match &settings.from {
        Some(run) => saved::groups(run, settings, machine, kernels)?,
        None => groups(settings, machine, kernels, mode)?,
    };
    if !matches!(mode, Mode::Compile | Mode::Simulate) {
        memory::skip_what_does_not_fit(&mut groups, mode, machine.limits);
    }
    Ok(groups)
}

fn groups(
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
    mode: Mode,
) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    let products = products::of(settings, machine.limits);
    let mut planned = HashSet::new();
    for index in sample(settings, count_comparisons(settings)?) {
        let work = products::nth(&products, index, settings.elements.unwrap_or(1));
        // A compaction is the same whatever the scan kind.
        let Some(work) = work.filter(|&work| planned.insert(work)) else {
            continue;
        };
        let cases = cases_of(&work, settings, machine, kernels, mode);
        groups.push(Group {
            work,
            loops: settings.loops,
            cases,
        });
    }
    let cases = groups.iter().map(|group| group.cases.len()).sum();
    if cases > MAX_CASES {
        return Err(too_many(cases));
    }
    Ok(groups)
}

/// The comparisons that `--sample` draws, or all of them. This is Floyd's algorithm, which
/// never lists a product that may be huge.
fn sample(settings: &Settings, comparisons: usize) -> BTreeSet<usize> {
    let wanted = settings.sample.map_or(comparisons, |count| count as usize);
    let mut rng = fastrand::Rng::with_seed(settings.seed());
    let mut chosen = BTreeSet::new();
    for last in comparisons.saturating_sub(wanted)..comparisons {
        if !chosen.insert(rng.usize(..=last)) {
            chosen.insert(last);
        }
    }
    chosen
}

fn cases_of(
    work: &Work,
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
    mode: Mode,
) -> Vec<Case> {
    let work_support = check_work(work, machine, mode);
    if work.scope == Scope::Device {
        return device::cases(work, settings, machine.limits, kernels, mode, work_support);
    }
    let mut candidates = Vec::new();
    for variant in &settings.variant {
        match variant {
            Variant::Native => candidates.push((variant.to_string(), vec![Code::Native])),
            Variant::Emulated => candidates.push((variant.to_string(), vec![Code::Emulated])),
            Variant::Tuned => candidates.extend(tuned(work, machine.limits, settings.tune, mode)),
        }
    }
    for (index, kernel) in kernels.iter().enumerate() {
        candidates.push((kernel.name.clone(), vec![Code::Custom(index)]));
    }

    let cases = candidates.into_iter().map(|(name, codes)| {
        let support = match codes[0] {
            Code::Custom(_) if tries_partial_subgroup(work, settings, mode) => {
                let workgroup = work.padded_workgroup();
                check_work(&Work { workgroup, ..*work }, machine, mode)
            }
            _ => work_support.clone(),
        };
        let support = support.and_then(|()| check_code(codes[0], work, machine.limits, kernels));
        Case::new(name, codes, support)
    });
    cases.collect()
}

/// The ordered layout's loads are the library's, and need the workgroup that they were made for.
fn tries_partial_subgroup(work: &Work, settings: &Settings, mode: Mode) -> bool {
    mode == Mode::Simulate
        && work.layout != Layout::Ordered
        && !settings.assume.contains(&Assumption::FullSubgroups)
}

fn check_code(
    code: Code,
    work: &Work,
    limits: &Limits,
    kernels: &[KernelInfo],
) -> Result<(), Unsupported> {
    if let Code::Custom(index) = code {
        kernels[index].check_support(work)?;
    }
    workload::of(work).check_support(code, work, limits)
}

/// The name and the candidates of each tuned case.
fn tuned(work: &Work, limits: &Limits, tune: Option<Tune>, mode: Mode) -> Vec<(String, Vec<Code>)> {
    let name = Variant::Tuned.to_string();
    let workload = workload::of(work);
    let forms = workload.forms(work, limits);
    let mut runnable: Vec<_> = forms.iter().copied().map(Code::Tuned).collect();
    runnable.retain(|&code| workload.check_support(code, work, limits).is_ok());
    let Some(&first) = runnable.first() else {
        // No form runs only where the emulated scan can't, and for its reason.
        return vec![(name, vec![Code::Emulated])];
    };
    match tune {
        Some(Tune::All) => forms
            .into_iter()
            .map(|form| (form.variant_name(), vec![Code::Tuned(form)]))
            .collect(),
        Some(Tune::Search) if mode != Mode::Compile => vec![(name, runnable)],
        _ => vec![(name, vec![first])],
    }
}

/// What every variant of this work needs.
fn check_work(work: &Work, machine: &Machine, mode: Mode) -> Result<(), Unsupported> {
    let limits = machine.limits;
    if work.ty == Type::F32 && work.op.needs_integers() {
        return Err(Unsupported::NotForFloats(work.op));
    }
    if work.active != Active::All && work.scope != Scope::Subgroup {
        return Err(Unsupported::PartOfWorkgroup);
    }
    work.check_output()?;
    if let Some(problem) = machine.missing.get(&work.compiler) {
        return Err(Unsupported::MissingCompiler(problem.to_owned()));
    }
    // A whole buffer's workgroups are those of each schedule.
    let has_tiles = work.scope != Scope::Device;
    if has_tiles {
        limits.required_size(work.subgroup, work.workgroup)?;
    }
    if mode == Mode::Time && !limits.timestamps {
        return Err(Unsupported::NoTimestamps);
    }
    if mode != Mode::Compile && work.bytes() > limits.max_buffer_bytes {
        return Err(Unsupported::BufferTooLarge {
            bytes: work.bytes(),
            limit: limits.max_buffer_bytes,
        });
    }
    if has_tiles && limits.grid(work.groups())[1] > limits.max_groups[1] {
        return Err(Unsupported::TooManyWorkgroups(work.groups()));
    }
    if work.ty == Type::U64 {
        limits.require(&[Feature::Int64])?;
    }
    Ok(())
}
