//! What the host has to do for an exported scan over a whole buffer.

use super::comment::Paragraph;
use super::options::HeadSource;
use super::subject::Export;
use crate::library::state::State;
use crate::model::axes::values::{Language, Op, Scan, Type};
use crate::model::case::schedule::{Algorithm, Schedule};

const BARRIER: &str = "a barrier from compute shader writes to compute shader reads and writes";

pub fn of(export: &Export, schedule: Schedule) -> Vec<Paragraph> {
    let Export { name, picked, .. } = export;
    let work = &picked.work;
    let mut recipe = vec![
        (
            "Tiles",
            format!("tiles = ceil(count / {name}_TILE_SIZE), for any count below 2^31, even 0."),
        ),
        ("Buffers", buffers(export, schedule)),
    ];
    let [constants, count] = match export.is_wgsl() {
        true => uniforms(
            4,
            match picked.head_source() {
                Some(HeadSource::Offsets) => {
                    "count, groups, phase, a 1, the largest count, and how many segments there are."
                }
                Some(HeadSource::Rows) => {
                    "count, groups, phase, a 1, the largest count, and the length of a row."
                }
                _ => "count, groups, phase, a 1, and the largest count.",
            },
        ),
        false => push_constants(export),
    };
    recipe.extend([constants, ("Dispatch", dispatch(export, schedule)), count]);
    if work.may_round() {
        recipe.push(("Floats", rounding(schedule.algorithm).into()));
    }
    recipe
}

/// What WGSL has in place of push constants, and how the count among them comes from a buffer.
pub fn uniforms(binding: u32, members: &str) -> [Paragraph; 2] {
    let count = "It may come from a buffer that an earlier pass wrote. Dispatch as for the largest count, and copy \
                 it into the first word of each dispatch's uniforms.";
    [
        (
            "Uniforms",
            format!("At binding {binding}, each dispatch has its own u32s: {members}"),
        ),
        ("Count", count.into()),
    ]
}

fn push_constants(export: &Export) -> [Paragraph; 2] {
    let (push, next) = match export.picked.head_source() {
        Some(HeadSource::Offsets) => (
            "Five uints: count, groups, phase, a 1, and how many segments there are.",
            "sixth",
        ),
        Some(HeadSource::Rows) => (
            "Five uints: count, groups, phase, a 1, and the length of a row.",
            "sixth",
        ),
        _ => ("Four uints: count, groups, phase, and a 1.", "fifth"),
    };
    let count = format!(
        "It may come from a buffer that an earlier pass wrote, in commands that are recorded once. Push and \
         dispatch as for the largest count, and compile the example with {}_COUNT_FROM_BUFFER defined. \
         Binding 4 then holds the count, in the word that a {next} push constant gives.",
        export.name
    );
    [("Push", push.into()), ("Count", count)]
}

