//! The runner, on a fake executor.

mod any_workload;
mod clocks;
mod compiler;
mod governor;
mod neighbour;
mod rig;
mod sharing;
mod situations;
mod small_devices;

use std::time::Duration;

use crate::error::Exit;
use crate::exec::Fault;
use crate::model::outcome::Crash;
use crate::model::outcome::notice::Notice;
use crate::model::settings::Mode;
use rig::{FakeGpu, Flaw};

const LOST: Fault = Fault::Crashed(Crash::DeviceLost);
/// The forms at one item are predicated, masked, select and native, and select is the fastest.
const SEARCH: &str = "--items 1 --tune search";

#[test]
fn a_sound_device_times_every_case_and_the_fastest_form_wins() {
    let ran = FakeGpu::default().run(Mode::Time, SEARCH);
    assert_eq!(ran.cases(), "native timed, emulated timed, tuned timed");
    assert_eq!(ran.run.results.cases[2].form.as_deref(), Some("select"));
    assert_eq!((ran.exit(), ran.gpu.opens), (Exit::Success, 1));
}

#[test]
fn a_fault_in_any_dispatch_costs_only_its_case() {
    for (mode, right) in [
        (Mode::Validate, "pass"),
        (Mode::Time, "timed"),
        (Mode::Capture, "pass"),
    ] {
        let flags = "--items 1 --tune off --input buffer";
        let dispatches = FakeGpu::default()
            .run(mode, flags)
            .gpu
            .dispatches_of("-emulated");
        // In a timed run: the probe, checks, calibration, warm-up and the last sample.
        for nth in (1..dispatches)
            .step_by(dispatches / 8 + 1)
            .chain([dispatches])
        {
            let ran = FakeGpu::with([("-emulated", Flaw::FaultsAt(nth, LOST))]).run(mode, flags);
            assert_eq!(
                ran.cases(),
                format!("native {right}, emulated crashed, tuned {right}"),
                "{mode}, dispatch {nth}"
            );
            assert_eq!(
                (ran.exit(), ran.run.results.about.partial),
                (Exit::Wrong, false)
            );
        }
    }
}

#[test]
fn each_kind_of_trouble_has_its_cause_and_its_exit_status() {
    let hung = Fault::Hung(Duration::from_secs(1));
    let kinds = [
        (Flaw::WrongFrom(1), "wrong", Exit::Wrong),
        (Flaw::FaultsAt(2, hung.clone()), "hung", Exit::Wrong),
        (Flaw::FaultsInCreation(hung), "hung", Exit::Wrong),
        (Flaw::FaultsInCreation(LOST), "crashed", Exit::Wrong),
        (
            Flaw::FaultsAt(2, Fault::Refused("planted".into())),
            "error",
            Exit::Machine,
        ),
        (Flaw::DoesNotBuild, "error", Exit::Machine),
        (Flaw::PipelineIsRefused, "error", Exit::Machine),
        (Flaw::UpsetsTheLayer, "error", Exit::Machine),
    ];
    for (flaw, cause, exit) in kinds {
        let flags = "--items 1,2 --variant native,emulated --validation-layer";
        let ran = FakeGpu::with([("i1-w32-s32-strided-buffer-dxc-emulated", flaw)])
            .run(Mode::Validate, flags);
        assert_eq!(
            ran.cases(),
            format!("native pass, emulated {cause}, native pass, emulated pass")
        );
        assert_eq!(ran.exit(), exit, "{cause}");
    }
}

#[test]
fn a_failure_outranks_an_error_and_an_unsupported_case_is_neither() {
    let both = [
        ("-native", Flaw::DoesNotBuild),
        ("-emulated", Flaw::WrongFrom(1)),
    ];
    assert_eq!(
        FakeGpu::with(both).run(Mode::Validate, "").exit(),
        Exit::Wrong
    );
    let ran = FakeGpu::default().run(Mode::Validate, "--variant native --subgroup 32,64");
    assert_eq!(
        (ran.cases().as_str(), ran.exit()),
        ("native pass, native unsupported", Exit::Success)
    );
}

