//! From planned cases to modules.

use anyhow::Result;

use super::agenda::Agenda;
use super::simulation;
use crate::error::bad_input;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::case::{Case, Group};
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::finished::Facts;
use crate::model::outcome::warning::Warning;
use crate::model::outcome::{CaseError, Outcome};
use crate::model::program::build::{BuildError, Module};
use crate::model::settings::Mode;
use crate::shader::builder::Build;
use crate::shader::inspect;
use crate::workload;
use crate::workload::device::forms::{nearest_groups, usual_groups};
use crate::workload::library;

/// What came of building one candidate.
pub struct Built {
    pub code: Code,
    pub module: Result<Module, Outcome>,
    /// How it went wrong in the simulator, which counts if the device finds nothing.
    pub suspicion: Option<Outcome>,
    pub facts: Facts,
}

/// For each group of a batch, and each of its cases, what was built and simulated. A case's list
/// is empty only if all its candidates wait for a schedule to win.
pub fn batch(
    builder: &dyn Build,
    agenda: &Agenda,
    groups: &[Group],
) -> Result<Vec<Vec<Vec<Built>>>> {
    let recipe = agenda.recipe();
    let mut jobs = Vec::new();
    for Group { work, cases, .. } in groups {
        for case in cases {
            for &code in case.runnable() {
                let mut job = workload::of(work).job(&recipe, work, code, work.id(&case.name));
                job.finish.keeps_front_end = simulation::is_wanted(agenda, code);
                jobs.push(job);
            }
        }
    }
    let mut modules = builder.build(&jobs)?.into_iter();
    let mut built: Vec<Vec<_>> = Vec::new();
    for group in groups {
        let cases = group
            .cases
            .iter()
            .map(|case| inspect_case(agenda, group, case, &mut modules));
        built.push(cases.collect::<Result<_>>()?);
    }
    let mut all = Vec::new();
    for (group, cases) in groups.iter().zip(&mut built) {
        all.extend(cases.iter_mut().flatten().map(|built| (&group.work, built)));
    }
    simulation::run(builder, agenda, all)?;
    Ok(built)
}

/// Takes this case's modules from the front of `modules`.
fn inspect_case(
    agenda: &Agenda,
    Group { work, loops, .. }: &Group,
    case: &Case,
    modules: impl Iterator<Item = Result<Module, BuildError>>,
) -> Result<Vec<Built>> {
    let blank = Facts {
        loops: loops.unwrap_or(1),
        ..Facts::default()
    };
    if let Err(why) = &case.support {
        return Ok(vec![Built {
            code: case.codes[0],
            module: Err(why.clone().into()),
            suspicion: None,
            facts: blank,
        }]);
    }
    let mut all: Vec<Built> = Vec::new();
    for (&code, module) in case.runnable().iter().zip(modules) {
        let mut facts = Facts {
            form: code.form(),
            schedule: code.schedule(),
            groups: code.schedule().map_or(0, |schedule| match &case.saved {
                Some(saved) => nearest_groups(saved.groups, work, schedule, &agenda.limits),
                None => usual_groups(work, schedule, &agenda.limits),
            }),
            ..blank.clone()
        };
        let module = match module {
            Ok(module) => {
                // Forms that compile to the same code need no race.
                let mut earlier = all.iter().flat_map(|built| &built.module);
                if earlier.any(|other| other.sha256 == module.sha256) {
                    continue;
                }
                facts.defines = saved_defines(work, code, &agenda.limits);
                facts.module = Some(module.clone());
                let saved = case.saved.as_ref().and_then(|it| it.spirv_sha256.as_ref());
                if saved.is_some_and(|saved| *saved != module.sha256) {
                    facts.warnings.push(Warning::NotAsSaved);
                }
                facts.warnings.extend(unchecked(agenda, code));
                match inspect::check_support(&module.words, &agenda.limits) {
                    Ok(()) => Ok(module),
                    Err(why) => Err(why.into()),
                }
            }
            // An array of one element for each whole subgroup may have none.
            Err(BuildError::Source(errors)) if work.has_partial_subgroup() => {
                let first = errors.lines().next().unwrap_or_default();
                Err(Unsupported::PartialSubgroup(first.into()).into())
            }
            Err(error) => {
                if let Code::Custom(index) = code {
                    refuse_bad_source(&error, &agenda.kernels[index].path, &work.id(&case.name))?;
                }
                Err(CaseError::Build(error).into())
            }
        };
        all.push(Built {
            code,
            module,
            suspicion: None,
            facts,
        });
    }
    Ok(all)
}

/// What a pass of a kernel file leaves open.
fn unchecked(agenda: &Agenda, code: Code) -> Vec<Warning> {
    let (Code::Custom(index), false) = (code, agenda.mode == Mode::Compile) else {
        return Vec::new();
    };
    let main = agenda.kernels[index].entry_point.clone();
    let not_simulated = (!simulation::is_wanted(agenda, code)).then_some(Warning::NotSimulated);
    main.map(Warning::MainNotRun)
        .into_iter()
        .chain(not_simulated)
        .collect()
}

/// `NAME=VALUE` for each of the library's settings; none for a kernel file.
fn saved_defines(work: &Work, code: Code, limits: &Limits) -> Vec<String> {
    if code.is_custom() {
        return Vec::new();
    }
    let settings = workload::of(work).settings(work, code, library::has_shuffle_up(limits));
    let defines = settings.into_iter();
    defines
        .map(|(name, value)| format!("{name}={value}"))
        .collect()
}

/// A mistake in a user's kernel is bad input, and ends the run.
fn refuse_bad_source(error: &BuildError, path: &std::path::Path, id: &str) -> Result<()> {
    let hint = match error {
        BuildError::Source(diagnostics) if diagnostics.contains("custom_scan'") => {
            "\nThe file must define `void custom_scan(inout Element items[ITEMS], uint lane)`."
        }
        BuildError::Source(diagnostics)
            if diagnostics.contains("scan") && diagnostics.contains(".hlsli'") =>
        {
            "\nThe library is sgb_scan.h. Version 0.1's scan_*.hlsli and *_scan.hlsli are no longer built in."
        }
        BuildError::Source(_) | BuildError::ForeignResources(_) => "",
        _ => return Ok(()),
    };
    let path = path.display();
    Err(bad_input(format!(
        "kernel {path} doesn't compile as {id}:\n{error}{hint}"
    )))
}
