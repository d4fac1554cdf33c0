//! What scripts written against a release rely on. The files in tests/data/released come from
//! the first release's binary: add to them, and never change a line.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::own_kernels::kernel;
use crate::support::*;

const EVERY_AXIS: &str = "--scope subgroup,workgroup --op plus,ballot,mul,min,max,and,or,xor \
    --type u32,i32,f32,u64 --layout strided,vector,blocked --input buffer,inline --items 1,3,4 \
    --workgroup 32,64 --optimize on,off";

#[test]
fn ids_their_order_statuses_and_checksums() {
    let sandbox = Sandbox::new();
    let flags = "--compiler shaderc --sample 14 --seed 3 --loops 3 --elements 3000 --json run.json";
    sandbox
        .run(&format!("--validate {EVERY_AXIS} {flags}"))
        .exits(0);
    let mut lines = String::new();
    for case in sandbox.cases("run.json") {
        let [id, status, checksum] = ["id", "status", "checksum"].map(|field| text(&case, field));
        lines += format!("{id} {} {status} {checksum}", case["elements"]).trim_end();
        lines.push('\n');
    }
    assert_eq!(lines, include_str!("../data/released/cases.txt"));
}

/// Adds a line for each leaf of `value`: its path and its type.
fn list_fields(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(object) => {
            return object
                .iter()
                .for_each(|(key, value)| list_fields(&format!("{path}.{key}"), value, fields));
        }
        Value::Array(list) => {
            return list
                .iter()
                .for_each(|value| list_fields(&format!("{path}[]"), value, fields));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
    };
    fields.insert(format!("{path} {kind}"));
}

#[test]
fn json_fields_and_csv_columns() {
    let sandbox = Sandbox::new();
    let flags = "--subgroup 8,32 --compiler shaderc --max-time 0.01 --json run.json --csv run.csv";
    sandbox.run(&format!("--headless {ONE} {flags}")).exits(0);

    let mut fields = BTreeSet::new();
    list_fields("", &sandbox.json("run.json"), &mut fields);
    for field in include_str!("../data/released/fields.txt").lines() {
        assert!(
            fields.contains(field),
            "{field} is missing from {fields:#?}"
        );
    }
    let columns = include_str!("../data/released/columns.csv").trim_end();
    assert!(sandbox.read("run.csv").starts_with(columns));
}

#[test]
fn exit_statuses() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong.hlsl", kernel("", "items[0] += 1;"));
    sandbox.write("broken.hlsl", kernel("", "oops;"));
    let runs = [
        ("", 0),
        ("--subgroup 8,32", 0),
        ("--kernel wrong.hlsl", 1),
        ("--kernel broken.hlsl", 2),
        ("--kernel absent.hlsl", 2),
        ("--no-such-flag", 2),
        ("--subgroup 32", 3),
    ];
    for (flags, status) in runs {
        sandbox
            .run(&format!("--validate {ONE} --variant native {flags}"))
            .exits(status);
    }
}

fn released_headers() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/released/library");
    let files = std::fs::read_dir(folder).unwrap().flatten();
    let read = |file: std::fs::DirEntry| {
        let name = file.file_name().into_string().unwrap();
        (name, std::fs::read_to_string(file.path()).unwrap())
    };
    files.map(read).collect()
}

#[test]
fn kernels_beside_their_own_copy_of_the_first_releases_headers() {
    let sandbox = Sandbox::new();
    sandbox.write("first.hlsl", include_str!("../data/released/kernel.hlsl"));
    sandbox.write("parts.hlsl", include_str!("../data/released/parts.hlsl"));
    let flags = format!(
        "--validate --variant native --elements 1024 --compiler {}",
        compilers()
    );
    let first = format!("{flags} --op plus --items 2 --layout strided,ordered --kernel first.hlsl");
    sandbox.run(&first).exits(2).says("are no longer built in");

    for (name, text) in released_headers() {
        sandbox.write(&name, text);
    }
    let axes = "--op plus,min --scan exclusive --items 3 --scope workgroup --workgroup 40";
    let parts = format!("{flags} {axes} --kernel parts.hlsl");
    for command in [&first, &parts] {
        sandbox.run(&format!("{command} --no-simulate")).exits(0);
        // Their predicated and masked forms multiply an undefined value by zero.
        if dxc().exists() {
            sandbox.run(command).exits(1).says("which is out of range");
        }
    }

    // The step in CHANGELOG.md.
    let mended = format!("{first} --define SCAN_LANES=SCAN_LANES_SELECT");
    sandbox.run(&mended).exits(0).says("0 failed and 0 skipped");
    let selecting = sandbox
        .read("parts.hlsl")
        .replace("SCAN_LANES_MASKED", "SCAN_LANES_SELECT");
    sandbox.write("parts.hlsl", selecting);
    sandbox.run(&parts).exits(0);
}
