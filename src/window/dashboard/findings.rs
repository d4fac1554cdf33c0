//! The verdict in words, for one question at a time.

use egui::{RichText, Ui};

use crate::report::answer::{self, Answer, QUESTION};
use crate::report::record::CaseRecord;
use crate::report::results::Results;

#[derive(Default)]
pub struct Findings {
    answers: Vec<Answer>,
}

impl Findings {
    pub fn of(results: &Results) -> Self {
        Self {
            answers: answer::answers(&results.cases),
        }
    }

    pub fn first_id(&self) -> Option<&String> {
        self.answers.first().map(|answer| &answer.case.id)
    }

    /// Answers the question that `case` belongs to. Returns a case that the user turned to.
    pub fn show(&self, ui: &mut Ui, case: &CaseRecord) -> Option<String> {
        let is_current =
            |answer: &&Answer| answer.case.point.values(&QUESTION) == case.point.values(&QUESTION);
        let mut clicked = None;
        egui::ScrollArea::horizontal()
            .id_salt("questions")
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    for answer in &self.answers {
                        if ui
                            .selectable_label(is_current(&answer), &answer.question)
                            .clicked()
                        {
                            clicked = Some(answer.case.id.clone());
                        }
                    }
                });
            });
        let Some(answer) = self.answers.iter().find(is_current) else {
            ui.label("No variant of this scan has a timing. The table says why.");
            return clicked;
        };
        ui.label(RichText::new(answer.sentence()).size(16.0).strong());
        if !answer.defines.is_empty() {
            ui.horizontal(|ui| {
                if ui.small_button("Copy defines").clicked() {
                    ui.ctx().copy_text(answer.defines.clone());
                }
                ui.add(
                    egui::Label::new(RichText::new(&answer.defines).monospace().size(11.0).weak())
                        .truncate(),
                );
            });
        }
        clicked
    }
}
