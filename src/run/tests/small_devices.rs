//! A fake GPU with little memory, and one that is slow.

use super::rig::{FakeGpu, Flaw};
use crate::error::Exit;
use crate::model::settings::Mode;

/// An input and an output of 1 MiB each, and then of 2 MiB.
const SIZES: &str = "--items 1 --variant native --elements 2^18 --type u32,u64";
const MIB: u64 = 1 << 20;

#[test]
fn what_does_not_fit_is_skipped_whether_the_budget_or_an_allocation_says_so() {
    for (budget, memory) in [(Some(3 * MIB), None), (None, Some(3 * MIB))] {
        let gpu = FakeGpu {
            budget,
            memory,
            ..FakeGpu::default()
        };
        let ran = gpu.run(Mode::Validate, SIZES);
        assert_eq!(ran.cases(), "native pass, native unsupported");
        let reason = ran.run.results.cases[1].reason.as_ref().unwrap();
        assert!(reason.contains("take 5 MiB, and the device has 3 MiB") || memory.is_some());
        assert_eq!(ran.exit(), Exit::Success);
    }
}

#[test]
fn a_pass_that_would_trip_a_watchdog_is_never_submitted() {
    for mode in [Mode::Validate, Mode::Time] {
        let gpu = FakeGpu::with([("-native", Flaw::TakesForEachElement(3_750))]);
        let ran = gpu.run(
            mode,
            "--items 1 --variant native,emulated --elements 2^20 --loops 1",
        );
        assert!(ran.cases().starts_with("native unsupported, emulated "));
        let reason = ran.run.results.cases[0].reason.as_ref().unwrap();
        assert!(
            reason.contains("3.9 s") && reason.contains("--elements 2"),
            "{reason}"
        );
        assert!(ran.gpu.longest_ns < 1_500_000_000);
    }
}
