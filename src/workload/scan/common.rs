//! What a scan asks of its axes, and how its input is loaded, at any scope.

use super::bits;
use crate::model::axes::Work;
use crate::model::axes::bits::Bits;
use crate::model::axes::values::{Active, Keys, Op, Scope, Type};
use crate::model::device::unsupported::Unsupported;
use crate::model::trial::Trial;
use crate::workload::contents::{Elements, InputBuffer, Loading};
use crate::workload::interface::Venue;

pub fn check_axes(work: &Work) -> Result<(), Unsupported> {
    if work.ty == Type::F32 && work.op.needs_integers() {
        return Err(Unsupported::NotForFloats(work.op));
    }
    if work.active != Active::All && work.scope != Scope::Subgroup {
        return Err(Unsupported::PartOfWorkgroup);
    }
    if work.has_values() && work.op.is_scan() {
        return Err(Unsupported::NoValues);
    }
    if (work.bits != Bits::All || work.keys != Keys::Uniform) && work.op != Op::Sort {
        return Err(Unsupported::NoKeys);
    }
    if work.is_in_place() && (work.scope != Scope::Device || !work.op.is_scan()) {
        return Err(Unsupported::NotInPlace);
    }
    Ok(())
}

/// `fill` makes what the host doesn't write.
pub fn input(trial: &Trial, elements: Elements, fill: Loading) -> InputBuffer {
    let Work { op, ty, .. } = trial.work;
    let mut plainest = vec![bits::neutral(op, ty)];
    // A sum of other floats might not be exact.
    plainest.extend((ty != Type::F32).then_some(1));
    let plainest = plainest.into_iter().map(|it| bits::to_bytes(ty, &[it]));
    InputBuffer {
        elements,
        loading: match trial.is_written_by_host() {
            true => Loading::ByHost,
            false => fill,
        },
        plainest: plainest.collect(),
    }
}

/// The simulator's own trials, and then the longest: those of the device's that have patterns.
pub fn trials_for(venue: Venue, mut short: Vec<Trial>, simulated: Vec<Trial>) -> Vec<Trial> {
    if venue == Venue::Simulator {
        short.retain(Trial::has_patterns);
        short.splice(..0, simulated);
    }
    short
}

/// `span` is what one scan covers.
pub fn describe(work: &Work, span: &str) -> String {
    let Work { ty, op, scan, .. } = work;
    match op {
        Op::Compact => format!("This shader keeps the odd `{ty}` elements of {span}."),
        _ => format!("This shader makes a `{ty}` {op} scan ({scan}) of {span}."),
    }
}
