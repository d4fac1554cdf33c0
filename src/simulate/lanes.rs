//! Sets of lanes, and the steps that pass values between them.

use super::code::{Register, Span};
use super::formula::Formula;
use super::subgroup::Subgroup;
use super::value::{Cause, Value};

/// It iterates over its lanes, from the lowest.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Lanes(u128);

impl Lanes {
    pub fn first(count: u32) -> Self {
        Self(u128::MAX.unbounded_shr(128 - count))
    }

    pub fn only(lane: u32) -> Self {
        Self(1 << lane)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, lane: u32) -> bool {
        self.0 >> lane & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn lowest(self) -> u32 {
        self.0.trailing_zeros()
    }

    /// One of the four words of a ballot.
    pub fn word(self, index: u32) -> u32 {
        self.0.unbounded_shr(32 * index) as u32
    }
}

impl Iterator for Lanes {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let lane = (!self.is_empty()).then(|| self.lowest())?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

impl FromIterator<u32> for Lanes {
    fn from_iter<I: IntoIterator<Item = u32>>(lanes: I) -> Self {
        let lanes = lanes.into_iter().map(Self::only);
        lanes.fold(Self::default(), Self::with)
    }
}

pub fn shuffle(
    subgroup: &mut Subgroup,
    to: Register,
    value: Register,
    source: Register,
    width: u32,
) {
    for lane in subgroup.active {
        let read = shuffled(subgroup, lane, value, source, width);
        subgroup.set(to, lane, read);
    }
}

pub fn fold(
    subgroup: &mut Subgroup,
    registers: [Register; 2],
    formula: &Formula,
    identity: u64,
    span: Span,
) {
    let size = match span {
        Span::Clusters(size) => size.clamp(1, subgroup.width),
        _ => subgroup.width,
    };
    let mut rest = subgroup.active;
    while !rest.is_empty() {
        let end = (rest.lowest() / size + 1) * size;
        let later = rest.without(Lanes::first(end.min(subgroup.width)));
        let cluster = rest.without(later);
        fold_cluster(subgroup, cluster, registers, formula, identity, span);
        rest = later;
    }
}

fn shuffled(
    subgroup: &Subgroup,
    lane: u32,
    value: Register,
    source: Register,
    width: u32,
) -> Value {
    let source = subgroup.get(source, lane);
    let garbage = |cause| Value::garbage(width, subgroup.who(lane), cause);
    if !source.is_defined() {
        Value {
            origin: source.origin,
            ..garbage(Cause::Unset)
        }
    } else if source.bits >= subgroup.width.into() {
        let shown = (source.bits as i32).clamp(i16::MIN.into(), i16::MAX.into());
        garbage(Cause::MissingLane(shown as i16))
    } else if !subgroup.active.has(source.bits as u32) {
        garbage(Cause::InactiveLane(source.bits as u16))
    } else {
        *subgroup.get(value, source.bits as u32)
    }
}

fn fold_cluster(
    subgroup: &mut Subgroup,
    lanes: Lanes,
    [to, value]: [Register; 2],
    formula: &Formula,
    identity: u64,
    span: Span,
) {
    let mut total = Value::of(identity);
    for lane in lanes {
        let before = total;
        let operands = [&before, subgroup.get(value, lane), &Value::default()];
        total = formula.apply(operands, subgroup.who(lane));
        let own = if span == Span::Exclusive {
            before
        } else {
            total
        };
        subgroup.set(to, lane, own);
    }
    if let Span::Clusters(_) = span {
        lanes.for_each(|lane| subgroup.set(to, lane, total));
    }
}
