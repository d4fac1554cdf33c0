//! Timed runs on a fake GPU whose clock moves.

use super::governor::Governor;
use super::rig::{FakeGpu, Flaw, Ran};
use super::{LOST, SEARCH};
use crate::error::Exit;
use crate::model::outcome::notice::Notice;
use crate::model::outcome::warning::WarningKind;
use crate::model::settings::Mode;
use crate::results::record::CaseRecord;
use crate::text::Width;
use crate::view::terminal;

const FLAGS: &str = "--items 1,2,3,4 --tune search";

fn run_on(governor: Governor) -> Ran {
    let gpu = FakeGpu {
        governor,
        ..FakeGpu::default()
    };
    gpu.run(Mode::Time, FLAGS)
}

fn rate(case: &CaseRecord) -> f64 {
    case.elements_per_second.unwrap()
}

/// Each case, with its rate as a share of the one on a steady device.
fn against_steady(ran: &Ran) -> Vec<(&CaseRecord, f64)> {
    let steady = run_on(Governor::default()).run.results.cases;
    let pairs = ran.run.results.cases.iter().zip(steady);
    pairs
        .map(|(case, steady)| (case, rate(case) / rate(&steady)))
        .collect()
}

fn is_marked(case: &CaseRecord) -> bool {
    case.warning_kinds.contains(&WarningKind::Clock)
}

#[test]
fn stalls_change_no_figure_loop_count_form_or_ceiling() {
    let steady = run_on(Governor::default()).run.results;
    for seed in 0..8 {
        let mut governor = Governor::cold(seed);
        governor.stall_chance = 0.004;
        let ran = run_on(governor);
        assert!(ran.gpu.governor.slow_ns > 1e9, "seed {seed} never stalls");
        for (case, steady) in ran.run.results.cases.iter().zip(&steady.cases) {
            let share = rate(case) / rate(steady);
            assert!((share - 1.0).abs() < 0.002, "seed {seed}: {share}");
            assert_eq!((case.loops, &case.form), (steady.loops, &steady.form));
            assert!(case.clock.unwrap() > 0.995 && case.warnings.is_empty());
        }
        let [adds, steady_adds] =
            [&ran.run.results, &steady].map(|run| run.about.ceilings[0].adds_per_second);
        assert!((adds / steady_adds - 1.0).abs() < 0.002, "seed {seed}");
    }
}

#[test]
fn the_filler_keeps_the_clock_up_while_the_host_works_and_after_a_fault() {
    let flaw = Flaw::FaultsAt(20, LOST);
    let mut gpu = FakeGpu::with([("i1-w32-s32-strided-buffer-dxc-emulated", flaw)]);
    let governor = &mut gpu.governor;
    (governor.stall_chance, governor.stalls_from_ns) = (1.0, 1.2e9);
    governor.stalls_stop_filler = false;
    let gpu = gpu.run(Mode::Time, FLAGS).gpu;
    assert!(gpu.opens == 2 && gpu.governor.busy_ns > 1.5e9);
    assert_eq!(gpu.governor.slow_ns, 0.0);
}

#[test]
fn a_device_that_throttles_keeps_its_figures_and_they_are_marked() {
    let mut governor = Governor::cold(1);
    governor.limit = |seconds| if seconds < 2.5 { 1.0 } else { 0.7 };
    let ran = run_on(governor);
    let cases = against_steady(&ran);
    for &(case, share) in &cases {
        assert_eq!(is_marked(case), share < 0.98, "{}: {share}", case.id);
        assert!(share > 0.98 || (case.clock.unwrap() - share).abs() < 0.01);
    }
    assert!(!is_marked(cases[0].0) && cases[11].0.warnings[0].contains("70% of its best"));
    assert_eq!(ran.exit(), Exit::Success);
    // It waits for the speed to come back once, and not for each measurement.
    let steady_ns = run_on(Governor::cold(1)).gpu.governor.busy_ns;
    assert!(ran.gpu.governor.busy_ns < steady_ns / 0.7 + 1.5e9);
}

#[test]
fn a_device_that_speeds_up_late_marks_the_figures_from_before() {
    let mut governor = Governor::cold(1);
    governor.limit = |seconds| if seconds < 2.5 { 0.8 } else { 1.0 };
    let ran = run_on(governor);
    let cases = against_steady(&ran);
    for &(case, share) in &cases {
        assert!(is_marked(case) || share > 0.98, "{}: {share}", case.id);
    }
    let text = terminal::render(&ran.run.results, Width(200), false, None);
    assert!(text.contains("stored (at a low"), "{text}");
    assert!((cases[0].0.clock.unwrap() - 0.8).abs() < 0.01 && !is_marked(cases[11].0));
}

#[test]
fn a_crash_in_the_reference_blames_no_case_and_is_no_success() {
    let all = FakeGpu::default()
        .run(Mode::Time, SEARCH)
        .gpu
        .dispatches_of("clock");
    for nth in [1, all * 3 / 4, all] {
        let ran = FakeGpu::with([("clock", Flaw::FaultsAt(nth, LOST))]).run(Mode::Time, SEARCH);
        assert_eq!(ran.cases(), "native timed, emulated timed, tuned timed");
        assert!(matches!(ran.notices[..], [Notice::NoClock(_)]));
        assert_eq!(ran.exit(), Exit::Machine);
        assert!(nth > 1 || ran.run.results.cases[0].clock.is_none());
    }
}
