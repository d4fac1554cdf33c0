//! Gathers checked, warm pipelines into the frame that a profiler captures.

use anyhow::Result;

use super::bench::{Bench, constants};
use super::kernels::Entry;
use crate::console;
use crate::error::bad_input;
use crate::gpu::capture::{CaptureFrame, Section};
use crate::measure::calibrate::WATCHDOG_NS;
use crate::model::axes::Work;
use crate::model::device::Kind;
use crate::model::values::Input;
use crate::report::results::{Results, Status};
use crate::report::text::counted;

/// Nsight Graphics cuts a trace at 1 s, and slows the clocks to their base.
const BUDGET_NS: f64 = 250e6;
const NARROW: &str = "Narrow the frame with --op, --scan, --items, --loops or --elements.";

#[derive(Default)]
pub struct Frame {
    groups: Vec<(Work, Vec<Entry>)>,
}

impl Frame {
    pub fn add(&mut self, work: &Work, mut entries: Vec<Entry>) {
        entries.retain(Entry::is_live);
        if !entries.is_empty() {
            self.groups.push((*work, entries));
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.groups.iter().flat_map(|(_, entries)| entries)
    }

    /// The frame's length with every case's loops halved so many times.
    fn estimate_ns(&self, halvings: u32) -> f64 {
        let ns = |entry: &Entry| {
            Some(
                entry.kernels[0]
                    .cost?
                    .at(halved(entry.record.loops, halvings)),
            )
        };
        self.entries().filter_map(ns).sum()
    }

    /// None if no case passed.
    pub fn finish(self, mut bench: Bench, results: &mut Results) -> Result<Option<CaptureFrame>> {
        let cases = self.entries().count();
        if cases == 0 {
            return Ok(None);
        }
        let most = if bench.settings.loops.is_some() {
            0
        } else {
            bench.max_loops().ilog2()
        };
        let halvings = (0..most)
            .find(|&halvings| self.estimate_ns(halvings) <= BUDGET_NS)
            .unwrap_or(most);
        let ns = self.estimate_ns(halvings);
        // A frame is one submission, so a watchdog may count it whole.
        if ns > WATCHDOG_NS && bench.runner.limits.kind != Kind::Cpu {
            return Err(bad_input(format!(
                "a frame would take {:.1} s, and a watchdog may reset the GPU at 2 s. {NARROW}",
                ns / 1e9
            )));
        }
        console::note(format_args!(
            "Each frame holds {}, and takes about {:.0} ms.",
            counted(cases, "case"),
            ns / 1e6
        ));
        if ns > 2.0 * BUDGET_NS {
            console::warn(format_args!(
                "Nsight Graphics cuts a trace at 1 s. {NARROW}"
            ));
        }
        for case in results
            .cases
            .iter_mut()
            .filter(|case| case.status == Status::Pass && halvings > 0)
        {
            (case.loops, case.checksum) = (halved(case.loops, halvings).into(), None);
        }

        // One input serves every case, so that the frame needs no fill between them.
        let loading = self
            .groups
            .iter()
            .map(|(work, _)| work)
            .filter(|work| work.input == Input::Buffer);
        if let Some(work) = loading.max_by_key(|work| work.bytes()) {
            bench.load(&bench.trial(work, 1))?;
        }
        let section = |(work, entries): (Work, Vec<Entry>)| {
            let dispatches = entries.into_iter().flat_map(|entry| {
                let constants =
                    constants(&bench.trial(&work, halved(entry.record.loops, halvings)));
                entry
                    .kernels
                    .into_iter()
                    .map(move |kernel| (kernel.pipeline, constants))
            });
            Section {
                label: work.id("").trim_end_matches('-').to_owned(),
                dispatches: dispatches.collect(),
            }
        };
        let sections = self.groups.into_iter().map(section).collect();
        Ok(Some(CaptureFrame {
            sections,
            workspace: bench.workspace,
        }))
    }
}

fn halved(loops: u64, halvings: u32) -> u32 {
    (loops >> halvings).max(1) as u32
}
