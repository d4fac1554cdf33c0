//! Small faults planted in the starter kernel, under every operator and type. The device's checks
//! must catch each one, with no help from the simulator.

use crate::support::*;

const STARTER: &str = include_str!("../../shaders/starter.hlsl");
const HELPERS: &str = "
Element widened(uint word) { return word; }
#if SCAN_TYPE == SCAN_F32
#define CLEARED(value, bits) asfloat(asuint(value) & ~(bits))
#else
#define CLEARED(value, bits) ((value) & ~widened(bits))
#endif
#define WINS(a, b) (SCAN_OP == SCAN_MAX ? (a) > (b) : (a) < (b))
#define HIGH(value) uint((value) >> 32)
#define JOINED(high, low) (widened(high) << 32 | widened(low))
#define IS_ALL(test) WaveActiveAllTrue(test(items[0]) && test(items[1]))
#define WHOLE(value) (value == widened(uint(value) & 0x7fffffffu))
#define FITS(bits, value) (WHOLE(value) && uint(value) < 1u << bits)
#define IS_BYTE(value) FITS(8, value)
#define IS_SHORT(value) FITS(16, value)
#define IS_FLAG(value) FITS(1, value)
#define IS_UP_TO_16(value) (WHOLE(value) && uint(value) <= 16)
#define IS_UP_TO_257(value) (WHOLE(value) && uint(value) <= 257)
#define IS_SIGNED_BYTE(value) (value >= -129 && value < 128 && value == Element(int(value)))
#define HAS_SMALL_LOW_WORD(value) (uint(value) < 256)
#define EACH(result) for (uint at = 0; at < ITEMS; ++at) { const Element own = items[at]; items[at] = result; }
void take_fast_path(inout Element items[ITEMS], uint lane) {}
Element combined(Element a, Element b) { return sgb_combine(a, b); }
Element loaded(Element a, uint lane) { return a; }
Element shuffled(Element a) { return a; }
";

const COMBINE: &str = "return sgb_combine(a, b);";
const LOAD: &str = "uint lane) { return a;";
const SHUFFLE: &str = "shuffled(Element a) { return a;";
const FAST: &str = "void take_fast_path(inout Element items[ITEMS], uint lane) {";
const TAKES: &str = "lane >= (1u << step)";

const INTEGERS: &str = "--type u32,i32,u64";
const FLOATS: &str = "--type f32";

