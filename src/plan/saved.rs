//! The cases of a saved run, each with the one form that it had.

use anyhow::Result;

use super::{Machine, check_code, check_work, sample};
use crate::error::bad_input;
use crate::model::axes::Work;
use crate::model::axes::values::Scope;
use crate::model::case::code::Code;
use crate::model::case::kernel::KernelInfo;
use crate::model::case::saved::{SavedCase, SavedRun};
use crate::model::case::{Case, Group};
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::settings::{Mode, Settings};
use crate::workload;
use crate::workload::device::forms;
use crate::workload::device::steps::MAX_SCANS;

/// Those that the settings admit.
pub fn groups(
    run: &SavedRun,
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
) -> Result<Vec<Group>> {
    let path = run.path.display();
    let is_saved = |kernel: &&KernelInfo| run.cases.iter().any(|case| case.variant == kernel.name);
    if let Some(KernelInfo { name, .. }) = kernels.iter().find(|kernel| !is_saved(kernel)) {
        return Err(bad_input(format!(
            "no kernel named {name} passed in {path}"
        )));
    }
    let mut groups = Vec::new();
    for alike in run
        .cases
        .chunk_by(|a, b| (a.work, a.loops) == (b.work, b.loops))
    {
        let Some(work) = work_of(&alike[0], settings) else {
            continue;
        };
        let loops = settings.loops.unwrap_or(alike[0].loops);
        let mut work_support = check_work(&work, machine, Mode::Capture);
        if work.scope == Scope::Device && loops > MAX_SCANS {
            work_support = work_support.and(Err(Unsupported::TooManyScans(MAX_SCANS)));
        }
        let cases = alike.iter().filter_map(|saved| {
            let code = code_of(saved, settings, kernels)?;
            settings
                .axes
                .admits(&work.scheduled(code.schedule()))
                .then_some(())?;
            let support = (work_support.clone())
                .and_then(|()| check_known(code, &work))
                .and_then(|()| check_code(code, &work, machine.limits, kernels));
            Some(Case {
                saved: Some(saved.clone()),
                ..Case::new(saved.variant.clone(), vec![code], support)
            })
        });
        groups.push(Group {
            work,
            loops: Some(loops),
            cases: cases.collect(),
        });
    }
    groups.retain(|group| !group.cases.is_empty());
    if groups.is_empty() {
        let why = format!("no case that passed in {path} has the values that you gave");
        return Err(bad_input(why));
    }
    let drawn = sample(settings, groups.len());
    Ok(drawn
        .into_iter()
        .map(|index| groups[index].clone())
        .collect())
}

/// `--elements` changes the length of a tile scan. That of a whole buffer is one of its axes.
fn work_of(SavedCase { work, .. }: &SavedCase, settings: &Settings) -> Option<Work> {
    let elements = match settings.elements {
        None => work.elements,
        Some(given) if work.scope == Scope::Device => (given == work.size).then_some(given)?,
        Some(given) => given.next_multiple_of(work.workgroup * work.items),
    };
    Some(Work { elements, ..*work })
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
    let is_known = match code {
        Code::Tuned(form) => workload::of(&work).forms(&work, &limits).contains(&form),
        Code::Scheduled(_, schedule) => forms::schedules(&work, &limits).contains(&schedule),
        Code::Native | Code::Emulated | Code::Custom(_) => true,
    };
    is_known.then_some(()).ok_or(Unsupported::NoSuchForm)
}
