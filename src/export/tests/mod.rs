mod rig;
mod simulated;
mod sorts;

use super::*;
use crate::model::axes::values::Language;
use crate::model::outcome::Status;
use crate::results::file::Results;
use crate::results::record::CaseRecord;
use crate::testing::saved_run;

const WINNER: &str = "subgroup-plus-inclusive-u32-i4-w256-s32-strided-buffer-dxc-tuned";

/// The header of the saved run's winner, or the error, after an edit to the run and that case.
fn exported(edit: impl FnOnce(&mut Results, usize), language: Language) -> Result<String, String> {
    let mut run = saved_run();
    let index = run.cases.iter().position(|case| case.id == WINNER).unwrap();
    edit(&mut run, index);
    let picked = Picked::from(&run, Some(WINNER)).map_err(|error| error.to_string())?;
    let name = "offsets".parse().unwrap();
    let export = Export {
        results: &run,
        picked: &picked,
        name: &name,
        language,
    };
    let [(_, scan), _] = export.shaders().map_err(|error| error.to_string())?;
    Ok(scan)
}

fn after(edit: impl FnOnce(&mut CaseRecord)) -> Result<String, String> {
    exported(|run, index| edit(&mut run.cases[index]), Language::Hlsl)
}

/// The comments as one line.
fn prose(header: &str) -> String {
    let words = header.split_whitespace().filter(|&word| word != "//");
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_header_of_a_winner_from_the_first_release() {
    insta::assert_snapshot!(after(|_| {}).unwrap());
}

#[test]
fn only_a_built_in_scan_that_passed_is_exported() {
    let refusal = |edit: fn(&mut CaseRecord)| after(edit).unwrap_err();
    assert!(refusal(|case| case.status = Status::Fail).contains("failed"));
    assert!(refusal(|case| case.status = Status::Skipped).contains("skipped"));
    assert!(refusal(|case| case.defines.clear()).contains("kernel file"));
    assert!(refusal(|case| case.point.op = "later".into()).contains("this version"));
    assert!(refusal(|case| case.form = Some("masked.later".into())).contains("this version"));
}

#[test]
fn a_saved_form_that_the_library_no_longer_builds_names_its_stand_in() {
    let header = |form: &str| {
        let edit = |run: &mut Results, index: usize| {
            let case = &mut run.cases[index];
            (case.point.scope, case.form) = ("workgroup".into(), Some(form.into()));
        };
        prose(&exported(edit, Language::Glsl).unwrap())
    };
    let old = header("predicated.total_first.native");
    assert!(old.contains("This is predicated.total_first.tree, and not the form that ran"));
    assert!(!old.contains("subgroup_arithmetic"));
    assert!(!header("masked.total_first.native").contains("not the form that ran"));
}

#[test]
fn a_loser_or_an_untimed_case_is_not_called_a_winner() {
    let slow = after(|case| case.samples_ns.iter_mut().for_each(|ns| *ns *= 9)).unwrap();
    assert!(prose(&slow).contains("and did not win. Verdict ship emulated"));
    let noisy = after(|case| case.samples_ns = vec![1, 1, 1, 1, 9_000_000, 9_000_000, 9_000_000]);
    assert!(prose(&noisy.unwrap()).contains("Led on NVIDIA"));
    let untimed = after(|case| case.samples_ns.clear()).unwrap();
    assert!(prose(&untimed).contains("and not timed") && !untimed.contains("Won"));
}

#[test]
fn only_a_case_that_ran_on_a_device_is_said_to_have() {
    for (mode, said) in [
        ("compile", "and never run"),
        ("simulate", "It has run on no device"),
    ] {
        let header = exported(|run, _| run.about.mode = mode.into(), Language::Glsl).unwrap();
        assert!(
            prose(&header).contains(said) && !header.contains("H100"),
            "{mode}"
        );
    }
}

#[test]
fn a_case_that_no_run_could_have_had_is_refused() {
    for edit in [
        (|case| case.point.workgroup = 8) as fn(&mut CaseRecord),
        |case| case.point.values = "u32".into(),
        |case| case.point.in_place = "on".into(),
        |case| case.point.active = "return".into(),
        |case| case.form = Some("ballots".into()),
    ] {
        let error = after(edit).unwrap_err();
        assert!(
            error.contains("this version") || error.contains("not one that the library has"),
            "{error}"
        );
    }
}

#[test]
fn it_says_where_the_export_is_not_what_ran() {
    let other = exported(|_, _| {}, Language::Slang).unwrap();
    assert!(prose(&other).contains("The case was built by --compiler dxc. --compiler slang"));
    assert!(prose(&other).contains("from another version's library"));
    let current = |run: &mut Results, _| run.about.version = env!("CARGO_PKG_VERSION").into();
    assert!(
        !exported(current, Language::Hlsl)
            .unwrap()
            .contains("another version")
    );
}

#[test]
fn a_device_without_relative_shuffles_keeps_that_setting() {
    let header = after(|case| case.defines.push("SCAN_SHUFFLE_UP=0".into())).unwrap();
    let uses_them =
        |header: &str| ["SHUFFLE_RELATIVE", "ext_instruction(347)"].map(|it| header.contains(it));
    assert_eq!(uses_them(&header), [false; 2]);
    assert_eq!(uses_them(&after(|_| {}).unwrap()), [true; 2]);
}

#[test]
fn text_from_the_file_stays_in_the_comment() {
    let edit = |run: &mut Results, _| {
        run.about.device.as_mut().unwrap().name = "a\n#error b\\".repeat(30);
        run.about.started_unix = u64::MAX;
    };
    let header = exported(edit, Language::Hlsl).unwrap();
    let code = |header: &str| {
        header
            .lines()
            .filter(|line| !line.starts_with("//"))
            .count()
    };
    assert!(!header.contains('\\'));
    assert_eq!(code(&header), code(&after(|_| {}).unwrap()));
}
