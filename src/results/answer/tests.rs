use super::*;
use crate::model::outcome::timing::Figure;
use crate::testing::situations_run;

/// A case at four items, with these speeds when repeated, in latency and once.
fn case(variant: &str, speeds: [f64; 3]) -> CaseRecord {
    let figure = |speed: f64| Figure {
        median_ns: 100e3 / speed,
        interval_ns: [99.8e3 / speed, 100.2e3 / speed],
        elements: 128,
        elements_per_second: 0.0,
        samples: 15,
        ..Figure::default()
    };
    let mut case = situations_run().cases.swap_remove(3);
    (case.id, case.variant) = (variant.into(), variant.into());
    case.samples_ns = vec![(1e6 / speeds[0]) as u64; 15];
    (case.latency, case.once) = (Some(figure(speeds[1])), Some(figure(speeds[2])));
    if !crate::results::record::BUILT_IN.contains(&variant) {
        case.defines.clear();
    }
    case
}

/// Native at a speed of one throughout, and these others.
fn row(others: &[(&str, [f64; 3])]) -> Vec<CaseRecord> {
    let all = [("native", [1.0; 3])].iter().chain(others);
    all.map(|&(name, speeds)| case(name, speeds)).collect()
}

fn advice(cases: &[CaseRecord]) -> Vec<String> {
    let answers = questions(cases).swap_remove(0).answers;
    answers.into_iter().map(|it| it.advice.sentence).collect()
}

#[test]
fn the_advice_covers_each_situation() {
    for (tuned, expected) in [
        (
            [2.9, 2.1, 1.15],
            "ship tuned: 2.90x native's speed repeated, 2.10x in latency, 1.15x scanned once",
        ),
        (
            [1.7, 1.8, 1.0],
            "ship tuned: 1.70x native's speed repeated, 1.80x in latency; \
             native will do scanned once",
        ),
        (
            [1.7, 0.9, 1.02],
            "ship tuned: 1.70x native's speed repeated; native is 1.11x as fast in latency; \
             native will do scanned once (a near tie)",
        ),
        (
            [1.1, 0.5, 1.0],
            "ship native: 2.00x tuned's speed in latency, a tie scanned once; \
             tuned is 1.10x as fast repeated",
        ),
        ([1.01, 1.0, 1.0], "native will do: nothing is faster"),
        ([0.5, 0.5, 0.9], "native will do: nothing is faster"),
        (
            [1.0, 1.02, 1.0],
            "native will do: nothing is faster (a near tie)",
        ),
    ] {
        assert_eq!(advice(&row(&[("tuned", tuned)])), [expected]);
    }
}

#[test]
fn the_headline_the_margins_and_the_remarks_tell_what_the_sentence_does() {
    for (tuned, headline, margins, remarks) in [
        (
            [1.7, 0.9, 1.0],
            "ship tuned",
            "1.70 vs native, 0.90 native will do, 1.00 native will do",
            "native is 1.11x as fast in latency",
        ),
        (
            [1.0, 0.5, 1.02],
            "native will do",
            "1.00 tie with tuned, 2.00 vs tuned, 0.98 near tie with tuned",
            "",
        ),
    ] {
        let all = questions(&row(&[("tuned", tuned)]));
        let answer = &all[0].answers[0];
        let found = answer.margins.iter();
        let found = found.map(|it| format!("{:.2} {}", it.ratio.unwrap().value, it.words));
        assert_eq!(found.collect::<Vec<_>>().join(", "), margins);
        assert_eq!(answer.advice.headline, headline);
        assert_eq!(answer.advice.remarks.concat(), remarks);
    }
}

#[test]
fn a_variant_between_native_and_the_leader_is_not_advised_for_tying_with_both() {
    let between = row(&[("emulated", [1.015; 3]), ("tuned", [1.03; 3])]);
    assert!(advice(&between)[0].starts_with("ship tuned: 1.03x native's speed repeated"));
}

