//! The instructions that make ballots and read them.

use rspirv::spirv::{GroupOperation, Op};

use super::basics::{Decoded, Id};
use super::{Decoder, Known, ZERO};
use crate::model::program::finding::NoResult;
use crate::model::shape::ones;
use crate::simulate::code::{Exchange, Register, Step};
use crate::simulate::formula::{Formula, Rule};
use crate::simulate::rules::{self, rule, unsigned};

/// A lane's predicate as its bit in one word of a ballot.
const VOTE: Rule = unsigned!(|vote, lane, word| if lane / 32 == word {
    vote << (lane % 32)
} else {
    0
});
/// The bits of one word of a ballot that are for the lanes below a limit.
const BELOW: Rule =
    unsigned!(|bits, limit, word| bits & ones(limit.saturating_sub(32 * word) as u32));
const BIT_OF_LANE: Rule =
    rule!(|[bits, lane, width], _| (lane < width).then(|| bits >> (lane % 32)))
        .lacking(NoResult::Ballot);
/// Each takes one word of a ballot, its index, and the answer from the words that give way to it.
const LOWEST: Rule = unsigned!(|bits, word, other| match bits {
    0 => other,
    _ => 32 * word + u64::from(bits.trailing_zeros()),
});
const HIGHEST: Rule = unsigned!(|bits, word, other| bits
    .checked_ilog2()
    .map_or(other, |bit| 32 * word + u64::from(bit)));
const IF_BELOW: Rule =
    rule!(|[lane, width, _], _| (lane < width).then_some(lane)).lacking(NoResult::Ballot);

impl Decoder<'_> {
    /// The first operand of most is their scope, which is always the subgroup.
    pub fn ballots(&mut self, op: Op, _: Id, operands: &[Id]) -> Known {
        Ok(Some(match (op, operands) {
            (Op::GroupNonUniformBallot, &[_, vote]) | (Op::SubgroupBallotKHR, &[vote]) => {
                self.ballot(self.scalar(vote)?)
            }
            (Op::GroupNonUniformPartitionEXT, &[value]) => self.matching_lanes(value)?,
            (Op::GroupNonUniformInverseBallot, &[_, ballot]) => {
                self.require_uniform(ballot)?;
                vec![self.bit_of(&self.value(ballot)?, self.lane)]
            }
            (Op::GroupNonUniformBallotBitExtract, &[_, ballot, lane]) => {
                vec![self.bit_of(&self.value(ballot)?, self.scalar(lane)?)]
            }
            (Op::GroupNonUniformBallotBitCount, &[_, operation, ballot]) => {
                let one = self.constant(1);
                let limit = match GroupOperation::from_u32(operation) {
                    Some(GroupOperation::ExclusiveScan) => self.lane,
                    Some(GroupOperation::InclusiveScan) => {
                        self.compute(rules::ADD, 32, &[self.lane, one])
                    }
                    _ => self.constant(self.width.into()),
                };
                vec![self.count_below(&self.value(ballot)?, limit)]
            }
            (Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB, &[_, ballot]) => {
                let width = self.constant(self.width.into());
                let (mut words, mut rule) =
                    (self.words_below(&self.value(ballot)?, width), HIGHEST);
                if op == Op::GroupNonUniformBallotFindLSB {
                    words.reverse();
                    rule = LOWEST;
                }
                let each = |other, (bits, word)| self.compute(rule, 32, &[bits, word, other]);
                let found = words.into_iter().fold(width, each);
                vec![self.compute(IF_BELOW, 32, &[found, width])]
            }
            _ => return Ok(None),
        }))
    }

    pub fn ballot(&mut self, vote: Register) -> Vec<Register> {
        let mut words = vec![ZERO; 4];
        for word in 0..self.width.div_ceil(32) {
            let index = self.constant(word.into());
            let bit = self.convert(VOTE, [1, 32], &[vote, self.lane, index]);
            words[word as usize] = self.total((rules::OR, 0), 32, bit);
        }
        words
    }

    fn matching_lanes(&mut self, id: Id) -> Decoded<Vec<Register>> {
        let equal = Formula::new(self.equality(id)?, self.width_of(id)?, 1);
        let mut words = vec![self.constant(ones(32)); 4];
        for value in self.value(id)? {
            let to = [(); 4].map(|()| self.register());
            let step = Step::Exchange(Exchange::Match { to, value, equal });
            self.code.steps.push(step);
            words = self.paired(rules::AND, 32, &words, &to);
        }
        Ok(words)
    }

    /// The words of a ballot that the subgroup has lanes in, each with its index.
    fn words_below(&mut self, ballot: &[Register], limit: Register) -> Vec<(Register, Register)> {
        let count = ballot.len().min(self.width.div_ceil(32) as usize);
        let each = |(word, &bits): (u32, _)| {
            let word = self.constant(word.into());
            (self.compute(BELOW, 32, &[bits, limit, word]), word)
        };
        (0..).zip(&ballot[..count]).map(each).collect()
    }

    pub fn count_below(&mut self, ballot: &[Register], limit: Register) -> Register {
        let words = self.words_below(ballot, limit).into_iter();
        let each = |(bits, _)| self.compute(rules::COUNT_BITS, 32, &[bits]);
        let counts: Vec<_> = words.map(each).collect();
        self.reduced(rules::ADD, 32, &counts)
    }

    pub fn bit_of(&mut self, ballot: &[Register], lane: Register) -> Register {
        let [five, width] = [5, self.width.into()].map(|it| self.constant(it));
        let index = self.compute(rules::SHIFT_RIGHT, 32, &[lane, five]);
        let count = ballot.len().min(self.width.div_ceil(32) as usize);
        let word = self.pick(&ballot[..count], index, ZERO, 32);
        self.convert(BIT_OF_LANE, [32, 1], &[word, lane, width])
    }
}
