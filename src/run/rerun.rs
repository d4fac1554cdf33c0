//! The command that runs one failed case again.

use super::agenda::Agenda;
use crate::model::axes::Axes;
use crate::model::axes::values::{Scope, Tune, Variant};
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::{Outcome, Status};
use crate::model::settings::{Mode, Settings};
use crate::model::trial::Place;

/// Its arguments; none for a case that didn't fail.
pub fn arguments(agenda: &Agenda, case: &FinishedCase) -> Vec<String> {
    if case.outcome.status() != Status::Fail {
        return Vec::new();
    }
    let run = &agenda.settings;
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
    (settings.elements, settings.loops) = size_of(agenda, case);
    let kernel = agenda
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
            .extend((agenda.mode != Mode::Simulate).then_some(Variant::Native));
    } else {
        settings.variant.extend(Variant::of_name(&case.variant));
        // Only this way is every form checked.
        let has_forms = case.facts.form.is_some() || case.facts.schedule.is_some();
        settings.tune = run.tune.or(Some(Tune::All)).filter(|_| has_forms);
        if case.facts.schedule.is_some() && settings.tune == Some(Tune::Search) {
            settings.tune = Some(Tune::All);
        }
    }
    let command = match agenda.mode {
        Mode::Simulate => "simulate",
        _ => "--validate",
    };
    [vec![command.into()], settings.to_flags()].concat()
}

fn axes_of(case: &FinishedCase) -> Axes {
    let mut axes = Axes::of(&case.work);
    axes.size.clear();
    if let Some(schedule) = case.facts.schedule {
        (axes.items, axes.workgroup) = (vec![schedule.items], vec![schedule.workgroup]);
    }
    axes
}

/// The elements and the loops. The CPU works out every round of every element, so after many rounds
/// the input ends with the tile that was wrong.
fn size_of(agenda: &Agenda, case: &FinishedCase) -> (Option<u32>, Option<u32>) {
    let (work, asked) = (&case.work, agenda.settings.loops);
    let (elements, loops) = match &case.outcome {
        _ if work.scope == Scope::Device => (work.elements, asked),
        Outcome::Wrong { mismatch, .. } => match (mismatch.place, mismatch.trial) {
            (Place::InTile { tile, .. }, trial) if trial.loops > work.round_copies() => {
                ((tile + 1) * work.tile_size(), Some(trial.loops))
            }
            (_, trial) => (work.elements.max(trial.work.elements), Some(trial.loops)),
        },
        _ => (work.elements, Some(case.facts.loops)),
    };
    (Some(elements), loops.filter(|&loops| loops > 1))
}
