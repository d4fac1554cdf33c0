//! The cases of one piece of work, and whether each can run.

use std::collections::BTreeMap;

use super::{candidates, sample};
use crate::model::axes::Work;
use crate::model::axes::values::{Compiler, Layout, Tune, Type};
use crate::model::case::Case;
use crate::model::case::code::Code;
use crate::model::case::kernel::KernelInfo;
use crate::model::device::Feature;
use crate::model::device::extension::STORAGE_OF_16_BITS;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::program::assumption::Assumption;
use crate::model::settings::{Mode, Settings};
use crate::workload;

/// The most loops in one submission, where each has dispatches of its own.
const MAX_SUBMITTED_LOOPS: u32 = 10_000;

/// What the machine offers a run.
pub struct Machine<'a> {
    pub limits: &'a Limits,
    /// The compilers that can't be used, each with the reason.
    pub missing: BTreeMap<Compiler, String>,
}

pub fn of(
    work: &Work,
    settings: &Settings,
    machine: &Machine,
    kernels: &[KernelInfo],
    mode: Mode,
) -> Vec<Case> {
    let check = |code, work: &Work| check(code, work, settings.loops, machine, mode);
    let tune = settings.tune.unwrap_or(Tune::Off);
    let mut cases = Vec::new();
    for &variant in &settings.variant {
        let codes = workload::of(work).candidates(variant, work, machine.limits);
        if tune == Tune::All && codes[0].form().is_some() {
            for (code, form) in codes.iter().filter_map(|&code| Some((code, code.form()?))) {
                cases.push(Case::new(
                    form.variant_name(),
                    vec![code],
                    check(code, work),
                ));
            }
            continue;
        }
        let mut runnable = codes.clone();
        runnable.retain(|&code| check(code, work).is_ok());
        // The last is the one that works in most places.
        let fallback = codes[codes.len() - 1];
        cases.push(match runnable.is_empty() {
            true => Case::new(variant.to_string(), vec![fallback], check(fallback, work)),
            false => Case::new(variant.to_string(), runnable, Ok(())),
        });
    }
    candidates::narrow(&mut cases, tune, mode);
    if matches!(mode, Mode::Validate | Mode::Simulate) {
        sample::forms(settings, work, &mut cases);
    }

    let mut supported = *work;
    if tries_partial_subgroup(work, settings, mode) {
        supported.workgroup = work.padded_workgroup();
    }
    for (index, kernel) in kernels.iter().enumerate() {
        let code = Code::Custom(index);
        let support = check(code, &supported).and_then(|()| kernel.check_support(work));
        cases.push(Case::new(kernel.name.clone(), vec![code], support));
    }
    cases
}

/// The ordered layout's loads are the library's, and need the workgroup that they were made for.
fn tries_partial_subgroup(work: &Work, settings: &Settings, mode: Mode) -> bool {
    mode == Mode::Simulate
        && work.layout != Layout::Ordered
        && !settings.assume.contains(&Assumption::FullSubgroups)
}

pub fn check(
    code: Code,
    work: &Work,
    loops: Option<u32>,
    machine: &Machine,
    mode: Mode,
) -> Result<(), Unsupported> {
    let (workload, limits) = (workload::of(work), machine.limits);
    if let Some(problem) = machine.missing.get(&work.compiler) {
        return Err(Unsupported::MissingCompiler(problem.to_owned()));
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
    check_type(work.ty, limits)?;
    let submits_loops = mode != Mode::Validate && !workload.outline().has_rounds();
    if submits_loops && loops > Some(MAX_SUBMITTED_LOOPS) {
        return Err(Unsupported::TooManyScans(MAX_SUBMITTED_LOOPS));
    }
    workload.check_support(code, work, limits)
}

fn check_type(ty: Type, limits: &Limits) -> Result<(), Unsupported> {
    limits.require(match ty {
        Type::U64 => &[Feature::Int64],
        Type::U16 => &[Feature::Int16],
        Type::F16 => &[Feature::Float16, Feature::Int16],
        _ => &[],
    })?;
    if ty.is_16_bit() {
        limits.require_extension(STORAGE_OF_16_BITS)?;
    }
    Ok(())
}
