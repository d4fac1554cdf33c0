//! The cases of a scan over a whole buffer. One variant searches the schedules, and the others
//! choose among its best.

use crate::model::axes::Work;
use crate::model::axes::values::{Tune, Variant};
use crate::model::case::Case;
use crate::model::case::code::Code;
use crate::model::case::kernel::KernelInfo;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::settings::{Mode, Settings};
use crate::workload::device::forms;
use crate::workload::device::steps::MAX_SCANS;

type Support = Result<(), Unsupported>;

pub fn cases(
    work: &Work,
    settings: &Settings,
    limits: &Limits,
    kernels: &[KernelInfo],
    mode: Mode,
    mut work_support: Support,
) -> Vec<Case> {
    if settings.loops > Some(MAX_SCANS) && mode != Mode::Validate {
        work_support = work_support.and(Err(Unsupported::TooManyScans(MAX_SCANS)));
    }
    let check = |code| {
        work_support
            .clone()
            .and_then(|()| forms::check_support(code, work, limits))
    };
    let tune = settings.tune.unwrap_or(Tune::Off);
    let mut cases = Vec::new();
    for &variant in &settings.variant {
        let codes = codes_of(variant, work, limits);
        if variant == Variant::Tuned && tune == Tune::All && codes[0].form().is_some() {
            for (code, form) in codes.iter().filter_map(|&code| Some((code, code.form()?))) {
                cases.push(Case::new(form.variant_name(), vec![code], check(code)));
            }
            continue;
        }
        let mut runnable = codes.clone();
        runnable.retain(|&code| check(code).is_ok());
        cases.push(if runnable.is_empty() {
            // The last is the one that works in most places.
            Case::new(
                variant.to_string(),
                vec![codes[0]],
                check(codes[codes.len() - 1]),
            )
        } else {
            Case::new(variant.to_string(), runnable, Ok(()))
        });
    }
    match mode {
        _ if tune == Tune::Off => keep_first(&mut cases),
        Mode::Compile => keep_first(&mut cases),
        Mode::Validate | Mode::Simulate => cases.iter_mut().for_each(keep_for_validation),
        Mode::Time | Mode::Capture => put_off_followers(&mut cases),
    }
    for (index, KernelInfo { name, .. }) in kernels.iter().enumerate() {
        let code = Code::Custom(index);
        cases.push(Case::new(name.clone(), vec![code], check(code)));
    }
    cases
}

/// Never empty.
fn codes_of(variant: Variant, work: &Work, limits: &Limits) -> Vec<Code> {
    let forms = forms::candidates(work, limits);
    if variant == Variant::Tuned && !forms.is_empty() {
        return forms.into_iter().map(Code::Tuned).collect();
    }
    // Tuned has no form only where the emulated scan can't run, and for its reason.
    let schedules = forms::schedules(work, limits).into_iter();
    schedules
        .map(|schedule| Code::Scheduled(variant, schedule))
        .collect()
}

fn keep_first(cases: &mut [Case]) {
    for case in cases {
        case.codes.truncate(1);
        case.early = 1;
    }
}

/// Moves the first code of each schedule to the front, and returns how many those are.
fn sort_by_schedule(codes: &mut Vec<Code>) -> usize {
    let runs = || codes.chunk_by(|a, b| a.schedule() == b.schedule());
    let firsts: Vec<_> = runs().map(|run| run[0]).collect();
    let others: Vec<_> = runs().flat_map(|run| run[1..].iter().copied()).collect();
    *codes = [&firsts[..], &others].concat();
    firsts.len()
}

/// Every subgroup scan in every algorithm; and for tuned, every shape.
fn keep_for_validation(case: &mut Case) {
    let mut kept: Vec<Code> = Vec::new();
    for &code in &case.codes {
        let algorithm = |code: &Code| code.schedule().map(|schedule| schedule.algorithm);
        let first = kept
            .iter()
            .find(|other| algorithm(other) == algorithm(&code));
        let is_first_shape = first.is_none_or(|first| first.schedule() == code.schedule());
        let is_new_shape = kept.iter().all(|other| other.schedule() != code.schedule());
        if is_first_shape || is_new_shape && code.form().is_some() {
            kept.push(code);
        }
    }
    (case.early, case.codes) = (kept.len(), kept);
}

/// Only the searchers' first code of each schedule is built before a schedule has won.
fn put_off_followers(cases: &mut [Case]) {
    let mut runnable: Vec<_> = cases
        .iter_mut()
        .filter(|case| case.support.is_ok())
        .collect();
    let is_tuned = |case: &Case| case.codes[0].form().is_some();
    let has_tuned = runnable.iter().any(|case| is_tuned(case));
    for (index, case) in runnable.iter_mut().enumerate() {
        let searches = if has_tuned {
            is_tuned(case)
        } else {
            index == 0
        };
        let schedules = sort_by_schedule(&mut case.codes);
        case.early = if searches { schedules } else { 0 };
    }
}
