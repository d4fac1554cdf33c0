//! The comment at the top of each file: what it needs of WebGPU, and how to call it.

use indexmap::IndexSet;

use super::scan::{MOST_INVOCATIONS, MOST_SHARED_BYTES, SORTED_WORDS, Scan};
use crate::export::code::MOST_PASSING;
use crate::export::comment::{Paragraph, credit, paragraphs};
use crate::export::subject::Export;
use crate::export::{header, notes};
use crate::model::axes::values::{Active, Scope, Type};
use crate::shader::names::{code, words};

const DIAGNOSTIC: &str = "Its barriers pass WGSL's uniformity analysis. For its subgroup functions, and no others, \
                          that is turned off: it can't tell a branch that a whole subgroup takes.";

pub fn comment(export: &Export, scan: &Scan, example: &str) -> String {
    let mut all = notes::provenance(export);
    if !export.picked.has_subgroups {
        all.truncate(1);
    }
    all.extend([
        (
            "Needs",
            format!("{} {}", features(export), limits(export, scan)),
        ),
        ("Width", width(export)),
        ("Compile", compile(export)),
    ]);
    all.extend(
        export
            .picked
            .has_subgroups
            .then(|| ("Note", DIAGNOSTIC.into())),
    );
    all.extend(notes::remarks(export));
    all.extend(left_to_the_shader(export, &scan.code, example));
    all.extend(header::recipe(export));
    all.push(("Call", call(export)));
    paragraphs(all) + &credit()
}

fn features(export: &Export) -> &'static str {
    match (export.picked.has_subgroups, export.picked.work.ty) {
        (true, Type::F16) => {
            "WebGPU's features `subgroups` and `shader-f16`, and WGSL's `subgroup_id`; in wgpu, Features::SUBGROUP \
             and SHADER_F16."
        }
        (true, _) => {
            "WebGPU's feature `subgroups`, and WGSL's `subgroup_id`; in wgpu, Features::SUBGROUP."
        }
        (false, Type::F16) => "WebGPU's feature `shader-f16`; in wgpu, Features::SHADER_F16.",
        (false, _) => "No optional feature of WebGPU.",
    }
}

fn limits(export: &Export, scan: &Scan) -> String {
    let workgroup = export
        .picked
        .work
        .scheduled(export.picked.code.schedule())
        .workgroup;
    let bytes = scan.shared_bytes;
    let mut raised = Vec::new();
    if workgroup > MOST_INVOCATIONS {
        raised.push(format!(
            "maxComputeInvocationsPerWorkgroup and maxComputeWorkgroupSizeX of {workgroup}"
        ));
    }
    if bytes > MOST_SHARED_BYTES {
        raised.push(format!("maxComputeWorkgroupStorageSize of {bytes}"));
    }
    let sizes = format!("With {workgroup} invocations and {bytes} bytes of shared memory, it");
    let smaller = match export.picked.sorts() {
        true => format!(
            "--workgroup {MOST_INVOCATIONS} --items {}",
            SORTED_WORDS / export.picked.work.ty.words()
        ),
        false => format!(
            "--workgroup {}",
            MOST_INVOCATIONS.min(workgroup / bytes.div_ceil(MOST_SHARED_BYTES).next_power_of_two())
        ),
    };
    match raised.is_empty() {
        true => format!("{sizes} fits the default limits."),
        false => format!(
            "{sizes} is OVER THE DEFAULT LIMITS: ask for {}. Or run the case with {smaller}.",
            raised.join(", and ")
        ),
    }
}

fn width(export: &Export) -> String {
    let (picked, work) = (export.picked, &export.picked.work);
    let size = work.scheduled(picked.code.schedule()).workgroup;
    let lanes = work.subgroup;
    let width = match picked.has_subgroups {
        true => format!(
            "Right from 4 to 128 lanes, and made for {lanes}. It assumes invocation-order: that invocations fill \
             subgroups in the order of their index, and only the last is left partly empty."
        ),
        false => format!("Each {lanes} invocations act as a subgroup, through shared memory."),
    };
    let callers = match (work.scope, work.active) {
        (Scope::Subgroup, _) if !picked.has_subgroups => format!(
            "The workgroup may have up to {MOST_PASSING} invocations, and all must reach the scan together. Give \
             the identity to those with no work."
        ),
        (Scope::Subgroup, Active::All) => {
            "Call it with every lane active, in a workgroup of any size.".into()
        }
        (Scope::Subgroup, _) => {
            "Any lanes may call it, in a workgroup of any size. It scans those that arrive together.".into()
        }
        _ => format!("The workgroup must be {size} x 1 x 1, and reach it together."),
    };
    format!("{width} {callers}")
}

fn compile(export: &Export) -> String {
    let f16 = match export.picked.work.ty {
        Type::F16 => " Put `enable f16;` in front of both.",
        _ => "",
    };
    let join = format!("Join this file and your shader into one string.{f16}");
    match export.picked.has_subgroups {
        true => format!(
            "{join} A browser needs `enable subgroups;` in front, and wgpu refuses that. Where there are no \
             subgroups, take {} in place of this file.",
            export.file_without_subgroups()
        ),
        false => format!(
            "{join} It has the same functions as {}.wgsl, which is faster where there are subgroups.",
            export.name
        ),
    }
}

/// The names that the code uses and doesn't declare.
fn left_to_the_shader(export: &Export, text: &str, example: &str) -> Option<Paragraph> {
    let start = format!("{}_", export.name);
    let lines = || text.lines().map(code);
    let heads = lines().filter(|line| {
        ["fn ", "const ", "struct "]
            .iter()
            .any(|it| line.starts_with(it))
    });
    let declared: Vec<_> = heads.filter_map(|line| words(line).nth(1)).collect();
    // A member or a local may start as the export's name does.
    let is_defined = |word: &&str| {
        let starts = ["fn ", "struct ", "> "];
        word.starts_with(&start)
            && starts
                .iter()
                .any(|it| example.contains(&format!("{it}{word}")))
    };
    let used = lines().flat_map(words).filter(is_defined);
    let missing: IndexSet<_> = used.filter(|word| !declared.contains(word)).collect();
    let names = Vec::from_iter(missing).join(", ");
    let text = format!(
        "Your shader defines {names}, as {} does.",
        export.example_file()
    );
    (!names.is_empty()).then_some(("Defines", text))
}

fn call(export: &Export) -> String {
    let name = export.name;
    let heads = if export.picked.work.has_segments() {
        "heads, "
    } else {
        ""
    };
    let call = match export.picked.work.scope {
        Scope::Subgroup => format!("subgroup_scan(&items, {heads}lane)"),
        Scope::Workgroup => format!("workgroup_scan(&items, {heads}lane, workgroup)"),
        Scope::Device if export.picked.sorts() => {
            "device_sort(dispatch, group, lane, workgroup)".into()
        }
        Scope::Device => "device_scan(count, group, groups, phase, lane, workgroup)".into(),
    };
    format!(
        "Give the entry point the parameters `invocation: {name}_Invocation` and `workgroup: {name}_Workgroup`. Make \
         `lane` once, at its top, with {name}_lane(invocation, workgroup, one). Then call {name}_{call}. {} is the \
         rest of a whole shader.",
        export.example_file()
    )
}
