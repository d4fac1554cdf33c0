//! Finds the loads from memory that nothing uses, which can be in no race. Compilers load a
//! whole vector or struct where a shader takes a part of it.
//!
//! It goes backwards from each step that has an effect, to every write that can reach its operands.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::simulate::code::{Atomic, Code, EdgeId, Exchange, Register, Sets, Space, Step};

/// One register, or all those of a variable that is read at an index.
type Wanted = Range<Register>;

struct Search<'a> {
    code: &'a Code,
    /// For each step that edges lead to: each of them, with the step that it leaves.
    ways_in: HashMap<usize, Vec<(usize, EdgeId)>>,
    /// The step that writes each register that isn't a variable's or an edge's.
    writers: HashMap<Register, usize>,
    constants: HashSet<Register>,
    is_used: Vec<bool>,
    /// What is needed just before a step.
    open: Vec<(Wanted, usize)>,
    seen: HashSet<(Wanted, usize)>,
}

pub fn mark_loads(code: &mut Code) {
    let is_used = Search::new(code).run();
    for (step, is_used) in code.steps.iter_mut().zip(is_used) {
        if let Step::Load(_, place) = step
            && !is_used
            && code.variables[place.variable].space != Space::Registers
        {
            *step = Step::UnusedLoad(place.clone());
        }
    }
}

fn edges_of(step: &Step) -> Vec<EdgeId> {
    match step {
        Step::Jump(edge) => vec![*edge],
        Step::Branch(branch) => {
            let cases = branch.cases.iter().map(|case| case.1);
            cases.chain([branch.default]).collect()
        }
        _ => Vec::new(),
    }
}

pub fn results_of(step: &Step) -> &[Register] {
    match step {
        Step::Exchange(Exchange::Match { to, .. }) => to,
        Step::Compute { to, .. }
        | Step::Copy(to, _)
        | Step::Load(to, _)
        | Step::Atomic(Atomic { to, .. })
        | Step::Exchange(Exchange::Shuffle { to, .. } | Exchange::Fold { to, .. }) => {
            std::slice::from_ref(to)
        }
        _ => &[],
    }
}

pub fn operands_of(step: &Step) -> Vec<Register> {
    match *step {
        Step::Compute { operands, .. } => operands.into(),
        Step::Atomic(Atomic { operands, .. }) => operands.into(),
        Step::Copy(_, from) | Step::Store(from, _) | Step::Require(from, _) => vec![from],
        Step::Branch(ref branch) => vec![branch.selector],
        Step::Exchange(Exchange::Shuffle { value, source, .. }) => vec![value, source],
        Step::Exchange(Exchange::Fold {
            value,
            sets: Sets::Partitions(ballot),
            ..
        }) => [&[value], &ballot[..]].concat(),
        Step::Exchange(Exchange::Fold { value, .. } | Exchange::Match { value, .. }) => vec![value],
        _ => Vec::new(),
    }
}

impl<'a> Search<'a> {
    fn new(code: &'a Code) -> Self {
        let (mut ways_in, mut writers) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (at, step) in code.steps.iter().enumerate() {
            for edge in edges_of(step) {
                let ways = ways_in.entry(code.edges[edge].step).or_default();
                ways.push((at, edge));
            }
            writers.extend(results_of(step).iter().map(|&register| (register, at)));
        }
        let own = code
            .variables
            .iter()
            .filter(|it| it.space == Space::Registers);
        for register in own.flat_map(|it| it.start..it.start + it.size) {
            writers.remove(&register);
        }
        Self {
            code,
            ways_in,
            writers,
            constants: code.constants.iter().map(|it| it.0).collect(),
            is_used: vec![false; code.steps.len()],
            open: Vec::new(),
            seen: HashSet::new(),
        }
    }

    fn run(mut self) -> Vec<bool> {
        for (at, step) in self.code.steps.iter().enumerate() {
            if let Step::Load(_, place)
            | Step::Store(_, place)
            | Step::Atomic(Atomic { place, .. }) = step
            {
                let indices = place.indices.iter().map(|index| index.register);
                indices.chain(place.base).for_each(|it| self.want(it, at));
            }
            match step {
                Step::Store(_, place) if self.registers_of(place.variable).is_some() => {}
                Step::Store(..) | Step::Atomic(_) | Step::Require(..) | Step::Branch(_) => {
                    self.use_step(at);
                }
                _ => {}
            }
        }
        while let Some((wanted, before)) = self.open.pop() {
            match self.writers.get(&wanted.start) {
                Some(&writer) => self.use_step(writer),
                None => self.walk_back(wanted, before),
            }
        }
        self.is_used
    }

    fn registers_of(&self, variable: usize) -> Option<Wanted> {
        let variable = &self.code.variables[variable];
        (variable.space == Space::Registers).then(|| variable.start..variable.start + variable.size)
    }

    fn want(&mut self, register: Register, before: usize) {
        if !self.constants.contains(&register) {
            self.open.push((register..register + 1, before));
        }
    }

    fn use_step(&mut self, at: usize) {
        if std::mem::replace(&mut self.is_used[at], true) {
            return;
        }
        let step = &self.code.steps[at];
        operands_of(step)
            .into_iter()
            .for_each(|it| self.want(it, at));
        if let Step::Load(_, place) = step {
            self.open
                .extend(self.registers_of(place.variable).map(|all| (all, at)));
        }
    }

    /// As far as a write that is sure to be the last, or else to the edges into the block.
    fn walk_back(&mut self, wanted: Wanted, mut before: usize) {
        let covers = |all: Option<Wanted>| all.is_some_and(|all| all.contains(&wanted.start));
        loop {
            if let Some(ways) = self.ways_in.get(&before).cloned() {
                if !self.seen.insert((wanted.clone(), before)) {
                    return;
                }
                ways.into_iter().for_each(|way| self.cross(&wanted, way));
            }
            let Some(at) = before.checked_sub(1) else {
                return;
            };
            match &self.code.steps[at] {
                Step::Jump(_) | Step::Branch(_) => return,
                Step::Declare(variable) if covers(self.registers_of(*variable)) => return,
                Step::Copy(to, _) if wanted.len() == 1 && *to == wanted.start => {
                    return self.use_step(at);
                }
                Step::Copy(to, _) if wanted.contains(to) => self.use_step(at),
                Step::Store(_, place) if covers(self.registers_of(place.variable)) => {
                    self.use_step(at)
                }
                _ => {}
            }
            before = at;
        }
    }

    fn cross(&mut self, wanted: &Wanted, (from, edge): (usize, EdgeId)) {
        let mut wanted = wanted.clone();
        for &(to, source) in self.code.edges[edge].copies.iter().rev() {
            if to == wanted.start {
                wanted = source..source + 1;
            }
        }
        if !self.constants.contains(&wanted.start) {
            self.open.push((wanted, from));
        }
    }
}