/// A name, the cases that it is a fault in, and the text that it replaces with other text. The seed
/// fills in a `LANE`, a `STEP` that this lane takes part in, and a `BIT`.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str, &str)] = &[
    ("skips_a_step", "", TAKES, "lane >= (1u << step) && !(lane == LANE && step == STEP)"),
    ("off_by_one", "", TAKES, "lane > (1u << step)"),
    ("stops_early", "", "step < firstbithigh(SUBGROUP_SIZE)", "step < firstbithigh(SUBGROUP_SIZE) - 1"),
    ("drops_an_item", "", "total = combined(total, items[i]);", "if (lane != LANE) total = combined(total, items[i]);"),
    ("other_identity", "--scan exclusive", "lane == 0, sgb_identity()", "lane == 0, widened(2u)"),
    ("loses_a_bit", "", SHUFFLE, "shuffled(Element a) { return CLEARED(a, SCAN_OP == SCAN_BALLOT ? 2u : 1u << BIT);"),
    ("zero_is_one", "", LOAD, "uint lane) { return a == 0 ? widened(1u) : a;"),

    ("bfloat16", FLOATS, LOAD, "uint lane) { return CLEARED(a, 0xffffu);"),
    ("one_bit_short", FLOATS, LOAD, "uint lane) { return CLEARED(a, 1u);"),
    ("half_shuffles", FLOATS, SHUFFLE, "shuffled(Element a) { return f16tof32(f32tof16(a));"),
    ("whole_numbers", FLOATS, LOAD, "uint lane) { return trunc(a * 4) / 4;"),
    ("flushes_tiny", FLOATS, LOAD, "uint lane) { return abs(a) < 1e-25 ? 0 : a;"),
    ("clamps_huge", FLOATS, LOAD, "uint lane) { return isinf(a) ? a : clamp(a, -1e25, 1e25);"),
    ("clamps_infinity", FLOATS, LOAD, "uint lane) { return isinf(a) ? asfloat(asuint(a) - 1) : a;"),
    ("masks_by_product", "--type f32 --op plus", "SGB_SELECT(lane >= (1u << step), combined(below, total), total)", "total + WaveReadLaneAt(total, (lane - (1u << step)) % 8) * float(lane >= (1u << step))"),
    ("finite_floor", "--type f32 --op min,max --scan inclusive", LOAD, "uint lane) { return sgb_combine(a, sgb_identity());"),
    ("floats_as_ints", "--type f32 --op min,max", COMBINE, "return WINS(asint(a), asint(b)) ? a : b;"),

    ("ties_ignore_a_bit", "--op min,max", COMBINE, "return WINS(CLEARED(a, 1u), CLEARED(b, 1u)) ? a : b;"),
    ("compares_as_floats", "--op min,max --type u32,i32,u64", COMBINE, "return WINS(float(a), float(b)) ? a : b;"),
    ("subtracts_to_compare", "--op min,max --type u32,i32", COMBINE, "return WINS(int(a - b), 0) ? a : b;"),
    ("other_signedness", "--op min,max --type u32,i32", COMBINE, "return WINS(a ^ Element(1u << 31), b ^ Element(1u << 31)) ? a : b;"),
    ("zero_is_nothing", "--op min,max", COMBINE, "return a == 0 ? b : b == 0 ? a : SCAN_OP == SCAN_MAX && SCAN_TYPE != SCAN_F32 ? max(a + 1, b + 1) - 1 : sgb_combine(a, b);"),
    ("min_by_negation", "--op min --type u32,i32,u64", COMBINE, "return 0 - max(0 - a, 0 - b);"),
    ("zero_factor_is_nothing", "--op mul", COMBINE, "return a == 0 ? b : b == 0 ? a : a * b;"),
    ("signed_low_word", "--op min,max --type u64", COMBINE, "return (HIGH(a) == HIGH(b) ? WINS(int(a), int(b)) : WINS(a, b)) ? a : b;"),
    ("signed_high_word", "--op min,max --type u64", COMBINE, "return WINS(int64_t(a), int64_t(b)) ? a : b;"),
    ("high_word_alone", "--op min,max --type u64", COMBINE, "return WINS(HIGH(a), HIGH(b)) ? a : b;"),
    ("word_by_word", "--op plus,mul,min,max --type u64", COMBINE, "return JOINED(uint(sgb_combine(a >> 32, b >> 32)), uint(sgb_combine(a & 0xffffffffu, b & 0xffffffffu)));"),
    ("low_word_shuffled", "--op plus,mul,min,max,and,or,xor --type u64", SHUFFLE, "shuffled(Element a) { return widened(uint(a));"),
    ("carries_on_a_tie", "--op plus --type u64", COMBINE, "return JOINED(HIGH(a) + HIGH(b) + uint(uint(a + b) <= uint(a) && a != 0 && b != 0), uint(a + b));"),

    ("odd_factors_only", "--op mul --type u32,i32,u64", LOAD, "uint lane) { return a == 0 ? a : a | 1;"),
    ("saturates", "--op plus --type u32,u64", COMBINE, "return a + b < a ? ~widened(0u) : a + b;"),
    ("adds_for_or", "--op or,xor --type u32,i32,u64", COMBINE, "return a + b;"),
    ("min_for_and", "--op and --type u32,i32,u64", COMBINE, "return a < b ? a : b;"),
    ("any_bit_votes", "--op ballot --type u32,i32,u64", LOAD, "uint lane) { return widened(uint(a != 0));"),
    ("top_bit_lost", INTEGERS, LOAD, "uint lane) { return lane == LANE ? CLEARED(a, SCAN_OP == SCAN_BALLOT ? 1u : 1u << 31) : a;"),
];

