use super::*;
use crate::model::timing::Figure;
use crate::testing::situations_run;

/// A case at four items, with these speeds when repeated, in latency and once.
fn case(variant: &str, speeds: [f64; 3]) -> CaseRecord {
    let figure = |speed: f64| Figure {
        median_ns: 100.0 / speed,
        interval_ns: [99.8 / speed, 100.2 / speed],
        elements: 128,
        elements_per_second: 0.0,
        samples: 15,
    };
    let mut case = situations_run().cases.swap_remove(3);
    (case.id, case.variant) = (variant.into(), variant.into());
    case.samples_ns = vec![(1e6 / speeds[0]) as u64; 15];
    (case.latency, case.once) = (Some(figure(speeds[1])), Some(figure(speeds[2])));
    if !rows::BUILT_IN.contains(&variant) {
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
    answers.into_iter().map(|answer| answer.advice).collect()
}

#[test]
fn the_advice_covers_each_situation() {
    for (tuned, expected) in [
        (
            [2.9, 2.1, 1.15],
            "ship tuned: 2.90x native when repeated, 2.10x in latency, 1.15x scanned once",
        ),
        (
            [1.7, 1.8, 1.0],
            "ship tuned: 1.70x native when repeated, 1.80x in latency; \
             scanned once, native will do",
        ),
        (
            [1.7, 0.9, 1.02],
            "ship tuned: 1.70x native when repeated; in latency, native is 1.11x as fast; \
             scanned once, native will do (a near tie)",
        ),
        (
            [1.1, 0.5, 1.0],
            "ship native: 2.00x tuned in latency, level scanned once; \
             when repeated, tuned is 1.10x as fast",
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
fn less_code_wins_a_tie_and_a_users_kernel_is_set_against_the_best() {
    let tie = row(&[("emulated", [2.0; 3]), ("tuned", [2.01; 3])]);
    assert!(advice(&tie)[0].starts_with("ship emulated: "));
    let behind = row(&[("tuned", [2.0; 3]), ("mine", [1.0, 2.0, 2.0])]);
    assert!(
        advice(&behind)[0]
            .ends_with("; tuned is 2.00x mine when repeated, level in latency, level scanned once")
    );
    let alone = [case("tuned", [1.0; 3])];
    assert_eq!(
        advice(&alone),
        ["tuned has no other variant to compare with"]
    );
}

#[test]
fn noise_names_no_winner_and_never_says_that_native_will_do() {
    let mut cases = row(&[("tuned", [1.0, 1.05, 1.0])]);
    cases[1].latency.as_mut().unwrap().interval_ns = [80.0, 110.0];
    assert!(
        advice(&cases)[0].starts_with("too noisy to rule out native; tuned leads: perhaps 1.05x")
    );
}

/// Two rows that differ in one way. Tuned is fastest in the second.
fn two_rows(differ: impl Fn(&mut CaseRecord)) -> Vec<CaseRecord> {
    let mut second = row(&[("tuned", [3.0; 3])]);
    second.iter_mut().for_each(differ);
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
    let advice = advice(&two_rows(|case| {
        (case.point.workgroup, case.clock) = (64, Some(0.7));
    }));
    assert!(advice[0].starts_with("ship tuned with workgroup 256: 2.00x"));
    assert!(advice[1].contains("workgroup 64") && advice[1].ends_with("(at a low clock, 70%)"));
}

#[test]
fn the_needs_follow_the_case() {
    let needs_of = |edit: fn(&mut Point)| {
        let mut case = case("tuned", [1.0; 3]);
        edit(&mut case.point);
        needs(&questions(&[case])[0].answers)
    };
    let strided = needs_of(|_| {});
    assert!(strided.starts_with("Needs full subgroups of 32 lanes, with every lane active."));
    assert!(strided.contains("memory order") && !strided.contains("workgroup"));
    assert!(!needs_of(|point| point.layout = "vector".into()).contains("memory order"));
    assert!(!needs_of(|point| point.scan = "reduce".into()).contains("lane by lane"));
    assert!(needs_of(|point| point.scope = "workgroup".into()).contains("whole workgroup"));
}
