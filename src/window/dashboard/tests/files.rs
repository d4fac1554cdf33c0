//! Opening, saving and exporting, by typed paths and by dialogs.

use std::fs;
use std::path::Path;

use super::*;
use crate::model::axes::values::{Compiler, Scan};
use crate::testing::situations_run;
use crate::window::dashboard::file_kinds::Format;

fn enter_path(ui: &mut Ui, menu: &str, path: impl ToString) -> Option<Action> {
    click(ui, menu);
    type_text(ui, path);
    enter(ui)
}

/// The test stands in for the desktop's dialog.
fn browse(ui: &mut Ui, menu: &str, task: FileTask, chosen: Option<&Path>) {
    click(ui, menu);
    assert_eq!(click(ui, "Browse…"), Some(Action::OpenDialog(task)));
    tell(ui, [Update::DialogClosed(task, chosen.map(Into::into))]);
}

#[test]
fn a_saved_run_opens_under_its_own_device_and_a_run_under_way_leaves_it_alone() {
    let (mut ui, folder) = (opened(Kind::Cpu), tempfile::tempdir().unwrap());
    let path = folder.path().join("from the lab.json");
    fs::write(&path, situations_run().to_json().unwrap()).unwrap();
    let mut updates = beginning(12);
    tell(&mut ui, updates.by_ref().take(6));

    enter_path(&mut ui, "Open run…", format!(" \"{}\" ", path.display()));
    assert_eq!(click(&mut ui, "Discard it and open"), Some(Action::Stop));
    let (results, error) = (Some(Box::new(saved_run())), None);
    tell(&mut ui, updates.chain([Update::Ended { results, error }]));
    for text in [
        "NVIDIA H100",
        "from the lab.json",
        "Ship tuned",
        "18 passed",
    ] {
        assert!(shows(&ui, text), "{text}");
    }
    assert!(!shows(&ui, "is a CPU") && !shows(&ui, "Stale"));

    tell(&mut ui, beginning(1));
    assert!(shows(&ui, "is a CPU") && !shows(&ui, "H100"));
}

#[test]
fn an_unsaved_run_stays_until_it_is_saved_or_discarded() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    let [other, own] = ["other.json", "own.json"].map(|name| folder.path().join(name));
    fs::write(&other, situations_run().to_json().unwrap()).unwrap();
    assert_eq!(enter_path(&mut ui, "Open run…", other.display()), None);
    assert!(shows(&ui, "This run isn't saved") && shows(&ui, "12 passed"));
    click(&mut ui, "Cancel");
    assert!(!shows(&ui, "This run isn't saved") && shows(&ui, "12 passed"));

    enter_path(&mut ui, "Open run…", other.display());
    enter_path(&mut ui, "Save…", own.with_extension("csv").display());
    assert!(shows(&ui, "12 passed"));
    enter_path(&mut ui, "Save…", own.display());
    assert_eq!(<Results>::load(&own).unwrap(), saved_run());
    assert!(shows(&ui, "18 passed"));

    // Neither a run from a file nor one that --json has is asked about.
    for _ in 0..2 {
        let asked = enter_path(&mut ui, "Open run…", own.display());
        assert_eq!(asked, Some(Action::Stop));
        ui.state_mut().set_runs_are_saved(true);
        tell(&mut ui, beginning(3));
    }
}

#[test]
fn a_file_that_is_no_run_is_named_and_the_results_stay() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    let path = folder.path().join("run.json");
    for (text, why) in [
        ("id,status", "not what --json writes"),
        (r#"{"format": 1, "cases": []}"#, "it has no cases"),
    ] {
        fs::write(&path, text).unwrap();
        browse(&mut ui, "Open run…", FileTask::OpenRun, Some(&path));
        assert!(shows(&ui, why) && shows(&ui, "12 passed"), "{why}");
    }
    click(&mut ui, "Dismiss");
    assert!(!shows(&ui, "it has no cases"));
}

