//! The command that runs one failed case again.

use crate::model::axes::Axes;
use crate::model::axes::values::{Tune, Variant};
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::{Outcome, Status};
use crate::model::settings::{Mode, Settings};
use crate::plan::Plan;
use crate::workload;
use crate::workload::interface::Venue;

/// Its arguments; none for a case that didn't fail.
pub fn arguments(plan: &Plan, case: &FinishedCase) -> Vec<String> {
    if case.outcome.status() != Status::Fail {
        return Vec::new();
    }
    let run = &plan.settings;
    let mut settings = Settings {
        axes: axes_of(case),
        seed: run.seed.filter(|&seed| seed != 1),
        withhold: run.withhold,
        assume: run.assume.clone(),
        device: run.device.clone(),
        dxc: run.dxc.clone(),
        slangc: run.slangc.clone(),
        debug_info: run.debug_info,
        device_timeout: run.device_timeout,
        ..Settings::default()
    };
    (settings.elements, settings.loops) = size_of(plan, case);
    let kernel = plan
        .kernels
        .iter()
        .find(|kernel| kernel.info.name == case.variant);
    if let Some(kernel) = kernel {
        settings.kernel = vec![kernel.path.clone()];
        (settings.include, settings.define) = (run.include.clone(), run.define.clone());
        settings.dialect = run.dialect.clone();
        settings.no_simulate = run.no_simulate;
        // On a device, a kernel file always has a built-in variant beside it.
        settings
            .variant
            .extend((plan.mode != Mode::Simulate).then_some(Variant::Native));
    } else {
        settings.variant.extend(Variant::of_name(&case.variant));
        // Only this way is every form checked.
        let has_forms = case.built.form().is_some() || case.built.schedule().is_some();
        settings.tune = run.tune.or(Some(Tune::All)).filter(|_| has_forms);
        if case.built.schedule().is_some() && settings.tune == Some(Tune::Search) {
            settings.tune = Some(Tune::All);
        }
    }
    let command = match plan.mode {
        Mode::Simulate => "simulate",
        _ => "--validate",
    };
    [vec![command.into()], settings.to_flags()].concat()
}

fn axes_of(case: &FinishedCase) -> Axes {
    let mut axes = Axes::of(&case.work);
    axes.size.clear();
    if let Some(schedule) = case.built.schedule() {
        (axes.items, axes.workgroup) = (vec![schedule.items], vec![schedule.workgroup]);
    }
    axes
}

/// The elements and the loops. The CPU works out every round of every element, so after many rounds
/// the input ends with the tile that was wrong.
fn size_of(plan: &Plan, case: &FinishedCase) -> (Option<u32>, Option<u32>) {
    let (work, asked) = (&case.work, plan.settings.loops);
    let workload = workload::of(work);
    let (elements, loops) = match (&case.outcome, case.built.code) {
        _ if !workload.outline().has_rounds() => (work.elements, asked),
        (Outcome::Wrong { mismatch, .. }, Some(code)) => {
            let trial = &mismatch.trial;
            let short = workload.trials(code, trial, Venue::Device);
            match short.iter().all(|short| short.loops < trial.loops) {
                true => (mismatch.shown_by, Some(trial.loops)),
                false => (work.elements.max(trial.work.elements), Some(trial.loops)),
            }
        }
        _ => (work.elements, Some(case.checked.loops)),
    };
    (Some(elements), loops.filter(|&loops| loops > 1))
}
