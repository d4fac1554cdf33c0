//! What the host has to do for an exported sort.

use super::comment::Paragraph;
use super::recipe;
use super::subject::Export;
use crate::library::sort::{self, COUNTING_GROUPS};
use crate::library::state::State;
use crate::model::axes::values::Type;
use crate::model::case::schedule::{Algorithm, Schedule};

const FLAGS: &str =
    "Flag 1 sorts in descending order, and flag 2 takes each key's index for its value.";

pub fn recipe(export: &Export, schedule: Schedule) -> Vec<Paragraph> {
    let name = export.name;
    let tiles = format!(
        "tiles = max(ceil(count / {name}_TILE_SIZE), 1), for a count from 0 to 2^30 that fits its buffers and its dispatch."
    );
    let mut recipe = vec![
        ("Order", order(export.picked.work.ty)),
        ("Tiles", tiles),
        ("Buffers", buffers(export, schedule)),
    ];
    let dispatch = ("Dispatch", dispatch(export, schedule));
    if export.is_wgsl() {
        let members = format!(
            "count, groups, phase, a 1, the largest count, pass_index, first_bit, bits and flags. {FLAGS}"
        );
        let [uniforms, count] = recipe::uniforms(5, &members);
        recipe.extend([uniforms, dispatch, count]);
        return recipe;
    }
    recipe.extend([
        (
            "Push",
            format!("Eight uints: count, groups, phase, a 1, pass_index, first_bit, bits and flags. {FLAGS}"),
        ),
        dispatch,
        (
            "Count",
            format!(
                "It may come from a buffer that an earlier pass wrote, in commands that are recorded once. Push and \
                 dispatch as for the largest count, and compile the example with {name}_COUNT_FROM_BUFFER defined. \
                 Binding 5 then holds the count, in the word that a ninth push constant gives."
            ),
        ),
        (
            "Keys",
            "To make them in the sort, define SGB_KEY(index) before the include. The first dispatch then stores \
             them, so give it the first pass's source at binding 1 too."
                .into(),
        ),
    ]);
    recipe
}

fn order(ty: Type) -> String {
    let of_type = match ty {
        Type::U64 => " A key is two uints, with the low one first.",
        Type::I32 => " A range of bits is of the key with its sign bit flipped.",
        Type::F32 => {
            " Floats go from -NaN and -infinity through -0 and +0 to +infinity and +NaN, and keep their bits. \
             A range of bits is of the uint that is in that order."
        }
        _ => "",
    };
    format!("Equal keys keep their order, ascending or descending.{of_type}")
}

fn buffers(export: &Export, schedule: Schedule) -> String {
    let (name, work) = (export.name, &export.picked.work);
    let State { fixed, each, .. } = sort::state(work, schedule, 1);
    let state = match schedule.algorithm {
        Algorithm::TwoPass => format!("{fixed} * {name}_GROUPS bytes, which need no clearing"),
        _ => format!(
            "{fixed} + {each} * tiles bytes. Fill the first {fixed} with zeros before each sort"
        ),
    };
    let values = match work.has_values() {
        true => " 3 and 4: the same as 0 and 1, for the values, which are uints.",
        false => "",
    };
    format!(
        "For {name}_example. 0: the keys that a pass reads. 1: where it writes them, which is apart from 0, and is \
         the next pass's 0. 2: the state, {state}.{values}"
    )
}

fn dispatch(export: &Export, schedule: Schedule) -> String {
    let resident = format!("groups = min(tiles, {}_GROUPS)", export.name);
    let steps = match schedule.algorithm {
        Algorithm::Direct => format!(
            "First dispatch min(tiles, {COUNTING_GROUPS}) workgroups, with phase 0 and pass_index 0. Then for each \
             pass dispatch `tiles` of them, with phase 1; a dispatch may hold only 65,535."
        ),
        Algorithm::Pipelined => format!(
            "With {resident}, first dispatch phase 0 with pass_index 0, and then phase 1 for each pass."
        ),
        Algorithm::TwoPass | Algorithm::LastGroup => {
            format!("With {resident}, dispatch phase 0 and then phase 1 for each pass.")
        }
    };
    let barriers = match export.is_wgsl() {
        true => "",
        false => {
            " Put a barrier before each dispatch, from shader and transfer writes to shader reads and writes."
        }
    };
    format!(
        "There are ceil(bits / 8) passes. To have the keys end in the buffer where they began, make their count \
         even: a pass beyond those only copies. {steps} \
         `groups` is always the count that is dispatched.{barriers}"
    )
}