#[test]
fn a_bad_form_is_a_case_of_its_own_and_the_best_right_one_is_timed() {
    let kinds = [
        (Flaw::WrongFrom(1), "wrong", Exit::Wrong),
        // Past the short trials, so that it wins the race first.
        (Flaw::WrongFrom(11), "wrong", Exit::Wrong),
        // Its first dispatch in the race follows 7 of checks and 4 of calibration.
        (Flaw::FaultsAt(13, LOST), "crashed", Exit::Wrong),
        (Flaw::DoesNotBuild, "error", Exit::Machine),
    ];
    for (flaw, cause, exit) in kinds {
        let ran = FakeGpu::with([("LANES_MASKED", flaw)]).run(Mode::Time, SEARCH);
        assert_eq!(
            ran.cases(),
            format!("native timed, emulated timed, tuned timed, tuned.masked {cause}")
        );
        assert_eq!(ran.run.results.cases[2].form.as_deref(), Some("select"));
        assert_eq!(ran.exit(), exit);
    }
}

#[test]
fn one_wrong_bit_past_the_first_chunk_is_found() {
    let flags = "--items 1 --variant native,emulated --elements 5M --loops 1";
    for mode in [Mode::Validate, Mode::Capture] {
        let ran =
            FakeGpu::with([("-emulated", Flaw::WrongAtByte((18 << 20) + 12))]).run(mode, flags);
        assert_eq!(ran.cases(), "native pass, emulated wrong");
        let reason = ran.run.results.cases[1].reason.as_ref().unwrap();
        assert!(reason.starts_with("tile 147456, lane 3,"), "{reason}");
    }
}

#[test]
fn a_checksum_kernel_that_is_wrong_or_crashes_hands_over_to_the_host() {
    let flags = "--items 1 --variant native,emulated";
    let sound = FakeGpu::default().run(Mode::Time, flags);
    assert!(sound.gpu.dispatches_of("checksum") >= 2 && sound.notices.is_empty());
    for flaw in [Flaw::WrongFrom(1), Flaw::FaultsAt(2, LOST)] {
        let ran = FakeGpu::with([("checksum", flaw)]).run(Mode::Time, flags);
        assert_eq!(ran.cases(), "native timed, emulated timed");
        assert_eq!(ran.notices, [Notice::HostChecksums]);
        assert_eq!(
            ran.run.results.cases[0].checksum,
            sound.run.results.cases[0].checksum
        );
    }
}

#[test]
fn with_no_right_form_the_tuned_case_fails() {
    let ran = FakeGpu::with([("-tuned", Flaw::WrongFrom(1))]).run(Mode::Time, SEARCH);
    assert_eq!(ran.cases(), "native timed, emulated timed, tuned wrong");
}

#[test]
fn validation_vouches_for_every_form() {
    for (flaw, cause) in [
        (Flaw::WrongFrom(1), "wrong"),
        (Flaw::DoesNotBuild, "error"),
        (Flaw::PipelineIsRefused, "error"),
    ] {
        let ran = FakeGpu::with([("LANES_MASKED", flaw)]).run(Mode::Validate, SEARCH);
        assert_eq!(
            ran.cases(),
            format!("native pass, emulated pass, tuned {cause}")
        );
        let reason = ran.run.results.cases[2].reason.as_ref().unwrap();
        assert!(reason.ends_with("(form masked)"), "{reason}");
    }
}

#[test]
fn a_device_that_does_not_come_back_ends_the_run_and_the_crash_is_kept() {
    let mut gpu = FakeGpu::with([(
        "i2-w32-s32-strided-buffer-dxc-native",
        Flaw::FaultsAt(2, LOST),
    )]);
    gpu.most_opens = Some(1);
    let ran = gpu.run(Mode::Validate, "--items 1,2,3 --variant native,emulated");
    assert_eq!(ran.cases(), "native pass, emulated pass, native crashed");
    assert_eq!(
        (ran.exit(), ran.run.results.about.partial),
        (Exit::Machine, true)
    );
}

