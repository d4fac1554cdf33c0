//! Which pipeline of a whole buffer's kernel runs what, on a device that says that it is a GPU.

use std::collections::BTreeSet;

use crate::support::Sandbox;

const CASE: &str =
    "--scope device --op compact --items 4 --workgroup 64 --variant tuned --tune off";
const PHASE_SCAN: u32 = 1;
const PHASE_LANES: u32 = 2;

struct Dispatch {
    phase: u32,
    count: u32,
    has_hooks: bool,
    address: u32,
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
            count: words[3].parse().unwrap(),
            has_hooks: words[5].parse().unwrap(),
            address: words[7].parse().unwrap(),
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
fn what_is_timed_has_no_hooks_and_moves_though_another_case_has_the_same_code() {
    let all = dispatches("--headless --size 3000,4000 --max-time 0.01");
    assert_hooks_only_where_needed(&all);
    for count in [3000, 4000] {
        let scans = (all.iter()).filter(|it| (it.phase, it.count) == (PHASE_SCAN, count));
        let addresses: BTreeSet<_> = scans.map(|it| it.address).collect();
        // The first, and at least one more for each of the two figures.
        assert!(addresses.len() >= 3, "{count}: {addresses:?}");
    }
}

#[test]
fn totals_are_withheld_only_by_a_pipeline_that_can() {
    let all = dispatches("--validate --size 3000 --withhold 3 --loops 4");
    assert_hooks_only_where_needed(&all);
    let share = all.last().unwrap().phase;
    assert!(all.iter().filter(|it| it.phase == share).count() > 4);
}
