//! Segments, the 16-bit and vector types, affine maps and totals, against answers that are worked out here.

use std::fs;

use serde_json::Value;

use crate::support::*;

/// Each component, as a number that holds it exactly.
type Element = Vec<f64>;

fn elements(case: &Value, bytes: &[u8]) -> Vec<Element> {
    let ty = text(case, "type");
    let scalar = |bytes: &[u8]| match &ty[..3] {
        "u16" => bytemuck::pod_read_unaligned::<u16>(bytes).into(),
        "f16" => half::f16::from_bits(bytemuck::pod_read_unaligned(bytes)).to_f64(),
        "f32" => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
        _ => f64::from(bytemuck::pod_read_unaligned::<u32>(bytes)),
    };
    let size = if ty.ends_with("16") { 2 } else { 4 };
    let scalars: Vec<_> = bytes.chunks(size).map(scalar).collect();
    let components = ty.split_once('x').map_or(1, |it| it.1.parse().unwrap());
    scalars.chunks(components).map(Vec::from).collect()
}

fn combine(case: &Value, a: &Element, b: &Element) -> Element {
    if case["op"] == "affine" {
        let [a0, b0, a1, b1] = [a[0], a[1], b[0], b[1]].map(|it| it as u32);
        let composed = [a1.wrapping_mul(a0), a1.wrapping_mul(b0).wrapping_add(b1)];
        return composed.map(f64::from).into();
    }
    let sum = |(a, b): (&f64, &f64)| match &text(case, "type")[..3] {
        "u16" => (a + b) % 65536.0,
        "u32" => (a + b) % 4294967296.0,
        _ => a + b,
    };
    a.iter().zip(b).map(sum).collect()
}

/// As the manual defines it, for sums and affine maps in memory order.
fn answer(case: &Value, input: &[Element], heads: &[u8]) -> Vec<Element> {
    let tile = match text(case, "scope") {
        "device" => input.len(),
        scope => number(case, scope) * number(case, "items"),
    };
    let mut identity = vec![0.0; input[0].len()];
    identity[0] = (case["op"] == "affine").into();
    let indices: Vec<_> = (0..input.len()).collect();
    let mut output = Vec::new();
    for segment in indices.chunk_by(|_, &at| at % tile != 0 && heads.get(at) != Some(&1)) {
        let mut totals = vec![identity.clone()];
        for (before, &at) in segment.iter().enumerate() {
            totals.push(combine(case, &totals[before], &input[at]));
        }
        let whole = &totals[segment.len()];
        match text(case, "scan") {
            "inclusive" => output.extend_from_slice(&totals[1..]),
            "exclusive" => output.extend_from_slice(&totals[..segment.len()]),
            "reduce" => output.extend(vec![whole.clone(); segment.len()]),
            _ => output.push(whole.clone()),
        }
    }
    output
}

/// Returns the cases, each of whose dumps is right.
#[track_caller]
fn check_dumps(lanes: usize, axes: &str) -> Vec<Value> {
    let sandbox = Sandbox::new().with_lanes(lanes);
    let flags = "--validate --compiler glsl --layout vector --dump dump --json run.json";
    sandbox.run(&format!("{flags} {axes}")).exits(0);
    let cases = sandbox.cases("run.json");
    for case in &cases {
        let id = text(case, "id");
        assert_eq!(case["status"], "pass", "{case}");
        let read = |name| fs::read(sandbox.path(&format!("dump/{id}.{name}.bin")));
        let input = elements(case, &read("input").unwrap());
        let heads = read("heads").unwrap_or_default();
        let output = elements(case, &read("output").unwrap());
        assert!(output == answer(case, &input, &heads), "{id}");

        let mean = number(case, "segments");
        assert_eq!(heads.len(), if mean > 0 { input.len() } else { 0 });
        if let Some(wanted) = input.len().checked_div(mean) {
            let count = heads.iter().filter(|&&head| head == 1).count();
            assert!(count.abs_diff(wanted) <= 1 + wanted / 3, "{id}: {count}");
        }
        if mean > 0 && case["scan"] == "total" {
            assert_eq!(case["kept"], output.len());
        }
    }
    cases
}

#[test]
fn each_kind_of_segmented_scan_at_each_scope() {
    let tiles = "--scope subgroup,workgroup --items 2 --workgroup 32 --elements 2048";
    let cases = check_dumps(
        8,
        &format!("--op plus --segments 7 {tiles} --variant tuned"),
    );
    assert!(text(&cases[0], "id").ends_with("-glsl-seg7-tuned"));
    let kinds = "--scan inclusive,exclusive,reduce,total";
    let buffer = "--scope device --size 70001 --variant tuned";
    check_dumps(
        4,
        &format!("--op plus --segments 1,9,2^20 {kinds} {buffer}"),
    );
}

#[test]
fn native_segments_of_floats_take_a_scan_for_each() {
    let shape = "--scope subgroup,device --items 2 --workgroup 32 --elements 2048";
    let flags = "--op plus --type f32 --scan exclusive --segments 3 --variant native";
    check_dumps(16, &format!("{flags} {shape}"));
}

#[test]
fn each_type_in_a_tile_and_over_an_odd_length() {
    let types = "--op plus --type u16,f16,u32x2,f32x2,f32x3,f32x4";
    let tile = "--items 2 --workgroup 32 --elements 256 --variant native";
    check_dumps(8, &format!("{types} --scan inclusive {tile}"));
    let buffer = "--scope device --size 3001 --variant tuned";
    let cases = check_dumps(
        8,
        &format!("--op plus --type u16,f16,f32x3 --scan exclusive,total {buffer}"),
    );
    assert!(text(&cases[0], "form").ends_with(".packed"));
}

#[test]
fn affine_maps_keep_their_order_in_every_algorithm() {
    let buffer = "--scope device --size 9001 --variant tuned --tune all";
    let cases = check_dumps(8, &format!("--op affine --scan inclusive,total {buffer}"));
    let forms = cases
        .iter()
        .map(|it| text(it, "form").split('.').next().unwrap());
    assert_eq!(
        Vec::from_iter(forms),
        ["direct", "pipelined", "two_pass", "last_group"]
    );
    assert_eq!(cases[0]["type"], "u32x2");
    let tile = "--scope workgroup --items 1 --workgroup 64 --elements 512";
    check_dumps(
        4,
        &format!("--op affine --scan exclusive,reduce {tile} --variant tuned"),
    );
}

#[test]
fn a_failure_of_a_16_bit_scan_has_a_reproducer_that_fails_too() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let sandbox = Sandbox::new();
    let right = include_str!("../data/segmented.hlsl");
    sandbox.write(
        "wrong.hlsl",
        right.replace("or(has_head, below_has_head)", "has_head"),
    );
    let axes = "--op plus --type f16 --scan inclusive --segments 3 --items 1 --variant native";
    sandbox
        .run(&format!(
            "--validate {axes} --elements 256 --kernel wrong.hlsl --no-simulate --repro out"
        ))
        .exits(1)
        .says("in segments of about 3");
    let folder = fs::read_dir(sandbox.path("out")).unwrap().flatten();
    let folder = folder.map(|it| it.path()).find(|it| it.is_dir()).unwrap();
    let mut shell = sandbox.program("sh", "-c");
    shell
        .arg("cc repro.c -lvulkan && ./a.out")
        .current_dir(folder);
    sandbox.finish(sandbox.spawn(shell)).exits(1).says("WRONG");
}