#[test]
fn the_last_kernel_of_a_group_may_take_the_device_with_it_at_any_dispatch() {
    let flags = "--items 1,2 --variant native";
    for mode in [Mode::Validate, Mode::Time, Mode::Capture] {
        let all = FakeGpu::default()
            .run(mode, flags)
            .gpu
            .dispatches_of("-i1-");
        for nth in (1..all).step_by(all / 8 + 1).chain([all]) {
            let mut gpu = FakeGpu::with([("-i1-", Flaw::FaultsAt(nth, LOST))]);
            gpu.most_opens = Some(1);
            let ran = gpu.run(mode, flags);
            assert_eq!(
                (ran.cases().as_str(), ran.exit()),
                ("native crashed", Exit::Machine),
                "{mode}, dispatch {nth}"
            );
        }
    }
}

#[test]
fn a_stop_keeps_the_faults_already_seen_in_groups_that_it_cuts_off() {
    for stop in [
        Flaw::FaultsAt(1, Fault::Stopped),
        Flaw::FaultsInCreation(Fault::Stopped),
    ] {
        let is_in_creation = matches!(stop, Flaw::FaultsInCreation(_));
        let flaws = [
            (if is_in_creation { "-i4-" } else { "-i1-" }, stop),
            ("-i2-", Flaw::FaultsInCreation(LOST)),
            ("-i3-", Flaw::DoesNotBuild),
        ];
        let ran = FakeGpu::with(flaws).run(Mode::Time, "--items 1,2,3,4 --variant native");
        assert_eq!(ran.cases(), "native crashed, native error");
        assert_eq!(ran.run.tally.exit_so_far().unwrap(), Exit::Wrong);
    }
}

#[test]
fn a_crash_in_making_the_input_is_no_verdict_on_a_kernel() {
    let ran = FakeGpu::with([("fill", Flaw::FaultsAt(1, LOST))])
        .run(Mode::Validate, "--items 1 --variant native,emulated");
    assert_eq!(
        (ran.cases().as_str(), ran.exit()),
        ("native error, emulated pass", Exit::Machine)
    );
}

#[test]
fn a_stop_or_a_lack_of_memory_blames_no_case() {
    for (fault, exit) in [
        (Fault::Stopped, Exit::Interrupted),
        (Fault::OutOfMemory("planted".into()), Exit::Machine),
    ] {
        let ran = FakeGpu::with([("-i2-", Flaw::FaultsAt(2, fault))])
            .run(Mode::Validate, "--items 1,2 --variant native");
        assert_eq!((ran.cases().as_str(), ran.exit()), ("native pass", exit));
    }
}

#[test]
fn a_crash_in_the_ceilings_blames_no_case_and_is_no_success() {
    let ran = FakeGpu::with([("CEILING_ADD", Flaw::FaultsAt(1, LOST))])
        .run(Mode::Time, "--items 1,2 --variant native");
    assert_eq!(
        (ran.cases().as_str(), ran.exit()),
        ("native timed, native timed", Exit::Machine)
    );
    assert!(matches!(ran.notices[..], [Notice::NoCeilings(_)]));
}

#[test]
fn a_frame_holds_the_right_kernels_with_loops_cut_to_fit() {
    let items: Vec<_> = (1..=50).map(|items| items.to_string()).collect();
    let flags = format!("--items {} --tune off", items.join(","));
    let ran = FakeGpu::with([("-emulated", Flaw::WrongFrom(1))]).run(Mode::Capture, &flags);
    let frame = ran.run.frame.as_ref().unwrap();
    let scans = frame.pipelines.iter().filter(|spec| spec.name != "fill");
    assert_eq!(
        scans
            .filter(|spec| !spec.name.ends_with("emulated"))
            .count(),
        100
    );
    assert_eq!(frame.pipelines.len(), 101);
    assert!(matches!(ran.notices[..], [Notice::FrameLength { cases: 100, ms }] if ms <= 250.0));
    assert_eq!(
        (
            ran.run.results.cases[0].loops,
            &ran.run.results.cases[0].checksum
        ),
        (7, &None)
    );
}
