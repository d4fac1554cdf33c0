//! Subgroup instructions, each made of shuffles, folds and arithmetic.

use rspirv::spirv::{GroupOperation, Op};

use super::{Decoded, Decoder, Id, ZERO, unknown};
use crate::shader::spirv::Instruction;
use crate::simulate::arithmetic as rules;
use crate::simulate::code::{Register, Span, Step};
use crate::simulate::formula::{Formula, Rule, Spread, Widths};
use crate::simulate::value::ones;

/// A lane's predicate as its bit in one word of a ballot.
const VOTE: Rule = (
    |[vote, lane, word], _| {
        Some(if lane / 32 == word {
            vote << (lane % 32)
        } else {
            0
        })
    },
    Spread::Moved,
);
/// The bits of one word of a ballot that are for the lanes below a limit.
const BELOW: Rule = (
    |[bits, limit, word], _| Some(bits & ones(limit.saturating_sub(32 * word) as u32)),
    Spread::Moved,
);
const BIT_OF_LANE: Rule = (
    |[bits, lane, _], _| Some(bits >> (lane % 32)),
    Spread::Moved,
);
/// Each takes one word of a ballot, its index, and the answer from the words that give way to it.
const LOWEST: Rule = (
    |[bits, word, other], _| match bits {
        0 => Some(other),
        _ => Some(32 * word + u64::from(bits.trailing_zeros())),
    },
    Spread::All,
);
const HIGHEST: Rule = (
    |[bits, word, other], _| {
        Some(
            bits.checked_ilog2()
                .map_or(other, |bit| 32 * word + u64::from(bit)),
        )
    },
    Spread::All,
);
const IN_QUAD: Rule = (|[lane, index, _], _| Some((lane & !3) + index), Spread::All);

