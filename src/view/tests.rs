use std::collections::BTreeMap;

use proptest::prelude::*;

use super::terminal::build;
use super::*;
use crate::model::axes::Point;
use crate::model::outcome::timing::Reading;
use crate::model::outcome::{Cause, Status};
use crate::results::compare;
use crate::results::file::Results;
use crate::results::record::CaseRecord;
use crate::testing::{saved_run, seeded, situations_run};
use crate::text::Width;

/// A real run on an H100, with whole buffers, inactive lanes, skips and a kernel file that fails.
const BUFFERS: &str = include_str!("../../tests/data/format-1-buffers.json");

fn assert_fits(text: &str, width: Width) {
    for line in text.lines() {
        assert!(line.chars().count() <= width.0, "too wide: {line}");
    }
}

/// Whether it regressed, and the text.
fn compared(old: &Results, new: &Results, markdown: bool) -> (bool, String) {
    let [old, new] =
        [old, new].map(|run| compare::Run::from_json(run.to_json().unwrap().as_bytes()).unwrap());
    let options = compare::Options {
        threshold: 0.02,
        strict: false,
        ignored: Vec::new(),
    };
    let diff = compare::Diff::new(&old, &new, &options).unwrap();
    (
        diff.regressed(),
        terminal::compare::render(&diff, markdown, Width::USUAL),
    )
}

fn parse(json: &str) -> Result<Results, String> {
    Results::from_json(json.as_bytes())
}

/// The saved run with one failure, one skip, one slowdown and one case gone, on another driver.
fn worse_run() -> Results {
    let mut run = saved_run();
    run.about.device.as_mut().unwrap().driver = "NVIDIA 999.1".into();
    let mut end = |index: usize, status, reason| {
        let case = &mut run.cases[index];
        *case = CaseRecord {
            samples_ns: Vec::new(),
            stop: None,
            ..case.clone()
        };
        (case.status, case.reason) = (status, Some(String::from(reason)));
    };
    end(
        1,
        Status::Fail,
        "tile 0, lane 3, item 0: expected 1, actual 2",
    );
    end(3, Status::Skipped, "the device has no subgroup arithmetic");
    run.cases[2]
        .samples_ns
        .iter_mut()
        .for_each(|ns| *ns += *ns * 3 / 100);
    run.cases[5].build.as_mut().unwrap().after.bytes += 400;
    run.cases.pop();
    run
}

#[test]
fn the_table_of_a_good_run() {
    insta::assert_snapshot!(terminal::render(
        &situations_run(),
        Width::USUAL,
        false,
        None
    ));
}

#[test]
fn the_details_of_a_good_run() {
    let mut run = situations_run();
    run.cases.truncate(6);
    insta::assert_snapshot!(terminal::render(&run, Width::USUAL, true, None));
}

#[test]
fn the_table_of_a_throttled_run_in_a_narrow_terminal() {
    let mut run = situations_run();
    run.cases.truncate(6);
    run.cases[3..]
        .iter_mut()
        .for_each(|case| case.set_clock(Some(0.7)));
    insta::assert_snapshot!(terminal::render(&run, Width(80), false, None));
}

#[test]
fn a_run_fits_any_width_with_each_figure_once() {
    for columns in 48..=140 {
        let text = terminal::render(&situations_run(), Width(columns), false, None);
        assert_fits(&text, Width(columns));
        for figure in ["6,496", "85.4", "230"] {
            assert_eq!(text.matches(figure).count(), 1, "{text}");
        }
    }
}

#[test]
fn the_table_of_a_run_with_problems() {
    insta::assert_snapshot!(terminal::render(&worse_run(), Width::USUAL, false, None));
}

#[test]
fn the_comparison_of_two_runs() {
    let (old, new) = (saved_run(), worse_run());
    let (regressed, text) = compared(&old, &new, false);
    assert!(regressed && !compared(&old, &old, false).0);
    insta::assert_snapshot!(text);
    assert!(
        compared(&old, &new, true)
            .1
            .contains("### Speed, in G elements/s\n\n| ")
    );
}

#[test]
fn runs_are_compared_by_throughput_from_their_raw_samples() {
    let (old, mut new) = (saved_run(), saved_run());
    for case in &mut new.cases {
        case.loops *= 2;
        case.samples_ns.iter_mut().for_each(|ns| *ns *= 2);
        (case.median_ns, case.elements_per_second) = (Some(1), Some(1.0));
    }
    assert!(
        compared(&old, &new, false)
            .1
            .contains("0 slower, 0 faster, 12 the same")
    );
}