#[test]
fn a_typed_path_picks_the_format_and_never_replaces_a_file() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    let read = |name: &str| fs::read_to_string(path(name)).unwrap();
    for name in ["run", "run.CSV", "run.html", "run.json", ""] {
        enter_path(&mut ui, "Save…", path(name).display());
    }
    for name in ["run.json", "run-2.json", "subgroup-bench.json"] {
        assert_eq!(<Results>::load(&path(name)).unwrap(), saved_run());
    }
    assert!(read("run.csv").lines().count() == 13 && read("run.html").contains("<svg"));
    enter_path(&mut ui, "Save…", path("absent/run").display());
    assert!(shows(&ui, "there is no folder"));

    enter_path(&mut ui, "Baseline…", path("run.json").display());
    assert!(shows(&ui, "vs baseline"));
    enter_path(&mut ui, "Save…", path("both.html").display());
    assert!(read("both.html").contains("These 2 runs"));
    click(&mut ui, "Baseline: run.json");
    click(&mut ui, "Remove the baseline");
    assert!(!shows(&ui, "vs baseline"));
}

#[test]
fn dialogs_choose_the_file_to_save_and_the_baseline() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    let path = folder.path().join("run.json");
    fs::write(&path, "the dialog asked about this").unwrap();
    browse(&mut ui, "Save…", FileTask::Save(Format::Json), Some(&path));
    for (chosen, shown) in [(None, "type the path"), (Some(&*path), "vs baseline")] {
        browse(&mut ui, "Baseline…", FileTask::Baseline, chosen);
        assert!(shows(&ui, shown), "{shown}");
    }
    for is_first in [true, false] {
        click(&mut ui, "Open run…");
        assert_eq!(click(&mut ui, "Browse…").is_some(), is_first);
    }
}

#[test]
fn an_opened_kernel_runs_on_the_cases_that_it_names() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    let path = folder.path().join("mine.comp");
    assert_eq!(enter_path(&mut ui, "Open kernel…", path.display()), None);
    assert!(shows(&ui, "mine.comp: No such file") && ui.state().settings.kernel.is_empty());

    fs::write(&path, "// subgroup-bench: --scan reduce --items 2").unwrap();
    let asked = enter_path(&mut ui, "Open kernel…", path.display());
    assert_eq!(asked, Some(Action::Run(Mode::Time)));
    browse(&mut ui, "Open kernel…", FileTask::OpenKernel, Some(&path));
    let Settings { axes, kernel, .. } = &ui.state().settings;
    assert_eq!((&*axes.scan, &*axes.items), (&[Scan::Reduce][..], &[2][..]));
    assert!(axes.compiler.contains(&Compiler::Glsl) && *kernel == [path]);
    click(&mut ui, "Remove");
    assert!(ui.state().settings.kernel.is_empty());
}

#[test]
fn export_writes_the_advised_scan_of_an_opened_run_and_names_a_bad_name() {
    let (mut ui, folder) = (opened(Kind::Cpu), tempfile::tempdir().unwrap());
    let (name, results) = ("run.json".into(), situations_run());
    ui.state_mut().open(RunFile { name, results });
    ui.run();
    click(&mut ui, "4 items");
    let task = FileTask::ChooseExportFolder;
    browse(&mut ui, "Export…", task, Some(folder.path()));
    ui.state_mut().export.name = "my scan".into();
    click(&mut ui, "GLSL");
    click(&mut ui, "Write the files");
    assert!(shows(&ui, "ASCII letter"));
    ui.state_mut().export.name = "offsets".into();
    enter(&mut ui);
    let header = fs::read_to_string(folder.path().join("offsets.glsl")).unwrap();
    assert!(header.contains(&situations_run().cases[5].id) && header.contains("// Won"));
    assert!(shows(&ui, "offsets.glsl"));
}

#[test]
fn export_starts_from_the_language_that_ran_and_forgets_another_runs_files() {
    let (mut run, folder) = (situations_run(), tempfile::tempdir().unwrap());
    for case in &mut run.cases {
        case.point.compiler = "slang".into();
    }
    let mut ui = showing(run);
    enter_path(&mut ui, "Export…", folder.path().display());
    assert!(folder.path().join("my_scan.slang").exists() && shows(&ui, "Wrote"));
    let (name, results) = ("run.json".into(), situations_run());
    ui.state_mut().open(RunFile { name, results });
    ui.run();
    click(&mut ui, "Export…");
    assert!(shows(&ui, "Write the files") && !shows(&ui, "Wrote"));
}
