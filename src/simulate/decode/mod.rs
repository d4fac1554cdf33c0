//! From a valid module to [`Code`]. What the simulator doesn't know becomes a step that gives up,
//! so it counts only if it is reached.

mod access;
mod arithmetic;
mod ballots;
mod basics;
mod composite;
mod declarations;
mod extended;
mod flow;
mod instruction;
mod matrices;
mod pointers;
mod resources;
mod subgroup;
mod synchronization;
mod types;
mod unused;
mod usage;

use std::collections::{HashMap, HashSet};

use super::code::{Code, Register, Step};
use super::formula::{Formula, Rule};
use super::interface::Interface;
use super::value::{Value, Who};
use crate::model::program::finding::{Forbidden, GaveUp};
use basics::{Decoded, Id};
use declarations::{Declarations, Size};
use types::{Pointer, Types};

/// Its invocations are numbered in 16 bits, and no device takes as many.
const MAX_WORKGROUP: u32 = 1 << 14;

/// Always holds 0.
const ZERO: Register = 0;

/// The scalars of an instruction's result, or None if it is of another kind.
type Known = Decoded<Option<Vec<Register>>>;

struct Decoder<'a> {
    module: &'a Declarations<'a>,
    width: u32,
    code: Code,
    /// A composite's scalars, in order. Taking one apart only renames them.
    values: HashMap<Id, Vec<Register>>,
    types: Types,
    /// The type of each value.
    typed: HashMap<Id, Id>,
    pointers: HashMap<Id, Pointer>,
    constants: HashMap<u64, Register>,
    /// The other way round.
    known: HashMap<Register, u64>,
    lane: Register,
    /// Why an id has no meaning here.
    failed: HashMap<Id, GaveUp>,
    /// The functions that are being inlined.
    calls: HashSet<Id>,
    /// The pointers that the code names, the module's variables among them.
    named: HashSet<Id>,
    /// The registers on either side of a cast between a float and its bits.
    floats: HashSet<Register>,
    /// The integers that floats are rounded to.
    rounded: HashSet<Register>,
    /// The variable that stands for every buffer that has an address.
    addressed: Option<usize>,
}

pub fn module(words: &[u32], width: u32) -> Decoded<Code> {
    Ok(decode(&Declarations::of(words), width)?.code)
}

/// The module must be valid.
pub fn interface(words: &[u32]) -> Decoded<Interface> {
    // The width decides only what is constant.
    decode(&Declarations::of(words), 32)?.interface()
}

fn decode<'a>(module: &'a Declarations<'a>, width: u32) -> Decoded<Decoder<'a>> {
    let mut decoder = Decoder {
        module,
        width,
        code: Code {
            reconvergence: module.reconvergence,
            ..Code::default()
        },
        values: HashMap::new(),
        types: Types::default(),
        typed: HashMap::new(),
        pointers: HashMap::new(),
        constants: HashMap::new(),
        known: HashMap::new(),
        lane: ZERO,
        failed: HashMap::new(),
        calls: HashSet::new(),
        named: HashSet::new(),
        floats: HashSet::new(),
        rounded: HashSet::new(),
        addressed: None,
    };
    decoder.constant(0);
    decoder.lane = decoder.lane_index();
    for &global in &module.globals {
        // An array's length may be worked out from specialization constants.
        let length = decoder.literal(global.operand(2));
        if !decoder.types.add(global, length)
            && let Err(why) = decoder.instruction(global)
        {
            decoder.failed.insert(global.operand(1), why);
        }
    }
    decoder.set_size()?;
    decoder.call(module.entry, &[], &[])?;
    decoder.code.steps.push(Step::End);
    unused::mark_loads(&mut decoder.code);
    usage::note_in_variables(&mut decoder.code, &decoder.floats);
    Ok(decoder)
}

