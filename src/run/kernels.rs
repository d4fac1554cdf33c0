//! From planned cases to modules, and from modules to pipelines.

use anyhow::Result;
use rayon::prelude::*;

use super::{Agenda, Runner};
use crate::check::Mismatch;
use crate::error::bad_input;
use crate::gpu::pipeline::{Pipeline, Subgroups};
use crate::measure::calibrate::Cost;
use crate::model::axes::{Point, Work};
use crate::model::build::{BuildError, Module};
use crate::model::case::{Case, Code, Group};
use crate::model::device::Feature;
use crate::model::device::Quirk;
use crate::model::limits::Limits;
use crate::model::values::{Compiler, Scan};
use crate::report::results::{CaseRecord, Status};
use crate::shader::builder::Builder;
use crate::shader::job::{Recipe, library_defines};
use crate::shader::{inspect, spirv};

/// One candidate for a case, built.
pub struct Built {
    code: Code,
    label: String,
    defines: Vec<String>,
    pub module: Module,
}

pub struct Kernel {
    pub built: Built,
    pub pipeline: Pipeline,
    /// Known once the kernel has been calibrated.
    pub cost: Option<Cost>,
}

/// A case on its way through a run.
pub struct Entry {
    pub record: CaseRecord,
    /// The candidates still in play; none once the case is skipped or has failed.
    pub kernels: Vec<Kernel>,
    /// The module that the record describes.
    pub module: Option<Module>,
}

impl Built {
    pub fn is_custom(&self) -> bool {
        matches!(self.code, Code::Custom(_))
    }

    pub fn describe(&self, record: &mut CaseRecord) {
        record.form = if let Code::Tuned(form) = self.code {
            Some(form.name())
        } else {
            None
        };
        record.defines = self.defines.clone();
        record.spirv_sha256 = Some(self.module.sha256.clone());
        record.build = Some(self.module.stats);
    }
}

impl Entry {
    pub fn is_live(&self) -> bool {
        !self.kernels.is_empty()
    }

    /// Makes one candidate the case's kernel, and frees the others.
    pub fn keep(&mut self, index: usize) {
        let kernel = self.kernels.swap_remove(index);
        kernel.built.describe(&mut self.record);
        self.record.pipeline_ms = Some(kernel.pipeline.creation_ms);
        self.record.pipeline_statistics = kernel.pipeline.statistics.clone();
        self.module = Some(kernel.built.module.clone());
        self.kernels = vec![kernel];
    }

    pub fn end(&mut self, status: Status, reason: impl ToString) {
        self.record.end(status, reason);
        self.kernels.clear();
    }

    pub fn fail(&mut self, mismatch: &Mismatch, on_cpu: bool) {
        let form = self
            .record
            .form
            .as_ref()
            .map(|form| format!(" (form {form})"));
        // Fewer rounds have passed by now.
        let late = on_cpu && mismatch.trial.loops > mismatch.trial.work.round_copies();
        let hint = if late {
            "; lavapipe ends a shader's loops after 65,535 passes in all, so try fewer --loops"
        } else {
            ""
        };
        let is_prefix = |kernel: &Kernel| {
            let mut code = spirv::instructions(&kernel.built.module.words);
            kernel.built.is_custom() && code.any(|i| i.scan_kind() == Some(Scan::Inclusive))
        };
        let trap =
            mismatch.trial.work.compiler == Compiler::Shaderc && self.kernels.iter().any(is_prefix);
        let trap = if trap {
            "; unlike DXC, shaderc makes WavePrefixSum and WavePrefixProduct inclusive"
        } else {
            ""
        };
        self.end(
            Status::Fail,
            format!("{mismatch}{}{hint}{trap}", form.unwrap_or_default()),
        );
    }

    /// Drops each candidate that has a reason not to run. With none left, the case is skipped.
    pub fn sift(
        &mut self,
        mut objection: impl FnMut(&mut Kernel) -> Result<Option<String>>,
    ) -> Result<()> {
        let mut first_reason = None;
        for mut kernel in std::mem::take(&mut self.kernels) {
            match objection(&mut kernel)? {
                Some(reason) => first_reason = first_reason.or(Some(reason)),
                None => self.kernels.push(kernel),
            }
        }
        if let Some(reason) = first_reason.filter(|_| !self.is_live()) {
            self.end(Status::Skipped, reason);
        }
        Ok(())
    }
}

fn blank_record(work: &Work, case: &Case, agenda: &Agenda) -> CaseRecord {
    CaseRecord {
        id: work.id(&case.name),
        point: Point::of(work),
        variant: case.name.clone(),
        elements: work.elements.into(),
        loops: agenda.settings.loops.unwrap_or(1).into(),
        reason: case.codes.as_ref().err().map(ToString::to_string),
        ..CaseRecord::default()
    }
}

