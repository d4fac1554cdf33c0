//! Axes and device limits in; cases, and skips with their reasons, out.

pub mod axes;
pub mod case;
pub mod count;
pub mod forms;
pub mod limits;
pub mod settings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use anyhow::Result;

use crate::error::bad_input;
use axes::{Compiler, Tune, Type, Variant};
use case::{Case, Code, Group, Work};
use limits::{Feature, Limits};
use settings::Settings;

pub const MAX_CASES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    Time,
    Validate,
    Capture,
    Compile,
}

/// What the machine offers a run.
pub struct Machine<'a> {
    pub limits: &'a Limits,
    /// Why DXC can't be used.
    pub dxc_problem: Option<&'a str>,
}

/// Fills in the defaults that depend on the machine, and drops repeated values.
pub fn resolve(settings: &Settings, machine: &Machine, mode: Mode) -> Settings {
    fn list<T: PartialEq + Copy>(values: &mut Vec<T>, default: &[T]) {
        let given = if values.is_empty() {
            default.to_vec()
        } else {
            std::mem::take(values)
        };
        for value in given {
            if !values.contains(&value) {
                values.push(value);
            }
        }
    }
    let limits = machine.limits;
    let widths: Vec<_> = limits.widths.iter().map(|width| width.runs).collect();
    let compiler = if machine.dxc_problem.is_none() {
        Compiler::Dxc
    } else {
        Compiler::Shaderc
    };
    let mut s = settings.clone();
    list(&mut s.op, &[]);
    list(&mut s.scan, &[]);
    list(&mut s.variant, &[]);
    list(&mut s.items, &[]);
    list(&mut s.layout, &[]);
    list(&mut s.input, &[]);
    list(&mut s.scope, &[]);
    list(&mut s.ty, &[]);
    list(&mut s.optimize, &[]);
    list(&mut s.workgroup, &[limits.max_workgroup.min(256)]);
    list(&mut s.subgroup, &widths);
    list(&mut s.compiler, &[compiler]);
    s.elements.get_or_insert(match (limits.is_cpu, mode) {
        (true, _) => 1 << 16,
        (false, Mode::Validate) => 1 << 20,
        (false, _) => 1 << 24,
    });
    // A CPU's timings can't say which form a GPU likes, and its pipelines are slow to build.
    s.tune.get_or_insert(if limits.is_cpu {
        Tune::Off
    } else {
        Tune::Search
    });
    s.seed = Some(s.seed());
    s
}

fn too_many(cases: usize) -> anyhow::Error {
    bad_input(format!(
        "the axes give at least {cases} cases, and the limit is {MAX_CASES}: split the run"
    ))
}

/// The size of the axes' product, or the refusal of one that is too large. An axis that
/// isn't resolved yet counts as one value.
pub fn count_comparisons(s: &Settings) -> Result<usize> {
    fn distinct<T: Ord>(values: &[T]) -> usize {
        values.iter().collect::<BTreeSet<_>>().len().max(1)
    }
    let comparisons = [
        distinct(&s.scope),
        distinct(&s.op),
        distinct(&s.scan),
        distinct(&s.ty),
        distinct(&s.layout),
        distinct(&s.input),
        distinct(&s.compiler),
        distinct(&s.subgroup),
        distinct(&s.items),
        distinct(&s.workgroup),
        distinct(&s.optimize),
    ]
    .into_iter()
    .fold(1, usize::saturating_mul);
    let planned = s
        .sample
        .map_or(comparisons, |sample| comparisons.min(sample as usize));
    match planned.saturating_mul(distinct(&s.variant) + s.kernel.len()) {
        cases if cases > MAX_CASES => Err(too_many(cases)),
        _ => Ok(comparisons),
    }
}

/// Every comparison that resolved settings ask for. `kernels` names the user's own variants.
pub fn plan(
    settings: &Settings,
    machine: &Machine,
    kernels: &[String],
    mode: Mode,
) -> Result<Vec<Group>> {
    let s = settings;
    // Floyd's sampling, which never lists a product that may be huge. Without --sample it takes all.
    let comparisons = count_comparisons(s)?;
    let (mut rng, mut chosen) = (fastrand::Rng::with_seed(s.seed()), BTreeSet::new());
    for last in
        s.sample
            .map_or(0, |sample| comparisons.saturating_sub(sample as usize))..comparisons
    {
        if !chosen.insert(rng.usize(..=last)) {
            chosen.insert(last);
        }
    }
    let group = |index| {
        let work = nth_work(s, index);
        Group {
            cases: cases_of(&work, s, machine, kernels, mode),
            work,
        }
    };
    let groups: Vec<_> = chosen.into_iter().map(group).collect();
    match groups.iter().map(|group| group.cases.len()).sum() {
        cases if cases > MAX_CASES => Err(too_many(cases)),
        _ => Ok(groups),
    }
}

