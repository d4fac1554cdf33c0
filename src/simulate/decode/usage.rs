//! What the code may do with each variable, and at each address that the host gives it.

use std::collections::{BTreeMap, HashMap, HashSet};

use std::ops::Range;

use super::unused::{operands_of, results_of};
use crate::simulate::code::{Atomic, Code, Length, Place, Register, Space, Step};
use crate::simulate::interface::Usage;

/// The place that a step reaches, and how.
fn usage_of<'s>(step: &'s Step, floats: &HashSet<Register>) -> Option<(&'s Place, Usage)> {
    let mut usage = Usage::default();
    let (place, value) = match step {
        Step::Load(to, place) => {
            usage.loads.push(place.offset..end_of(place));
            (place, Some(to))
        }
        Step::Store(from, place) => {
            usage.has_stores = true;
            (place, Some(from))
        }
        Step::Atomic(Atomic { place, formula, .. }) => {
            usage.loads.push(place.offset..end_of(place));
            usage.has_atomics = formula.is_some();
            (place, None)
        }
        _ => return None,
    };
    usage.narrowest = Some(place.width);
    usage.has_floats = value.is_some_and(|it| floats.contains(it));
    usage.has_integers = !usage.has_floats;
    Some((place, usage))
}

/// The byte after the last that any indices could reach.
fn end_of(place: &Place) -> u32 {
    let spans = place.indices.iter().map(|index| match index.length {
        Length::Fixed(length) => length.saturating_sub(1).saturating_mul(index.stride),
        _ => u32::MAX,
    });
    spans.fold(
        place.offset.saturating_add(place.width / 8),
        u32::saturating_add,
    )
}

/// `floats` are the registers on either side of a cast between a float and its bits.
pub fn note_in_variables(code: &mut Code, floats: &HashSet<Register>) {
    for (place, usage) in code.steps.iter().filter_map(|it| usage_of(it, floats)) {
        let variable = &mut code.variables[place.variable];
        if !matches!(variable.space, Space::Registers | Space::Shared) {
            variable.usage.add(&usage);
        }
    }
}

/// What each register may be worked out from.
#[derive(Default)]
pub struct Sources {
    registers: HashMap<Register, Vec<Register>>,
    /// A variable, and the bytes of it.
    loads: HashMap<Register, (usize, Range<u32>)>,
}

impl Sources {
    pub fn of(code: &Code) -> Self {
        let mut sources = Self::default();
        let copies = code.edges.iter().flat_map(|edge| &edge.copies);
        copies.for_each(|&(to, from)| sources.add(to, [from]));
        for step in &code.steps {
            match step {
                Step::Load(register, place) | Step::Store(register, place) => {
                    sources.add_access(code, *register, place, matches!(step, Step::Load(..)));
                }
                _ => (results_of(step).iter()).for_each(|&to| sources.add(to, operands_of(step))),
            }
        }
        sources
    }

    /// These, and all that they may be worked out from.
    fn behind(&self, mut open: Vec<Register>) -> HashSet<Register> {
        let mut seen = HashSet::new();
        while let Some(register) = open.pop() {
            if seen.insert(register) {
                open.extend(self.registers.get(&register).into_iter().flatten());
            }
        }
        seen
    }

    /// What is done at an address, with the variable and the bytes that it may have been loaded from.
    pub fn at_addresses(
        &self,
        code: &Code,
        floats: &HashSet<Register>,
    ) -> Vec<(usize, Range<u32>, Usage)> {
        // Accesses of one kind are followed back together, so that no register is visited for each.
        let mut kinds = BTreeMap::<_, (Usage, Vec<Register>)>::new();
        for (place, usage) in code.steps.iter().filter_map(|it| usage_of(it, floats)) {
            if code.variables[place.variable].space == Space::Addressed {
                let kind = (usage.has_stores, usage.has_atomics, usage.has_floats);
                let (_, bases) = kinds.entry(kind).or_insert((usage, Vec::new()));
                bases.extend(place.base);
            }
        }
        let mut all = Vec::new();
        for (usage, bases) in kinds.into_values() {
            let loads = self
                .behind(bases)
                .into_iter()
                .filter_map(|it| self.loads.get(&it));
            all.extend(loads.map(|(variable, bytes)| (*variable, bytes.clone(), usage.clone())));
        }
        all
    }

    /// The variables that get a value which may be worked out from one of these registers.
    pub fn stored_from(&self, code: &Code, wanted: &HashSet<Register>) -> HashSet<usize> {
        let mut stored = HashMap::<_, Vec<_>>::new();
        for step in &code.steps {
            if let Step::Store(from, place) = step
                && code.variables[place.variable].usage.has_stores
            {
                stored.entry(place.variable).or_default().push(*from);
            }
        }
        let found = stored
            .into_iter()
            .filter(|(_, all)| !self.behind(all.clone()).is_disjoint(wanted));
        found.map(|(variable, _)| variable).collect()
    }

    fn add(&mut self, to: Register, from: impl IntoIterator<Item = Register>) {
        self.registers.entry(to).or_default().extend(from);
    }

    /// An array of the invocation's own counts as one value, which its first register stands for.
    fn add_access(&mut self, code: &Code, register: Register, place: &Place, is_load: bool) {
        let variable = &code.variables[place.variable];
        let all = variable.start..variable.start + variable.size;
        match (variable.space, is_load) {
            (Space::Registers, true) => self.add(register, all),
            (Space::Registers, false) => self.add(variable.start, [register]),
            (Space::PushConstants | Space::Buffer(_), true) => {
                self.loads
                    .insert(register, (place.variable, place.offset..end_of(place)));
            }
            _ => {}
        }
    }
}
