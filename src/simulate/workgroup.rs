//! What a subgroup sees around it: its own workgroup, and the dispatch.

use std::collections::HashSet;

use super::code::{Code, Construct, Reconvergence};
use super::dispatch::{Dispatch, Halt, Interleaving, Options};
use super::lanes::Lanes;
use super::memory::order::{Numbering, Order, Published};
use super::memory::races::Cell;
use super::memory::shadows::Shadows;
use super::reconvergence::{Arrivals, Instance};
use super::value::{Origin, Value, Who};
use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{Effect, Finding, GaveUp, Site, Storage};

/// The most bytes for what buffers remember of their accesses.
const MAX_SHADOW_BYTES: usize = 3 << 30;

/// What one dispatch passes on to the next.
pub struct Learned {
    /// The most passes that each loop has ended with.
    longest: Vec<u32>,
    /// The constructs that a subgroup has gone through without the others.
    pub unpromised: HashSet<Construct>,
    pub first_split: Option<Site>,
    /// Whether two workgroups have been seen to reach the same word. Only then are their clocks worth their cost.
    pub spans_workgroups: bool,
    /// Whether a workgroup has waited for one that hadn't started.
    pub waits_for_later: bool,
}

impl Learned {
    pub fn new(code: &Code) -> Self {
        Self {
            longest: vec![0; code.constructs],
            unpromised: HashSet::new(),
            first_split: None,
            spans_workgroups: false,
            waits_for_later: false,
        }
    }
}

/// What the workgroups of a dispatch share.
pub struct Run<'a, 'd> {
    pub dispatch: &'a mut Dispatch<'d>,
    pub learned: &'a mut Learned,
    pub numbering: Numbering,
    pub shadows: Shadows,
    pub published: Published,
    /// By lane: where the load or store in hand goes.
    pub addresses: Vec<u64>,
    /// The stores that have changed a buffer.
    pub changes: u64,
    /// In steps of one lane.
    pub work: u64,
    pub work_at_last_end: u64,
}

impl<'a, 'd> Run<'a, 'd> {
    pub fn new(
        code: &Code,
        numbering: Numbering,
        dispatch: &'a mut Dispatch<'d>,
        learned: &'a mut Learned,
    ) -> Self {
        Self {
            shadows: Shadows::new(code, dispatch),
            dispatch,
            learned,
            numbering,
            published: Published::new(),
            addresses: vec![0; numbering.width as usize],
            changes: 0,
            work: 0,
            work_at_last_end: 0,
        }
    }
}

/// A scalar of shared memory, whose value is None until it is written.
pub type SharedCell = (Option<Value>, Cell);

/// What a workgroup has to itself, beside its subgroups.
pub struct Own {
    pub number: u32,
    pub shared: Vec<SharedCell>,
    /// By [`Storage`].
    pub orders: [Order; 2],
    pub arrivals: Arrivals,
    /// Output from memory that was never written. If a race shows by the workgroup's end, that is the cause.
    pub suspected: Option<Halt>,

    /// Forward, reversed or shuffled.
    pub interleaving: Interleaving,
    pub rng: fastrand::Rng,
    /// The lanes, in the order that they get their turns at an atomic.
    pub atomic_order: Vec<u32>,
    /// The subgroups that have yet to take a turn in this round; the last goes next.
    pub round: Vec<usize>,
}

impl Own {
    pub fn new(code: &Code, run: &Run, number: u32) -> Self {
        use Interleaving::{Forward, Reversed, Shuffled};
        let seed = run.dispatch.seed.wrapping_add(number.into());
        let alone = Numbering {
            workgroups: 1,
            ..run.numbering
        };
        Self {
            number,
            shared: vec![SharedCell::default(); code.shared_cells as usize],
            orders: [
                Order::new(Storage::Shared, alone, 0, false),
                Order::new(
                    Storage::Buffers,
                    run.numbering,
                    number,
                    run.learned.spans_workgroups,
                ),
            ],
            arrivals: Arrivals::default(),
            suspected: None,
            interleaving: match run.dispatch.interleaving {
                one_way @ (Forward | Reversed) => one_way,
                _ => [Reversed, Shuffled, Forward][(seed % 3) as usize],
            },
            rng: fastrand::Rng::with_seed(seed),
            atomic_order: (0..run.numbering.width).collect(),
            round: Vec::new(),
        }
    }
}

