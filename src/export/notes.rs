//! What an exported scan says of itself: where it won, and how it differs from what ran.

use super::comment::Paragraph;
use super::pick::Picked;
use super::subject::Export;
use crate::model::axes::Axis;
use crate::model::axes::values::{
    Compiler, Language, Layout, Op, Optimize, Scan, Scope, Type, Variant,
};
use crate::model::case::code::Code;
use crate::model::case::form::{Across, Lanes};
use crate::model::outcome::notice::CPU_WARNING;
use crate::model::settings::Mode;
use crate::results::answer::{self, QUESTION};
use crate::results::file::Results;
use crate::view::facts;

pub fn provenance(export: &Export) -> Vec<Paragraph> {
    let case = export.picked.case;
    let what = [&QUESTION[..], &[case.point.swept_axis()]].concat();
    let form = case.form.as_ref().map(|form| format!(", form {form}"));
    let label = if export.picked.sorts() {
        "Sort"
    } else {
        "Scan"
    };
    let mut notes = vec![(label, case.point.describe(&what))];
    notes.extend(outcome(export.results, export.picked, &what));
    notes.push(("Case", case.id.clone() + &form.unwrap_or_default()));
    notes
}

fn outcome(results: &Results, picked: &Picked, what: &[Axis]) -> Vec<Paragraph> {
    let (about, case) = (&results.about, picked.case);
    let when = facts::when(about);
    if about.is(Mode::Simulate) {
        return vec![(
            "Checked",
            format!("in the simulator alone, on {when}. It has run on no device."),
        )];
    }
    let Some(device) = about.device.as_ref().filter(|_| !about.is(Mode::Compile)) else {
        return vec![("Built", format!("on {when}, and never run."))];
    };
    let place = format!("on {} ({}) on {when}", device.name, device.driver);

    let questions = answer::questions(&results.cases).into_iter();
    let mut answers = questions.flat_map(|question| question.answers);
    let answer = answers.find(|answer| answer.case.point.values(what) == case.point.values(what));
    let mut notes = match answer {
        Some(answer) if !answer.has_verdict && case.speed().is_some() => {
            vec![(
                "Timed",
                format!("{place} beside another program, with no verdict."),
            )]
        }
        Some(answer) if answer.case.id == case.id => {
            let label = if answer.is_clear { "Won" } else { "Led" };
            vec![
                (label, format!("{place}.")),
                ("Verdict", answer.advice.sentence),
            ]
        }
        Some(answer) if case.speed().is_some() => vec![
            ("Timed", format!("{place}, and did not win.")),
            ("Verdict", answer.advice.sentence),
        ],
        _ if about.is(Mode::Capture) => vec![("Ran", format!("{place}."))],
        _ => vec![("Checked", format!("{place}, and not timed."))],
    };
    if device.is_cpu() && case.speed().is_some() {
        notes.push(("WARNING", CPU_WARNING.into()));
    }
    notes
}

fn scans_natively(picked: &Picked) -> bool {
    match picked.code {
        Code::Native | Code::Scheduled(Variant::Native, _) => true,
        code => code.form().is_some_and(|form| form.lanes == Lanes::Native),
    }
}

fn uses_arithmetic(picked: &Picked) -> bool {
    let Picked { work, code, .. } = picked;
    match code {
        Code::Native => work.op != Op::Ballot || work.scope == Scope::Workgroup,
        Code::Scheduled(variant, _) => *variant == Variant::Native,
        Code::Tuned(form) => form.lanes == Lanes::Native || form.across == Some(Across::Native),
        _ => false,
    }
}

/// Where what the user will get is not what ran.
pub fn remarks(export: &Export) -> Vec<Paragraph> {
    let Export {
        picked, language, ..
    } = *export;
    let work = &picked.work;
    let mut notes = Vec::new();
    if export.results.about.version != env!("CARGO_PKG_VERSION") {
        notes.push("This is the same form from another version's library. Run the case again to time this one.".into());
    }
    let theirs = export.compiler();
    if theirs != work.compiler {
        notes.push(format!(
            "The case was built by --compiler {}. --compiler {theirs} checks and times this language.",
            work.compiler
        ));
    }
    if theirs == Compiler::Dxc && uses_arithmetic(picked) {
        notes.push(
            "Without -fspv-extension, DXC may declare a capability that only NVIDIA has. It was \
             removed from the case's module."
                .into(),
        );
    }
    if theirs == Compiler::Slang && work.optimize == Optimize::On {
        notes.push("An old spirv-opt refuses Slang's OpSource, which the program blanks.".into());
    }
    if work.items > 1 && work.layout != Layout::Ordered {
        notes.push(format!(
            "The case had {} loads and stores. The library's own are --layout ordered.",
            work.layout
        ));
    }
    let is_native_scan = scans_natively(picked) && work.scan != Scan::Reduce;
    if language == Language::Hlsl
        && is_native_scan
        && !work.op.has_wave_prefix()
        && work.op.is_scan()
    {
        let op = work.op;
        notes.push(format!(
            "Only dxc -spirv has a native {op} scan in HLSL. Elsewhere, shuffles stand in."
        ));
    }
    if work.ty == Type::F32 && work.op.is_idempotent() && work.scan == Scan::Exclusive {
        notes.push("The first result is the furthest finite float, not an infinity.".into());
    }
    if (work.op, work.ty) == (Op::Plus, Type::F32) && work.scan != Scan::Reduce {
        notes.push(
            "Lanes add in different orders, so a sum of non-negative terms can fall by a rounding error. \
             To sample from it, follow it with an inclusive max scan."
                .into(),
        );
    }
    notes.into_iter().map(|note| ("Note", note)).collect()
}
