//! Which workgroup runs next.
//!
//! Workgroups can rightly tell each other things only through atomics, and a race shows in any
//! order. So they change places only at an atomic on a buffer, or where one waits.

use std::collections::VecDeque;

use super::code::Code;
use super::dispatch::{Halt, Interleaving, Options};
use super::subgroup::Subgroup;
use super::turns::Turn;
use super::workgroup::{Own, Run, Workgroup};
use crate::model::program::assumption::Assumption;
use crate::model::program::finding::GaveUp;

/// The workgroups that are interleaved, and those that are starved, at any one time.
const AT_ONCE: usize = 4;
/// Once each that is running has polled so often and no buffer has changed, the starved ones go on, or else more start.
const POLLS_FOR_STARVED: usize = 16;
const POLLS_FOR_LATER: usize = 4096;
/// With none left to start, so many polls in vain are a deadlock.
const POLLS_IN_A_DEADLOCK: usize = 1 << 18;

/// A workgroup that has started.
struct Resident {
    own: Own,
    subgroups: Vec<Subgroup>,
    /// It is starved after so many more atomics.
    stalls_after: Option<u32>,
}

pub struct Scheduler<'a, 'd> {
    code: &'a Code,
    options: &'a Options,
    run: Run<'a, 'd>,
    /// Those of workgroups that have ended.
    spare: &'a mut Vec<Vec<Subgroup>>,
    rng: fastrand::Rng,
    /// The last starts next.
    unstarted: Vec<u32>,
    /// The first runs next.
    running: VecDeque<Resident>,
    starved: VecDeque<Resident>,
    at_once: usize,
    most_at_once: usize,
    /// The work between the ends of the last two workgroups.
    last_cost: u64,
}

impl<'a, 'd> Scheduler<'a, 'd> {
    pub fn new(
        code: &'a Code,
        options: &'a Options,
        run: Run<'a, 'd>,
        spare: &'a mut Vec<Vec<Subgroup>>,
        most_at_once: usize,
    ) -> Self {
        let mut rng = fastrand::Rng::with_seed(run.dispatch.seed);
        let mut unstarted: Vec<_> = (0..run.numbering.workgroups).rev().collect();
        // A device that lets workgroups wait for earlier ones starts them in order.
        let starts_in_order = run.dispatch.assumes(Assumption::ForwardProgress);
        let at_once = match run.dispatch.interleaving {
            Interleaving::Forward | Interleaving::Starved => 1,
            Interleaving::Reversed if starts_in_order => AT_ONCE,
            Interleaving::Reversed => {
                unstarted.reverse();
                1
            }
            Interleaving::Shuffled => {
                if !starts_in_order {
                    rng.shuffle(&mut unstarted);
                }
                if code.has_atomics_on_buffers() {
                    AT_ONCE
                } else {
                    1
                }
            }
        };
        Self {
            code,
            options,
            run,
            spare,
            rng,
            unstarted,
            running: VecDeque::new(),
            starved: VecDeque::new(),
            at_once: at_once.min(most_at_once),
            most_at_once,
            last_cost: 0,
        }
    }

    /// Returns the work that it took.
    pub fn run(mut self) -> Result<u64, Halt> {
        let (mut idle_turns, mut has_polled) = (0, false);
        while let Some(mut resident) = self.next()? {
            let changes = self.run.changes;
            let turn = self
                .view(&mut resident.own)
                .take_turn(&mut resident.subgroups)?;
            if self.run.changes != changes {
                idle_turns = 0;
            }
            match turn {
                Turn::Ended => {
                    idle_turns = 0;
                    self.spare.push(resident.subgroups);
                    self.note_end()?;
                }
                Turn::AfterAtomic => {
                    has_polled = true;
                    self.after_atomic(resident);
                }
                Turn::Waiting => {
                    idle_turns += usize::from(std::mem::take(&mut has_polled));
                    let polls = idle_turns / (self.running.len() + 1);
                    if polls > self.patience() && self.let_others_run() {
                        idle_turns = 0;
                    } else if idle_turns > POLLS_IN_A_DEADLOCK
                        && polls > POLLS_FOR_STARVED
                        && self.run.learned.waits_for_later
                    {
                        return Err(self
                            .view(&mut resident.own)
                            .deadlock(&resident.subgroups, polls as u32));
                    }
                    self.running.push_back(resident);
                }
            }
        }
        Ok(self.run.work)
    }

