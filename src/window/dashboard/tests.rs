//! Clicks through the dashboard, with the test in the engine's place.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::model::device::Kind;
use crate::model::values::Op;
use crate::model::warning::{Warning, WarningKind};
use crate::testing::{device, saved_run, settings, situations_run};

type Ui = Harness<'static, Dashboard>;

fn opened(kind: Kind) -> Ui {
    let mut dashboard = Dashboard::new(settings(""));
    dashboard.apply(Update::Ready(Box::new(Machine {
        device: device("Test device", kind),
        tools: Tools {
            slang: Err("not here".into()),
            dxc: Ok("1.8".into()),
            spirv_tools: Ok("v2023.1".into()),
        },
    })));
    let mut ui = Harness::builder()
        .with_size([1280.0, 900.0])
        .build_ui_state(|ui, state: &mut Dashboard| state.show(ui), dashboard);
    style(&ui.ctx);
    ui.run();
    ui
}

fn tell(ui: &mut Ui, update: impl IntoIterator<Item = Update>) {
    update
        .into_iter()
        .for_each(|update| ui.state_mut().apply(update));
    ui.run();
}

/// The updates of a run, up to some of its cases.
fn beginning(cases: usize) -> impl Iterator<Item = Update> {
    let started = Update::Started(Box::new(Results {
        cases: Vec::new(),
        ..saved_run()
    }));
    let progress = Update::Progress {
        done: 0,
        total: 12,
        doing: "building kernels".into(),
    };
    let code = Listings {
        spirv: Some([0x0723_0203, 0x1_0300, 0, 1, 0, 0x2_0011, 1].into()),
        isa: Some("BB0:\n\ts_endpgm\n".into()),
    };
    let case = move |case| Update::Case(Box::new(case), code.clone());
    [started, progress]
        .into_iter()
        .chain(saved_run().cases.into_iter().take(cases).map(case))
}

fn finished() -> Ui {
    let mut ui = opened(Kind::Discrete);
    tell(
        &mut ui,
        beginning(12).chain([Update::Ended {
            results: Some(Box::new(saved_run())),
            error: None,
        }]),
    );
    ui
}

fn click(ui: &mut Ui, label: &str) -> Option<Action> {
    ui.get_by_label(label).click();
    ui.run();
    ui.state_mut().action.take()
}

