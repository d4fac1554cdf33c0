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
fn every_header_and_every_name_in_them() {
    let names = |text: &str| -> BTreeSet<String> {
        let code = text.lines().filter_map(|line| line.split("//").next());
        let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let ours = words.filter(|word| word.to_lowercase().contains("scan"));
        ours.map(str::to_owned).collect()
    };
    let sandbox = Sandbox::new();
    sandbox.run("init lib").exits(0);
    let (mut then, mut now) = (String::new(), sandbox.read("lib/scan_primitives.hlsli"));
    for (name, text) in released_headers() {
        then += &text;
        now += &sandbox.read(&format!("lib/{name}"));
    }
    let lost = &names(&then) - &names(&now);
    assert!(names(&then).len() > 100 && lost.is_empty(), "{lost:?}");
}

#[test]
fn a_kernel_beside_its_own_copy_of_the_released_headers() {
    let sandbox = Sandbox::new();
    for (name, text) in released_headers() {
        sandbox.write(&name, text);
    }
    sandbox.write("mine.hlsl", kernel("", ""));
    let flags = "--variant native --layout strided,ordered --kernel mine.hlsl";
    sandbox
        .run(&format!(
            "--validate {ONE} {flags} --compiler {}",
            compilers()
        ))
        .exits(0)
        .says("0 failed and 0 skipped");
}

#[test]
fn a_kernel_that_puts_a_workgroup_scan_together_from_the_parts() {
    let sandbox = Sandbox::new();
    sandbox.write("parts.hlsl", include_str!("../data/released/parts.hlsl"));
    let flags =
        "--validate --op plus,min --scan exclusive --items 3 --scope workgroup --workgroup 40";
    let more = format!(
        "--elements 1024 --variant native --compiler {}",
        compilers()
    );
    sandbox
        .run(&format!("{flags} {more} --kernel parts.hlsl"))
        .exits(0);
}

#[test]
fn an_operator_that_a_kernel_defines_anew_is_the_one_that_runs() {
    let sandbox = Sandbox::new();
    // The case is a xor, which the kernel makes out of what is otherwise the library's sum.
    let redefined = "#undef SCAN_OP\n#define SCAN_OP SCAN_PLUS\n\
                     #undef SCAN_ADDS_WORDS\n#define SCAN_ADDS_WORDS 0\n";
    let restored = "#undef SCAN_OP\n#define SCAN_OP SCAN_XOR\n";
    sandbox.write(
        "mine.hlsl",
        format!("{redefined}{}{restored}", kernel("", "")),
    );
    let flags = "--op xor --scan exclusive --items 2 --elements 4096 --variant native";
    sandbox
        .run(&format!("--validate {flags} --kernel mine.hlsl"))
        .exits(0);
}

#[test]
fn a_kernel_written_against_the_library() {
    let sandbox = Sandbox::new();
    sandbox.write("first.hlsl", include_str!("../data/released/kernel.hlsl"));
    let flags = "--validate --variant emulated --items 2 --elements 4096 --kernel first.hlsl";
    sandbox
        .run(&format!("{flags} --compiler {}", compilers()))
        .exits(0)
        .says("0 failed and 0 skipped");
}
