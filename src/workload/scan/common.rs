//! What a scan asks of its axes, and how its input is loaded, at any scope.

use super::{bits, component, heads};
use crate::library::forms;
use crate::model::axes::Work;
use crate::model::axes::bits::Bits;
use crate::model::axes::values::{Active, Compiler, Keys, Op, Scan, Scope, Type};
use crate::model::device::unsupported::Unsupported;
use crate::model::trial::Trial;
use crate::workload::contents::{Elements, InputBuffer, Loading};
use crate::workload::interface::Venue;

pub fn check_axes(work: &Work) -> Result<(), Unsupported> {
    check_type(work)?;
    if work.has_segments() && !work.op.is_scan() {
        return Err(Unsupported::NoSegments(work.op));
    }
    if work.scan == Scan::Total && work.scope != Scope::Device {
        return Err(Unsupported::TotalOfTile);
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
    let has_result_for_each = work.op.is_scan() && work.scan != Scan::Total;
    if work.is_in_place() && (work.scope != Scope::Device || !has_result_for_each) {
        return Err(Unsupported::NotInPlace);
    }
    Ok(())
}

fn check_type(work: &Work) -> Result<(), Unsupported> {
    let Work { op, ty, .. } = *work;
    if ty.is_float() && op.needs_integers() || ty.is_vector() && op == Op::Ballot {
        return Err(Unsupported::NotForType(op, ty));
    }
    if op == Op::Affine && ty != Type::U32x2 {
        return Err(Unsupported::AffineType);
    }
    if !op.is_scan() && !ty.is_for_every_op() {
        return Err(Unsupported::OnlyScanType(op));
    }
    if ty.is_16_bit() && work.compiler == Compiler::Shaderc {
        return Err(Unsupported::Shaderc16Bits);
    }
    if work.compiler == Compiler::Wgsl {
        forms::check_wgsl_type(work)?;
    }
    Ok(())
}

/// The elements, and any heads. `fill` makes what the host doesn't write.
pub fn inputs(trial: &Trial, elements: Elements, fill: Loading) -> Vec<InputBuffer> {
    let Work { op, ty, .. } = component::scalar_work(&trial.work);
    let mut plainest = vec![bits::neutral(op, ty)];
    // A sum of other floats might not be exact.
    plainest.extend((!ty.is_float()).then_some(if op == Op::Affine { 1 << 32 | 1 } else { 1 }));
    let plainest = plainest
        .into_iter()
        .map(|it| component::interleaved(trial, |_| vec![it]));
    let input = InputBuffer {
        elements,
        loading: match trial.is_written_by_host() {
            true => Loading::ByHost,
            false => fill,
        },
        plainest: plainest.collect(),
    };
    [input].into_iter().chain(heads::inputs(trial)).collect()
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
        _ if work.has_segments() => format!(
            "This shader makes a `{ty}` {op} scan ({scan}) of {span}, which starts again at each element whose bit is set in `head_bits`."
        ),
        _ => format!("This shader makes a `{ty}` {op} scan ({scan}) of {span}."),
    }
}
