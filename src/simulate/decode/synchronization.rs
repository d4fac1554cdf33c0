//! Atomics and barriers.

use rspirv::spirv::{self, MemorySemantics, Op};

use super::basics::{Decoded, Id};
use super::{Decoder, ZERO};
use crate::model::program::finding::{GaveUp, Storage};
use crate::simulate::code::{Atomic, Exchange, Register, Scope, Step};
use crate::simulate::formula::Formula;
use crate::simulate::rules;

impl Decoder<'_> {
    /// `operands` start at the pointer. Returns the old value.
    pub fn atomic(&mut self, op: Op, operands: &[Id]) -> Decoded<Register> {
        let unknown = || GaveUp::Unknown(format!("Op{op:?}"));
        let &[pointer, scope, semantics, ref values @ ..] = operands else {
            return Err(unknown());
        };
        let operands = match *values {
            [_unequal, new, wanted] => [self.scalar(new)?, self.scalar(wanted)?],
            [value] => [self.scalar(value)?, ZERO],
            _ => [self.constant(1), ZERO],
        };
        let place = self.places(pointer)?.pop().ok_or_else(unknown)?;
        let rule = match op {
            Op::AtomicLoad => None,
            _ => Some(rules::of_atomic(op).ok_or_else(unknown)?),
        };
        let to = self.register();
        let step = Step::Atomic(Atomic {
            only_stores: op == Op::AtomicStore,
            compares: op == Op::AtomicCompareExchange,
            to,
            formula: rule.map(|rule| Formula::new(rule, place.width, place.width)),
            place,
            operands,
            scope: self.scope(scope)?.unwrap_or(Scope::Subgroup),
        });
        self.fenced(scope, semantics, Some(step))?;
        Ok(to)
    }

    pub fn control_barrier(&mut self, [execution, memory, semantics]: [Id; 3]) -> Decoded<()> {
        let step = self.scope(execution)?.map(|scope| match scope {
            Scope::Subgroup => Step::Exchange(Exchange::Barrier),
            Scope::Workgroup | Scope::Device => Step::WorkgroupBarrier,
        });
        self.fenced(memory, semantics, step)
    }

    /// Adds a step between the halves of a memory barrier.
    pub fn fenced(&mut self, scope: Id, semantics: Id, step: Option<Step>) -> Decoded<()> {
        let semantics = MemorySemantics::from_bits_truncate(self.literal(semantics)?);
        let both = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        let mut fenced = Vec::new();
        if let Some(scope) = self.scope(scope)? {
            if semantics.contains(MemorySemantics::WORKGROUP_MEMORY) && self.code.shared_cells > 0 {
                fenced.push((Storage::Shared, scope.min(Scope::Workgroup)));
            }
            if semantics.contains(MemorySemantics::UNIFORM_MEMORY) {
                fenced.push((Storage::Buffers, scope));
            }
        }
        let half = |half: MemorySemantics, step: fn(Storage, Scope) -> Step| {
            let wanted = fenced.iter().filter(|_| semantics.intersects(half | both));
            Vec::from_iter(wanted.map(|&(storage, scope)| step(storage, scope)))
        };
        let release = half(MemorySemantics::RELEASE, Step::Release);
        let acquire = half(MemorySemantics::ACQUIRE, Step::Acquire);
        // By itself, a barrier releases what it has just acquired too.
        let steps = match step {
            Some(step) => [release, vec![step], acquire],
            None => [acquire, release, Vec::new()],
        };
        self.code.steps.extend(steps.into_iter().flatten());
        Ok(())
    }

    /// None for an invocation alone.
    pub fn scope(&self, id: Id) -> Decoded<Option<Scope>> {
        Ok(match spirv::Scope::from_u32(self.literal(id)?) {
            Some(spirv::Scope::Invocation) => None,
            Some(spirv::Scope::Subgroup) => Some(Scope::Subgroup),
            Some(spirv::Scope::Workgroup) => Some(Scope::Workgroup),
            _ => Some(Scope::Device),
        })
    }
}