impl Decoder<'_> {
    fn set_size(&mut self) -> Decoded<()> {
        let mut built_ins = self.module.built_ins.iter();
        let constant = built_ins.find(|&(&id, &name)| {
            name == rspirv::spirv::BuiltIn::WorkgroupSize as u32 && self.is_constant(id)
        });
        for axis in 0..3 {
            self.code.size[axis] = match (constant, self.module.size) {
                (Some((&id, _)), _) => self
                    .value(id)?
                    .get(axis)
                    .map_or(0, |it| self.known[it] as u32),
                (None, Size::Literal(sides)) => sides[axis],
                (None, Size::Constants(ids)) => self.literal(ids[axis])?,
            };
        }
        self.code.invocations = self.code.size.into_iter().fold(1, u32::saturating_mul);
        match self.code.invocations {
            1..=MAX_WORKGROUP => Ok(()),
            _ => Err(GaveUp::Workgroup(self.code.size)),
        }
    }

    fn register(&mut self) -> Register {
        self.code.registers += 1;
        self.code.registers - 1
    }

    fn registers(&mut self, count: usize) -> Vec<Register> {
        (0..count).map(|_| self.register()).collect()
    }

    fn constant(&mut self, bits: u64) -> Register {
        if let Some(&register) = self.constants.get(&bits) {
            return register;
        }
        let register = self.register();
        self.code.constants.push((register, Value::of(bits)));
        self.constants.insert(bits, register);
        self.known.insert(register, bits);
        register
    }

    fn missing(&self, id: Id) -> GaveUp {
        let why = self.failed.get(&id).cloned();
        why.unwrap_or_else(|| GaveUp::Unknown("such a pointer as a value".into()))
    }

    fn value(&self, id: Id) -> Decoded<Vec<Register>> {
        self.values
            .get(&id)
            .cloned()
            .ok_or_else(|| self.missing(id))
    }

    fn scalar(&self, id: Id) -> Decoded<Register> {
        let first = self.values.get(&id).and_then(|scalars| scalars.first());
        first.copied().ok_or_else(|| self.missing(id))
    }

    /// The value of a constant, such as a scope or a member's index.
    fn literal(&self, id: Id) -> Decoded<u32> {
        let bits = self.known.get(&self.scalar(id)?);
        bits.map(|&bits| bits as u32)
            .ok_or_else(|| self.missing(id))
    }

    fn is_constant(&self, id: Id) -> bool {
        let scalars = self.values.get(&id);
        scalars.is_some_and(|all| all.iter().all(|it| self.known.contains_key(it)))
    }

    fn type_of(&self, id: Id) -> Decoded<Id> {
        self.typed.get(&id).copied().ok_or_else(|| self.missing(id))
    }

    /// The bits of a value's first scalar.
    fn width_of(&self, id: Id) -> Decoded<u32> {
        Ok(self.types.first_scalar(self.type_of(id)?)?.width)
    }

    fn define(&mut self, id: Id, ty: Id, scalars: Vec<Register>) {
        self.typed.insert(id, ty);
        self.values.insert(id, scalars);
    }

    /// Adds a step whose result has the width of its first operand.
    fn compute(&mut self, rule: Rule, width: u32, operands: &[Register]) -> Register {
        self.convert(rule, [width, width], operands)
    }

    /// Adds a step from one width to another, unless the result is a constant.
    fn convert(
        &mut self,
        rule: Rule,
        [operand, result]: [u32; 2],
        operands: &[Register],
    ) -> Register {
        let formula = Formula::new(rule, operand, result);
        let operands = [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or(ZERO));
        if let [Some(&a), Some(&b), Some(&c)] = operands.map(|it| self.known.get(&it)) {
            let value = formula.apply([a, b, c].map(Value::of), Who::default());
            if value.undefined.is_none() {
                return self.constant(value.bits);
            }
        }
        let to = self.register();
        self.code.steps.push(Step::Compute {
            to,
            formula,
            operands,
        });
        to
    }

    /// Behaviour is undefined unless the condition holds.
    fn require(&mut self, condition: Register, otherwise: Forbidden) {
        if self.known.get(&condition) != Some(&1) {
            self.code.steps.push(Step::Require(condition, otherwise));
        }
    }
}
