//! Clicks through the dashboard, with the test in the engine's place.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::model::values::Op;
use crate::testing::{saved_run, settings};

type Ui = Harness<'static, Dashboard>;

fn opened(kind: &str) -> Ui {
    let mut dashboard = Dashboard::new(settings(""));
    let device = Device {
        kind: kind.into(),
        ..saved_run().about.device.unwrap()
    };
    let tools = saved_run().about.tools;
    dashboard.hear(News::Ready(Box::new(Machine {
        device,
        limits: Limits::unlimited(&[32]),
        tools,
        dxc_problem: None,
    })));
    let mut ui = Harness::builder()
        .with_size([1280.0, 900.0])
        .build_ui_state(|ui, state: &mut Dashboard| state.show(ui), dashboard);
    style(&ui.ctx);
    ui.run();
    ui
}

fn tell(ui: &mut Ui, news: impl IntoIterator<Item = News>) {
    news.into_iter().for_each(|news| ui.state_mut().hear(news));
    ui.run();
}

/// The news of a run, up to some of its cases.
fn beginning(cases: usize) -> impl Iterator<Item = News> {
    let started = News::Started(Box::new(Results {
        cases: Vec::new(),
        ..saved_run()
    }));
    let progress = News::Progress {
        done: 0,
        total: 12,
        doing: "building kernels".into(),
    };
    let module: Arc<[u32]> = [0x0723_0203, 0x1_0300, 0, 1, 0, 0x2_0011, 1].into();
    let case = move |case| News::Case(Box::new(case), Some(Arc::clone(&module)));
    [started, progress]
        .into_iter()
        .chain(saved_run().cases.into_iter().take(cases).map(case))
}

fn finished() -> Ui {
    let mut ui = opened("discrete");
    tell(
        &mut ui,
        beginning(12).chain([News::Ended {
            results: Some(Box::new(saved_run())),
            error: None,
        }]),
    );
    ui
}

fn click(ui: &mut Ui, label: &str) -> Option<Wish> {
    ui.get_by_label(label).click();
    ui.run();
    ui.state_mut().wish.take()
}

fn shows(ui: &Ui, text: &str) -> bool {
    ui.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn run_and_stop_take_turns_and_results_fill_in() {
    let mut ui = opened("discrete");
    assert_eq!(
        (click(&mut ui, "Stop"), click(&mut ui, "Run")),
        (None, Some(Wish::Run(Mode::Time)))
    );
    tell(&mut ui, beginning(3));
    assert!(shows(&ui, "building kernels") && shows(&ui, "Ship "));
    assert_eq!(ui.query_all_by_label("pass").count(), 3);
    assert_eq!(
        (click(&mut ui, "Run"), click(&mut ui, "Stop")),
        (None, Some(Wish::Stop))
    );

    let mut partial = saved_run();
    (partial.about.partial, partial.cases) = (true, partial.cases[..3].to_vec());
    tell(
        &mut ui,
        [News::Ended {
            results: Some(Box::new(partial)),
            error: None,
        }],
    );
    assert!(shows(&ui, "Stopped early: 3 passed"));
    assert_eq!(
        click(&mut ui, "Capture frames"),
        Some(Wish::Run(Mode::Capture))
    );
}

#[test]
fn only_a_cpu_gets_the_warning() {
    assert!(shows(&opened("cpu"), "This device is a CPU") && !shows(&opened("discrete"), "CPU"));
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
    let [slowest, fastest] =
        [&cases[0], &cases[11]].map(|case| crate::report::text::giga(case.speed().unwrap().value));
    let top = |ui: &Ui, rate: &str| {
        ui.get_all_by_label(rate)
            .map(|node| node.rect().top())
            .fold(f32::MAX, f32::min)
    };
    click(&mut ui, "G/s");
    let first_line = top(&ui, &slowest);
    assert!(first_line < top(&ui, &fastest));
    click(&mut ui, "G/s ⏶");
    assert_eq!(top(&ui, &fastest), first_line);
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
}

#[test]
fn exports_are_written_never_overwrite_and_load_back_as_a_baseline() {
    let (mut ui, folder) = (finished(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    ui.state_mut().export.name = path("run").display().to_string();
    for format in ["JSON", "CSV", "HTML report", "JSON"] {
        click(&mut ui, "Save…");
        click(&mut ui, format);
    }
    assert_eq!(Results::load(&path("run-2.json")).unwrap(), saved_run());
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
        ui.state_mut().export.baseline_path = path(name).display().to_string();
        click(&mut ui, "Baseline…");
        click(&mut ui, "Load");
        assert!(shows(&ui, outcome), "{outcome}");
    }
}

#[test]
fn the_copied_command_repeats_the_controls() {
    let mut ui = opened("discrete");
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
        beginning(3).chain([News::Ended {
            results: None,
            error: Some("mine.hlsl:7: oops".into()),
        }]),
    );
    assert!(shows(&ui, "mine.hlsl:7: oops") && shows(&ui, "12 passed"));
    tell(&mut ui, beginning(1));
    assert!(!shows(&ui, "mine.hlsl"));
}
