//! What the panes show, worked out when the runs or the selection change and not for each frame.

use super::runs::Runs;
use crate::model::axes;
use crate::model::outcome::timing::Situation;
use crate::results::answer::{self, Answer, QUESTION, Question};
use crate::results::change::Change;
use crate::results::file::Results;
use crate::results::record::CaseRecord;
use crate::results::sweep::{Counterparts, Sweep};
use crate::results::{rows, situation};
use crate::text;
use crate::view::chart::{self, Chart};
use crate::view::difference::Difference;
use crate::view::facts;
use crate::view::problems::{self, Failure};

/// The numbers of the runs in a chart.
pub const BASELINE: usize = 0;
pub const SHOWN: usize = 1;

#[derive(Default)]
pub struct View {
    pub questions: Vec<Question>,
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
    pub variants: Vec<String>,
    pub compilers: String,
    /// None while there are no cases.
    pub focus: Option<Focus>,
    /// The one that the charts and the ratios show.
    pub situation: Situation,
    /// The id of the case that the user picked.
    selected: Option<String>,
    is_focus_behind: bool,
    is_table_behind: bool,
}

/// What goes with the selected case.
pub struct Focus {
    pub case: CaseRecord,
    /// Such as `plus, inclusive, u32, subgroup scope, shaderc`.
    pub title: String,
    pub charts: Vec<Chart>,
    /// How the baseline's sweep differs from this one, or that it has none.
    pub baseline_label: String,
    /// Its places in the questions, and in that one's answers.
    pub answer: Option<(usize, usize)>,
    /// The advised case against the baseline, for each of its margins.
    pub changes: Vec<Option<Change>>,
}

impl View {
    pub fn select(&mut self, id: String) {
        (self.selected, self.is_focus_behind) = (Some(id), true);
    }

    pub fn choose(&mut self, situation: Situation) {
        (self.situation, self.is_table_behind) = (situation, true);
    }

    pub fn is_behind(&self) -> bool {
        self.is_focus_behind || self.is_table_behind
    }

    /// Returns whether the table has to be filled again.
    pub fn refresh(&mut self, runs: &mut Runs) -> bool {
        if std::mem::take(&mut runs.has_changed) {
            self.read(runs);
            (self.is_focus_behind, self.is_table_behind) = (true, true);
        }
        if std::mem::take(&mut self.is_focus_behind) {
            self.focus = self.focus_on_selected(runs);
            self.keep_situation_on_offer();
        }
        std::mem::take(&mut self.is_table_behind)
    }

    fn read(&mut self, runs: &Runs) {
        let results = &runs.shown.results;
        self.questions = answer::questions(&results.cases);
        self.failures = problems::failures(&results.cases);
        self.warnings = problems::warnings(&results.cases, |_| true);
        let variants = rows::variants(&results.cases);
        self.variants = variants.into_iter().map(String::from).collect();
        self.compilers = facts::compilers(&results.about, results.points());
    }

    fn focus_on_selected(&self, runs: &Runs) -> Option<Focus> {
        let results = &runs.shown.results;
        let find = |id: &String| results.cases.iter().find(|case| case.id == *id);
        let first_answer = self.questions.first().map(|it| &it.answers[0].case);
        let picked = self.selected.as_ref().and_then(find);
        let case = picked.or(first_answer).or(results.cases.first())?;

        let baseline = runs.baseline.as_ref();
        let counterparts = baseline.map(|old| Counterparts::new(results, &old.results));
        let old_sweep = |case: &CaseRecord| counterparts.as_ref()?.of(&case.point);
        let sweep = Sweep::around(&case.point, results);
        let baseline_label = match (old_sweep(case), &sweep) {
            (Some(old), Some(new)) => Difference::of_sweeps([old, new]).label(BASELINE),
            (Some(_), None) => String::new(),
            (None, _) => text::optional(baseline.map(|_| "has no timing of this scan")),
        };
        let charts = sweep.as_ref().map(|sweep| {
            let old = old_sweep(case).map(|old| (BASELINE, old));
            chart::all(&Vec::from_iter(old.into_iter().chain([(SHOWN, sweep)])))
        });
        let place = self.place_of_answer(case);
        let answer = place.map(|(question, answer)| &self.questions[question].answers[answer]);
        let changes = answer.iter().flat_map(|Answer { case, margins, .. }| {
            let old = old_sweep(case);
            let situations = margins.iter().map(|margin| margin.situation);
            situations.map(move |each| old?.change_to(case, &results.about, each))
        });
        Some(Focus {
            case: case.clone(),
            title: title(case, results),
            charts: charts.unwrap_or_default(),
            baseline_label,
            answer: place,
            changes: changes.collect(),
        })
    }

    /// None if no variant has a timing at this case's items or size.
    fn place_of_answer(&self, case: &CaseRecord) -> Option<(usize, usize)> {
        let asked = |case: &CaseRecord| (case.point.values(&QUESTION), case.point.swept_value());
        self.questions.iter().enumerate().find_map(|(index, it)| {
            let mut answers = it.answers.iter();
            Some((
                index,
                answers.position(|it| asked(&it.case) == asked(case))?,
            ))
        })
    }

    fn keep_situation_on_offer(&mut self) {
        let Some(focus) = &self.focus else { return };
        let mut offered = situation::timed_in([&focus.case]);
        offered.extend(focus.charts.iter().map(|chart| chart.situation));
        if !offered.contains(&self.situation) {
            self.choose(Situation::main_of(&focus.case.point));
        }
    }
}

fn title(case: &CaseRecord, results: &Results) -> String {
    let fixed = [&QUESTION[..], &[case.point.swept_axis()]].concat();
    let others = axes::without(&results.varying_axes(), &fixed);
    match case.point.describe(&others).as_str() {
        "" => answer::title(&case.point),
        others => format!("{}, {others}", answer::title(&case.point)),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Table,
    Charts,
    Details,
}
