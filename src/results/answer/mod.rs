//! What to ship, for each kind of scan and each count of items or length of a buffer.

mod advice;
mod choice;
mod margin;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use indexmap::IndexSet;

use super::group::group_by;
use super::record::CaseRecord;
use super::rows::{self, Row};
use crate::model::axes::values::{Active, AxisValue, Input, Op, Optimize, Scan, Type};
use crate::model::axes::{self, Axis, Point};
use crate::model::outcome::Status;
use crate::text::listed;
use advice::Advice;
use choice::Choice;
pub use margin::Margin;

/// What a user has no choice about, besides the items or the length.
pub const QUESTION: [Axis; 10] = [
    Axis::Scope,
    Axis::Op,
    Axis::Scan,
    Axis::Type,
    Axis::Active,
    Axis::Values,
    Axis::Bits,
    Axis::Keys,
    Axis::InPlace,
    Axis::Segments,
];
/// What only the benchmark has a choice about. The advice picks values of the other axes.
const HARNESS: [Axis; 2] = [Axis::Input, Axis::Optimize];

pub struct Question {
    /// Such as `plus, inclusive`.
    pub name: String,
    /// Never empty, and in order of items or length.
    pub answers: Vec<Answer>,
}

pub struct Answer {
    /// Such as `4 items` or `2^20 elements`.
    pub items: String,
    pub advice: Advice,
    pub margins: Vec<Margin>,
    /// False where another program's work is in the figures. Then nothing is advised.
    pub has_verdict: bool,
    /// False where noise leaves it open that another variant is better, or where this one
    /// fails another case.
    pub is_clear: bool,
    /// Compiler flags with the library's settings; empty for a user's own kernel.
    pub defines: String,
    /// The case that the advice is about.
    pub case: CaseRecord,
}

impl Answer {
    pub fn can_be_exported(&self) -> bool {
        self.has_verdict && !self.case.is_custom()
    }
}

pub fn questions(cases: &[CaseRecord]) -> Vec<Question> {
    let varying = rows::varying(cases.iter().map(|case| &case.point));
    let always = [
        Axis::Op,
        Axis::Scan,
        Axis::Values,
        Axis::Bits,
        Axis::InPlace,
        Axis::Segments,
    ];
    let named: Vec<_> = QUESTION
        .into_iter()
        .filter(|axis| varying.contains(axis) || always.contains(axis))
        .collect();
    let mut timed = rows::rows(cases);
    timed.retain(|row| !row.timed.is_empty());
    let failed = cases.iter().filter(|case| case.status == Status::Fail);
    let failing: HashSet<_> = failed.map(|case| &case.variant).collect();
    let mut questions = Vec::new();
    for mut rows in group_by(timed, |row| row.point().values(&QUESTION)) {
        let name = rows[0].point().describe(&named);
        let open = open_axes(cases, rows[0].point());
        rows.sort_by_key(|row| row.point().swept_value());
        let each = group_by(rows, |row| row.point().swept_value()).into_iter();
        let answers = each.filter_map(|rows| answer(rows, &open, &failing));
        let answers = answers.collect();
        questions.push(Question { name, answers });
    }
    questions
}

/// A question in full, such as `plus, inclusive, u32, subgroup scope`.
pub fn title(point: &Point) -> String {
    let mut axes = vec![Axis::Op, Axis::Scan, Axis::Type, Axis::Scope];
    if point.active != Active::All.to_string() {
        axes.push(Axis::Active);
    }
    axes.extend([
        Axis::Values,
        Axis::Bits,
        Axis::Keys,
        Axis::InPlace,
        Axis::Segments,
    ]);
    point.describe(&axes)
}

/// The axes on which there was a choice for scans like this one.
fn open_axes(cases: &[CaseRecord], point: &Point) -> Vec<Axis> {
    let points = cases.iter().map(|case| &case.point);
    let alike = points.filter(|other| other.outline().name == point.outline().name);
    let fixed = [&QUESTION[..], &HARNESS, &[point.swept_axis()]].concat();
    axes::without(&rows::varying(alike), &fixed)
}

