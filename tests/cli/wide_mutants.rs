//! Small faults planted in a scan of segments, of 16-bit numbers, of vectors and of affine maps. The device's
//! checks must catch each one, with no help from the simulator.

use crate::support::*;

const RIGHT: &str = include_str!("../data/segmented.hlsl");
const COMBINE: &str = "return sgb_combine(a, b);";
const LOAD: &str = "loaded(Element a) { return a;";
const SHUFFLE: &str = "return sgb_shuffle(a, source);";
const FIRST_HEAD: &str = "heads[0] = or(heads[0], lane == 0);";

/// A name, the cases that it is a fault in, and the text that it replaces with other text.
type Fault = (&'static str, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const IN_SEGMENTS: &[Fault] = &[
    ("misses_a_later_head", "", "has_head = or(has_head, heads[i]);", "has_head = or(has_head, heads[i] && lane != 3);"),
    ("keeps_a_head_to_itself", "", "has_head = or(has_head, below_has_head);", "has_head = or(has_head, below_has_head && distance != 2);"),
    ("totals_past_a_head", "", "select(heads[i], items[i], combined(total, items[i]))", "combined(total, items[i])"),
    ("takes_heads_for_tails", "", FIRST_HEAD, "heads[1] = heads[0]; heads[0] = lane == 0;"),
    ("head_keeps_what_came_before", "--scan exclusive", "select(heads[j], sgb_identity(), before)", "select(lane + j == 0, sgb_identity(), before)"),
    ("first_element_needs_its_bit", "", FIRST_HEAD, ""),
    ("all_heads_are_taken_for_none", "", FIRST_HEAD, "if (WaveActiveAllTrue(heads[0] && heads[1])) heads[1] = false; heads[0] = or(heads[0], lane == 0);"),
    ("no_heads_are_taken_for_all", "", FIRST_HEAD, "heads[0] = or(heads[0], or(lane == 0, !WaveActiveAnyTrue(or(heads[0], heads[1]))));"),
];

#[rustfmt::skip]
const IN_TYPES: &[Fault] = &[
    ("saturates", "--type u16 --op plus", COMBINE, "return a + b < a ? Element(0xffff) : a + b;"),
    ("signed_shorts", "--type u16 --op max", COMBINE, "return Element(max(int16_t(a), int16_t(b)));"),
    ("shuffles_a_byte", "--type u16", SHUFFLE, "return sgb_shuffle(a, source) & Element(0xff);"),
    ("ties_ignore_a_bit", "--type u16 --op max", COMBINE, "return (a | 1) > (b | 1) ? a : b;"),
    ("one_bit_short", "--type f16", LOAD, "loaded(Element a) { return asfloat16(uint16_t(asuint16(a) & 0xfffe));"),
    ("flushes_tiny", "--type f16", LOAD, "loaded(Element a) { return abs(a) < 0.002 ? Element(0) : a;"),
    ("clamps_huge", "--type f16", LOAD, "loaded(Element a) { return clamp(a, Element(-1100), Element(1100));"),
    ("halves_as_ints", "--type f16 --op max", COMBINE, "return asint16(a) > asint16(b) ? a : b;"),
    ("swaps_components", VECTORS, SHUFFLE, "a.xy = a.yx; return sgb_shuffle(a, source);"),
    ("first_component_serves_two", VECTORS, LOAD, "loaded(Element a) { a.y = a.x; return a;"),
    ("carries_between_words", "--type u32x2 --op plus", COMBINE, "return a + b + uint2(0, a.x + b.x < a.x);"),
    ("one_component_decides", "--type u32x2,f32x2,f32x3,f32x4 --op max", COMBINE, "return a.x > b.x ? a : b;"),
    ("third_stays_behind", "--type f32x3,f32x4", SHUFFLE, "Element moved = sgb_shuffle(a, source); moved.z = a.z; return moved;"),
    ("fourth_is_one_bit_short", "--type f32x4", LOAD, "loaded(Element a) { a.w = asfloat(asuint(a.w) & ~1u); return a;"),
    ("second_clamps_infinity", "--type f32x2", LOAD, "loaded(Element a) { a.y = asfloat(asuint(a.y) - uint(isinf(a.y))); return a;"),
];
const VECTORS: &str = "--type u32x2,f32x2,f32x3,f32x4";

#[rustfmt::skip]
const IN_MAPS: &[Fault] = &[
    ("composes_backwards", "", COMBINE, "return sgb_combine(b, a);"),
    ("lanes_commute", "", "combined(below, total)", "combined(total, below)"),
    ("odd_scales_only", "", LOAD, "loaded(Element a) { return uint2(a.x | 1, a.y);"),
];

/// Returns the types in which they were caught.
fn catch_all(faults: &[Fault], axes: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("right.hlsl", RIGHT);
    let mut kernels = String::from("--kernel right.hlsl");
    for (name, cases, old, new) in faults {
        assert!(RIGHT.contains(old), "{name}");
        let mutant = RIGHT.replace(old, new);
        let mutant = format!("// subgroup-bench: --items 2 {cases}\n{mutant}");
        sandbox.write(&format!("{name}.hlsl"), mutant);
        kernels += &format!(" --kernel {name}.hlsl");
    }
    let flags = "--items 2 --workgroup 8 --elements 256 --variant emulated --no-simulate";
    sandbox
        .run(&format!(
            "--validate {axes} {flags} --json run.json {kernels}"
        ))
        .exits(1);

    let mut caught = sandbox.cases("run.json");
    caught.retain(|case| match (text(case, "variant"), text(case, "cause")) {
        ("emulated" | "right", "") => false,
        ("emulated" | "right", _) => panic!("{case}"),
        (_, "unsupported") => false,
        (_, "wrong") => true,
        _ => panic!("a mutant survived: {case}"),
    });
    for (name, ..) in faults {
        let was_planted = caught.iter().any(|case| case["variant"] == *name);
        assert!(was_planted, "{name} was skipped in every case");
    }
    let mut types: Vec<_> = caught.iter().map(|it| text(it, "type").into()).collect();
    types.dedup();
    types
}

#[test]
fn every_fault_in_segments_is_caught_whatever_their_mean_length() {
    if have("DXC", dxc().exists()) {
        catch_all(IN_SEGMENTS, "--op plus --scan exclusive --segments 1,2^20");
    }
}

#[test]
fn every_fault_in_each_type_is_caught() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let types = ["u16", "f16", "u32x2", "f32x2", "f32x3", "f32x4"];
    for op in ["plus", "max"] {
        let faults = IN_TYPES.iter().copied();
        let faults = faults.filter(|it| !it.1.contains("--op") || it.1.contains(op));
        let axes = format!("--op {op} --scan inclusive --type {}", types.join(","));
        assert_eq!(catch_all(&Vec::from_iter(faults), &axes), types);
    }
    catch_all(IN_MAPS, "--op affine --scan inclusive");
}