/// Fast paths that a vote opens, and that are wrong only there: a name, the cases, the vote, and what each
/// item then becomes.
#[rustfmt::skip]
const FAST_PATHS: &[(&str, &str, &str, &str)] = &[
    ("bytes_are_12345", SOME, "IS_ALL(IS_BYTE) && WaveActiveAllTrue(items[0] > 1)", "widened(12345u)"),
    ("shorts_lose_their_top_bit", "--op plus,max --type u32,i32,u64", "IS_ALL(IS_SHORT)", "widened(uint(own) & 0x7fffu)"),
    ("four_bits_hold_16", SOME, "IS_ALL(IS_UP_TO_16)", "widened(uint(own) & 15u)"),
    ("a_byte_and_a_flag_hold_257", SOME, "IS_ALL(IS_UP_TO_257)", "widened(min(uint(own), 256u))"),
    ("a_signed_byte_holds_minus_129", "--op plus,min --type i32,f32", "IS_ALL(IS_SIGNED_BYTE)", "max(own, -128)"),
    ("tests_one_item", "--op plus,max", "WaveActiveAllTrue(IS_FLAG(items[0])) && WaveActiveAnyTrue(items[0] == 1)", "widened(uint(own != 0))"),
    ("tests_all_but_a_lane", "--op plus,max", "WaveActiveAllTrue(lane == 7 || IS_FLAG(items[0]) && IS_FLAG(items[1])) && WaveActiveCountBits(items[0] == 1) > 1", "widened(uint(own != 0))"),
    ("tests_the_low_word", "--op plus,or --type u64", "IS_ALL(HAS_SMALL_LOW_WORD) && WaveActiveAllTrue(uint(items[0]) == 1)", "widened(uint(own))"),
    ("equal_lanes_have_equal_items", "--op plus,xor", "WaveActiveAllEqual(items[0]) && WaveActiveAllEqual(items[1])", "items[0]"),
    ("equal_powers_of_two", SOME, "WaveActiveAllTrue(items[0] == 1024 && items[1] == 1024)", "widened(1023u)"),
    ("equal_floats_are_whole", "--op plus --type f32", "WaveActiveAllEqual(items[0]) && items[0] == items[1] && abs(items[0]) < 1e6", "trunc(own)"),
    ("all_light_is_lost", "--op mul --type f32", "WaveActiveAllTrue(items[0] > 0 && items[0] < 1)", "0"),
    ("one_value_is_a_flag", "--op plus,xor --type u32,u64", "WaveActiveAllTrue(items[0] == 0 || items[0] == WaveActiveMax(items[0])) && WaveActiveCountBits(items[0] > 1) > 2 && WaveActiveAnyTrue(items[0] == 0)", "widened(uint(own != 0))"),
    ("offsets_fit_a_nibble", "--op plus --type u32,u64", "WaveActiveMax(items[0]) - WaveActiveMin(items[0]) > 15 && WaveActiveMax(items[0]) - WaveActiveMin(items[0]) < 256 && WaveActiveMin(items[0]) > 65536", "own & ~widened(16u)"),
    ("counts_only_up", "--op plus --type u32,i32", "WaveActiveAllTrue(items[1] + 1 == items[0])", "items[0]"),
    ("merges_runs", "--op plus,xor", "WaveActiveCountBits(items[0] == items[1] && items[0] > 2) > 4 && !WaveActiveAllEqual(items[0]) && WaveActiveCountBits(items[0] != WaveReadLaneFirst(items[0])) > 2", "at == 1 ? widened(0u) : own"),
    ("sparse_has_one_value", "--op plus,or", "WaveActiveCountBits(items[0] != 0 || items[1] != 0) == 2", "WaveActiveCountBits(own != 0) == 2 ? widened(0u) : own"),
];
const SOME: &str = "--op plus,max,or";

