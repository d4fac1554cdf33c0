//! What each variant needs, and the forms of the tuned scan that are worth trying.

use crate::model::axes::Work;
use crate::model::axes::values::{Active, Compiler, Op, Scan, Scope, Type};
use crate::model::case::code::Code;
use crate::model::case::form::{Across, Form, Lanes, Order};
use crate::model::device::Feature;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;

const SPARSE_NEEDS: [Feature; 2] = [Feature::Shuffle, Feature::Ballot];

/// Whether this code can be built for this work, and run on this device.
pub fn check_support(code: Code, work: &Work, limits: &Limits) -> Result<(), Unsupported> {
    if !work.op.is_scan() {
        return Err(Unsupported::OnlyWholeBuffers(work.op));
    }
    if work.has_segments() && !code.is_custom() {
        limits.require(&SPARSE_NEEDS)?;
    }
    match code {
        Code::Native if counts_by_ballots(work) => {
            limits.require(&[Feature::Ballot])?;
            match work.scope {
                Scope::Subgroup => Ok(()),
                _ => check_arithmetic(work.scan, work, limits),
            }
        }
        Code::Native => check_arithmetic(work.scan, work, limits),
        Code::Emulated if work.active == Active::All => limits.require(&[Feature::Shuffle]),
        Code::Emulated => limits.require(&SPARSE_NEEDS),
        Code::Tuned(form) if form.lanes.needs_every_lane() && work.active != Active::All => {
            Err(Unsupported::NeedsEveryLane)
        }
        Code::Tuned(form) => {
            match form.lanes {
                Lanes::Predicated | Lanes::Masked | Lanes::Select => {
                    limits.require(&[Feature::Shuffle])?
                }
                Lanes::Native => check_arithmetic(work.scan, work, limits)?,
                Lanes::Ballots => limits.require(&[Feature::Ballot])?,
                Lanes::Sparse => limits.require(&SPARSE_NEEDS)?,
                Lanes::Atomics | Lanes::Partition => return Err(Unsupported::NoSuchForm),
            }
            match form.across {
                None => Ok(()),
                Some(Across::Tree | Across::Rake) => limits.require(&[Feature::Shuffle]),
                Some(Across::Native) => check_arithmetic(Scan::Reduce, work, limits),
            }
        }
        // What a user's kernel needs is known once it is compiled.
        Code::Custom(_) | Code::Scheduled(..) => Ok(()),
    }
}

/// A sort takes a key of 64 bits as two words.
pub fn check_wgsl_type(work: &Work) -> Result<(), Unsupported> {
    match work.ty {
        Type::U64 | Type::U16 if work.op != Op::Sort => Err(Unsupported::WgslType(work.ty)),
        _ => Ok(()),
    }
}

/// Whether ballots can count its elements. With segments, a ballot scan is a sum of bits.
pub fn counts_by_ballots(work: &Work) -> bool {
    work.op == Op::Ballot && !work.has_segments()
}

/// Whether the compiler and the device both have a native scan of this kind.
fn check_arithmetic(scan: Scan, work: &Work, limits: &Limits) -> Result<(), Unsupported> {
    if work.op == Op::Affine {
        return Err(Unsupported::NativeAffine);
    }
    let lacks_scan = (!scan.reduces() || work.has_segments()) && !work.op.has_wave_prefix();
    if work.compiler == Compiler::Wgsl && lacks_scan {
        return Err(Unsupported::WgslScan(work.op));
    }
    if work.compiler == Compiler::Shaderc {
        if work.ty == Type::U64 {
            return Err(Unsupported::ShadercWideArithmetic);
        }
        if lacks_scan {
            return Err(Unsupported::ShadercScan(work.op));
        }
    }
    limits.require(&[Feature::Arithmetic])?;
    if work.ty == Type::U64 || work.ty.is_16_bit() {
        limits.require(&[Feature::ExtendedTypes])?;
    }
    Ok(())
}

/// The forms that the device and the compiler offer, with the likeliest winner first. Those that
/// need every lane are among them even where some are inactive, so that a run can say so.
pub fn candidates(work: &Work, limits: &Limits) -> Vec<Form> {
    let (scans, ballots) = (!work.reduces_lanes(), counts_by_ballots(work));
    let adds_words = work.op.adds() && work.ty.is_integer_word();
    let avoids_selects = scans && (adds_words || work.op.is_idempotent());
    // A lane's count takes one ballot for each of its bits, so few bits beat the shuffles.
    let lanes = useful([
        (Lanes::Ballots, ballots && work.items < 4),
        (Lanes::Native, !scans),
        (Lanes::Predicated, scans && adds_words),
        (Lanes::Masked, avoids_selects),
        (
            Lanes::Select,
            !avoids_selects || work.scope == Scope::Subgroup,
        ),
        (Lanes::Sparse, work.active != Active::All),
        (Lanes::Native, scans),
        (Lanes::Ballots, ballots && (4..16).contains(&work.items)),
    ]);
    let is_plain = !work.has_segments();
    let ordered = is_plain && scans && work.items > 1;
    let packs = is_plain && !ballots && work.ty.is_16_bit() && work.items.is_multiple_of(2);
    let steered = ordered && adds_words && work.items >= 8;
    let orders = useful([
        (Some(Order::Packed), packs && scans),
        (None, !ordered),
        (Some(Order::Balanced), steered),
        (Some(Order::TotalFirst), ordered),
        (Some(Order::ScanFirst), ordered),
        (Some(Order::Pairs), steered && work.items >= 16),
        (Some(Order::Packed), packs && !scans),
    ]);
    let shared = work.scope == Scope::Workgroup;
    let acrosses = useful([
        (None, !shared),
        (Some(Across::Native), shared && is_plain),
        (Some(Across::Tree), shared),
        (
            Some(Across::Rake),
            shared && is_plain && work.ty.bytes() == 4,
        ),
    ]);

    let mut forms = Vec::new();
    for lanes in lanes {
        // Steering adds pays only once the lanes are cheap too.
        let is_cheap = matches!(lanes, Lanes::Predicated | Lanes::Masked);
        for &order in &orders {
            if !is_cheap && matches!(order, Some(Order::Balanced | Order::Pairs)) {
                continue;
            }
            forms.extend(acrosses.iter().map(|&across| Form {
                schedule: None,
                lanes,
                order,
                across,
            }));
        }
    }
    forms.retain(|&form| form == form.as_built());
    forms.retain(|&form| {
        let support = check_support(Code::Tuned(form), work, limits);
        matches!(support, Ok(()) | Err(Unsupported::NeedsEveryLane))
    });
    forms
}

fn useful<T, const N: usize>(choices: [(T, bool); N]) -> Vec<T> {
    choices
        .into_iter()
        .filter_map(|(choice, useful)| useful.then_some(choice))
        .collect()
}