#[test]
fn a_cold_difference_must_be_three_times_as_large_to_count() {
    for (speed, expected) in [
        (1.04, "native will do: nothing is faster"),
        (1.08, "ship tuned: 1.08x native's speed cold"),
    ] {
        let mut cases = row(&[("tuned", [1.0, 1.0, speed])]);
        for case in &mut cases {
            (case.latency, case.cold) = (None, case.once.take());
        }
        let advice = advice(&cases);
        assert!(advice[0].starts_with(expected), "{advice:?}");
    }
}

#[test]
fn tuned_takes_a_tie_over_a_whole_buffer_on_either_side_of_the_threshold() {
    for (speed, expected) in [
        (1.03, "ship tuned: 1.03x native's speed"),
        (1.01, "ship tuned; native will do"),
        (0.99, "ship tuned; native will do"),
        (0.97, "native will do: nothing is faster"),
    ] {
        let mut cases = row(&[("tuned", [speed; 3])]);
        for case in &mut cases {
            case.schedule = Some(Default::default());
        }
        let advice = advice(&cases);
        assert!(advice[0].starts_with(expected), "{advice:?}");
    }
}

#[test]
fn less_code_wins_a_tie_and_a_users_kernel_is_set_against_the_best() {
    let tie = row(&[("emulated", [2.0; 3]), ("tuned", [2.01; 3])]);
    assert!(advice(&tie)[0].starts_with("ship emulated: "));
    let behind = row(&[("tuned", [2.0; 3]), ("mine", [1.0, 2.0, 2.0])]);
    assert!(advice(&behind)[0].ends_with(
        "; tuned has 2.00x mine's speed repeated, a tie in latency, a tie scanned once"
    ));
    let alone = [case("tuned", [1.0; 3])];
    assert_eq!(
        advice(&alone),
        ["tuned has no other variant to compare with"]
    );
}

#[test]
fn no_margin_over_a_users_kernel_is_given_twice() {
    let mut noisy = row(&[("mine", [0.8; 3])]);
    noisy[1].latency.as_mut().unwrap().interval_ns = [80.0, 150.0];
    for (cases, expected) in [
        (
            noisy,
            "ship native: 1.25x mine's speed repeated, perhaps 1.25x in latency, 1.25x scanned once",
        ),
        (
            row(&[("mine", [0.8; 3])]),
            "native will do: nothing is faster; \
             native has 1.25x mine's speed repeated, 1.25x in latency, 1.25x scanned once",
        ),
        (
            row(&[("tuned", [2.0; 3]), ("mine", [1.0, 2.5, 1.0])]),
            "ship tuned: 2.00x native's speed repeated, 2.00x scanned once; \
             mine is 1.25x as fast in latency; tuned has 2.00x mine's speed repeated, 2.00x scanned once",
        ),
    ] {
        assert_eq!(advice(&cases), [expected]);
    }
}

#[test]
fn noise_names_no_winner_and_never_says_that_native_will_do() {
    let mut cases = row(&[("tuned", [1.0, 1.05, 1.0])]);
    cases[1].latency.as_mut().unwrap().interval_ns = [80.0, 110.0];
    assert!(
        advice(&cases)[0]
            .starts_with("too noisy to rule out native; tuned is the best guess: perhaps 1.05x")
    );
    let margins = &questions(&cases)[0].answers[0].margins;
    assert_eq!(margins[1].words, "vs native, too noisy");
}

#[test]
fn a_winner_that_fails_another_case_is_not_advised_without_a_word() {
    let mut cases = two_rows(|case| case.point.items = 16);
    cases[3].status = Status::Fail;
    let answers = questions(&cases).swap_remove(0).answers;
    assert!(advice(&cases)[0].ends_with("; but tuned fails elsewhere in this run"));
    assert!(!answers[0].is_clear && answers[1].is_clear);
}

/// Two rows that differ in one way. Tuned is fastest in the second.
fn two_rows(differ: impl Fn(&mut CaseRecord)) -> Vec<CaseRecord> {
    let mut second = row(&[("tuned", [3.0; 3])]);
    for case in &mut second {
        case.id += "-second";
        differ(case);
    }
    [row(&[("tuned", [2.0; 3])]), second].concat()
}