impl Decoder<'_> {
    pub fn across_lanes(&mut self, op: Op, instruction: Instruction) -> Decoded<Vec<Register>> {
        // The first operand is the scope, which is always the subgroup.
        let operands = instruction.operands_from(3);
        let all = Span::Clusters(self.width);
        Ok(match (op, operands) {
            (Op::GroupNonUniformElect, _) => {
                let first = self.first_lane();
                vec![self.convert(rules::EQUAL, [32, 1], &[self.lane, first])]
            }
            (Op::GroupNonUniformAll, &[vote]) => {
                vec![self.fold((rules::AND, 1), 1, all, self.scalar(vote)?)]
            }
            (Op::GroupNonUniformAny, &[vote]) => {
                vec![self.fold((rules::OR, 0), 1, all, self.scalar(vote)?)]
            }
            (Op::GroupNonUniformAllEqual, &[value]) => {
                let first = self.first_lane();
                let pairs = self
                    .shuffle(value, first)?
                    .into_iter()
                    .zip(self.value(value)?);
                let each = |(a, b)| self.convert(rules::EQUAL, [64, 1], &[a, b]);
                let equal: Vec<_> = pairs.map(each).collect();
                let equal = self.reduced(rules::AND, 1, &equal);
                vec![self.fold((rules::AND, 1), 1, all, equal)]
            }
            (Op::GroupNonUniformBroadcastFirst, &[value]) => {
                let first = self.first_lane();
                self.shuffle(value, first)?
            }
            _ if instruction.is_in(Op::GroupNonUniformBallot, Op::GroupNonUniformBallotFindMSB) => {
                self.ballot(op, instruction)?
            }
            (_, &[operation, value, ..]) if instruction.is_arithmetic() => {
                let span = match GroupOperation::from_u32(operation) {
                    Some(GroupOperation::Reduce) => all,
                    Some(GroupOperation::InclusiveScan) => Span::Inclusive,
                    Some(GroupOperation::ExclusiveScan) => Span::Exclusive,
                    Some(GroupOperation::ClusteredReduce) => {
                        Span::Clusters(self.literal(instruction.operand(5))?)
                    }
                    _ => return Err(unknown(instruction)),
                };
                let width = self.width_of(value)?;
                let rule = rules::of_scan(op, width).ok_or_else(|| unknown(instruction))?;
                let scalars = self.value(value)?.into_iter();
                let each = |scalar| self.fold(rule, width, span, scalar);
                scalars.map(each).collect()
            }
            (_, &[value, other]) => {
                let source = self.source(op, other)?;
                self.shuffle(value, source)?
            }
            _ => return Err(unknown(instruction)),
        })
    }

    /// The lane that a shuffle reads.
    fn source(&mut self, op: Op, operand: Id) -> Decoded<Register> {
        let (rule, operand) = match op {
            Op::GroupNonUniformShuffleXor => (rules::XOR, self.scalar(operand)?),
            Op::GroupNonUniformShuffleUp => (rules::SUBTRACT, self.scalar(operand)?),
            Op::GroupNonUniformShuffleDown => (rules::ADD, self.scalar(operand)?),
            Op::GroupNonUniformQuadBroadcast => (IN_QUAD, self.scalar(operand)?),
            Op::GroupNonUniformQuadSwap => {
                let direction = u64::from(self.literal(operand)?);
                (rules::XOR, self.constant(direction + 1))
            }
            _ => return self.scalar(operand),
        };
        Ok(self.compute(rule, 64, &[self.lane, operand]))
    }

    fn ballot(&mut self, op: Op, instruction: Instruction) -> Decoded<Vec<Register>> {
        Ok(vec![match (op, instruction.operands_from(3)) {
            (Op::GroupNonUniformBallot, &[vote]) => {
                let (vote, mut words) = (self.scalar(vote)?, vec![ZERO; 4]);
                for word in 0..self.width.div_ceil(32) {
                    let index = self.constant(word.into());
                    let bit = self.convert(VOTE, [1, 32], &[vote, self.lane, index]);
                    let all = Span::Clusters(self.width);
                    words[word as usize] = self.fold((rules::OR, 0), 32, all, bit);
                }
                return Ok(words);
            }
            (Op::GroupNonUniformInverseBallot, &[ballot]) => self.bit_of(ballot, self.lane)?,
            (Op::GroupNonUniformBallotBitExtract, &[ballot, lane]) => {
                self.bit_of(ballot, self.scalar(lane)?)?
            }
            (Op::GroupNonUniformBallotBitCount, &[operation, ballot]) => {
                let one = self.constant(1);
                let limit = match GroupOperation::from_u32(operation) {
                    Some(GroupOperation::ExclusiveScan) => self.lane,
                    Some(GroupOperation::InclusiveScan) => {
                        self.compute(rules::ADD, 32, &[self.lane, one])
                    }
                    _ => self.constant(self.width.into()),
                };
                let words = self.words_below(ballot, limit)?.into_iter();
                let each = |(bits, _)| self.compute(rules::COUNT_BITS, 32, &[bits]);
                let counts: Vec<_> = words.map(each).collect();
                self.reduced(rules::ADD, 32, &counts)
            }
            (_, &[ballot]) => {
                let limit = self.constant(self.width.into());
                let (mut words, mut rule) = (self.words_below(ballot, limit)?, HIGHEST);
                if op == Op::GroupNonUniformBallotFindLSB {
                    words.reverse();
                    rule = LOWEST;
                }
                let none = self.constant(u32::MAX.into());
                let each = |other, (bits, word)| self.compute(rule, 32, &[bits, word, other]);
                words.into_iter().fold(none, each)
            }
            _ => return Err(unknown(instruction)),
        }])
    }

    /// The words of a ballot that the subgroup has lanes in, each with its index.
    fn words_below(&mut self, ballot: Id, limit: Register) -> Decoded<Vec<(Register, Register)>> {
        let words = (0..self.width.div_ceil(32)).zip(self.value(ballot)?);
        let each = |(word, bits): (u32, _)| {
            let word = self.constant(word.into());
            (self.compute(BELOW, 32, &[bits, limit, word]), word)
        };
        Ok(words.map(each).collect())
    }

    fn bit_of(&mut self, ballot: Id, lane: Register) -> Decoded<Register> {
        let five = self.constant(5);
        let index = self.compute(rules::SHIFT_RIGHT, 32, &[lane, five]);
        let word = self.pick(&self.value(ballot)?, index, ZERO, 32);
        Ok(self.convert(BIT_OF_LANE, [32, 1], &[word, lane]))
    }

    fn first_lane(&mut self) -> Register {
        let all = Span::Clusters(self.width);
        self.fold((rules::UNSIGNED_MIN, ones(32)), 32, all, self.lane)
    }

    fn shuffle(&mut self, value: Id, source: Register) -> Decoded<Vec<Register>> {
        let (scalars, width) = (self.value(value)?, self.width_of(value)?);
        let results = self.registers(scalars.len());
        for (&to, value) in results.iter().zip(scalars) {
            self.code.steps.push(Step::Shuffle {
                to,
                value,
                source,
                width,
            });
        }
        Ok(results)
    }

    fn fold(
        &mut self,
        (rule, identity): (Rule, u64),
        width: u32,
        span: Span,
        value: Register,
    ) -> Register {
        let to = self.register();
        let widths = Widths {
            operand: width,
            result: width,
        };
        self.code.steps.push(Step::Fold {
            to,
            value,
            formula: Formula { rule, widths },
            identity,
            span,
        });
        to
    }
}
