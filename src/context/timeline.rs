//! Puts dispatches and readbacks in the trace.

use std::time::Instant;

use crate::model::program::{Program, Ran};

/// What a dispatch is for, as traces and profilers show it.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Purpose {
    Probe,
    Input,
    Check,
    WarmUp,
    Sample,
    Latency,
    Once,
    Cold,
    /// Any timing beside another program, where a dispatch may be repeated or be part of a sample.
    Shared,
    Ceiling,
    Clock,
    /// It was timed while the device was slow.
    Discarded,
}

impl Purpose {
    /// A case's bare id stands for the samples behind its median, and for nothing else.
    pub fn label(self, case: &str) -> String {
        match self {
            Self::Sample => case.to_owned(),
            _ => format!("{case} ({})", <&str>::from(self)),
        }
    }
}

struct Dispatch {
    case: String,
    purpose: Purpose,
    ns: u64,
    /// How long before `heard` it began.
    ago_ns: u64,
    heard: Instant,
}

/// Holds dispatches back until it is known whether their times count.
#[derive(Default)]
pub struct Timeline {
    held: Vec<Dispatch>,
}

impl Timeline {
    pub fn add(&mut self, program: &Program, purpose: Purpose, case: &str, ran: &Ran) {
        if !program.timed.is_empty() {
            self.held.push(Dispatch {
                case: case.to_owned(),
                purpose,
                ns: ran.elapsed.ns,
                ago_ns: ran.elapsed.ago_ns + ran.readback_ns,
                heard: Instant::now(),
            });
        }
        if program.readback.is_some() {
            let ns = ran.readback_ns;
            tracing::info!(case, kind = "readback", thread = 0u64, ns, ago_ns = ns);
        }
    }

    pub fn discard_held(&mut self) {
        for dispatch in &mut self.held {
            if !matches!(dispatch.purpose, Purpose::Input | Purpose::Clock) {
                dispatch.purpose = Purpose::Discarded;
            }
        }
    }

    pub fn flush(&mut self) {
        for dispatch in self.held.drain(..) {
            tracing::info!(
                label = dispatch.purpose.label(&dispatch.case),
                case = dispatch.case,
                kind = <&str>::from(dispatch.purpose),
                ns = dispatch.ns,
                ago_ns = dispatch.ago_ns + dispatch.heard.elapsed().as_nanos() as u64
            );
        }
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        self.flush();
    }
}
