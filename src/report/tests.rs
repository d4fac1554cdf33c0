use proptest::prelude::*;

use super::record::CaseRecord;
use super::results::Results;
use super::text::Width;
use super::*;
use crate::model::axes::Point;
use crate::model::outcome::Status;
use crate::testing::{saved_run, seeded};

fn assert_fits(text: &str) {
    for line in text.lines() {
        assert!(line.chars().count() <= Width::USUAL.0, "too wide: {line}");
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
    let comparison = compare::Comparison::new(&old, &new, &options).unwrap();
    (
        comparison.regressed(),
        compare::render(&comparison, markdown, Width::USUAL),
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
    insta::assert_snapshot!(table::render(&saved_run(), Width::USUAL));
}

#[test]
fn the_table_of_a_run_with_problems() {
    insta::assert_snapshot!(table::render(&worse_run(), Width::USUAL));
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
        table::render(&run, Width::USUAL),
        build::render(&run, Width::USUAL),
        compared(&run, &run, false).1,
    ] {
        assert_fits(&text);
    }
}

#[test]
fn a_saved_format_1_file_opens_whole() {
    let on_disk: serde_json::Value =
        serde_json::from_str(include_str!("../../tests/data/format-1.json")).unwrap();
    assert_eq!(serde_json::to_value(saved_run()).unwrap(), on_disk);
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
    let page = html::render(&[("<b>.json".into(), &run)]);
    assert!(
        page.contains("&lt;script&gt;")
            && page.contains("<svg")
            && page.contains("class=\"ceiling\" points")
    );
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
    ) {
        let mut run = saved_run();
        let case = &mut run.cases[0];
        (case.variant, (case.elements, case.loops, case.point.items)) = (name, work);
        case.samples_ns = samples;
        prop_assert_eq!(&parse(&run.to_json().unwrap()).unwrap(), &run);
        let shown = table::render(&run, Width::USUAL) + &html::render(&[(String::new(), &run)]) + &compared(&run, &run, true).1;
        prop_assert!(!shown.contains("NaN") && !table::render(&run, Width::USUAL).contains('\x1b'));
    }
}