/// Faults that only a sum which rounds shows.
#[rustfmt::skip]
const IN_ROUNDED_SUMS: &[(&str, &str, &str, &str)] = &[
    ("fixed_point", "--type f32 --op plus", FAST, "void take_fast_path(inout Element items[ITEMS], uint lane) { const float most = WaveActiveMax(max(abs(items[0]), abs(items[1]))); EACH(most < 1e15 && abs(own) < most * 1e-8 && own != 1 ? 0 : own)"),
];

fn faults() -> Vec<(&'static str, &'static str, &'static str, String)> {
    let plain = [FAULTS, IN_ROUNDED_SUMS].concat().into_iter();
    let plain = plain.map(|(name, cases, old, new)| (name, cases, old, new.to_owned()));
    let fast = FAST_PATHS.iter().map(|&(name, cases, vote, item)| {
        (
            name,
            cases,
            FAST,
            format!("{FAST} if ({vote}) EACH({item})"),
        )
    });
    plain.chain(fast).collect()
}

/// The starter, with a place for each kind of fault.
fn right_kernel() -> String {
    let (head, body) = STARTER.split_once("// Scans lane 0's").unwrap();
    let body = body
        .replace("sgb_combine(", "combined(")
        .replace(
            "sgb_shuffle_up(total, 1u << step, place)",
            "shuffled(sgb_shuffle_up(total, 1u << step, place))",
        )
        .replace(
            "#if SCAN_OP == SCAN_BALLOT",
            "take_fast_path(items, lane);\nfor (uint n = 0; n < ITEMS; ++n) items[n] = loaded(items[n], lane);\n#if SCAN_OP == SCAN_BALLOT",
        );
    format!("{head}{HELPERS}//{body}")
}

/// Returns the name of each mutant that ran.
fn catch_all(ty: &str, seed: u64) -> Vec<String> {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(seed));
    let right = right_kernel();
    sandbox.write("right.hlsl", &right);
    let mut kernels = String::from("--kernel right.hlsl");
    for (name, cases, old, new) in faults() {
        if cases.contains("--type") && !cases.contains(ty) {
            continue;
        }
        assert!(right.contains(old), "{name}");
        // The last lane's total is never used.
        let lane = rng.u32(1..7);
        let new = new
            .replace("LANE", &lane.to_string())
            .replace("STEP ", &format!("{} ", rng.u32(..=lane.ilog2())))
            .replace("STEP)", &format!("{})", rng.u32(..=lane.ilog2())))
            .replace("BIT", &rng.u32(..23).to_string());
        let mutant = format!(
            "// subgroup-bench: --items 2 {cases}\n{}",
            right.replace(old, &new)
        );
        sandbox.write(&format!("{name}.hlsl"), mutant);
        kernels += &format!(" --kernel {name}.hlsl");
    }
    let scan = if ["i32", "f32"].contains(&ty) {
        "inclusive"
    } else {
        "exclusive"
    };
    let axes =
        format!("--op plus,ballot,mul,min,max,and,or,xor --type {ty} --scan {scan} --items 2");
    let flags = "--workgroup 8 --elements 256 --variant native --no-simulate --json run.json";
    sandbox
        .run(&format!(
            "--validate {axes} --seed {seed} {flags} {kernels}"
        ))
        .exits(1);

    let mut caught = Vec::new();
    for case in sandbox.cases("run.json") {
        match (text(&case, "variant"), text(&case, "cause")) {
            (_, "unsupported") | ("native" | "right", "") => {}
            ("native" | "right", _) => panic!("{case}"),
            (name, "wrong") => caught.push(name.to_owned()),
            _ => panic!("a mutant survived: {case}"),
        }
    }
    caught
}

#[test]
fn every_planted_fault_is_caught() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let types = ["u32", "i32", "f32", "u64"].into_iter().zip(1..);
    let caught: Vec<_> = types.flat_map(|(ty, seed)| catch_all(ty, seed)).collect();
    for (name, ..) in faults() {
        let was_planted = caught.iter().any(|caught| *caught == name);
        assert!(was_planted, "{name} was skipped in every case");
    }
    assert_eq!((caught.len(), faults().len()), (417, 54));
}