fn buffers(export: &Export, schedule: Schedule) -> String {
    let (name, work) = (export.name, &export.picked.work);
    let element = match work.ty {
        Type::F32x3 => "three floats, with no gaps".into(),
        _ => export.element(),
    };
    let heads = export.picked.head_source();
    let (one, both) = match export.is_wgsl() {
        true => ("Its size is", "The size of each is"),
        false => ("It starts on", "Both start on"),
    };
    let data = if work.is_in_place() {
        format!("1: `count` of {element}, which the scan replaces. {one} a multiple of 16 bytes.")
    } else {
        let output = if work.writes_indices() {
            "as many uints for the indices"
        } else if work.scan == Scan::Total && heads.is_some() {
            "with room for a total for each segment"
        } else if work.scan == Scan::Total {
            "with room for one"
        } else {
            "as long"
        };
        format!(
            "0: the input, `count` of {element}. 1: the output, {output}, and apart from it. {both} a \
             multiple of 16 bytes."
        )
    };
    let State { fixed, each, tiles } = export.picked.state(schedule, 1);
    let state = match schedule.algorithm {
        Algorithm::TwoPass if each == 0 => {
            format!("{fixed} * {name}_GROUPS bytes, which need no clearing.")
        }
        Algorithm::TwoPass => format!(
            "{fixed} * {name}_GROUPS bytes and {each} more for each tile, which need no clearing. A tile that it has \
             no room for asks the predicate a second time."
        ),
        Algorithm::LastGroup => format!(
            "{} * ({name}_GROUPS + 1) bytes. Fill it with zeros once: each scan leaves it ready for the next.",
            fixed / 2
        ),
        Algorithm::Direct | Algorithm::Pipelined => format!(
            "{fixed} + {each} * ceil(tiles / {tiles}) bytes for the largest count. Fill it with zeros once: each scan \
             leaves it ready for the next, whatever its count."
        ),
    };
    let kept = if work.op == Op::Compact {
        " 3: one uint, for the count that is kept."
    } else if work.counts_output() {
        " 3: one uint, for the count of segments."
    } else {
        ""
    };
    let heads = match heads {
        Some(HeadSource::Bits) => " 5: the heads, ceil(count / 32) uints.",
        Some(HeadSource::Offsets) => " 5: the offsets, a uint for each segment.",
        Some(HeadSource::Keys) => " 5: the keys, `count` uints.",
        Some(HeadSource::Rows) | None => "",
    };
    format!("For {name}_example. {data} 2: the state, {state}{kept}{heads}")
}

fn dispatch(export: &Export, schedule: Schedule) -> String {
    let resident = format!(
        "groups = clamp(tiles, 1, {}_GROUPS), which suits the case's length",
        export.name
    );
    let steps = match schedule.algorithm {
        Algorithm::Direct => {
            "groups = max(tiles, 1). Dispatch that many workgroups, with phase 1. A dispatch may \
             hold only 65,535, and past a few thousand a pipelined scan is far faster."
                .into()
        }
        Algorithm::LastGroup => format!(
            "{resident}; fewer are right too, and more would overrun the state. Dispatch that many workgroups, with phase 1."
        ),
        Algorithm::Pipelined => format!(
            "{resident}; any other from 1 is right too. Dispatch that many workgroups, with phase 1."
        ),
        Algorithm::TwoPass => {
            let shortcut = match export.picked.work.reduces_lanes() {
                true => "",
                false => " One workgroup needs phase 1 alone.",
            };
            let after = if export.is_wgsl() {
                "then"
            } else {
                "after a barrier"
            };
            format!(
                "{resident}. Dispatch that many workgroups with phase 0, and {after} as many with phase 1.{shortcut}"
            )
        }
    };
    let steps = match export.is_wgsl() {
        true => steps,
        false => format!("{steps} Scans that share a state must have {BARRIER} between them."),
    };
    let fewer = match schedule.algorithm {
        Algorithm::TwoPass => return steps,
        Algorithm::Direct => "leave the last tiles undone, and do the next scan no harm",
        Algorithm::Pipelined | Algorithm::LastGroup => "do no harm",
    };
    let slip = match export.language {
        Language::Hlsl => format!(
            " Under dxc -spirv, fewer workgroups than `groups` {fewer}. Under glslc and on D3D12 a shader can't \
             see its dispatch, so there they spoil the state until it is zeroed again."
        ),
        Language::Glsl | Language::Slang | Language::Wgsl => {
            format!(" Fewer workgroups than `groups` {fewer}.")
        }
    };
    steps + &slip
}

fn rounding(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::TwoPass | Algorithm::LastGroup => {
            "The same input and groups give the same bits every time."
        }
        Algorithm::Direct => {
            "The same input gives the same bits every time, unless the driver orders the \
             fallback's sums differently from a tile's."
        }
        Algorithm::Pipelined => {
            "They may round differently from one run to the next. The direct and two_pass forms \
             give the same bits every time."
        }
    }
}
