//! A vector clock over the invocations of a whole dispatch.
//!
//! It is a tree whose copies share their branches, so that passing one on costs only as much as it
//! differs. That keeps a chain through every workgroup linear.

use std::array;
use std::cell::Cell;
use std::rc::Rc;

const LEVEL_BITS: u32 = 4;
const BRANCHES: usize = 1 << LEVEL_BITS;

/// For each invocation, the time before which its accesses are known.
#[derive(Clone, Default)]
pub struct Clock(Option<Rc<Node>>);

#[derive(Clone)]
enum Node {
    Times([u32; BRANCHES]),
    /// With the shift that takes an invocation to its branch.
    Branches(u32, [Clock; BRANCHES]),
}

fn branch(invocation: u32, shift: u32) -> usize {
    (invocation >> shift) as usize % BRANCHES
}

impl Clock {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    #[inline]
    pub fn get(&self, invocation: u32) -> u32 {
        let mut clock = self;
        loop {
            match clock.0.as_deref() {
                None => return 0,
                Some(Node::Times(times)) => return times[branch(invocation, 0)],
                Some(Node::Branches(shift, all)) => clock = &all[branch(invocation, *shift)],
            }
        }
    }

    /// Clocks that are joined must have had the same `last` invocation.
    pub fn raise(&mut self, invocation: u32, time: u32, last: u32) {
        if self.get(invocation) < time {
            self.set(
                invocation,
                time,
                last.max(1).ilog2() / LEVEL_BITS * LEVEL_BITS,
            );
        }
    }

    fn set(&mut self, invocation: u32, time: u32, shift: u32) {
        let node = self.0.get_or_insert_with(|| match shift {
            0 => Rc::new(Node::Times([0; BRANCHES])),
            _ => Rc::new(Node::Branches(shift, Default::default())),
        });
        match Rc::make_mut(node) {
            Node::Times(times) => times[branch(invocation, 0)] = time,
            Node::Branches(_, all) => {
                all[branch(invocation, shift)].set(invocation, time, shift - LEVEL_BITS);
            }
        }
    }

    /// The later of each time. Where one of the two has them all, it is that one. It counts the branches that it visits.
    pub fn joined(&self, other: &Self, visited: &Cell<u64>) -> Self {
        if self.is(other) {
            return other.clone();
        }
        let node = match (self.0.as_deref(), other.0.as_deref()) {
            (Some(Node::Times(own)), Some(Node::Times(others))) => {
                let times = array::from_fn(|at| own[at].max(others[at]));
                if times == *others {
                    return other.clone();
                }
                if times == *own {
                    return self.clone();
                }
                Node::Times(times)
            }
            (Some(Node::Branches(shift, own)), Some(Node::Branches(_, others))) => {
                visited.set(visited.get() + BRANCHES as u64);
                let all: [Self; BRANCHES] =
                    array::from_fn(|at| own[at].joined(&others[at], visited));
                let are_all = |these: &[Self]| all.iter().zip(these).all(|(a, b)| a.is(b));
                if are_all(others) {
                    return other.clone();
                }
                if are_all(own) {
                    return self.clone();
                }
                Node::Branches(*shift, all)
            }
            (None, _) => return other.clone(),
            _ => return self.clone(),
        };
        Self(Some(Rc::new(node)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_plain_vector_would_and_leaves_its_copies_alone() {
        const LAST: u32 = 4999;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut all = vec![(Clock::default(), vec![0; LAST as usize + 1]); 4];
        for _ in 0..2000 {
            let (other, other_times) = all[rng.usize(..4)].clone();
            let (clock, times) = &mut all[rng.usize(..4)];
            if rng.u8(..4) == 0 {
                *clock = clock.joined(&other, &Cell::new(0));
                (times.iter_mut().zip(other_times)).for_each(|(own, it)| *own = it.max(*own));
            } else {
                let (invocation, time) = (rng.u32(..=LAST), rng.u32(..100));
                clock.raise(invocation, time, LAST);
                times[invocation as usize] = times[invocation as usize].max(time);
            }
        }
        for (clock, times) in all {
            assert!((0..=LAST).map(|it| clock.get(it)).eq(times));
        }
    }
}
