//! The library by itself, in shaders that set it up by hand.

use crate::engine::{Launch, Toolchain, UNTOUCHED, random_words};
use crate::support::*;

const CUSTOM: &str = "SGB_OP=SGB_CUSTOM SGB_COMBINE(a,b)=compose(a,b) SGB_IDENTITY=0x10000u";
const EVERY_LANE: &str = "SGB_ACTIVE=SGB_ACTIVE_ALL SGB_SUBGROUP_SIZE=8";
const IN_SCRATCH: &str = "SGB_SHARED(word)=scratch[word]";

fn compose(a: u32, b: u32) -> u32 {
    let scale = |map: u32| map >> 16 | 1;
    (scale(a) * scale(b)) << 16 | scale(b).wrapping_mul(a).wrapping_add(b) & 0xffff
}

/// A shader of `NAME=VALUE` settings, and then this text.
fn shader(toolchain: Toolchain, settings: &str, rest: &str) -> String {
    let mut text = String::new();
    if toolchain == Toolchain::Glsl {
        text += "#version 450\n";
    }
    for setting in settings.split_whitespace() {
        text += &format!("#define {}\n", setting.replacen('=', " ", 1));
    }
    text + rest
}

/// Runs tests/data/chained.h over some tiles and a part of one.
#[track_caller]
fn check_chained(sandbox: &Sandbox, toolchain: Toolchain, settings: &str) {
    let (identity, join, join_name): (_, fn(u32, u32) -> u32, _) = match settings {
        _ if settings.contains("SGB_CUSTOM") => (0x10000, compose, "compose(a,b)"),
        _ if settings.contains("SGB_MAX") => (0, u32::max, "max(a,b)"),
        _ => (0, u32::wrapping_add, "(a+b)"),
    };
    let scope = match settings.contains("SGB_WORKGROUP_SIZE") {
        true => "SCAN_FROM=chain_workgroup_scan_from",
        false => "SCAN_FROM=chain_subgroup_scan_from",
    };
    let all = format!("{settings} {scope} JOIN(a,b)={join_name}");
    let file = format!("lib/chained.{}", toolchain.extension());
    let text = shader(toolchain, &all, include_str!("../data/chained.h"));
    sandbox.write(&file, text);

    // With this bit set, a map is one that `compose` leaves as it is.
    let input: Vec<_> = random_words(1003).iter().map(|x| x | 0x10000).collect();
    let (mut expected, mut running) = (Vec::new(), identity);
    for &value in &input {
        let before = running;
        running = join(
            running,
            if settings.contains("SGB_BALLOT") {
                value & 1
            } else {
                value
            },
        );
        expected.push(if settings.contains("EXCLUSIVE") {
            before
        } else {
            running
        });
    }
    expected.push(running);
    expected.resize(2000, UNTOUCHED);
    let launch = Launch {
        groups: 1,
        count: input.len(),
        words: expected.len(),
    };
    let output = toolchain.run(sandbox, &file, &input, launch);
    assert!(output == expected, "{toolchain:?}: {settings}");
}

fn with_library(lanes: usize) -> Sandbox {
    let sandbox = Sandbox::new().with_lanes(lanes);
    sandbox.run("init lib").exits(0);
    sandbox
}

#[test]
fn with_no_tuning_it_is_right_at_any_width_and_keeps_an_operators_order() {
    let workgroup = "SGB_WORKGROUP_SIZE=64 INVOCATIONS=64";
    let widths = [4, 16, 8, 4].into_iter();
    for (toolchain, lanes) in Toolchain::for_vulkan().into_iter().zip(widths) {
        let sandbox = with_library(lanes);
        for settings in [
            format!("SGB_OP=SGB_PLUS SGB_KIND=SGB_EXCLUSIVE EACH=1 {workgroup}"),
            format!("SGB_OP=SGB_BALLOT SGB_KIND=SGB_INCLUSIVE EACH=2 {workgroup}"),
            format!("SGB_OP=SGB_MAX SGB_KIND=SGB_EXCLUSIVE EACH=1 INVOCATIONS={lanes}"),
            format!("{CUSTOM} SGB_KIND=SGB_EXCLUSIVE EACH=3 {workgroup} {IN_SCRATCH}"),
        ] {
            check_chained(&sandbox, toolchain, &settings);
        }
    }
}

