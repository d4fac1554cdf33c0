//! Whether a new file has all that an earlier one had to tell.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use crate::files;
use crate::model::outcome::Status;
use crate::results::check::Report;
use crate::results::file::{HasId, MAX_BYTES, Results};
use crate::results::record::CaseRecord;
use crate::shader::hash::sha256;
use crate::view::{html, trace};

/// Enough of a file to see what wrote it.
const START_BYTES: u64 = 1 << 16;
/// They change what a case shows, and not its id.
const TELLING_SETTINGS: [&str; 6] = [
    "define",
    "hlsl-version",
    "vulkan",
    "loops",
    "seed",
    "withhold",
];

/// A file that can't be read, or isn't of this kind, is never superseded.
pub fn is_superseded(old: &Path, kind: Kind, new: &[u8]) -> bool {
    let Ok(old) = files::open_text(old, "file", MAX_BYTES) else {
        return false;
    };
    match kind {
        Kind::Results => covers(of_results(new), of_results(old)),
        Kind::Csv => csv_covers(new, old).unwrap_or(false),
        // A trace is of one command's doings, and holds no results.
        Kind::Trace => trace::is_start_of_trace(&start_of(old)),
        Kind::Check => {
            let new = serde_json::from_slice::<Report>(new).ok();
            let both = new.zip(serde_json::from_reader(std::io::BufReader::new(old)).ok());
            both.is_some_and(|(new, old)| new.supersedes(&old))
        }
        Kind::Report => {
            let (new, old) = (start_of(new), start_of(old));
            let both = html::subjects_in(&new).zip(html::subjects_in(&old));
            both.is_some_and(|(new, old)| old.is_subset(&new))
        }
    }
}

pub fn holds_results(path: &Path) -> bool {
    !files::is_stream(path) && Results::<Case>::load(path).is_ok()
}

fn start_of(text: impl Read) -> String {
    let mut start = Vec::new();
    let _cut_short = text.take(START_BYTES).read_to_end(&mut start);
    String::from_utf8_lossy(&start).into_owned()
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Timed {
    Not,
    OnSharedDevice,
    Cleanly,
}

impl Timed {
    fn of(median_ns: Option<u64>, shares_device: bool) -> Self {
        match median_ns {
            None => Self::Not,
            Some(_) if shares_device => Self::OnSharedDevice,
            Some(_) => Self::Cleanly,
        }
    }
}

struct Finding {
    timed: Timed,
    code: Option<String>,
}

impl Finding {
    /// A form's code doesn't count, since another may win the next race.
    fn new(timed: Timed, spirv_sha256: Option<String>, is_form: bool) -> Self {
        let code = spirv_sha256.filter(|_| !is_form);
        Self { timed, code }
    }

    /// The timings of a kernel that has been edited can't be taken again.
    fn covers(&self, old: &Self) -> bool {
        old.timed == Timed::Not || self.timed >= old.timed && self.code == old.code
    }
}

/// By what ran, where, and whether it passed or failed. A failure may not come again.
type Findings = HashMap<String, Finding>;

fn covers(new: Option<Findings>, old: Option<Findings>) -> bool {
    new.zip(old).is_some_and(|(new, old)| {
        let mut old = old.iter();
        old.all(|(what, old)| new.get(what).is_some_and(|new| new.covers(old)))
    })
}

/// As much of a case as this needs, since a run may have 100,000.
#[derive(Deserialize)]
#[serde(from = "CaseRecord")]
struct Case {
    id: String,
    elements: u64,
    status: Status,
    finding: Finding,
}

impl From<CaseRecord> for Case {
    fn from(case: CaseRecord) -> Self {
        let timed = Timed::of(case.median_ns, case.shares_device());
        Self {
            finding: Finding::new(timed, case.spirv_sha256, case.form.is_some()),
            id: case.id,
            elements: case.elements,
            status: case.status,
        }
    }
}

impl HasId for Case {
    fn id(&self) -> &str {
        &self.id
    }
}

fn of_results(text: impl Read) -> Option<Findings> {
    let Results { about, cases, .. } = Results::<Case>::from_json(text).ok()?;
    let device = about.device.unwrap_or_default().label();
    let ran = cases
        .into_iter()
        .filter(|case| case.status != Status::Skipped);
    let settings = TELLING_SETTINGS.map(|name| about.settings.get(name));
    let run = sha256(format!(
        "{} {device} {:?} {settings:?}",
        about.mode, about.tools
    ));
    let findings = ran.map(|case| {
        let what = format!("{run} {} {} {}", case.id, case.elements, case.status);
        (what, case.finding)
    });
    Some(findings.collect())
}

/// Columns are only ever added at the end, so any others are a user's.
fn csv_covers(new: &[u8], old: impl Read) -> Option<bool> {
    let mut new = csv::Reader::from_reader(new);
    let mut old = csv::Reader::from_reader(old);
    let columns: Vec<_> = new.headers().ok()?.iter().collect();
    let is_ours = columns.starts_with(&old.headers().ok()?.iter().collect::<Vec<_>>());
    Some(is_ours && covers(of_csv(new), of_csv(old)))
}

#[derive(Deserialize)]
struct Row {
    id: String,
    elements: u64,
    status: Status,
    median_ns: Option<u64>,
    device: String,
    driver: String,
    form: Option<String>,
    spirv_sha256: Option<String>,
    #[serde(default)]
    shared_device: Option<bool>,
}

fn of_csv(rows: csv::Reader<impl Read>) -> Option<Findings> {
    let mut findings = Findings::new();
    for row in rows.into_deserialize() {
        let row: Row = row.ok()?;
        if row.status != Status::Skipped {
            let Row {
                id,
                elements,
                status,
                device,
                driver,
                ..
            } = row;
            let timed = Timed::of(row.median_ns, row.shared_device == Some(true));
            findings.insert(
                format!("{device} {driver} {id} {elements} {status}"),
                Finding::new(timed, row.spirv_sha256, row.form.is_some()),
            );
        }
    }
    Some(findings)
}

/// What a file that the user names will hold.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Kind {
    #[strum(to_string = "results")]
    Results,
    #[strum(to_string = "CSV")]
    Csv,
    #[strum(to_string = "a trace")]
    Trace,
    #[strum(to_string = "a report")]
    Report,
    #[strum(to_string = "a check's findings")]
    Check,
}
