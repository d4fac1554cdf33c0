//! From planned cases to candidates with modules.

use anyhow::Result;

use crate::check::simulation;
use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::contest::entry::Entry;
use crate::error::bad_input;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::case::{Case, Comparison};
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::finished::Built;
use crate::model::outcome::warning::Warning;
use crate::model::outcome::{CaseError, Outcome};
use crate::model::program::build::{BuildError, Module, Shader};
use crate::model::settings::Mode;
use crate::plan::Plan;
use crate::shader::builder::Build;
use crate::shader::inspect;
use crate::workload;
use crate::workload::interface::Design;

type Made = Result<Module, BuildError>;

/// Builds on all cores. An entry has no kernel at all only if its candidates are put off.
pub fn contests(
    builder: &dyn Build,
    plan: &Plan,
    comparisons: &[Comparison],
) -> Result<Vec<Contest>> {
    let (mut designs, mut jobs) = (Vec::new(), Vec::new());
    for Comparison { work, cases, .. } in comparisons {
        for case in cases {
            for &code in case.runnable() {
                let mut design = workload::of(work).design(code, work, &plan.recipe());
                for Shader { body: job, .. } in &mut design.shaders {
                    job.label = work.id(&case.name);
                    job.finish.keeps_front_end = simulation::is_wanted(plan, code);
                    jobs.push(job.clone());
                }
                designs.push(design);
            }
        }
    }
    let mut modules = builder.build(&jobs)?.into_iter();
    let mut made = designs.into_iter().map(|design| {
        let modules = modules.by_ref().take(design.shaders.len()).collect();
        (design, modules)
    });
    let mut contests = Vec::new();
    for comparison in comparisons {
        let entries = comparison.cases.iter();
        let entries = entries.map(|case| entry(plan, comparison, case, &mut made));
        contests.push(Contest {
            work: comparison.work,
            loops: comparison.loops,
            entries: entries.collect::<Result<_>>()?,
        });
    }
    Ok(contests)
}

/// Takes what was made for this case from the front of `made`.
fn entry(
    plan: &Plan,
    Comparison { work, loops, .. }: &Comparison,
    case: &Case,
    made: impl Iterator<Item = (Design, Vec<Made>)>,
) -> Result<Entry> {
    let mut entry = Entry::new(*work, case.name.clone());
    let new = |code| Candidate::new(code, work.id(&case.name), loops.unwrap_or(1));
    if let Err(why) = &case.support {
        entry.add(new(case.codes[0]), Err(why.clone().into()));
    }
    for (&code, (design, modules)) in case.runnable().iter().zip(made) {
        let mut candidate = new(code);
        if let Some(counts) = &design.groups {
            let saved = case.saved.as_ref().map(|saved| saved.groups);
            candidate.groups = counts.nearest(saved.unwrap_or(counts.usual));
            candidate.group_counts = Some(counts.clone());
        }
        let support = match modules.into_iter().collect() {
            Ok(modules) => {
                candidate.built = built(plan, case, code, design, modules);
                // Forms that compile to the same code need no race.
                let sha256 = candidate.built.sha256();
                if (entry.candidates.iter()).any(|other| other.built.sha256() == sha256) {
                    continue;
                }
                let mut shaders = candidate.built.shaders.iter();
                let support =
                    shaders.try_for_each(|it| inspect::check_support(&it.body.words, &plan.limits));
                support.map_err(Outcome::from)
            }
            Err(error) => {
                candidate.built.code = Some(code);
                Err(not_built(plan, work, &candidate, error)?)
            }
        };
        entry.add(candidate, support);
    }
    Ok(entry)
}

fn built(plan: &Plan, case: &Case, code: Code, design: Design, modules: Vec<Module>) -> Built {
    let shaders = design.shaders.iter().zip(modules);
    let defines = design.defines.iter();
    let mut built = Built {
        code: Some(code),
        shaders: shaders.map(|(it, module)| it.with_body(module)).collect(),
        defines: defines
            .map(|(name, value)| format!("{name}={value}"))
            .collect(),
        warnings: Vec::new(),
    };
    let saved = case.saved.as_ref().and_then(|it| it.spirv_sha256.clone());
    if saved.is_some() && saved != built.sha256() {
        built.warnings.push(Warning::NotAsSaved);
    }
    // What a pass of a kernel file leaves open.
    if let (Code::Custom(index), false) = (code, plan.mode == Mode::Compile) {
        let main = plan.kernels[index].entry_point.clone();
        built.warnings.extend(main.map(Warning::MainNotRun));
        if !simulation::is_wanted(plan, code) {
            built.warnings.push(Warning::NotSimulated);
        }
    }
    built
}

/// A mistake in a user's kernel is bad input, and ends the run.
fn not_built(
    plan: &Plan,
    work: &Work,
    candidate: &Candidate,
    error: BuildError,
) -> Result<Outcome> {
    match (&error, candidate.code) {
        // An array of one element for each whole subgroup may have none.
        (BuildError::Source(errors), _) if work.has_partial_subgroup() => {
            let first = errors.lines().next().unwrap_or_default();
            Ok(Unsupported::PartialSubgroup(first.into()).into())
        }
        (BuildError::Source(_) | BuildError::ForeignResources(_), Code::Custom(index)) => {
            let path = plan.kernels[index].path.display();
            let (id, hint) = (&candidate.label, hint(&error.to_string()));
            Err(bad_input(format!(
                "kernel {path} doesn't compile as {id}:\n{error}{hint}"
            )))
        }
        _ => Ok(CaseError::Build(error).into()),
    }
}

fn hint(diagnostics: &str) -> &'static str {
    if diagnostics.contains("custom_scan'") {
        "\nThe file must define `void custom_scan(inout Element items[ITEMS], uint lane)`. With --segments, \
         `bool heads[ITEMS]` comes before `lane`. For a whole shader, use `subgroup-bench check FILE`."
    } else if diagnostics.contains("scan") && diagnostics.contains(".hlsli'") {
        "\nThe library is sgb_scan.h. Version 0.1's scan_*.hlsli and *_scan.hlsli are no longer built in."
    } else {
        ""
    }
}