#[test]
fn every_way_across_subgroups_takes_a_prefix_and_gives_the_total() {
    let sandbox = with_library(8);
    let toolchains = Toolchain::for_vulkan();
    let mut toolchains = toolchains.iter().cycle();
    let workgroup = format!("{EVERY_LANE} SGB_WORKGROUP_SIZE=40 INVOCATIONS=40");
    for (across, operator) in [
        ("TREE", "SGB_OP=SGB_PLUS SGB_LANES=SGB_LANES_PREDICATED"),
        ("NATIVE", "SGB_OP=SGB_MAX SGB_LANES=SGB_LANES_MASKED"),
        ("RAKE", "SGB_OP=SGB_PLUS SGB_LANES=SGB_LANES_MASKED"),
        ("TEXTBOOK", CUSTOM),
        ("SERIAL", CUSTOM),
    ] {
        for shape in [
            "SGB_KIND=SGB_INCLUSIVE EACH=1".to_owned(),
            format!("SGB_KIND=SGB_EXCLUSIVE EACH=6 {IN_SCRATCH}"),
        ] {
            let settings = format!("{workgroup} SGB_ACROSS=SGB_ACROSS_{across} {operator} {shape}");
            check_chained(&sandbox, *toolchains.next().unwrap(), &settings);
        }
    }
}

#[test]
fn a_misspelt_or_missing_setting_is_an_error_that_names_it() {
    let sandbox = with_library(8);
    let good = "SGB_NAME=mine SGB_OP=SGB_PLUS SGB_KIND=SGB_EXCLUSIVE SGB_TYPE=SGB_U32";
    for (settings, named) in [
        (good.replace("EXCLUSIVE", "EXCLUSVE"), "SGB_KIND must be"),
        (good.replace("SGB_KIND", "SGB_KNID"), "SGB_KIND"),
        (good.replace("SGB_PLUS", "SGB_U32"), "SGB_OP must be"),
        (format!("{good} SGB_ITEMS=ITEMS"), "SGB_ITEMS must be"),
        (
            format!("{good} SGB_LANES=SGB_LANES_MASKED"),
            "needs every lane",
        ),
    ] {
        for toolchain in Toolchain::for_vulkan() {
            let file = format!("lib/wrong.{}", toolchain.extension());
            let text = shader(toolchain, &settings, "#include \"sgb_scan.h\"\n");
            sandbox.write(&file, text);
            let errors = toolchain.compile(&sandbox, &file).unwrap_err();
            assert!(errors.contains(named), "{toolchain:?}: {errors}");
        }
    }
}

#[test]
fn a_subgroup_scan_compiles_in_a_fragment_shader() {
    let sandbox = with_library(8);
    let settings = "SGB_NAME=mine SGB_OP=SGB_PLUS SGB_KIND=SGB_EXCLUSIVE SGB_TYPE=SGB_U32";
    let rest = "#pragma shader_stage(fragment)\n#include \"sgb_scan.h\"\n\
                layout(location = 0) out uint colour;\nvoid main() {\n\
                colour = mine_subgroup_scan(2u, sgb_lane(gl_SubgroupInvocationID, 1u));\n}";
    sandbox.write("lib/pixel.frag", shader(Toolchain::Glsl, settings, rest));
    Toolchain::Glsl.compile(&sandbox, "lib/pixel.frag").unwrap();
}

#[test]
fn an_unknown_compiler_is_an_error() {
    let sandbox = with_library(8);
    let preprocess = sandbox.program("g++", "-E -x c++ lib/sgb_base.h");
    sandbox
        .finish(sandbox.spawn(preprocess))
        .exits(1)
        .says("unknown compiler");
}

#[test]
fn it_defines_no_macro_outside_its_prefix() {
    let sandbox = with_library(8);
    let mut checked = 0;
    for entry in std::fs::read_dir(sandbox.path("lib")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let text = sandbox.read(&format!("lib/{name}"));
        for line in text.lines().filter(|_| name.starts_with("sgb_")) {
            let named = line
                .strip_prefix("#define ")
                .or(line.strip_prefix("#undef "));
            if let Some(named) = named {
                assert!(named.to_lowercase().starts_with("sgb"), "{name}: {line}");
                checked += 1;
            }
        }
    }
    assert!(checked > 300);
}
