//! Timed runs on a fake GPU that another program uses too.

use super::governor::Governor;
use super::neighbour::Neighbour;
use super::rig::{FakeGpu, Flaw, Ran};
use crate::model::outcome::notice::Notice;
use crate::model::settings::Mode;
use crate::results::answer;
use crate::results::record::CaseRecord;
use crate::text::Width;
use crate::view::terminal;

const FLAGS: &str = "--items 1,2 --tune search";
/// A compositor, a program that takes a fifth of the time, and one that takes half.
const NEIGHBOURS: [[f64; 2]; 3] = [[300.0, 16667.0], [1500.0, 6944.0], [8000.0, 16667.0]];

/// A round takes 10 us, and a native one three times that.
fn gpu(neighbour: Option<Neighbour>, seed: u64) -> FakeGpu {
    FakeGpu {
        neighbour,
        governor: Governor::cold(seed),
        launch_ns: 30_000,
        speed_up: Some(20),
        ..FakeGpu::with([("-native", Flaw::Takes([600_000; 2]))])
    }
}

fn figures(case: &CaseRecord) -> [f64; 4] {
    let [latency, once] = [case.latency, case.once].map(|it| it.unwrap().elements_per_second);
    let ceiling = case.ceiling.as_ref().unwrap().elements_per_second;
    [case.elements_per_second.unwrap(), latency, once, ceiling]
}

fn advice(ran: &Ran) -> Vec<String> {
    let questions = answer::questions(&ran.run.results.cases);
    let answers = questions.into_iter().flat_map(|question| question.answers);
    answers.map(|answer| answer.advice.headline).collect()
}

fn assert_as_if_calm(ran: &Ran, calm: &Ran, name: &str) {
    assert!(ran.gpu.neighbour.as_ref().unwrap().interruptions > 0);
    for (case, calm) in ran.run.results.cases.iter().zip(&calm.run.results.cases) {
        assert!(!case.shares_device(), "{name}: {}", case.id);
        for (figure, calm) in figures(case).into_iter().zip(figures(calm)) {
            let gap = figure / calm - 1.0;
            assert!(gap.abs() < 0.01, "{name}: {} is off by {gap}", case.id);
        }
        assert_eq!(case.form, calm.form, "{name}");
    }
    assert_eq!(advice(ran), advice(calm), "{name}");
}

#[test]
fn a_neighbour_changes_no_figure_form_ceiling_or_advice() {
    let calm = gpu(None, 0).run(Mode::Time, FLAGS);
    assert!(calm.notices.is_empty() && calm.run.results.cases.iter().all(|it| !it.estimated));
    for (timing, seed) in NEIGHBOURS.into_iter().cycle().zip(0..24) {
        let ran = gpu(Some(Neighbour::new(timing, seed)), seed).run(Mode::Time, FLAGS);
        assert_as_if_calm(&ran, &calm, &format!("{timing:?}, seed {seed}"));
        assert!(matches!(ran.notices[..], [Notice::Neighbour]));
        assert!(ran.run.results.cases.iter().any(|case| case.estimated));
    }
}

#[test]
fn nor_does_one_that_comes_or_goes_during_the_run() {
    let calm = gpu(None, 0).run(Mode::Time, FLAGS);
    for seed in 0..8 {
        let start = 1.9 + 0.1 * seed as f64;
        let neighbour = Neighbour::new(NEIGHBOURS[1], seed).only_during(start..start + 0.7);
        let ran = gpu(Some(neighbour), seed).run(Mode::Time, FLAGS);
        assert_as_if_calm(&ran, &calm, &format!("from {start} s"));
    }
}

#[test]
fn given_loops_are_run_whole_and_again_where_they_were_hit() {
    let flags = "--items 1 --loops 128";
    let calm = gpu(None, 0).run(Mode::Time, flags);
    for seed in 0..4 {
        let ran = gpu(Some(Neighbour::new(NEIGHBOURS[0], seed)), seed).run(Mode::Time, flags);
        assert_as_if_calm(&ran, &calm, &format!("seed {seed}"));
        for case in &ran.run.results.cases {
            let (shortest, longest) = (case.samples_ns.iter().min(), case.samples_ns.iter().max());
            assert!(!case.estimated && longest.unwrap() - shortest.unwrap() < 100_000);
        }
    }
}

#[test]
fn a_figure_that_cannot_be_had_clean_is_marked_and_gets_no_verdict() {
    let flags = "--items 1 --loops 1000 --tune off";
    for timing in &NEIGHBOURS[1..] {
        let ran = gpu(Some(Neighbour::new(*timing, 1)), 1).run(Mode::Time, flags);
        let results = &ran.run.results;
        assert!(results.cases.iter().all(CaseRecord::shares_device));
        assert_eq!(advice(&ran), ["no verdict"]);
        let text = terminal::render(results, Width(200), true, None);
        assert!(
            !text.contains("faster") && !text.contains("export"),
            "{text}"
        );
        assert!(results.to_json().unwrap().contains("\"shared_device\""));
    }
}

#[test]
fn of_forms_that_tie_the_best_latency_wins_and_then_the_plainest() {
    let winner = |predicated, masked, select| {
        let planted = [
            ("LANES_PREDICATED", Flaw::Takes(predicated)),
            ("LANES_MASKED", Flaw::Takes(masked)),
            ("LANES_SELECT", Flaw::Takes(select)),
        ];
        let ran = FakeGpu::with(planted).run(Mode::Time, "--items 1 --variant tuned --tune search");
        ran.run.results.cases[0].form.clone().unwrap()
    };
    let even = [100_000, 100_000];
    assert_eq!(winner(even, [100_500, 90_000], [99_900, 114_000]), "masked");
    assert_eq!(winner(even, even, [100_500, 101_000]), "select");
    assert_eq!(
        winner(even, [102_000, 50_000], [99_900, 114_000]),
        "predicated"
    );
}