/// The record and the built candidates of each case in a batch. A case with none is skipped.
pub fn build(
    builder: &Builder,
    limits: &Limits,
    agenda: &Agenda,
    batch: &[Group],
) -> Result<Vec<(CaseRecord, Vec<Built>)>> {
    let shuffle_up =
        limits.has(Feature::ShuffleRelative) && !limits.has_quirk(Quirk::ShuffleUpCrashes);
    let recipe = Recipe {
        kernels: &agenda.kernels,
        shuffle_up,
        debug_info: agenda.settings.debug_info,
    };
    let cases = || {
        batch
            .iter()
            .flat_map(|group| group.cases.iter().map(|case| (&group.work, case)))
    };
    let codes = |case: &Case| case.codes.clone().unwrap_or_default();
    let jobs: Vec<_> = cases()
        .flat_map(|(work, case)| {
            codes(case)
                .into_iter()
                .map(|code| recipe.job(work, code, work.id(&case.name)))
        })
        .collect();
    let mut modules = builder.build(&jobs).into_iter().zip(jobs);
    builder.tools.workers.stop.check()?;

    let mut all = Vec::new();
    for (work, case) in cases() {
        let (mut record, mut candidates) = (blank_record(work, case, agenda), Vec::<Built>::new());
        for (code, (module, job)) in codes(case).into_iter().zip(&mut modules) {
            let usable = match (module, code) {
                (
                    Err(error @ (BuildError::Source(_) | BuildError::ForeignResources(_))),
                    Code::Custom(index),
                ) => {
                    let path = agenda.kernels[index].path.display();
                    let hint = "\nThe file must define `void custom_scan(inout Element items[ITEMS], uint lane)`.";
                    let hint = if error.to_string().contains("'custom_scan'") {
                        hint
                    } else {
                        ""
                    };
                    return Err(bad_input(format!(
                        "kernel {path} doesn't compile as {}:\n{error}{hint}",
                        job.label
                    )));
                }
                (Err(error), _) => Err(format!("the build failed: {error}")),
                (Ok(module), _) => inspect::check_support(&module.words, limits)
                    .map(|()| module)
                    .map_err(|why| why.to_string()),
            };
            match usable {
                Ok(module)
                    if candidates
                        .iter()
                        .any(|other| other.module.sha256 == module.sha256) => {}
                Ok(module) => {
                    let defines = code
                        .variant()
                        .map(|_| library_defines(work, code, shuffle_up))
                        .unwrap_or_default();
                    let defines = defines
                        .into_iter()
                        .map(|(name, value)| format!("{name}={value}"))
                        .collect();
                    candidates.push(Built {
                        code,
                        label: job.label,
                        defines,
                        module,
                    });
                }
                Err(reason) => record.reason = record.reason.or(Some(reason)),
            }
        }
        if !candidates.is_empty() {
            // A form that didn't build leaves the others to search, but shouldn't go unseen.
            record.warnings.extend(
                record
                    .reason
                    .take()
                    .map(|reason| format!("one form was left out; {reason}")),
            );
        }
        all.push((record, candidates));
    }
    Ok(all)
}

/// The entries of each group in a batch, with their pipelines made on all cores.
pub fn prepare(runner: &Runner, agenda: &Agenda, batch: &[Group]) -> Result<Vec<Vec<Entry>>> {
    let entry = |(mut record, candidates): (CaseRecord, Vec<Built>)| {
        let size = runner
            .limits
            .required_size(record.point.subgroup, record.point.workgroup)
            .unwrap_or_default();
        let subgroups = Subgroups {
            size,
            workgroup: record.point.workgroup,
        };
        let create = |built: Built| {
            (
                Pipeline::new(&runner.gpu, &built.label, &built.module.words, subgroups),
                built,
            )
        };
        let (mut kernels, mut refusal) = (Vec::new(), None);
        runner.stop.check()?;
        for (pipeline, built) in candidates.into_par_iter().map(create).collect::<Vec<_>>() {
            match pipeline {
                Ok(pipeline) => kernels.push(Kernel {
                    built,
                    pipeline,
                    cost: None,
                }),
                Err(error) if error.is_fatal() => return Err(error.into()),
                Err(error) => refusal = Some(error),
            }
        }
        if let Some(error) = refusal.filter(|_| kernels.is_empty()) {
            record.end(Status::Skipped, error);
        }
        Ok(Entry {
            record,
            kernels,
            module: None,
        })
    };
    let built = build(&runner.builder, &runner.limits, agenda, batch)?;
    let mut entries = built
        .into_par_iter()
        .map(entry)
        .collect::<Result<Vec<_>>>()?
        .into_iter();
    Ok(batch
        .iter()
        .map(|group| entries.by_ref().take(group.cases.len()).collect())
        .collect())
}
