use super::*;
use crate::model::outcome::Status;
use crate::testing::{failing_run, on_another_gpu, saved_run, situations_run};

fn page_of(runs: &[&Results]) -> String {
    let names = ["a.json", "b.json", "c.json"].map(Some);
    render(
        &names
            .into_iter()
            .zip(runs.iter().copied())
            .collect::<Vec<_>>(),
    )
}

fn through_shaderc() -> Results {
    let mut run = situations_run();
    for case in &mut run.cases {
        case.id = case.id.replace("dxc", "shaderc");
        case.point.compiler = "shaderc".into();
    }
    run
}

#[test]
fn the_answer_comes_first_and_a_failure_before_it() {
    let page = page_of(&[&failing_run()]);
    let places = [
        "<h1>What to ship on NVIDIA H100",
        "emulated is wrong in 1 of its 6 cases",
        "lane 3, item 0: expected 1, actual 2",
        "ship tuned<",
        "▲ 2.92x",
        "<svg",
        "✖ FAIL",
        "G shuffles/s",
        "<table",
    ]
    .map(|text| page.find(text).unwrap_or_else(|| panic!("no {text}")));
    assert!(places.is_sorted(), "{places:?}");

    let mut gap = situations_run();
    gap.cases[4].status = Status::Fail;
    let lines = |run| page_of(&[run]).matches("<polyline").count();
    assert_eq!(
        lines(&gap),
        lines(&situations_run()) + 1,
        "none crosses a failure"
    );
}

#[test]
fn a_card_has_its_own_needs_and_those_of_all_stand_once() {
    let page = page_of(&[&situations_run()]);
    let (cards, notes) = page.split_once(r#"<div class="notes">"#).unwrap();
    let (scan, reduction) = cards.split_once("<h3>plus, reduce").unwrap();
    let (reduction, _) = reduction.split_once("</section>").unwrap();
    let counts = |text| [scan, reduction, notes].map(|part| part.matches(text).count());
    assert_eq!(counts("scanned lane by lane"), [1, 0, 0]);
    assert_eq!(counts("Needs subgroups of 32 lanes"), [0, 0, 1]);
}

#[test]
fn one_step_gets_its_share_of_the_ceiling_in_words_and_no_chart_of_it() {
    let mut run = situations_run();
    run.cases.truncate(3);
    let page = page_of(&[&run]);
    assert!(!page.contains("<polyline") && page.contains("; up to 99% of the fastest's ceiling"));
}

#[test]
fn runs_from_other_gpus_and_compilers_share_their_charts() {
    let (one, other) = (situations_run(), on_another_gpu(situations_run()));
    let page = page_of(&[&one, &through_shaderc(), &other]);
    let charts = |page: &str| page.matches("<svg").count();
    assert_eq!(charts(&page), charts(&page_of(&[&one])));
    for text in [
        "These 3 runs differ in GPU, driver, compiler and subgroup",
        "NVIDIA 580.178.04, shaderc 2023.2.1, subgroup 32 <small>b.json",
        "Other GPU, Other 1.0, dxc 1.8.0.4597, subgroup 64 <small>c.json",
    ] {
        assert!(page.contains(text), "{text}");
    }
    // The other GPU's latencies are of other tiles, and get no ratio.
    let ratios =
        |class: &str, text: &str| page.matches(&format!("{class}\" dx=\"7\">{text}")).count();
    assert_eq!(ratios("slower", "▼ 0.50x"), one.cases.len());
    assert_eq!(ratios("same", "= 1.00x"), one.cases.len() * 4);
}

#[test]
fn runs_of_other_jobs_are_named_by_them() {
    let scans = situations_run();
    let sort = include_bytes!("../../../tests/data/format-1-sort.json");
    let sort = Results::from_json(&sort[..]).unwrap();
    let page = page_of(&[&scans, &sort]);
    for text in [
        "These 2 runs differ in GPU and job:",
        "plus, inclusive, u32, subgroup scope (and 2 more) <small>a.json",
        "sort, u32, device scope, with values, uniform keys <small>b.json",
    ] {
        assert!(page.contains(text), "{text}");
    }
    let mut narrow = situations_run();
    narrow
        .cases
        .iter_mut()
        .for_each(|case| case.point.workgroup = 64);
    assert!(page_of(&[&scans, &sort, &narrow]).contains("workgroup 64 <small>c.json"));
}

#[test]
fn a_caution_of_several_runs_stands_once() {
    let mut partial = situations_run();
    partial.about.partial = true;
    let page = page_of(&[&partial, &situations_run(), &partial]);
    let cautions: Vec<_> = page.split(r#"<p class="caution">"#).skip(1).collect();
    assert_eq!(cautions.len(), 1);
    assert!(cautions[0].starts_with(r#"<b class="badge">A</b><b class="badge">C</b>"#));
}

#[test]
fn a_sweep_with_no_like_in_the_first_run_gets_its_own_card() {
    let mut both = situations_run();
    both.cases.extend(through_shaderc().cases);
    let mut narrow = situations_run();
    narrow.cases.truncate(3);
    let page = page_of(&[&narrow, &both]);
    assert_eq!(page.matches("card sweep").count(), 6);
    assert_eq!(page.matches("Ratios are").count(), 1);
    assert!(page.contains(">12,054</text>"), "items that one run lacks");
}

#[test]
fn a_card_names_the_part_of_a_run_that_it_holds() {
    let mut both = situations_run();
    both.cases.extend(through_shaderc().cases);
    let page = page_of(&[&on_another_gpu(situations_run()), &both]);
    let (_, cards) = page.split_once("card sweep").unwrap();
    assert!(cards.contains("NVIDIA 580.178.04, subgroup 32 <small>b.json"));
}

#[test]
fn a_ceiling_far_overhead_leaves_the_chart() {
    let mut run = situations_run();
    run.cases.truncate(9);
    let near = page_of(&[&run]);
    assert!(near.contains("class=\"ceiling\"") && near.contains(">100%<"));
    for case in &mut run.cases {
        case.ceiling.as_mut().unwrap().elements_per_second *= 10.0;
    }
    let far = page_of(&[&run]);
    assert!(!far.contains("class=\"ceiling\"") && far.contains(">8%<") && !far.contains(">10%<"));
}

#[test]
fn bars_at_a_low_clock_are_pale_and_keep_their_colour() {
    let mut run = situations_run();
    run.cases[0].set_clock(Some(0.7));
    let page = page_of(&[&run]);
    assert_eq!(page.matches("<rect class=\"c0 marked\"").count(), 3);
    assert!(
        page.contains("remarks\">timed at a low clock, 70%") && page.contains("70% of its best")
    );
}

#[test]
fn a_run_with_no_timings_shows_its_table() {
    let mut run = saved_run();
    run.cases
        .iter_mut()
        .for_each(|case| case.samples_ns.clear());
    run.cases[0].status = Status::Skipped;
    let page = page_of(&[&run]);
    assert!(page.contains("Scans checked on") && page.contains("<details open>"));
}
