//! What an exported scan says of itself: where it won, and what it needs.

use super::Picked;
use crate::model::axes::{Axis, Work};
use crate::model::case::Code;
use crate::model::form::{Across, Lanes};
use crate::model::notice::CPU_WARNING;
use crate::model::settings::Mode;
use crate::model::values::{Compiler, Language, Layout, Op, Optimize, Scan, Scope, Type, Variant};
use crate::report::answer::{self, QUESTION};
use crate::report::facts;
use crate::report::results::Results;

/// Paragraphs, each with its label.
pub fn of(results: &Results, picked: &Picked, language: Language) -> Vec<(&'static str, String)> {
    let Picked { case, work, .. } = picked;
    let what = [&QUESTION[..], &[case.point.swept_axis()]].concat();
    let form = case.form.as_ref().map(|form| format!(", form {form}"));
    let mut notes = vec![("Scan", case.point.describe(&what))];
    notes.extend(provenance(results, picked, &what));
    notes.extend([
        ("Case", case.id.clone() + &form.unwrap_or_default()),
        ("Needs", needs(picked)),
        ("Compile", flags(work, language)),
    ]);
    if language == Language::Hlsl {
        let size = work.subgroup;
        let flags =
            format!("dxc -T cs_6_6 -E main, with [WaveSize({size})]. It has not run there.");
        notes.push(("D3D12", flags));
    }
    let differences = differences(results, picked, language).into_iter();
    notes.extend(
        differences
            .chain(caveats(picked))
            .map(|note| ("Note", note)),
    );
    notes
}

fn provenance(results: &Results, picked: &Picked, what: &[Axis]) -> Vec<(&'static str, String)> {
    let (about, case) = (&results.about, picked.case);
    let when = facts::when(about);
    let Some(device) = &about.device else {
        return vec![("Built", format!("on {when}, and never run."))];
    };
    let place = format!("on {} ({}) on {when}", device.name, device.driver);

    let questions = answer::questions(&results.cases).into_iter();
    let mut answers = questions.flat_map(|question| question.answers);
    let answer = answers.find(|answer| answer.case.point.values(what) == case.point.values(what));
    let mut notes = match answer {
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

fn needs(picked: &Picked) -> String {
    let Picked { case, work, code } = picked;
    let workgroup = work.scheduled(code.schedule()).workgroup;
    let arithmetic = if uses_arithmetic(picked) {
        "arithmetic, "
    } else {
        ""
    };
    let wide = match work.ty {
        Type::U64 if uses_arithmetic(picked) => "; shaderInt64 and shaderSubgroupExtendedTypes",
        Type::U64 => "; shaderInt64",
        _ => "",
    };
    let lanes = answer::needs_of_lanes(&case.point);
    let size = match work.scope {
        Scope::Subgroup => "",
        Scope::Workgroup | Scope::Device => {
            "The workgroup must be of this size, and reach the scan together. "
        }
    };
    format!(
        "{lanes}: set requiredSubgroupSize and REQUIRE_FULL_SUBGROUPS. It ran in workgroups of {workgroup}. \
         {size}Vulkan 1.1, with subgroup {arithmetic}ballots and shuffles{wide}."
    )
}

/// The compiler that this language's source goes through.
fn compiler(work: &Work, language: Language) -> Compiler {
    match language {
        Language::Hlsl if work.compiler == Compiler::Shaderc => Compiler::Shaderc,
        Language::Hlsl => Compiler::Dxc,
        Language::Glsl => Compiler::Glsl,
        Language::Slang => Compiler::Slang,
    }
}

/// As the front ends of src/shader call them.
fn flags(work: &Work, language: Language) -> String {
    let command = match compiler(work, language) {
        Compiler::Dxc => {
            "dxc -spirv -fspv-target-env=vulkan1.1 -fspv-extension=KHR -T cs_6_0 -E main -O0"
        }
        Compiler::Shaderc => "glslc -x hlsl -fshader-stage=compute --target-env=vulkan1.1",
        Compiler::Glsl => "glslc --target-env=vulkan1.1",
        Compiler::Slang => "slangc -target spirv -profile spirv_1_3 -entry main -stage compute -O0",
    };
    match work.optimize {
        Optimize::On => format!("{command}, and then spirv-opt -O."),
        Optimize::Off => format!("{command}, with no optimizer after it."),
    }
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
fn differences(results: &Results, picked: &Picked, language: Language) -> Vec<String> {
    let work = &picked.work;
    let mut notes = Vec::new();
    let theirs = compiler(work, language);
    if theirs != work.compiler {
        notes.push(format!(
            "It ran as --compiler {} built it. --compiler {theirs} checks and times this language.",
            work.compiler
        ));
    }
    if theirs == Compiler::Dxc && uses_arithmetic(picked) {
        notes.push(
            "Without -fspv-extension, DXC may declare a capability that only NVIDIA has. It was \
             removed from the module that ran."
                .into(),
        );
    }
    if theirs == Compiler::Slang && work.optimize == Optimize::On {
        notes.push("An old spirv-opt refuses Slang's OpSource, which the program blanks.".into());
    }
    if work.items > 1 && work.layout != Layout::Ordered {
        notes.push(format!(
            "It ran with {} loads and stores. The library's own are --layout ordered.",
            work.layout
        ));
    }
    // Runs from before `active` was an axis are those whose modules were edited.
    let was_edited = !results.about.settings.contains_key("active");
    let is_native_scan = scans_natively(picked) && work.scan != Scan::Reduce;
    if work.compiler == Compiler::Shaderc && is_native_scan && was_edited {
        notes.push(
            "That run set the scan's kind in shaderc's SPIR-V. This source derives it instead, \
             for a subtraction or a shuffle more. Run it again to time that."
                .into(),
        );
    }
    if language == Language::Hlsl
        && is_native_scan
        && !work.op.has_wave_prefix()
        && work.op != Op::Compact
    {
        let op = work.op;
        notes.push(format!(
            "Only dxc -spirv has a native {op} scan in HLSL. Elsewhere, shuffles stand in."
        ));
    }
    notes
}

fn caveats(picked: &Picked) -> Vec<String> {
    let Picked { work, code, .. } = picked;
    let mut notes = Vec::new();
    let is_masked = code
        .form()
        .is_some_and(|form| matches!(form.lanes, Lanes::Predicated | Lanes::Masked));
    let adds_words = work.op.adds() && work.ty.is_integer_word() || work.op == Op::Compact;
    if is_masked && adds_words {
        notes.push(
            "The first lanes multiply an undefined value from a shuffle by zero, which SPIR-V \
             doesn't promise to be zero. Validate each driver that you ship on, or change \
             SGB_LANES below to SGB_LANES_SELECT."
                .into(),
        );
    }
    if work.ty == Type::F32 && work.op.is_idempotent() {
        notes.push("The identity is the furthest finite float, not an infinity.".into());
    }
    notes
}
