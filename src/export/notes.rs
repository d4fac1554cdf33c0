//! What an exported scan says of itself: where it won, and how it differs from what ran.

use super::comment::Paragraph;
use super::options::HeadSource;
use super::pick::Picked;
use super::subject::Export;
use crate::model::axes::Axis;
use crate::model::axes::values::{
    Compiler, Language, Layout, Op, Optimize, Scan, Scope, Type, Variant,
};
use crate::model::case::code::Code;
use crate::model::case::form::{Across, Form, Lanes};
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
        _ if picked.work.op == Op::Affine => false,
        Code::Native | Code::Scheduled(Variant::Native, _) => true,
        code => code.form().is_some_and(|form| form.lanes == Lanes::Native),
    }
}

fn uses_arithmetic(picked: &Picked) -> bool {
    let Picked { work, code, .. } = picked;
    match code {
        _ if work.op == Op::Affine => false,
        Code::Native if work.has_segments() => true,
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
    let ran = picked.case.form.as_deref().and_then(Form::from_name);
    if let Some(built) = ran.map(Form::as_built).filter(|&built| Some(built) != ran) {
        notes.push(format!(
            "This is {}, and not the form that ran, which NVIDIA's driver can miscompile. Run the case again to time this one.",
            built.name()
        ));
    } else if export.results.about.version != env!("CARGO_PKG_VERSION") {
        notes.push("This is the same form from another version's library. Run the case again to time this one.".into());
    }
    let theirs = export.compiler();
    if !picked.has_subgroups {
        notes.push(
            "It gives the results of the case that ran, in a form that no run checks or times."
                .into(),
        );
    } else if theirs != work.compiler {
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
    if export.is_wgsl() && picked.has_subgroups {
        notes.extend(stand_in(picked));
    }
    if work.items > 1 && work.layout != Layout::Ordered && picked.has_subgroups {
        notes.push(format!(
            "The case had {} loads and stores. The library's own are --layout ordered.",
            work.layout
        ));
    }
    let is_native_scan = scans_natively(picked) && !work.reduces_lanes();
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
    if picked.options.struct_words.is_some() {
        notes.push("This is the case's form around your struct, with which it was neither checked nor timed.".into());
    }
    if picked
        .head_source()
        .is_some_and(|source| source != HeadSource::Bits)
    {
        notes.push("The case took its heads from bits, and was timed so.".into());
    }
    if work.ty.is_float() && work.op.is_idempotent() && work.scan == Scan::Exclusive {
        notes.push(match work.has_segments() {
            true => "The first result of a segment is the furthest finite float, not an infinity."
                .into(),
            false => "The first result is the furthest finite float, not an infinity.".into(),
        });
    }
    if work.may_round()
        && work.has_segments()
        && work.scan == Scan::Reduce
        && work.scope != Scope::Subgroup
    {
        notes.push(
            "The elements of a segment that spans subgroups may get its total rounded differently."
                .into(),
        );
    }
    if (work.op, work.ty) == (Op::Plus, Type::F16) {
        notes.push("It adds in 16 bits, which count whole numbers only up to 2,048.".into());
    }
    if work.op == Op::Plus && work.ty.is_float() && !work.scan.reduces() {
        notes.push(
            "Lanes add in different orders, so a sum of non-negative terms can fall by a rounding error. \
             To sample from it, follow it with an inclusive max scan."
                .into(),
        );
    }
    notes.into_iter().map(|note| ("Note", note)).collect()
}

/// For what the case had and WGSL lacks.
fn stand_in(picked: &Picked) -> Option<String> {
    let work = &picked.work;
    let has_one_total = work.scan == Scan::Total && !work.has_segments();
    if picked.has_partition() {
        Some("WGSL has no partition instruction, so ballots stand in.".into())
    } else if has_one_total && work.compiler != Compiler::Wgsl {
        Some("WGSL has no fence between workgroups, so this takes two dispatches where the case took one.".into())
    } else if scans_natively(picked)
        && !work.reduces_lanes()
        && work.op.is_scan()
        && !work.op.has_wave_prefix()
    {
        Some(format!(
            "WGSL has no native {} scan, so shuffles stand in.",
            work.op
        ))
    } else {
        None
    }
}

/// What the shader has to define for a struct, for a predicate, and for segments.
pub fn left_to_the_shader(export: &Export) -> Vec<Paragraph> {
    let Export { name, picked, .. } = export;
    let mut all = Vec::new();
    if let Some(words) = picked.options.struct_words {
        let laws = match picked.options.commutes {
            true => "associative, and must commute",
            false => "associative, and need not commute: `a` comes first",
        };
        all.push((
            "Struct",
            format!(
                "Before the include, define SGB_STRUCT_TYPE as your struct, whose name starts with a capital, and SGB_COMBINE(a, b) and SGB_IDENTITY as \
                 its operator, which must be {laws}. SGB_PACK(value, words) stores a struct in a uint[{words}], and \
                 SGB_UNPACK(words) gives it again."
            ),
        ));
    }
    if picked.work.op == Op::Compact {
        let keeps = "The elements whose lowest bit is set. For others, define SGB_KEEP(value) before the include.";
        all.push(("Keeps", keeps.into()));
    }
    let heads = match picked.work.scope {
        Scope::Device => "A segment starts at element 0, and wherever one of these says. SGB_READ_HEADS(word) gives a \
             bit for each of 32 elements, from the lowest. SGB_READ_OFFSET(segment) gives the starts of \
             SGB_SEGMENT_COUNT segments, which never fall. SGB_READ_KEY(index) gives a uint that changes at each \
             start. SGB_ROW_LENGTH is the length of every segment."
            .into(),
        _ => format!(
            "`heads` has a bool for each item, and a segment starts at each that is true. To load them with \
             {name}_load_heads, define SGB_READ_HEADS(word), with a bit for each of 32 elements from the lowest."
        ),
    };
    all.extend(picked.work.has_segments().then_some(("Segments", heads)));
    all
}