/// A marked row is set against no other. If all are, the answer is about the first, unless a
/// later one is only at a low clock.
fn answer(mut rows: Vec<Row>, open: &[Axis], failing: &HashSet<&String>) -> Option<Answer> {
    let nearest = rows.iter().map(|row| distance(row.point())).min();
    rows.retain(|row| Some(distance(row.point())) == nearest);
    let (mut held, mut marked): (Vec<_>, Vec<_>) = rows.iter().partition(|row| !row.is_marked());
    if held.is_empty() {
        let alone = marked.iter().position(|row| !row.shares_device());
        held.push(marked.remove(alone.unwrap_or(0)));
    }
    let choice = Choice::among(&held)?;
    let case = choice.case;
    // Files from 0.1 have the defines of headers that are gone.
    let defines = case.defines.iter().filter(|it| it.starts_with("SGB_"));
    let has_verdict = !choice.row.shares_device();
    let defines = defines.filter(|_| has_verdict);
    let defines = defines.map(|define| format!("-D{define}"));
    let mut advice = advice::of(&choice, open, &marked);
    let fails_elsewhere = failing.contains(&case.variant);
    if fails_elsewhere {
        advice.add(format!("but {} fails elsewhere in this run", case.variant));
    }
    if !case.assumes.is_empty() {
        advice.add(format!(
            "it counts on {}, which another GPU need not keep",
            listed(&case.assumes)
        ));
    }
    Some(Answer {
        items: case.point.describe(&[case.point.swept_axis()]),
        advice,
        margins: margin::all(&choice),
        has_verdict,
        is_clear: has_verdict
            && !fails_elsewhere
            && !choice.others().any(|other| choice.may_lose_to(other)),
        defines: defines.collect::<Vec<_>>().join(" "),
        case: case.clone(),
    })
}

/// The case that is advised on each line with a verdict.
pub fn winners(cases: &[CaseRecord]) -> Vec<CaseRecord> {
    questions(cases)
        .into_iter()
        .flat_map(|question| question.answers)
        .filter(|answer| answer.has_verdict)
        .map(|answer| answer.case)
        .collect()
}

/// How far the harness's settings are from a real shader, which is optimized and loads its input.
fn distance(point: &Point) -> [bool; 2] {
    [
        point.optimize != Optimize::On.to_string(),
        point.input != Input::Buffer.to_string(),
    ]
}

/// Such as `full subgroups of 32 lanes, with every lane active`. A built-in scan needs its width
/// for its speed alone.
fn needs_of_lanes(case: &CaseRecord) -> String {
    let lanes = case.point.subgroup;
    let has_all = case.point.active == Active::All.to_string();
    let active = if has_all { "every lane" } else { "any lanes" };
    let width = match (case.is_custom(), has_all) {
        (false, _) => format!("subgroups of {lanes} lanes for this speed"),
        (true, true) => format!("full subgroups of {lanes} lanes"),
        (true, false) => format!("subgroups of {lanes} lanes"),
    };
    format!("{width}, with {active} active")
}

fn is_running_float_sum(point: &Point) -> bool {
    point.op == Op::Plus.to_string()
        && Type::from_saved(&point.ty).is_some_and(Type::is_float)
        && Scan::from_saved(&point.scan).is_some_and(|scan| !scan.reduces())
}

/// What these scans need of the shader that they go into.
pub fn needs<'a>(answers: impl IntoIterator<Item = &'a Answer>) -> String {
    each_need(answers).join(" ")
}

/// The same, sentence by sentence.
pub fn each_need<'a>(answers: impl IntoIterator<Item = &'a Answer>) -> Vec<String> {
    let (mut lanes, mut order) = (IndexSet::new(), IndexSet::new());
    let mut had_every_lane = Vec::new();
    for Answer { case, .. } in answers {
        let point = &case.point;
        lanes.insert(needs_of_lanes(case));
        if !case.is_custom() {
            order.insert("An export is right at any width.");
        }
        if !case.is_custom() && is_running_float_sum(point) {
            order.insert("A sum of floats may fall by a rounding error from one lane to the next.");
        }
        order.extend((point.outline().needs)(point));
        if point.outline().has(Axis::Active) {
            had_every_lane.push(point.active == Active::All.to_string());
        }
    }
    let needs = format!("Needs {}.", Vec::from_iter(lanes).join("; or "));
    if !had_every_lane.is_empty() && !had_every_lane.contains(&false) {
        order.insert("If some lanes skip the scan or return first, run with --active.");
    }
    [needs]
        .into_iter()
        .chain(order.into_iter().map(String::from))
        .collect()
}