#[test]
fn a_difference_that_the_loop_counts_explain_is_no_slowdown() {
    let with_loops = |loops: u64| {
        let mut run = saved_run();
        run.cases.truncate(1);
        (run.cases[0].loops, run.cases[0].fixed_ns) = (loops, Some(2_000_000));
        run.cases[0].samples_ns = vec![2_000_000 + loops * 100_000; 15];
        run
    };
    assert!(
        compared(&with_loops(5), &with_loops(4), false)
            .1
            .contains("0 slower, 0 faster, 0 the same and 1 too noisy")
    );
}

#[test]
fn tables_fit_100_columns_even_when_every_axis_varies() {
    let mut run = saved_run();
    let other = |case: &CaseRecord| CaseRecord {
        id: format!("{}-other", case.id),
        point: Point {
            scope: "workgroup".into(),
            scan: "exclusive".into(),
            ty: "u64".into(),
            layout: "blocked".into(),
            input: "inline".into(),
            compiler: "shaderc".into(),
            optimize: "off".into(),
            subgroup: 128,
            workgroup: 1024,
            ..case.point.clone()
        },
        ..case.clone()
    };
    run.cases.extend(saved_run().cases.iter().map(other));
    for text in [
        terminal::render(&run, Width::USUAL, false, None),
        build::render(&run, Width::USUAL),
        compared(&run, &run, false).1,
    ] {
        assert_fits(&text, Width::USUAL);
    }
}

#[test]
fn a_run_on_a_cpu_is_called_right_only_if_nothing_went_wrong() {
    let mut run = saved_run();
    run.about.device.as_mut().unwrap().kind = "cpu".into();
    let text = |run: &Results| terminal::render(run, Width(1000), false, None);
    assert!(text(&run).contains("Every result is right on this driver, in 12 cases."));
    run.about.partial = true;
    assert!(text(&run).contains("12 cases passed before the run ended."));
    let case = &mut run.cases[0];
    (case.status, case.cause) = (Status::Skipped, Some(Cause::Error));
    assert!(text(&run).contains("11 cases passed, and 1 failed or had an error"));
}

#[test]
fn a_saved_format_1_file_opens_whole() {
    for text in [
        include_str!("../../tests/data/format-1.json"),
        include_str!("../../tests/data/situations.json"),
        include_str!("../../tests/data/format-1-sort.json"),
        BUFFERS,
    ] {
        let mut on_disk: serde_json::Value = serde_json::from_str(text).unwrap();
        // They are from before some of those axes.
        for case in on_disk["cases"].as_array_mut().unwrap() {
            let case = case.as_object_mut().unwrap();
            case.entry("active").or_insert("all".into());
            case.entry("size").or_insert(0.into());
            case.entry("values").or_insert("none".into());
            case.entry("bits").or_insert(0.into());
            case.entry("keys").or_insert("uniform".into());
            case.entry("in-place").or_insert("off".into());
            case.entry("segments").or_insert(0.into());
        }
        assert_eq!(serde_json::to_value(parse(text).unwrap()).unwrap(), on_disk);
    }
}

#[test]
fn a_saved_run_with_buffers_and_failures_keeps_its_meaning() {
    let run = parse(BUFFERS).unwrap();
    let terminal = terminal::render(&run, Width(1000), false, None);
    for text in [terminal, html::render(&[(None, &run)])] {
        for words in [
            "pipelined, ",
            "some lanes (return)",
            "lane 0, item 1: expected",
        ] {
            assert!(text.contains(words), "{words} in {text}");
        }
    }
    assert!(
        compared(&run, &run, false)
            .1
            .contains("0 slower, 0 faster, 8 the same")
    );
}

