//! Latency, one round from memory, and the harness by itself.

use super::LOST;
use super::rig::{FakeGpu, Flaw, HARNESS_LOOP_NS, UNCACHED_BYTES};
use crate::error::Exit;
use crate::model::outcome::notice::Notice;
use crate::model::outcome::warning::WarningKind;
use crate::model::settings::Mode;

const FLAGS: &str = "--items 2 --variant native,emulated";
/// What a loop of these kernels takes on the fake GPU, whatever the elements.
const LOOP_NS: f64 = 210_000.0;

#[test]
fn latency_is_one_round_of_one_tile_without_the_launch_and_once_is_a_whole_dispatch() {
    let gpu = FakeGpu {
        launch_ns: 30_000,
        ..FakeGpu::default()
    };
    for case in gpu.run(Mode::Time, FLAGS).run.results.cases {
        let (latency, once) = (case.latency.unwrap(), case.once.unwrap());
        assert_eq!(latency.elements, 32 * 2);
        assert!((latency.median_ns - LOOP_NS).abs() < 1.0, "{latency:?}");
        assert_eq!(once.elements, UNCACHED_BYTES / 4);
        assert_eq!(once.median_ns, LOOP_NS + 30_000.0);
        let rate = once.elements as f64 * 1e9 / once.median_ns;
        assert_eq!((once.elements_per_second, case.elements), (rate, 512));
    }
}

#[test]
fn latency_that_drowns_in_the_launch_is_said_to_be_rough() {
    for (launch_ns, is_rough) in [(30_000, false), (80_000_000, true)] {
        let gpu = FakeGpu {
            launch_ns,
            ..FakeGpu::default()
        };
        let case = &gpu.run(Mode::Time, FLAGS).run.results.cases[0];
        assert_eq!(
            case.warning_kinds.contains(&WarningKind::RoughLatency),
            is_rough
        );
    }
}

#[test]
fn latency_gets_more_loops_where_a_stall_has_left_it_too_few() {
    let gpu = FakeGpu {
        launch_ns: 5_000,
        ..FakeGpu::with([("-native", Flaw::StallsInCalibration)])
    };
    let flags = "--items 2 --variant native --loops 100";
    let case = &gpu.run(Mode::Time, flags).run.results.cases[0];
    assert_eq!(case.latency.unwrap().median_ns, 10.0);
    assert_eq!(case.warning_kinds, []);
}

#[test]
fn a_kernel_that_is_wrong_only_in_the_large_buffer_gets_no_figure_at_all() {
    let flaw = Flaw::WrongAtByte(UNCACHED_BYTES as usize / 3);
    let ran = FakeGpu::with([("-emulated", flaw)]).run(Mode::Time, FLAGS);
    assert_eq!(ran.cases(), "native timed, emulated wrong");
    let case = &ran.run.results.cases[1];
    assert_eq!((case.latency, case.once), (None, None));
}

#[test]
fn the_harness_is_timed_on_the_same_work() {
    for case in FakeGpu::default().run(Mode::Time, FLAGS).run.results.cases {
        let harness = case.harness_elements_per_second.unwrap();
        let share = case.elements_per_second.unwrap() / harness;
        assert!((share - HARNESS_LOOP_NS as f64 / LOOP_NS).abs() < 1e-9);
        let ceiling = case.ceiling.unwrap();
        assert_eq!(ceiling.name, "harness");
        assert_eq!(ceiling.elements_per_second, harness);
    }
}

#[test]
fn a_harness_that_breaks_down_blames_no_case_and_is_no_success() {
    for flaw in [Flaw::DoesNotBuild, Flaw::FaultsAt(3, LOST)] {
        let ran = FakeGpu::with([("harness", flaw)]).run(Mode::Time, FLAGS);
        assert_eq!(ran.cases(), "native timed, emulated timed");
        assert!(matches!(ran.notices[..], [Notice::NoCeilings(_)]));
        assert_eq!(ran.exit(), Exit::Machine);
    }
}