    fn view<'v>(&'v mut self, own: &'v mut Own) -> Workgroup<'v, 'a, 'd> {
        Workgroup {
            code: self.code,
            options: self.options,
            run: &mut self.run,
            own,
        }
    }

    fn next(&mut self) -> Result<Option<Resident>, Halt> {
        while self.running.len() < self.at_once
            && let Some(number) = self.unstarted.pop()
        {
            let resident = self.start(number)?;
            match self.run.dispatch.interleaving {
                Interleaving::Reversed => self.running.push_front(resident),
                _ => self.running.push_back(resident),
            }
        }
        Ok(self
            .running
            .pop_front()
            .or_else(|| self.starved.pop_front()))
    }

    fn start(&mut self, number: u32) -> Result<Resident, Halt> {
        let (code, width) = (self.code, self.options.width);
        let mut subgroups = self.spare.pop().unwrap_or_else(|| {
            let indices = 0..code.invocations.div_ceil(width);
            indices.map(|it| Subgroup::new(code, it, width)).collect()
        });
        let mut own = Own::new(code, &self.run, number);
        self.view(&mut own).start(&mut subgroups)?;
        // The first atomic is often the one that draws a ticket, which others then wait on.
        let stalls_after = match self.run.dispatch.interleaving {
            Interleaving::Starved if number == 0 => Some(1),
            Interleaving::Starved if self.rng.u8(..3) == 0 => {
                let most = 1 << self.rng.u32(..8);
                Some(self.rng.u32(1..=most))
            }
            _ => None,
        };
        Ok(Resident {
            own,
            subgroups,
            stalls_after,
        })
    }

    fn after_atomic(&mut self, mut resident: Resident) {
        let stalls = resident.stalls_after == Some(1);
        resident.stalls_after = resident.stalls_after.and_then(|it| it.checked_sub(1));
        if stalls {
            self.starved.push_back(resident);
            if self.starved.len() >= AT_ONCE.min(self.most_at_once) {
                self.running.extend(self.starved.pop_front());
            }
            return;
        }
        self.running.push_front(resident);
        if self.run.dispatch.interleaving == Interleaving::Shuffled {
            self.running.swap(0, self.rng.usize(..self.running.len()));
        }
    }

    /// How often each that is running polls in vain before others get to run.
    fn patience(&self) -> usize {
        match self.starved.is_empty() && !self.run.learned.waits_for_later {
            true => POLLS_FOR_LATER,
            false => POLLS_FOR_STARVED,
        }
    }

    /// Returns whether there are any.
    fn let_others_run(&mut self) -> bool {
        if !self.starved.is_empty() {
            self.running.append(&mut self.starved);
            return true;
        }
        let has_room = self.at_once < self.most_at_once && !self.unstarted.is_empty();
        self.run.learned.waits_for_later |= has_room;
        self.at_once = (2 * self.at_once).min(self.most_at_once);
        has_room
    }

    /// Once it has run for a while, gives up on a dispatch that is on course to take far too long.
    /// The first workgroup may have drawn all the tiles, so it goes by the cheaper of the last two.
    fn note_end(&mut self) -> Result<(), Halt> {
        let work = self.run.work;
        let cost = work - std::mem::replace(&mut self.run.work_at_last_end, work);
        let cheaper = std::mem::replace(&mut self.last_cost, cost).min(cost);
        let expected = cheaper.saturating_mul(self.unstarted.len() as u64);
        if work > self.options.patience && expected / 2 > self.run.dispatch.budget {
            return Err(Halt::GaveUp(GaveUp::TooLong));
        }
        Ok(())
    }
}
