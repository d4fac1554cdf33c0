//! Which pipeline of a whole buffer's kernel runs what, on a device that says that it is a GPU.

use std::collections::BTreeSet;

use crate::support::Sandbox;

const CASE: &str = "--scope device --op compact --items 4 --workgroup 64 --elements 3000 \
                    --variant tuned --tune off";
const PHASE_SCAN: u32 = 1;
const PHASE_LANES: u32 = 2;

struct Dispatch {
    phase: u32,
    has_hooks: bool,
    pipeline: u32,
}

impl Dispatch {
    fn withholds(&self) -> bool {
        self.phase >= 4
    }
}

fn dispatches(flags: &str) -> Vec<Dispatch> {
    let sandbox = Sandbox::new()
        .with_fake_driver("discrete,heap-mib=16,log-phases")
        .with("FAKE_TARGET", "device*-tuned");
    sandbox.run(&format!("{flags} {CASE}")).exits(0);
    let log = sandbox.read("calls.log");
    let lines = log.lines().filter(|line| line.starts_with("phase"));
    let all = lines.map(|line| {
        let words: Vec<_> = line.split(' ').collect();
        Dispatch {
            phase: words[1].parse().unwrap(),
            has_hooks: words[3].parse().unwrap(),
            pipeline: words[5].parse().unwrap(),
        }
    });
    all.collect()
}

fn assert_hooks_only_where_needed(all: &[Dispatch]) {
    assert!(all.iter().any(|it| it.phase == PHASE_LANES));
    assert!(all.iter().any(Dispatch::withholds));
    for dispatch in all {
        let needs_hooks = dispatch.withholds() || dispatch.phase == PHASE_LANES;
        assert_eq!(dispatch.has_hooks, needs_hooks, "{}", dispatch.phase);
    }
}

#[test]
fn what_is_timed_has_no_hooks_and_is_created_again_between_rounds() {
    let all = dispatches("--headless --max-time 0.01");
    assert_hooks_only_where_needed(&all);
    let scans = all.iter().filter(|it| it.phase == PHASE_SCAN);
    let pipelines: BTreeSet<_> = scans.map(|it| it.pipeline).collect();
    // The first, and at least one more for each of the two figures.
    assert!(pipelines.len() >= 3, "{pipelines:?}");
}

#[test]
fn totals_are_withheld_only_by_a_pipeline_that_can() {
    let all = dispatches("--validate --withhold 3 --loops 4");
    assert_hooks_only_where_needed(&all);
    let share = all.last().unwrap().phase;
    assert!(all.iter().filter(|it| it.phase == share).count() > 4);
}
