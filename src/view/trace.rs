//! Collects `tracing` spans and GPU dispatches into trace-event JSON, which Perfetto opens.
//! With no trace asked for, no subscriber is set, and each span costs one atomic load.

use std::collections::HashSet;
use std::sync::Arc;
use std::thread::ThreadId;
use std::time::Instant;

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use tracing::field::{Field, Visit};
use tracing::{Event, Metadata, Subscriber, span};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use crate::model::outcome::notice::{Notice, Notices};

/// About 200 MB of JSON.
const MAX_EVENTS: usize = 1_000_000;
const START: &str = "{\"traceEvents\":[\n";
const CPU: u32 = 1;
const GPU: u32 = 2;
/// The first track of the threads of the device's process.
const DRIVER_TRACKS: usize = 10_000;

#[derive(Default)]
struct Log {
    /// Each one already JSON, which is far smaller than its tree.
    events: Vec<String>,
    threads: Vec<ThreadId>,
    driver_threads: HashSet<usize>,
}

impl Log {
    fn push(&mut self, event: Value) {
        if self.events.len() < MAX_EVENTS {
            self.events.push(event.to_string());
        }
    }

    fn name(&mut self, what: &str, pid: u32, tid: usize, name: &str) {
        self.push(json!({"ph": "M", "name": what, "pid": pid, "tid": tid, "args": {"name": name}}));
    }

    /// The track of the calling thread. The GPU's is 1.
    fn track(&mut self) -> usize {
        let thread = std::thread::current();
        let index = self
            .threads
            .iter()
            .position(|&id| id == thread.id())
            .unwrap_or(self.threads.len());
        if index == self.threads.len() {
            self.threads.push(thread.id());
            self.name(
                "thread_name",
                CPU,
                index + 10,
                thread.name().unwrap_or("worker"),
            );
        }
        index + 10
    }
}

#[derive(Default)]
struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_u64(&mut self, field: &Field, value: u64) {
        self.0.insert(field.name().into(), value.into());
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name().into(), value.into());
    }

    fn record_debug(&mut self, field: &Field, value: &dyn std::fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

impl Fields {
    fn text(&self, name: &str) -> &str {
        self.0.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    fn microseconds(&self, name: &str) -> f64 {
        self.0.get(name).and_then(Value::as_f64).unwrap_or_default() / 1e3
    }
}

struct Collector {
    origin: Instant,
    log: Arc<Mutex<Log>>,
}

impl Collector {
    fn now_us(&self) -> f64 {
        self.origin.elapsed().as_nanos() as f64 / 1e3
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Collector {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn on_new_span(
        &self,
        attributes: &span::Attributes<'_>,
        id: &span::Id,
        context: Context<'_, S>,
    ) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert((fields, self.now_us()));
        }
    }

    fn on_close(&self, id: span::Id, context: Context<'_, S>) {
        let Some(span) = context.span(&id) else {
            return;
        };
        let Some((fields, start)) = span.extensions_mut().remove::<(Fields, f64)>() else {
            return;
        };
        let name = format!("{} {}", span.name(), fields.text("case"));
        let (duration, mut log) = (self.now_us() - start, self.log.lock());
        let tid = log.track();
        log.push(json!({
            "ph": "X", "name": name.trim_end(), "cat": span.name(), "pid": CPU, "tid": tid,
            "ts": start, "dur": duration, "args": fields.0,
        }));
    }

    /// Events are what the device's process did, and each says how long ago it began. One that
    /// names a thread ran on the CPU, and the others are dispatches.
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let (now, mut fields) = (self.now_us(), Fields::default());
        event.record(&mut fields);
        let (case, kind) = (fields.text("case"), fields.text("kind"));
        let mut log = self.log.lock();
        let (name, category, pid, tid) = match fields.0.get("thread").and_then(Value::as_u64) {
            Some(thread) => {
                let tid = DRIVER_TRACKS + thread as usize;
                if log.driver_threads.insert(tid) {
                    log.name("thread_name", CPU, tid, "device process");
                }
                (format!("{kind} {case}"), kind, CPU, tid)
            }
            None => (fields.text("label").to_owned(), "gpu", GPU, 1),
        };
        log.push(json!({
            "ph": "X", "name": name, "cat": category, "pid": pid, "tid": tid,
            "ts": now - fields.microseconds("ago_ns"), "dur": fields.microseconds("ns"),
            "args": {"case": case, "kind": kind},
        }));
    }
}

#[derive(Clone)]
pub struct Trace {
    log: Arc<Mutex<Log>>,
}

impl Trace {
    pub fn start() -> Result<Self> {
        let mut log = Log::default();
        log.name("process_name", CPU, 0, "CPU");
        log.name("process_name", GPU, 0, "GPU");
        log.name("thread_name", GPU, 1, "GPU queue");
        let log = Arc::new(Mutex::new(log));
        let collector = Collector {
            origin: Instant::now(),
            log: Arc::clone(&log),
        };
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(collector))?;
        Ok(Self { log })
    }

    pub fn finish(self, notices: &Notices) -> String {
        let events = std::mem::take(&mut self.log.lock().events);
        if events.len() == MAX_EVENTS {
            notices.send(Notice::TraceFull(MAX_EVENTS));
        }
        format!("{START}{}\n]}}\n", events.join(",\n"))
    }
}

pub fn is_start_of_trace(text: &str) -> bool {
    let first = r#"{"ph":"M","name":"process_name","pid":1,"tid":0,"args":{"name":"CPU"}}"#;
    text.starts_with(&format!("{START}{first}"))
}
