//! The verdict, the banners and the panes under them.

use egui::accesskit::Role;
use egui::{Rect, vec2};

use super::*;
use crate::model::outcome::Status;
use crate::testing::{failing_run, on_another_gpu, situations_run};

fn place(ui: &Ui, text: &str) -> Rect {
    let mut nodes = ui.query_all_by_label_contains(text);
    nodes.next().unwrap_or_else(|| panic!("no {text}")).rect()
}

fn resize(ui: &mut Ui, width: f32, height: f32) -> Rect {
    ui.set_size(vec2(width, height));
    ui.run();
    Rect::from_min_size(egui::Pos2::ZERO, vec2(width, height))
}

#[test]
fn the_verdict_has_each_situation_its_conditions_and_each_count_of_items() {
    let mut run = situations_run();
    for case in &mut run.cases {
        case.defines.push(format!("SGB_ITEMS={}", case.point.items));
    }
    let mut ui = showing(run);
    for text in [
        "Ship tuned",
        "⏶ 2.71x",
        "⏶ 2.05x",
        "⏶ 1.10x",
        "74.1 ns",
        "32 lanes",
    ] {
        assert!(shows(&ui, text), "{text}");
    }
    assert!(shows(&ui, "⏶ 2.92x faster") && !shows(&ui, "1.94x faster"));
    ui.get_all_by_label("latency").next().unwrap().click();
    ui.run();
    assert!(shows(&ui, "lower is better") && shows(&ui, "⏶ 1.94x faster"));

    click(&mut ui, "16 items");
    assert!(shows(&ui, "native will do") && shows(&ui, "memory order"));
    assert_eq!(copied_by(&mut ui, "Copy defines"), "-DSGB_ITEMS=16");
    click(&mut ui, "plus, reduce");
    assert!(shows(&ui, "Ship native") && shows(&ui, "⏷ 0.98x") && shows(&ui, "= 1.00x"));
    assert!(shows(&ui, "plus, reduce, u32, subgroup scope, 16 items"));
}

#[test]
fn a_failure_stands_above_the_verdict_with_its_first_wrong_element() {
    assert!(!shows(&showing(situations_run()), "✖"));
    let mut ui = showing(failing_run());
    let headline = place(&ui, "✖ emulated is wrong in 1 of its 6 cases");
    let element = place(&ui, "1 item: tile 0, lane 3, item 0: expected 1, actual 2");
    assert!(headline.top() < element.top() && element.bottom() < place(&ui, "Ship tuned").top());
    assert_eq!(
        copied_by(&mut ui, "Copy its command"),
        "subgroup-bench --validate --variant emulated"
    );
    click(&mut ui, "Show the case");
    assert!(shows(&ui, &failing_run().cases[1].id));
}

#[test]
fn each_failing_variant_gets_its_turn_even_with_nothing_to_ship() {
    let mut run = failing_run();
    run.cases.truncate(2);
    (run.cases[0].status, run.cases[0].reason) = (Status::Fail, Some("lane 9".into()));
    let mut ui = showing(run);
    assert!(shows(&ui, "✖ native is wrong") && shows(&ui, "Nothing was timed"));
    click(&mut ui, "1 more failing");
    assert!(shows(&ui, "✖ emulated is wrong") && !shows(&ui, "✖ native is wrong"));
}

#[test]
fn results_are_stale_while_the_axes_are_not_theirs() {
    let mut ui = finished();
    assert!(!shows(&ui, "Stale"));
    click(&mut ui, "xor");
    click(&mut ui, "f32");
    assert!(shows(&ui, "before a change of op and type"));
    click(&mut ui, "xor");
    click(&mut ui, "f32");
    assert!(!shows(&ui, "Stale"));

    click(&mut ui, "xor");
    assert_eq!(click(&mut ui, "Run again"), Some(Action::Run(Mode::Time)));
    ui.state_mut().settings.kernel.push("mine.hlsl".into());
    tell(&mut ui, beginning(1));
    assert!(!shows(&ui, "Stale"));
    tell(&mut ui, [Update::KernelChanged]);
    assert!(shows(&ui, "before a change of kernel"));
}

#[test]
fn a_baseline_is_named_moves_nothing_and_has_its_ratios_in_view() {
    for (width, height) in [(800.0, 500.0), (1280.0, 720.0), (1920.0, 1080.0)] {
        let mut ui = showing(situations_run());
        let window = resize(&mut ui, width, height);
        let mut marks = vec!["Save…", "Ship tuned", "⏶ 2.05x", "Needs"];
        // Beside the controls and the details, the table folds an axis to make room for the ratios.
        marks.extend((width != 1280.0).then_some("⏶ 2.92x faster"));
        let places = |ui: &Ui| Vec::from_iter(marks.iter().map(|text| place(ui, text)));
        let before = places(&ui);
        ui.state_mut().set_baseline(Some(RunFile {
            name: "last-week.json".into(),
            results: on_another_gpu(situations_run()),
        }));
        ui.run();
        assert_eq!(places(&ui), before, "{width}");
        let table_end = ui
            .query_by_label("Statistics")
            .map_or(width, |it| it.rect().left());
        assert!(place(&ui, "⏶ 2.00x faster").right() < table_end, "{width}");
        for text in ["Baseline: last-week.json", "⏶ 2.00x vs"] {
            assert!(window.contains_rect(place(&ui, text)), "{text} at {width}");
        }
    }
}

