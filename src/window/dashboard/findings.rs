//! The verdict in words, for one question at a time.

use egui::{Grid, Label, RichText, ScrollArea, Ui};

use crate::report::answer::{self, Answer, QUESTION, Question};
use crate::report::record::CaseRecord;
use crate::report::results::Results;

/// In points: four answers of one line. More of them scroll.
const ANSWERS_HEIGHT: f32 = 84.0;

#[derive(Default)]
pub struct Findings {
    questions: Vec<Question>,
}

impl Findings {
    pub fn of(results: &Results) -> Self {
        Self {
            questions: answer::questions(&results.cases),
        }
    }

    pub fn first_id(&self) -> Option<&String> {
        Some(&self.questions.first()?.answers.first()?.case.id)
    }

    /// Answers the question that `case` belongs to. Returns a case that the user turned to.
    /// `export` draws the button for the case that is advised.
    pub fn show(
        &self,
        ui: &mut Ui,
        case: &CaseRecord,
        export: impl FnOnce(&mut Ui, &CaseRecord),
    ) -> Option<String> {
        let is_current = |question: &&Question| {
            let mut answers = question.answers.iter();
            answers
                .any(|answer| answer.case.point.values(&QUESTION) == case.point.values(&QUESTION))
        };
        let mut clicked = None;
        ScrollArea::horizontal()
            .id_salt("questions")
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    for question in &self.questions {
                        if ui
                            .selectable_label(is_current(&question), &question.name)
                            .clicked()
                        {
                            clicked = nearest(question, case);
                        }
                    }
                });
            });
        match self.questions.iter().find(is_current) {
            Some(question) => {
                let current = nearest(question, case);
                clicked = show_answers(ui, question, current).or(clicked);
                current.inspect(|answer| show_needs(ui, answer, export));
            }
            None => drop(ui.label("No variant of this scan has a timing. The table says why.")),
        }
        clicked.map(|answer| answer.case.id.clone())
    }
}

/// The answer for this case's count of items or size, or else the first.
fn nearest<'a>(question: &'a Question, case: &CaseRecord) -> Option<&'a Answer> {
    let mut answers = question.answers.iter();
    let same = answers.find(|answer| answer.case.point.swept_value() == case.point.swept_value());
    same.or(question.answers.first())
}

/// Returns one that was clicked.
fn show_answers<'a>(
    ui: &mut Ui,
    question: &'a Question,
    current: Option<&Answer>,
) -> Option<&'a Answer> {
    let mut clicked = None;
    let area = ScrollArea::vertical()
        .id_salt("answers")
        .auto_shrink([false, true]);
    area.min_scrolled_height(0.0)
        .max_height(ANSWERS_HEIGHT)
        .show(ui, |ui| {
            Grid::new("answers")
                .num_columns(2)
                .spacing([8.0, 2.0])
                .show(ui, |ui| {
                    for answer in &question.answers {
                        let is_current =
                            current.is_some_and(|current| current.case.id == answer.case.id);
                        if ui.selectable_label(is_current, &answer.items).clicked() {
                            clicked = Some(answer);
                        }
                        ui.add(
                            Label::new(RichText::new(&answer.advice.sentence).size(14.0).strong())
                                .wrap(),
                        );
                        ui.end_row();
                    }
                });
        });
    clicked
}

fn show_needs(ui: &mut Ui, answer: &Answer, export: impl FnOnce(&mut Ui, &CaseRecord)) {
    ui.label(RichText::new(answer::needs([answer])).size(11.0).weak());
    if answer.defines.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        export(ui, &answer.case);
        if ui.button("Copy defines").clicked() {
            ui.ctx().copy_text(answer.defines.clone());
        }
        let defines = RichText::new(&answer.defines).monospace().size(11.0).weak();
        ui.add(Label::new(defines).truncate());
    });
}