#[test]
fn it_answers_for_each_count_of_items_and_picks_no_setting_of_the_harness() {
    let at_16 = two_rows(|case| case.point.items = 16);
    let answers = questions(&at_16).swap_remove(0).answers;
    assert_eq!(
        [&answers[0].items, &answers[1].items],
        ["4 items", "16 items"]
    );

    let plain = advice(&row(&[("tuned", [2.0; 3])]));
    assert_eq!(
        advice(&two_rows(|case| case.point.input = "inline".into())),
        plain
    );
    assert_eq!(
        advice(&two_rows(|case| case.point.optimize = "off".into())),
        plain
    );
    let smaller = advice(&two_rows(|case| case.point.workgroup = 64));
    assert!(smaller.len() == 1 && smaller[0].starts_with("ship tuned with workgroup 64: 3.00x"));
}

#[test]
fn a_row_at_a_low_clock_is_set_against_no_other() {
    let mut cases = two_rows(|case| (case.point.workgroup, case.clock) = (64, Some(0.7)));
    for all_marked in [false, true] {
        let advice = advice(&cases).join("|");
        assert!(
            advice.starts_with("ship tuned with workgroup 256: 2.00x"),
            "{advice}"
        );
        assert!(advice.ends_with("; not compared, for a low clock: workgroup 64"));
        assert_eq!(advice.contains("(at a low clock, 90%)"), all_marked);
        cases[0].clock = Some(0.9);
    }
}

#[test]
fn the_choice_of_a_row_has_its_margin_and_a_larger_tile_gains_nothing_in_latency() {
    let against = |speeds: [f64; 3], tile: u64| {
        let mut other = case("tuned", speeds);
        (other.id, other.point.workgroup) = ("other".into(), 1024);
        other.latency.as_mut().unwrap().elements = tile;
        advice(&[case("tuned", [1.0; 3]), other]).remove(0)
    };
    assert_eq!(
        against([1.01; 3], 128),
        "ship tuned with workgroup 256; workgroup 1024 is as good"
    );
    assert_eq!(
        against([1.0, 1.0, 1.05], 128),
        "ship tuned with workgroup 1024; \
         it has a tie with workgroup 256 repeated, a tie in latency, 1.05x scanned once"
    );
    assert!(
        against([0.8, 0.5, 0.8], 2048).starts_with("ship tuned with workgroup 256; it has 1.25x")
    );
}

#[test]
fn one_missing_figure_hides_no_other() {
    let mut cases = row(&[("emulated", [1.0; 3]), ("tuned", [1.0, 2.0, 1.0])]);
    cases[1].latency = None;
    assert!(advice(&cases)[0].contains("tuned is the best guess: 2.00x native's speed in latency"));
}

#[test]
fn a_clear_gain_outweighs_a_doubtful_one() {
    let mut cases = row(&[("tuned", [0.9, 1.5, 1.0])]);
    cases[1].latency.as_mut().unwrap().interval_ns = [20.0, 200.0];
    assert!(advice(&cases)[0].starts_with("ship native"));
}

#[test]
fn the_needs_follow_the_case() {
    let needs_of = |edit: fn(&mut Point)| {
        let mut case = case("tuned", [1.0; 3]);
        edit(&mut case.point);
        needs(&questions(&[case])[0].answers)
    };
    let strided = needs_of(|_| {});
    assert!(strided.starts_with(
        "Needs subgroups of 32 lanes for this speed, with every lane active. An export is right at any width."
    ));
    let mut kernel_file = case("tuned", [1.0; 3]);
    kernel_file.defines.clear();
    let of_file = needs(&questions(&[kernel_file])[0].answers);
    assert!(
        of_file.starts_with("Needs full subgroups of 32 lanes, with every lane active. Elements")
    );
    assert!(strided.contains("memory order") && !strided.contains("workgroup"));
    assert!(!needs_of(|point| point.layout = "vector".into()).contains("memory order"));
    assert!(!needs_of(|point| point.scan = "reduce".into()).contains("lane by lane"));
    assert!(needs_of(|point| point.scope = "workgroup".into()).contains("whole workgroup"));
}
