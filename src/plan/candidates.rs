//! Which of a case's candidates a run builds, and when.

use crate::model::axes::values::Tune;
use crate::model::case::Case;
use crate::model::case::code::Code;
use crate::model::settings::Mode;

pub fn narrow(cases: &mut [Case], tune: Tune, mode: Mode) {
    match mode {
        _ if tune == Tune::Off => keep_first(cases),
        Mode::Compile => keep_first(cases),
        Mode::Validate | Mode::Simulate => cases.iter_mut().for_each(keep_for_validation),
        Mode::Time | Mode::Capture => put_off_for_schedules(cases),
    }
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

/// One variant searches the schedules, with its first code of each. The rest wait for the best.
fn put_off_for_schedules(cases: &mut [Case]) {
    let mut runnable: Vec<_> = cases
        .iter_mut()
        .filter(|case| case.support.is_ok() && case.codes[0].schedule().is_some())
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
