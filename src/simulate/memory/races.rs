//! What a scalar of memory remembers, to find any two accesses that nothing puts in order,
//! whichever ran first.

use super::order::Order;
use crate::model::program::finding::{Access, Gap, Storage};
use crate::simulate::code::Scope;
use crate::simulate::lanes::Lanes;

#[derive(Clone, Copy)]
pub struct Touch {
    /// As the [`Order`] numbers it.
    pub invocation: u32,
    pub time: u32,
    pub line: u16,
    pub access: Access,
    /// The scope of an atomic. For a plain access, how far it is coherent.
    pub reach: Scope,
}

/// An earlier access, and why it is in no order with the one in hand.
pub type Race = (Touch, Gap);

/// Beside the last access of a kind: by scope, the last that was so far from the one after it. If any
/// such access races with a new one, one of these nearly always does.
type Others = [Option<Touch>; 3];

#[derive(Clone, Default)]
pub struct Cell {
    /// The last plain store that changed the value.
    write: Option<Touch>,
    /// The last plain access that left it as it was.
    read: Option<Touch>,
    /// Most cells of a buffer never need it.
    more: Option<Box<More>>,
}

/// Atomics are kept apart, since they don't race with each other and so must hide no plain access.
#[derive(Clone, Default)]
struct More {
    other_reads: Others,
    /// Where workgroups put themselves in order, any of them may have failed to: a read of each earlier one.
    far_reads: Vec<Touch>,
    /// The atomics that left the value as it was, and those that changed it since the last store.
    atomic_reads: (Option<Touch>, Others),
    updates: (Option<Touch>, Others),
    /// Lanes of one subgroup that have since stored the same value: its first invocation, and when the last did.
    rewrite: Option<(u32, Lanes, u32)>,
}

impl Cell {
    /// Beside its own.
    #[inline]
    pub fn bytes(&self) -> usize {
        let more = self.more.as_ref();
        more.map_or(0, |it| {
            size_of::<More>() + it.far_reads.capacity() * size_of::<Touch>()
        })
    }

    #[inline]
    pub fn read(&mut self, touch: Touch, order: &Order) -> Result<(), Race> {
        let mut found = check_all([&self.write], &touch, order);
        if let Some(more) = &self.more {
            let has_seen_rewrite = |(first, mut lanes, time): (u32, Lanes, u32)| {
                lanes.any(|lane| order.gap(first + lane, time, touch.invocation).is_none())
            };
            found = found.and_then(|()| check_all(all_of(&more.updates), &touch, order));
            if found.is_err() && more.rewrite.is_some_and(has_seen_rewrite) {
                found = Ok(());
            }
        }
        // An atomic that goes on to store is noted then.
        if matches!(touch.access, Access::Read | Access::AtomicRead) {
            self.note_read(touch, order);
        }
        found
    }

    /// Storing what a cell already holds is forgiven, since nothing could tell.
    #[inline]
    pub fn rewrite(&mut self, touch: Touch, order: &Order) {
        if !touch.access.is_atomic() && (self.write.is_some() || self.more.is_some()) {
            let lane = touch.invocation % order.width();
            let first = touch.invocation - lane;
            let more = self.more.get_or_insert_default();
            let earlier = more.rewrite.filter(|rewrite| rewrite.0 == first);
            let lanes = earlier.map_or(Lanes::default(), |rewrite| rewrite.1);
            more.rewrite = Some((first, lanes.with(Lanes::only(lane)), touch.time));
        }
        self.note_read(touch, order);
    }

    /// For a store that changes the value.
    #[inline]
    pub fn write(&mut self, touch: Touch, order: &Order) -> Result<(), Race> {
        check_all([&self.write, &self.read], &touch, order)?;
        if let Some(more) = &mut self.more {
            check_all(&more.other_reads, &touch, order)?;
            check_all(all_of(&more.updates), &touch, order)?;
            check_all(all_of(&more.atomic_reads), &touch, order)?;
            more.far_reads
                .iter()
                .try_for_each(|&it| check_all([&Some(it)], &touch, order))?;
            more.rewrite = None;
        }
        if touch.access.is_atomic() {
            let updates = &mut self.more.get_or_insert_default().updates;
            // It has seen those of other workgroups, so what comes after it comes after them. The
            // workgroup that finishes last counts on that to clear its counter.
            if updates
                .0
                .is_some_and(|it| order.distance(it.invocation, touch.invocation) == Scope::Device)
            {
                *updates = Default::default();
            }
            note(updates, touch, order);
        } else {
            self.write = Some(touch);
            if let Some(more) = &mut self.more {
                more.updates = Default::default();
                more.far_reads.clear();
            }
        }
        Ok(())
    }

    #[inline]
    fn note_read(&mut self, touch: Touch, order: &Order) {
        if touch.access.is_atomic() {
            note(
                &mut self.more.get_or_insert_default().atomic_reads,
                touch,
                order,
            );
        } else if let Some(earlier) = self.read.replace(touch)
            && earlier.invocation != touch.invocation
        {
            let more = self.more.get_or_insert_default();
            keep(&mut more.other_reads, earlier, &touch, order);
            if order.spans_workgroups
                && order.distance(earlier.invocation, touch.invocation) == Scope::Device
            {
                more.far_reads.push(earlier);
            }
        }
    }
}

fn all_of((last, others): &(Option<Touch>, Others)) -> impl Iterator<Item = &Option<Touch>> {
    [last].into_iter().chain(others)
}

fn note((last, others): &mut (Option<Touch>, Others), touch: Touch, order: &Order) {
    if let Some(earlier) = last.replace(touch)
        && earlier.invocation != touch.invocation
    {
        keep(others, earlier, &touch, order);
    }
}

#[inline]
fn keep(others: &mut Others, earlier: Touch, touch: &Touch, order: &Order) {
    let distance = order.distance(earlier.invocation, touch.invocation);
    others[..=distance as usize].fill(Some(earlier));
}

#[inline]
fn check_all<'a>(
    earlier: impl IntoIterator<Item = &'a Option<Touch>>,
    touch: &Touch,
    order: &Order,
) -> Result<(), Race> {
    for earlier in earlier.into_iter().flatten() {
        if earlier.invocation != touch.invocation
            && let Some(gap) = gap_between(earlier, touch, order)
        {
            return Err((*earlier, gap));
        }
    }
    Ok(())
}

#[inline]
fn gap_between(earlier: &Touch, touch: &Touch, order: &Order) -> Option<Gap> {
    let distance = order.distance(earlier.invocation, touch.invocation);
    let reaches = distance <= earlier.reach.min(touch.reach);
    let are_atomic = earlier.access.is_atomic() && touch.access.is_atomic();
    if are_atomic && reaches {
        return None;
    }
    let was_read = matches!(earlier.access, Access::Read | Access::AtomicRead);
    match order.gap(earlier.invocation, earlier.time, touch.invocation) {
        None if distance == Scope::Device && !reaches && !was_read => Some(Gap::Incoherent),
        Some(Gap::Workgroups) if are_atomic => Some(Gap::NarrowAtomic),
        // A load has its value by the time that it passes a barrier, so every scan in place counts on this.
        Some(Gap::Release(Storage::Buffers)) if was_read => None,
        gap => gap,
    }
}