/// One point of the axes' product. The axes that share a front end vary fastest.
fn nth_work(s: &Settings, mut index: usize) -> Work {
    fn next<T: Copy>(index: &mut usize, values: &[T]) -> T {
        let value = values[*index % values.len()];
        *index /= values.len();
        value
    }
    let index = &mut index;
    let optimize = next(index, &s.optimize);
    let workgroup = next(index, &s.workgroup);
    let items = next(index, &s.items);
    let subgroup = next(index, &s.subgroup);
    let compiler = next(index, &s.compiler);
    let input = next(index, &s.input);
    let layout = next(index, &s.layout);
    let ty = next(index, &s.ty);
    let scan = next(index, &s.scan);
    let op = next(index, &s.op);
    let scope = next(index, &s.scope);
    let elements = s.elements.unwrap_or(1).next_multiple_of(workgroup * items);
    Work {
        scope,
        op,
        scan,
        ty,
        items,
        workgroup,
        subgroup,
        layout,
        input,
        compiler,
        optimize,
        elements,
    }
}

fn cases_of(
    work: &Work,
    s: &Settings,
    machine: &Machine,
    kernels: &[String],
    mode: Mode,
) -> Vec<Case> {
    let limits = machine.limits;
    let blocked = obstacle(work, machine, mode);
    let single = |name: String, code: Code| {
        let why = blocked
            .clone()
            .or_else(|| forms::obstacle(code, work, limits));
        Case {
            name,
            codes: why.map_or_else(|| Ok(vec![code]), Err),
        }
    };
    let mut cases = Vec::new();
    for variant in &s.variant {
        let name = variant.to_string();
        match variant {
            Variant::Native => cases.push(single(name, Code::Native)),
            Variant::Emulated => cases.push(single(name, Code::Emulated)),
            Variant::Tuned => {
                let forms = forms::candidates(work, limits);
                match (forms.first(), s.tune) {
                    // No form runs only where the emulated scan can't, and for its reason.
                    (None, _) => cases.push(single(name, Code::Emulated)),
                    (_, Some(Tune::All)) => {
                        let each = |&form: &forms::Form| {
                            single(format!("tuned.{}", form.name()), Code::Tuned(form))
                        };
                        cases.extend(forms.iter().map(each));
                    }
                    (_, Some(Tune::Search)) if blocked.is_none() && mode != Mode::Compile => {
                        cases.push(Case {
                            name,
                            codes: Ok(forms.into_iter().map(Code::Tuned).collect()),
                        });
                    }
                    (Some(&first), _) => cases.push(single(name, Code::Tuned(first))),
                }
            }
        }
    }
    cases.extend(
        kernels
            .iter()
            .enumerate()
            .map(|(index, name)| single(name.clone(), Code::Custom(index))),
    );
    cases
}

/// Why no variant can do this work.
fn obstacle(work: &Work, machine: &Machine, mode: Mode) -> Option<String> {
    let limits = machine.limits;
    if work.ty == Type::F32 && work.op.needs_integers() {
        return Some(format!("{} is not defined for f32", work.op));
    }
    if let (Compiler::Dxc, Some(problem)) = (work.compiler, machine.dxc_problem) {
        return Some(problem.to_owned());
    }
    if let Err(why) = limits.hold(work.subgroup, work.workgroup) {
        return Some(why);
    }
    if mode == Mode::Time && !limits.timestamps {
        return Some("the device has no timestamps; --validate still works".into());
    }
    if mode != Mode::Compile && work.bytes() > limits.max_buffer_bytes {
        return Some(format!(
            "the elements take {} MiB, and a storage buffer on this device holds {} MiB; lower --elements",
            work.bytes().div_ceil(1 << 20),
            limits.max_buffer_bytes >> 20
        ));
    }
    if limits.grid(work.groups())[1] > limits.max_groups[1] {
        return Some(format!(
            "{} workgroups don't fit one dispatch; lower --elements",
            work.groups()
        ));
    }
    limits.lack((work.ty == Type::U64).then_some(Feature::Int64).as_slice())
}