#[test]
fn the_sheet_and_the_page_have_every_situation() {
    let run = situations_run();
    let sheet = csv::render(&run).unwrap();
    let mut reader = ::csv::Reader::from_reader(&sheet[..]);
    let row: BTreeMap<String, String> = reader.deserialize().next().unwrap().unwrap();
    let case = &run.cases[0];
    let (latency, once) = (case.latency.unwrap(), case.once.unwrap());
    for (column, value) in [
        ("clock", case.clock.unwrap()),
        ("latency_ns", latency.median_ns),
        ("latency_low_ns", latency.interval_ns[0]),
        ("latency_high_ns", latency.interval_ns[1]),
        ("once_ns", once.median_ns),
        ("once_low_ns", once.interval_ns[0]),
        ("once_high_ns", once.interval_ns[1]),
        ("once_elements_per_second", once.elements_per_second),
        (
            "harness_elements_per_second",
            case.harness_elements_per_second.unwrap(),
        ),
    ] {
        let cell: f64 = row[column].parse().unwrap();
        assert!((cell / value - 1.0).abs() < 1e-5, "{column}");
    }
    let page = html::render(&[(None, &run)]);
    for figure in [">6,496<", ">85.4<", ">230<"] {
        assert_eq!(
            page.matches(figure).count(),
            2,
            "a bar and a cell of {figure}"
        );
    }
}

#[test]
fn a_file_with_only_the_core_fields_opens_and_a_newer_format_is_named() {
    let core = r#"{"format": 1, "device": {"name": "x", "driver": "y", "type": "discrete"}, "added_later": 1,
        "cases": [{"id": "a", "op": "later", "elements": 1000, "loops": 2, "status": "pass", "samples_ns": [500]}]}"#;
    assert_eq!(parse(core).unwrap().cases[0].speed().unwrap().value, 4e9);
    assert!(
        parse(r#"{"format": 2, "cases": 0}"#)
            .unwrap_err()
            .contains("format 2")
    );
    assert!(
        parse(&"[".repeat(100_000))
            .unwrap_err()
            .contains("not what --json writes")
    );
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_in_the_page() {
    let mut run = saved_run();
    run.cases[0].variant = "=1+1".into();
    run.cases[1].variant = "<script>alert(1)</script>".into();
    run.about.device.as_mut().unwrap().name = "\"><img src=x>".into();
    let sheet = String::from_utf8(csv::render(&run).unwrap()).unwrap();
    assert!(sheet.contains(",'=1+1,") && sheet.lines().count() == run.cases.len() + 1);
    let page = html::render(&[(Some("<b>.json"), &run)]);
    assert!(page.contains("&lt;script&gt;") && page.contains("<svg"));
    assert!(
        ["<script", "<img", "<b>.json", "http"]
            .iter()
            .all(|bad| !page.contains(bad))
    );
}

#[test]
fn growth_worse_than_linear_is_flagged() {
    let flagged = |power: i32| {
        let mut run = saved_run();
        for case in &mut run.cases {
            let build = case.build.as_mut().unwrap();
            build.after.bytes = 1000 * u64::from(case.point.items);
            (build.front_end_ms, build.optimize_ms) =
                (1000.0, f64::from(case.point.items).powi(power));
        }
        build::render(&run, Width::USUAL)
            .lines()
            .filter(|line| line.ends_with("  optimizer"))
            .count()
    };
    assert_eq!((flagged(1), flagged(2)), (0, 6));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_results_survive_the_round_trip_and_every_renderer(
        name in ".{0,12}",
        samples in prop::collection::vec(prop_oneof![Just(0), Just(u64::MAX), 1..10_000_000u64], 0..20),
        work in any::<(u64, u64, u32)>(),
        numbers in prop::array::uniform6(prop_oneof![Just(0.0), Just(-1.0), Just(f64::MAX), 0.0..1e3]),
    ) {
        let mut run = situations_run();
        let case = &mut run.cases[0];
        let [median, low, high, clock, harness, adds] = numbers;
        for figure in [case.latency.as_mut().unwrap(), case.once.as_mut().unwrap()] {
            (figure.median_ns, figure.interval_ns) = (median, [low, high]);
        }
        (case.clock, case.harness_elements_per_second) = (Some(clock), Some(harness));
        case.reference = Some(Reading { adds_per_second: adds, noise: low });
        (case.variant, (case.elements, case.loops, case.point.items)) = (name, work);
        case.samples_ns = samples;
        prop_assert_eq!(&parse(&run.to_json().unwrap()).unwrap(), &run);
        let shown = terminal::render(&run, Width::USUAL, false, None) + &html::render(&[(None, &run), (None, &saved_run()), (None, &run)]) + &compared(&run, &run, true).1;
        prop_assert!(!shown.contains("NaN") && !terminal::render(&run, Width::USUAL, false, None).contains('\x1b'));
    }
}
