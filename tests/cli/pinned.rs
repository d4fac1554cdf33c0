//! What today's runs give, line for line. A change to the core must leave these snapshots alone.

use crate::support::*;

const EVERY_OUTPUT: &str = "--op plus,max,compact,ballot --scan inclusive,reduce --type u32,f32,u64 \
    --values none,u32 --in-place off,on";

/// A line for each case, with the fields that no clock decides.
fn lines(flags: &str, status: i32) -> String {
    let sandbox = Sandbox::new();
    let command = format!("{flags} --compiler glsl --json run.json");
    sandbox.run(&command).exits(status);
    let fields = [
        "id", "elements", "loops", "status", "cause", "form", "schedule", "kept", "checksum",
    ];
    let mut lines = String::new();
    for case in sandbox.cases("run.json") {
        let values = fields.iter().filter_map(|&field| case.get(field));
        let values: Vec<_> = values.map(|it| it.to_string().replace('"', "")).collect();
        lines += &(values.join(" ") + "\n");
    }
    lines
}

#[test]
fn whole_buffers_on_the_device() {
    let axes = "--scope device --size 1,5000 --variant emulated,tuned --sample 14 --seed 5";
    insta::assert_snapshot!(lines(&format!("--validate {EVERY_OUTPUT} {axes}"), 0));
}

#[test]
fn every_scope_in_the_simulator() {
    let axes = "--scope workgroup,device,subgroup --op plus,compact --scan exclusive --items 2 \
                --workgroup 32 --subgroup 16 --elements 300 --active all,tail";
    insta::assert_snapshot!(lines(&format!("simulate {axes}"), 0));
}

#[test]
fn the_fields_of_a_timed_case_at_each_scope() {
    let sandbox = Sandbox::new();
    let axes = "--scope subgroup,device --op plus,compact --scan inclusive --items 4 --workgroup 32 \
                --elements 2048 --variant native,tuned --compiler glsl --max-time 0.01";
    let command = format!("--headless {axes} --json run.json");
    sandbox.run(&command).exits(0);
    let by_chance = ["warnings", "warning_kinds"];
    let mut lines = String::new();
    for case in sandbox.cases("run.json") {
        let names = case.as_object().unwrap().keys().map(String::as_str);
        let names: Vec<_> = names.filter(|name| !by_chance.contains(name)).collect();
        lines += &format!("{}: {}\n", text(&case, "id"), names.join(" "));
    }
    insta::assert_snapshot!(lines);
}
