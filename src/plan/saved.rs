//! The cases of a saved run, each with the one form that it had.

use anyhow::Result;

use super::cases::{self, Machine};
use super::sample;
use crate::error::bad_input;
use crate::model::axes::{Axis, Work};
use crate::model::case::code::Code;
use crate::model::case::kernel::KernelInfo;
use crate::model::case::saved::{SavedCase, SavedRun};
use crate::model::case::{Case, Comparison};
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::settings::{Mode, Settings};
use crate::workload;

/// Those that the settings admit.
pub fn comparisons(
    run: &SavedRun,
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
) -> Result<Vec<Comparison>> {
    let path = run.path.display();
    let is_saved = |kernel: &&KernelInfo| run.cases.iter().any(|case| case.variant == kernel.name);
    if let Some(KernelInfo { name, .. }) = kernels.iter().find(|kernel| !is_saved(kernel)) {
        return Err(bad_input(format!(
            "no kernel named {name} passed in {path}"
        )));
    }
    let mut comparisons = Vec::new();
    for alike in run
        .cases
        .chunk_by(|a, b| (a.work, a.loops) == (b.work, b.loops))
    {
        let Some(work) = work_of(&alike[0], settings) else {
            continue;
        };
        let loops = settings.loops.unwrap_or(alike[0].loops);
        let cases = alike.iter().filter_map(|saved| {
            let code = code_of(saved, settings, kernels)?;
            settings
                .axes
                .admits(&work.scheduled(code.schedule()))
                .then_some(())?;
            let support = check_known(code, &work)
                .and_then(|()| cases::check(code, &work, Some(loops), machine, Mode::Capture))
                .and_then(|()| match code {
                    Code::Custom(index) => kernels[index].check_support(&work),
                    _ => Ok(()),
                });
            Some(Case {
                saved: Some(saved.clone()),
                ..Case::new(saved.variant.clone(), vec![code], support)
            })
        });
        comparisons.push(Comparison {
            work,
            loops: Some(loops),
            cases: cases.collect(),
        });
    }
    comparisons.retain(|comparison| !comparison.cases.is_empty());
    if comparisons.is_empty() {
        let why = format!("no case that passed in {path} has the values that you gave");
        return Err(bad_input(why));
    }
    let drawn = sample::indices(settings, comparisons.len());
    Ok(drawn
        .into_iter()
        .map(|index| comparisons[index].clone())
        .collect())
}

/// `--elements` changes its length, unless that is one of its axes.
fn work_of(SavedCase { work, .. }: &SavedCase, settings: &Settings) -> Option<Work> {
    let Some(given) = settings.elements else {
        return Some(*work);
    };
    let outline = workload::of(work).outline();
    let elements = outline.length(work, given);
    (elements == given || !outline.has(Axis::Size)).then_some(Work { elements, ..*work })
}

/// None if its variant or its kernel file isn't asked for.
fn code_of(saved: &SavedCase, settings: &Settings, kernels: &[KernelInfo]) -> Option<Code> {
    let Some(code) = saved.code else {
        let index = kernels.iter().position(|it| it.name == saved.variant);
        return index.map(Code::Custom);
    };
    (settings.variant.is_empty() || settings.variant.contains(&code.variant()?)).then_some(code)
}

/// Whether a search could have chosen this code: the library promises nothing of any other.
fn check_known(code: Code, work: &Work) -> Result<(), Unsupported> {
    let limits = Limits::unlimited(&[work.subgroup]);
    let work = work.scheduled(code.schedule());
    let candidates = |variant| workload::of(&work).candidates(variant, &work, &limits);
    let is_known = code
        .variant()
        .is_none_or(|it| candidates(it).contains(&code));
    is_known.then_some(()).ok_or(Unsupported::NoSuchForm)
}
