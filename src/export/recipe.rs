//! What the host has to do for an exported scan over a whole buffer.

use super::{Name, Picked};
use crate::model::schedule::{Algorithm, Schedule};
use crate::model::values::{Op, Scan, Type};
use crate::workload::device::steps::{self, HEADER_BYTES, LINE_TILES};

const BARRIER: &str = "a barrier from compute shader writes to compute shader reads and writes";

/// Paragraphs, each with its label.
pub fn of(picked: &Picked, schedule: Schedule, name: &Name) -> Vec<(&'static str, String)> {
    let work = &picked.work;
    let element = work.ty.in_shaders();
    let mut buffers = format!(
        "For {name}_example. 0: the input, `count` of {element}. 1: the output, as long, and apart \
         from it. Both start on a multiple of 16 bytes. 2: the state, {}",
        state(picked, schedule, name)
    );
    if work.op == Op::Compact {
        buffers += " 3: one uint, for the count that is kept.";
    }
    let mut recipe = vec![
        (
            "Tiles",
            format!("tiles = ceil(count / {name}_TILE_SIZE), for any count below 2^31, even 0."),
        ),
        ("Buffers", buffers),
        ("Push", "Four uints: count, groups, phase, and a 1.".into()),
        ("Dispatch", dispatch(picked, schedule, name)),
    ];
    if work.ty == Type::F32 && matches!(work.op, Op::Plus | Op::Mul) {
        recipe.push(("Floats", rounding(schedule.algorithm).into()));
    }
    recipe
}

/// The defines that the recipe names.
pub fn defines(picked: &Picked, schedule: Schedule, name: &Name) -> String {
    let mut text = format!("#define {name}_TILE_SIZE {}\n", schedule.tile_size());
    if schedule.algorithm != Algorithm::Direct {
        let groups = picked
            .case
            .schedule
            .as_ref()
            .map_or(1, |saved| saved.groups);
        text += &format!("#define {name}_GROUPS {}\n", groups.max(1));
    }
    text
}

fn state(picked: &Picked, schedule: Schedule, name: &Name) -> String {
    if schedule.algorithm == Algorithm::TwoPass {
        let bytes = match picked.work.op {
            Op::Compact => 4,
            _ => picked.work.ty.bytes(),
        };
        return format!("{bytes} * {name}_GROUPS bytes, which need no clearing.");
    }
    format!(
        "{HEADER_BYTES} + {} * ceil(tiles / {LINE_TILES}) bytes for the largest count. Fill it with \
         zeros once: each scan leaves it ready for the next, whatever its count.",
        steps::line_bytes(&picked.work)
    )
}

fn dispatch(picked: &Picked, schedule: Schedule, name: &Name) -> String {
    let resident =
        format!("groups = clamp(tiles, 1, {name}_GROUPS), which suited the length that ran");
    let steps = match schedule.algorithm {
        Algorithm::Direct => {
            "groups = max(tiles, 1). Dispatch that many workgroups, with phase 1. A dispatch may \
             hold only 65,535, and past a few thousand a pipelined scan is far faster."
                .into()
        }
        Algorithm::Pipelined => format!(
            "{resident}; any other from 1 is right too. Dispatch that many workgroups, with phase 1."
        ),
        Algorithm::TwoPass => {
            let shortcut = match picked.work.scan {
                Scan::Reduce => "",
                _ => " One workgroup needs phase 1 alone.",
            };
            format!(
                "{resident}. Dispatch that many workgroups with phase \
                 0, and after a barrier as many with phase 1.{shortcut}"
            )
        }
    };
    format!("{steps} Scans that share a state must have {BARRIER} between them.")
}

fn rounding(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::TwoPass => "The same input and groups give the same bits every time.",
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
