//! Checking a user's own shader.

use super::*;
use crate::model::outcome::{Cause, Status};
use crate::model::program::assumption::Assumption;
use crate::results::check::{Finding, Kind as FindingKind};

fn failed() -> Update {
    let finding = Finding {
        kind: FindingKind::Race,
        cause: Cause::Undefined,
        assumption: None,
        message: "a race on `parts[3]`".into(),
        variable: Some("parts".into()),
        location: "cull.hlsl:17".into(),
        sides: Vec::new(),
        widths: vec![64],
        run: String::new(),
        help: None,
    };
    Update::Checked(Some(Ok(Box::new(Report {
        file: "cull.hlsl".into(),
        status: Status::Fail,
        widths: vec![32, 64],
        findings: vec![finding],
        ..Report::default()
    }))))
}

fn fill(ui: &mut Ui, field: &str, text: &str) -> Option<Action> {
    ui.get_by_role_and_label(egui::accesskit::Role::TextInput, field)
        .click();
    ui.run();
    type_text(ui, text);
    enter(ui)
}

#[test]
fn its_fields_are_the_flags_and_its_findings_stand_in_for_the_run_until_it_is_closed() {
    let mut ui = finished();
    click(&mut ui, "Check");
    assert!(!shows(&ui, "Capture frames") && !shows(&ui, "Operator"));
    type_text(&mut ui, "cull.hlsl");
    assert_eq!(enter(&mut ui), Some(Action::Check));
    assert_eq!(ui.state().watched_files(), [PathBuf::from("cull.hlsl")]);

    assert_eq!(
        fill(&mut ui, "Workgroups (--groups)", "8,0"),
        Some(Action::Check)
    );
    assert!(ui.state_mut().start_check().is_none());
    ui.run();
    ui.get_by_label_contains("Workgroups: must be from 1");
    fill(&mut ui, "Workgroups (--groups)", "8,2");
    fill(&mut ui, "Constants (--set)", "count=1000 'eye=0, 1'");
    assert_eq!(click(&mut ui, "reconvergence"), Some(Action::Check));
    let (request, settings) = ui.state_mut().start_check().unwrap();
    assert_eq!(
        (request.groups, &*request.set[1].1),
        (Some([8, 2, 1]), "0, 1")
    );
    assert_eq!(settings.assume, [Assumption::Reconvergence]);
    assert!(settings.axes.subgroup.is_empty());

    tell(&mut ui, [failed(), Update::Checked(None)]);
    ui.get_by_label_contains("cull.hlsl fails: 1 finding");
    assert!(copied_by(&mut ui, "Copy").starts_with("cull.hlsl:17: error: a race on `parts[3]`"));
    assert!(ui.query_by_label_contains("12 passed").is_none());
    assert_eq!(click_job(&mut ui, "Scan"), Some(Action::Stop));
    ui.get_by_label_contains("12 passed");
    assert!(ui.state().watched_files().is_empty());

    assert_eq!(click_job(&mut ui, "Check"), Some(Action::Check));
    let (again, _) = ui.state_mut().start_check().unwrap();
    assert_eq!(again.groups, Some([8, 2, 1]));
}
