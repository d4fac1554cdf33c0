//! Clicks through the dashboard, with the test in the engine's place.

mod check;
mod files;
mod jobs;
mod panes;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::model::axes::values::Op;
use crate::model::device::Kind;
use crate::model::outcome::warning::{Warning, WarningKind};
use crate::testing::{device, saved_run, settings};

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
        isa: Some(format!("BB0:\n{}\ts_endpgm\n", "\tv_add_u32\n".repeat(200)).into()),
    };
    let case = move |case| Update::Case(Box::new(case), code.clone());
    [Update::Starting, started, progress]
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

fn showing(results: Results) -> Ui {
    let mut ui = opened(Kind::Discrete);
    let (results, error) = (Some(Box::new(results)), None);
    tell(
        &mut ui,
        [Update::Starting, Update::Ended { results, error }],
    );
    ui
}

/// Presses a button that copies.
fn copied_by(ui: &mut Ui, label: &str) -> String {
    ui.get_by_label(label).click();
    let mut commands = (0..4).flat_map(|_| {
        ui.step();
        ui.output().platform_output.commands.clone()
    });
    let Some(egui::OutputCommand::CopyText(text)) = commands.next() else {
        panic!("nothing was copied")
    };
    text
}

/// Types into the field that has the focus, in place of what it holds.
fn type_text(ui: &mut Ui, text: impl ToString) {
    ui.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    ui.event(egui::Event::Text(text.to_string()));
    ui.run();
}

fn enter(ui: &mut Ui) -> Option<Action> {
    ui.key_press(egui::Key::Enter);
    ui.run();
    ui.state_mut().action.take()
}

fn click(ui: &mut Ui, label: &str) -> Option<Action> {
    ui.get_by_label(label).click();
    ui.run();
    ui.state_mut().action.take()
}

/// An axis may have a job's name too.
fn click_job(ui: &mut Ui, job: &str) -> Option<Action> {
    ui.get_by_role_and_label(egui::accesskit::Role::Button, job)
        .click();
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
    assert!(shows(&ui, "building kernels") && shows(&ui, "Ship emulated"));
    assert!(shows(&ui, "tuned") && !shows(&ui, "4 items"));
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
    let [slowest, fastest] =
        [&cases[0], &cases[11]].map(|case| crate::text::giga(case.speed().unwrap().value) + " G/s");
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
    let line = copied_by(&mut ui, "Copy command");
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
    assert!(shows(&ui, "drifted by +5.0%"), "the first needs no click");
    click(&mut ui, "⚠ 3 warnings");
    for text in ["but runs 8", "damaged cache"] {
        assert!(shows(&ui, text), "{text}");
    }
    tell(&mut ui, [Update::Starting]);
    assert!(shows(&ui, "but runs 8") && !shows(&ui, "damaged cache"));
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
