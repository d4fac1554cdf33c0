//! Each job has its own axes.

use super::*;
use crate::model::axes::AXES;
use crate::model::axes::values::Scope;

/// Those that some job lacks.
fn axes_on_show(ui: &Ui) -> String {
    let common = [
        "Type",
        "Compiler",
        "Subgroup",
        "Items",
        "Workgroup",
        "Optimize",
    ];
    let mut labels: Vec<_> = AXES.iter().map(|axis| axis.label()).collect();
    let is_shown = |label: &str| {
        let role = egui::accesskit::Role::Label;
        ui.query_by_role_and_label(role, label).is_some()
    };
    assert!(common.iter().all(|label| is_shown(label)));
    labels.retain(|label| !common.contains(label) && is_shown(label));
    labels.join(", ")
}

#[test]
fn each_job_shows_the_axes_and_the_values_that_apply_to_it() {
    let mut ui = opened(Kind::Discrete);
    assert_eq!(
        axes_on_show(&ui),
        "Scope, Operator, Scan, Active, Segments, Layout, Input"
    );
    assert!(!shows(&ui, "total") && !shows(&ui, "compact") && shows(&ui, "f32x4"));
    click(&mut ui, "device");
    click(&mut ui, "subgroup");
    assert_eq!(
        axes_on_show(&ui),
        "Scope, Operator, Scan, In place, Segments, Size"
    );
    assert!(shows(&ui, "total"));
    click_job(&mut ui, "Compaction");
    assert_eq!(axes_on_show(&ui), "Values, Size");
    assert!(!shows(&ui, "f32x4") && !shows(&ui, "Loops"));
    click_job(&mut ui, "Sort");
    assert_eq!(axes_on_show(&ui), "Values, Bits, Keys, Size");
}

#[test]
fn a_job_leaves_nothing_behind_for_the_next_and_gets_its_own_back() {
    let mut ui = opened(Kind::Discrete);
    for value in ["branch", "f16", "ordered"] {
        click(&mut ui, value);
    }
    ui.state_mut().settings.kernel.push("mine.hlsl".into());
    let scan = ui.state().settings.to_flags();
    click_job(&mut ui, "Sort");
    click(&mut ui, "skewed");
    click_job(&mut ui, "Compaction");
    assert_eq!(
        ui.state().settings.axes.to_flags(),
        "--scope device --op compact --scan inclusive --type u32 --active all --values none --bits all \
         --keys uniform --in-place off --segments 0 --layout strided --input buffer --compiler dxc \
         --subgroup 32 --optimize on"
    );
    assert!(ui.state().settings.kernel.is_empty());
    click_job(&mut ui, "Sort");
    assert_eq!(ui.state().settings.axes.keys.len(), 2);
    click_job(&mut ui, "Scan");
    assert_eq!(ui.state().settings.to_flags(), scan);
}

#[test]
fn what_the_command_line_mixed_or_set_in_vain_can_be_undone() {
    let mut ui = opened(Kind::Discrete);
    ui.state_mut().settings =
        settings("--scope device --op plus,compact --active tail --size 2^20");
    ui.run();
    assert!(axes_on_show(&ui).contains("Active, Values, In place"));
    click_job(&mut ui, "Compaction");
    let axes = &ui.state().settings.axes;
    assert_eq!(
        (&*axes.op, &*axes.size),
        (&[Op::Compact][..], &[1 << 20][..])
    );
}

#[test]
fn each_part_of_a_mixed_selection_is_kept() {
    let mut ui = opened(Kind::Discrete);
    ui.state_mut().settings = settings("--scope device --op plus,compact --size 2^20");
    click_job(&mut ui, "Compaction");
    click_job(&mut ui, "Scan");
    let flags = ui.state().settings.axes.to_flags();
    assert!(
        flags.starts_with("--scope device --op plus ") && flags.ends_with("--size 1048576"),
        "{flags}"
    );
}

#[test]
fn a_kernel_belongs_to_the_scans_and_is_stale_once_it_has_gone_unwatched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.hlsl");
    std::fs::write(
        &path,
        "void custom_scan(inout Element items[ITEMS], uint lane) {}",
    )
    .unwrap();
    let mut ui = opened(Kind::Discrete);
    click_job(&mut ui, "Sort");
    ui.state_mut().perform(FileTask::OpenKernel, &path, false);
    assert_eq!(ui.state().settings.axes.op, [Op::Plus]);

    tell(&mut ui, beginning(3));
    click_job(&mut ui, "Scan");
    assert!(!shows(&ui, "Stale"));
    click_job(&mut ui, "Sort");
    click_job(&mut ui, "Scan");
    assert!(shows(&ui, "before a change of kernel"));
}

#[test]
fn a_run_that_starts_by_itself_leaves_the_user_at_the_check() {
    let mut ui = opened(Kind::Discrete);
    click_job(&mut ui, "Check");
    tell(&mut ui, beginning(3));
    assert!(shows(&ui, "Check a shader of your own"));
}

#[test]
fn a_saved_run_brings_its_job_with_it() {
    let mut ui = opened(Kind::Discrete);
    let mut results = saved_run();
    results.cases[0].point.op = "sort".into();
    let name = "run.json".into();
    ui.state_mut().open(RunFile { name, results });
    let axes = &ui.state().settings.axes;
    assert_eq!(
        (&*axes.op, &*axes.scope),
        (&[Op::Sort][..], &[Scope::Device][..])
    );
}