pub struct Workgroup<'v, 'a, 'd> {
    pub code: &'v Code,
    pub options: &'v Options,
    pub run: &'v mut Run<'a, 'd>,
    pub own: &'v mut Own,
}

impl Workgroup<'_, '_, '_> {
    /// Whether others get to run while a subgroup is in a long loop.
    pub fn takes_turns(&self) -> bool {
        self.run.dispatch.assumes(Assumption::ForwardProgress)
    }

    pub fn keeps_lanes_apart(&self) -> bool {
        !self.run.dispatch.assumes(Assumption::Reconvergence)
            && self.code.reconvergence != Reconvergence::Maximal
    }

    /// Whether a subgroup that has gone through a construct whole is together after it.
    pub fn joins_lanes(&mut self, instance: Instance, are_apart: bool) -> bool {
        let subgroups = self.code.invocations.div_ceil(self.options.width);
        if !self.keeps_lanes_apart() || self.code.reconvergence == Reconvergence::OfSubgroups {
            return true;
        }
        if self.run.learned.unpromised.contains(&instance.0) {
            return false;
        }
        self.own.arrivals.add(instance, are_apart, subgroups);
        true
    }

    pub fn note_split(&mut self, who: Who) {
        if self.run.learned.first_split.is_none() {
            self.run.learned.first_split = Some(self.site(who));
        }
    }

    pub fn end_loop(&mut self, construct: Construct, passes: u32) {
        let longest = &mut self.run.learned.longest[construct];
        *longest = passes.max(*longest);
    }

    /// For lanes at the top of a loop. One that is long enough to be suspect doesn't get to use up the budget.
    pub fn check_loop(
        &self,
        who: Who,
        construct: Construct,
        passes: u32,
        lanes: Lanes,
    ) -> Result<(), Halt> {
        let (run, options) = (&self.run, self.options);
        if run.work - run.work_at_last_end > options.patience
            && passes > options.longest_loop
            && passes / 2 > run.learned.longest[construct]
            && (passes > options.elements / lanes.count() as u32 || run.work > run.dispatch.budget)
        {
            let site = self.site(who);
            return Err(Finding::Endless { site, passes }.into());
        }
        self.check_limits()
    }

    pub fn check_limits(&self) -> Result<(), Halt> {
        let run = &self.run;
        if run.work > run.dispatch.budget {
            return Err(Halt::GaveUp(GaveUp::TooLong));
        }
        if run.shadows.bytes > MAX_SHADOW_BYTES {
            return Err(Halt::GaveUp(GaveUp::TooLarge));
        }
        if self.options.stop.is_raised() {
            return Err(Halt::Stopped);
        }
        Ok(())
    }

    pub fn site(&self, who: Who) -> Site {
        self.site_in(self.own.number, who)
    }

    pub fn site_in(&self, workgroup: u32, who: Who) -> Site {
        let line = usize::from(who.line).checked_sub(1);
        Site {
            workgroup: self.run.dispatch.workgroup(workgroup),
            subgroup: u32::from(who.invocation) / self.options.width,
            lane: u32::from(who.invocation) % self.options.width,
            line: line.map(|line| self.code.lines[line].clone()),
        }
    }

    pub fn undefined(&self, origin: Origin, effect: Effect) -> Halt {
        let variable = |index: usize| self.code.variables[index].title();
        let buffer = |index: usize| {
            let watched = self.run.dispatch.watched.get(index);
            watched.map_or("a buffer".into(), |it| format!("`{}`", it.name))
        };
        Halt::from(Finding::Undefined {
            effect,
            site: self.site(origin.who),
            source_of_it: origin.cause.source(variable, buffer),
        })
    }
}