fn shows(ui: &Ui, text: &str) -> bool {
    ui.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn run_and_stop_take_turns_and_results_fill_in() {
    let mut ui = opened(Kind::Discrete);
    assert_eq!(
        (click(&mut ui, "Stop"), click(&mut ui, "Run")),
        (None, Some(Action::Run(Mode::Time)))
    );
    tell(&mut ui, beginning(3));
    assert!(shows(&ui, "building kernels") && shows(&ui, "ship emulated"));
    assert_eq!(ui.query_all_by_label("pass").count(), 3);
    assert_eq!(
        (click(&mut ui, "Run"), click(&mut ui, "Stop")),
        (None, Some(Action::Stop))
    );

    let mut partial = saved_run();
    (partial.about.partial, partial.cases) = (true, partial.cases[..3].to_vec());
    tell(
        &mut ui,
        [Update::Ended {
            results: Some(Box::new(partial)),
            error: None,
        }],
    );
    assert!(shows(&ui, "Stopped early: 3 passed"));
    assert_eq!(
        click(&mut ui, "Capture frames"),
        Some(Action::Run(Mode::Capture))
    );
}

#[test]
fn only_a_cpu_gets_the_warning() {
    assert!(
        shows(&opened(Kind::Cpu), "This device is a CPU") && !shows(&opened(Kind::Discrete), "CPU")
    );
}

#[test]
fn the_table_sorts_by_number_both_ways() {
    let mut ui = finished();
    let mut cases = saved_run().cases;
    cases.sort_by(|a, b| {
        a.speed()
            .unwrap()
            .value
            .total_cmp(&b.speed().unwrap().value)
    });
    let [slowest, fastest] = [&cases[0], &cases[11]]
        .map(|case| crate::report::text::giga(case.speed().unwrap().value) + " G/s");
    let top = |ui: &Ui, rate: &str| {
        ui.get_all_by_label(rate)
            .map(|node| node.rect().top())
            .fold(f32::MAX, f32::min)
    };
    ui.get_all_by_label("repeated").last().unwrap().click();
    ui.run();
    let first_line = top(&ui, &slowest);
    assert!(first_line < top(&ui, &fastest));
    click(&mut ui, "repeated ⏶");
    assert_eq!(top(&ui, &fastest), first_line);
}

#[test]
fn each_situation_has_its_figures_and_each_count_of_items_its_advice() {
    let mut ui = opened(Kind::Discrete);
    let results = Some(Box::new(situations_run()));
    tell(
        &mut ui,
        [Update::Ended {
            results,
            error: None,
        }],
    );
    assert!(shows(&ui, "85.4") && shows(&ui, "2.92x (") && !shows(&ui, "1.94x ("));
    ui.get_all_by_label("latency").next().unwrap().click();
    ui.run();
    assert!(shows(&ui, "lower is better") && shows(&ui, "1.94x (") && !shows(&ui, "2.92x ("));

    assert!(shows(&ui, "native will do scanned once") && shows(&ui, "-DITEMS=1 "));
    click(&mut ui, "16 items");
    assert!(shows(&ui, "-DITEMS=16 ") && shows(&ui, "memory order"));
}

#[test]
fn clicking_a_case_shows_its_details() {
    let mut ui = finished();
    ui.get_all_by_label("pass").last().unwrap().click();
    ui.run();
    assert!(shows(&ui, &saved_run().cases[11].id) && shows(&ui, "Register Count"));
    ui.get_all_by_label("SPIR-V").next().unwrap().click();
    ui.run();
    assert!(shows(&ui, "OpCapability Shader"));
    click(&mut ui, "ISA");
    assert!(shows(&ui, "s_endpgm") && !shows(&ui, "OpCapability Shader"));
}

#[test]
fn saved_runs_are_written_never_overwrite_and_load_back_as_a_baseline() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    ui.state_mut().saved_runs.name = path("run").display().to_string();
    for format in ["JSON", "CSV", "HTML report", "JSON"] {
        click(&mut ui, "Save…");
        click(&mut ui, format);
    }
    assert_eq!(<Results>::load(&path("run-2.json")).unwrap(), saved_run());
    assert_eq!(
        std::fs::read_to_string(path("run.csv"))
            .unwrap()
            .lines()
            .count(),
        13
    );
    assert!(
        std::fs::read_to_string(path("run.html"))
            .unwrap()
            .contains("<svg")
    );

    for (name, outcome) in [
        ("run.csv", "not what --json writes"),
        ("run.json", "vs baseline"),
    ] {
        ui.state_mut().saved_runs.baseline_path = path(name).display().to_string();
        click(&mut ui, "Baseline…");
        click(&mut ui, "Load");
        assert!(shows(&ui, outcome), "{outcome}");
    }
}

#[test]
fn the_copied_command_repeats_the_controls() {
    let mut ui = opened(Kind::Discrete);
    for toggle in ["xor", "plus", "xor"] {
        click(&mut ui, toggle);
    }
    assert_eq!(
        ui.state().settings.axes.op,
        [Op::Xor],
        "the last value stays on"
    );
    ui.get_by_label("Copy command").click();
    let mut copied = (0..4).flat_map(|_| {
        ui.step();
        ui.output().platform_output.commands.clone()
    });
    let Some(egui::OutputCommand::CopyText(line)) = copied.next() else {
        panic!("nothing was copied")
    };
    assert!(
        line.starts_with("subgroup-bench --headless --scope subgroup --op xor --scan inclusive "),
        "{line}"
    );
}