#[test]
fn a_baseline_says_how_it_differs_or_that_it_lacks_this_scan() {
    let mut others = situations_run();
    others.cases.drain(..9);
    for (results, words) in [
        (
            on_another_gpu(situations_run()),
            "Other GPU, Other 1.0, subgroup 64",
        ),
        (others, "has no timing of this scan"),
    ] {
        let (mut ui, name) = (showing(situations_run()), "old.json".into());
        ui.state_mut().set_baseline(Some(RunFile { name, results }));
        ui.run();
        assert!(shows(&ui, words), "{words}");
    }

    let mut untimed = situations_run();
    untimed
        .cases
        .iter_mut()
        .for_each(|it| it.samples_ns.clear());
    let (mut ui, name, results) = (showing(untimed), "old.json".into(), situations_run());
    ui.state_mut().set_baseline(Some(RunFile { name, results }));
    ui.run();
    assert!(shows(&ui, "Nothing was timed") && !shows(&ui, "has no timing"));
}

#[test]
fn a_small_window_shows_eight_rows_and_a_large_one_every_chart() {
    let mut ui = showing(situations_run());
    resize(&mut ui, 800.0, 500.0);
    let (top, bottom) = (place(&ui, "variant"), place(&ui, "18 passed"));
    let rows = ui.query_all_by_label("plus").map(|node| node.rect());
    let rows = rows.filter(|row| row.top() > top.top() && row.bottom() < bottom.top() - 20.0);
    assert!(rows.count() >= 8);
    click(&mut ui, "Charts");
    assert!(shows(&ui, "higher is better") && !shows(&ui, "lower is better"));

    resize(&mut ui, 1920.0, 1080.0);
    assert!(shows(&ui, "lower is better") && shows(&ui, "% of the fastest's ceiling"));
}

#[test]
fn every_figure_is_in_view_however_many_axes_vary() {
    let mut run = situations_run();
    for mut case in run.cases.clone() {
        let point = &mut case.point;
        (point.scope, point.ty) = ("workgroup".into(), "f32x4".into());
        (point.layout, point.compiler) = ("ordered".into(), "shaderc".into());
        case.id += "-other";
        run.cases.push(case);
    }
    let mut ui = showing(run);
    let (small, large) = ((1280.0, 720.0, true), (1920.0, 1080.0, false));
    for (width, height, has_headings) in [small, large, (1880.0, 1080.0, false), small] {
        resize(&mut ui, width, height);
        let top = place(&ui, "variant").top();
        let end = place(&ui, "Statistics").left() - 20.0;
        let headers = ui.query_all_by_role(Role::Button).map(|node| node.rect());
        let mut headers = headers.filter(|it| it.top() == top && it.left() < end);
        assert!(headers.all(|it| it.right() < end), "{width}");
        for figure in ["repeated", "vs native", "latency", "once"] {
            let header = ui.get_by_role_and_label(Role::Button, figure).rect();
            assert!(header.right() < end, "{figure} at {width}");
        }
        assert_eq!(shows(&ui, "subgroup scope, plus, inclusive"), has_headings);
    }
}

#[test]
fn the_code_of_a_case_can_be_enlarged_searched_and_copied() {
    let mut ui = finished();
    ui.get_all_by_label("tuned").last().unwrap().click();
    ui.run();
    assert!(shows(&ui, &saved_run().cases[11].id) && shows(&ui, "Register Count"));
    assert!(shows(&ui, "Local Memory Size") && !shows(&ui, "68,719") && !shows(&ui, "68719"));
    ui.get_all_by_label("SPIR-V").next().unwrap().click();
    ui.run();
    assert!(shows(&ui, "OpCapability Shader"));
    click(&mut ui, "ISA");
    click(&mut ui, "Enlarge");
    assert!(shows(&ui, "BB0") && !shows(&ui, "s_endpgm") && !shows(&ui, "Export…"));

    ui.get_by_role(Role::TextInput).click();
    ui.run();
    type_text(&mut ui, "ENDPGM");
    assert!(shows(&ui, "s_endpgm") && shows(&ui, "1 of 1") && !shows(&ui, "BB0"));
    type_text(&mut ui, "add");
    enter(&mut ui);
    assert!(shows(&ui, "2 of 200"));
    click(&mut ui, "⏶");
    click(&mut ui, "⏶");
    assert!(shows(&ui, "200 of 200"));
    assert_eq!(copied_by(&mut ui, "Copy").lines().count(), 202);
    click(&mut ui, "Shrink");
    assert!(shows(&ui, "Export…"));
}