#[test]
fn a_compile_error_appears_and_the_last_good_results_stay() {
    let mut ui = finished();
    tell(
        &mut ui,
        beginning(3).chain([Update::Ended {
            results: None,
            error: Some("mine.hlsl:7: oops".into()),
        }]),
    );
    assert!(shows(&ui, "mine.hlsl:7: oops") && shows(&ui, "12 passed"));
    tell(&mut ui, beginning(1));
    assert!(!shows(&ui, "mine.hlsl"));
}

#[test]
fn every_warning_is_shown_and_those_of_a_run_go_with_the_next() {
    let mut ui = opened(Kind::Discrete);
    let at_start = Notice::OtherWidth {
        reported: 32,
        runs: 8,
    };
    let in_run = Notice::DamagedCacheEntry("entry".into());
    let mut results = Box::new(saved_run());
    results.cases[7].warnings = vec![Warning::Drift(0.05).to_string()];
    results.cases[7].warning_kinds = vec![WarningKind::Drift];
    tell(
        &mut ui,
        [
            Update::Notice(Box::new(at_start)),
            Update::Starting,
            Update::Notice(Box::new(in_run)),
            Update::Ended {
                results: Some(results),
                error: None,
            },
        ],
    );
    for text in [
        "3 warnings",
        "but runs 8",
        "damaged cache",
        "drifted by +5.0%",
    ] {
        assert!(shows(&ui, text), "{text}");
    }
    tell(&mut ui, [Update::Starting]);
    assert!(shows(&ui, "but runs 8") && !shows(&ui, "damaged cache"));
}

#[test]
fn dialogs_choose_the_folder_to_save_in_and_the_baseline() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    click(&mut ui, "Save…");
    let asked = click(&mut ui, "Choose a folder…");
    assert_eq!(asked, Some(Action::OpenDialog(Browse::SaveFolder)));
    assert_eq!(click(&mut ui, "Choose a folder…"), None, "one is open");
    tell(
        &mut ui,
        [Update::DialogClosed(
            Browse::SaveFolder,
            Some(folder.path().into()),
        )],
    );
    click(&mut ui, "JSON");

    let saved = folder.path().join("subgroup-bench.json");
    for (chosen, shown) in [(None, "type the path"), (Some(saved), "vs baseline")] {
        click(&mut ui, "Baseline…");
        let asked = click(&mut ui, "Choose a file…");
        assert_eq!(asked, Some(Action::OpenDialog(Browse::Baseline)));
        tell(&mut ui, [Update::DialogClosed(Browse::Baseline, chosen)]);
        assert!(shows(&ui, shown), "{shown}");
    }
}

#[test]
fn the_export_button_writes_the_advised_scan_and_names_a_bad_name() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    ui.state_mut().export.folder = folder.path().display().to_string();
    ui.state_mut().export.name = "my scan".into();
    for label in ["Export…", "GLSL", "Write the files"] {
        click(&mut ui, label);
    }
    assert!(shows(&ui, "ASCII letter"));
    ui.state_mut().export.name = "offsets".into();
    click(&mut ui, "Write the files");
    let header = std::fs::read_to_string(folder.path().join("offsets.glsl")).unwrap();
    assert!(header.contains("// Won") && shows(&ui, "offsets.glsl"));
}

#[test]
fn device_scope_searches_the_default_shape_and_alone_has_sizes() {
    let mut ui = opened(Kind::Discrete);
    assert!(!shows(&ui, "Size"));
    click(&mut ui, "device");
    click(&mut ui, "2^20");
    let axes = &ui.state().settings.axes;
    assert_eq!((&*axes.items, &*axes.size), (&[4][..], &[1 << 20][..]));
    assert!(axes.workgroup.is_empty());
    click(&mut ui, "device");
    let axes = &ui.state().settings.axes;
    assert_eq!((&*axes.workgroup, axes.size.len()), (&[256][..], 0));
}
