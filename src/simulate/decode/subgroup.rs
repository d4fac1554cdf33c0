//! Votes, shuffles and scans, each made of exchanges and arithmetic.

use rspirv::spirv::{GroupOperation, Op};

use super::basics::{Decoded, Id};
use super::{Decoder, Known, ZERO};
use crate::model::program::finding::Forbidden;
use crate::model::shape::Number;
use crate::model::shape::ones;
use crate::simulate::code::{Exchange, Register, Sets, Span, Step};
use crate::simulate::formula::{Formula, Rule};
use crate::simulate::rules::{self, rule, unsigned};

const IN_QUAD: Rule = rule!(|[lane, index, _], _| (index < 4).then(|| (lane & !3) + index));
const ROTATED: Rule = unsigned!(|lane, by, last| lane & !last | lane.wrapping_add(by) & last);

impl Decoder<'_> {
    /// The first operand of most is their scope, which is always the subgroup.
    pub fn across_lanes(&mut self, op: Op, ty: Id, operands: &[Id]) -> Known {
        let width = self.types.first_scalar(ty)?.width;
        if let (Some(rule), &[_, operation, value, ref rest @ ..]) =
            (rules::of_scan(op, width), operands)
        {
            return self.scan(rule, operation, value, rest);
        }
        Ok(Some(match (op, operands) {
            (Op::GroupNonUniformElect, _) => {
                let first = self.first_lane();
                vec![self.convert(rules::EQUAL, [32, 1], &[self.lane, first])]
            }
            (Op::GroupNonUniformAll | Op::GroupAll | Op::SubgroupAllKHR, &[.., vote]) => {
                vec![self.total((rules::AND, 1), 1, self.scalar(vote)?)]
            }
            (Op::GroupNonUniformAny | Op::GroupAny | Op::SubgroupAnyKHR, &[.., vote]) => {
                vec![self.total((rules::OR, 0), 1, self.scalar(vote)?)]
            }
            (Op::GroupNonUniformAllEqual | Op::SubgroupAllEqualKHR, &[.., value]) => {
                let equal = self.equals_first(value)?;
                vec![self.total((rules::AND, 1), 1, equal)]
            }
            (Op::GroupNonUniformBroadcastFirst | Op::SubgroupFirstInvocationKHR, &[.., value]) => {
                let first = self.first_lane();
                self.shuffle(value, first)?
            }
            (
                Op::GroupNonUniformBroadcast | Op::GroupBroadcast | Op::SubgroupReadInvocationKHR,
                &[.., value, source],
            ) => {
                self.require_uniform(source)?;
                self.shuffle(value, self.scalar(source)?)?
            }
            (Op::GroupNonUniformRotateKHR, &[_, value, by, ref cluster @ ..]) => {
                self.require_uniform(by)?;
                let size = self.cluster_size(cluster)?;
                let operands = [
                    self.lane,
                    self.scalar(by)?,
                    self.constant(u64::from(size) - 1),
                ];
                let source = self.compute(ROTATED, 32, &operands);
                self.shuffle(value, source)?
            }
            (_, &[_, value, other]) => match self.source(op, other)? {
                Some(source) => self.shuffle(value, source)?,
                None => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    /// The lane that a shuffle reads.
    fn source(&mut self, op: Op, operand: Id) -> Decoded<Option<Register>> {
        let (rule, operand) = match op {
            Op::GroupNonUniformShuffle => return self.scalar(operand).map(Some),
            Op::GroupNonUniformShuffleXor => (rules::XOR, self.scalar(operand)?),
            Op::GroupNonUniformShuffleUp => (rules::SUBTRACT, self.scalar(operand)?),
            Op::GroupNonUniformShuffleDown => (rules::ADD, self.scalar(operand)?),
            Op::GroupNonUniformQuadBroadcast => {
                let (index, least) = (self.scalar(operand)?, (rules::UNSIGNED_MIN, ones(32)));
                let least = self.fold(least, 32, Span::Total, Sets::Clusters(4), index);
                let is_uniform = self.convert(rules::EQUAL, [32, 1], &[index, least]);
                self.require(is_uniform, Forbidden::NotUniform);
                (IN_QUAD, index)
            }
            Op::GroupNonUniformQuadSwap => {
                let direction = u64::from(self.literal(operand)?);
                (rules::XOR, self.constant(direction + 1))
            }
            _ => return Ok(None),
        };
        Ok(Some(self.compute(rule, 64, &[self.lane, operand])))
    }

    fn scan(&mut self, rule: (Rule, u64), operation: u32, value: Id, rest: &[Id]) -> Known {
        use GroupOperation as Kind;
        let Some(kind) = Kind::from_u32(operation) else {
            return Ok(None);
        };
        let span = match kind {
            Kind::InclusiveScan | Kind::PartitionedInclusiveScanEXT => Span::Inclusive,
            Kind::ExclusiveScan | Kind::PartitionedExclusiveScanEXT => Span::Exclusive,
            Kind::Reduce | Kind::ClusteredReduce | Kind::PartitionedReduceEXT => Span::Total,
        };
        let ballot = rest.first().map(|&id| self.value(id)).transpose()?;
        let sets = match ballot.and_then(|words| words.try_into().ok()) {
            Some(ballot) => Sets::Partitions(ballot),
            None => Sets::Clusters(self.cluster_size(rest)?),
        };
        let (width, scalars) = (self.width_of(value)?, self.value(value)?.into_iter());
        Ok(Some(
            scalars
                .map(|it| self.fold(rule, width, span, sets, it))
                .collect(),
        ))
    }

    /// The subgroup's width, unless there is an operand for it.
    fn cluster_size(&mut self, operands: &[Id]) -> Decoded<u32> {
        let size = operands
            .first()
            .map_or(Ok(self.width), |&id| self.literal(id))?;
        if size > self.width {
            self.require(ZERO, Forbidden::WideCluster);
        }
        Ok(1 << size.clamp(1, self.width).ilog2())
    }

    /// The functions of SPV_AMD_shader_ballot.
    pub fn amd_exchange(&mut self, number: u32, operands: &[Id]) -> Known {
        let (value, source) = match (number, operands) {
            (1, &[value, offsets]) => {
                let place = self.compute(unsigned!(|lane| lane % 4), 32, &[self.lane]);
                let offset = self.pick(&self.value(offsets)?, place, ZERO, 32);
                (value, self.compute(IN_QUAD, 32, &[self.lane, offset]))
            }
            (2, &[value, masks]) => {
                let keep = unsigned!(|lane, mask| lane & (mask | !31));
                let steps = [keep, rules::OR, rules::XOR]
                    .into_iter()
                    .zip(self.value(masks)?);
                let own = self.lane;
                (
                    value,
                    steps.fold(own, |lane, (rule, mask)| {
                        self.compute(rule, 32, &[lane, mask])
                    }),
                )
            }
            (3, &[value, written, lane]) => {
                let is_it = self.convert(rules::EQUAL, [32, 1], &[self.lane, self.scalar(lane)?]);
                return Ok(Some(self.chosen(
                    is_it,
                    &self.value(written)?,
                    &self.value(value)?,
                )));
            }
            (4, &[mask]) => {
                let words = self.regrouped(&self.value(mask)?, self.width_of(mask)?, 32);
                return Ok(Some(vec![self.count_below(&words, self.lane)]));
            }
            _ => return Ok(None),
        };
        // A swizzle reads 0 from an inactive lane.
        let yes = self.constant(1);
        let active = self.ballot(yes);
        let (is_active, read) = (self.bit_of(&active, source), self.shuffle(value, source)?);
        Ok(Some(self.chosen(is_active, &read, &[ZERO; 4])))
    }

    fn chosen(&mut self, condition: Register, yes: &[Register], no: &[Register]) -> Vec<Register> {
        let each = |(&yes, &no)| self.convert(rules::SELECT, [1, 64], &[condition, yes, no]);
        yes.iter().zip(no).map(each).collect()
    }

    pub fn equality(&self, value: Id) -> Decoded<Rule> {
        Ok(
            match self.types.first_scalar(self.type_of(value)?)?.number {
                Number::Float => rules::EQUAL_FLOATS,
                Number::Signed | Number::Unsigned => rules::EQUAL,
            },
        )
    }

    fn equals_first(&mut self, value: Id) -> Decoded<Register> {
        let (rule, width, first) = (
            self.equality(value)?,
            self.width_of(value)?,
            self.first_lane(),
        );
        let firsts = self.shuffle(value, first)?;
        let equal = self.paired(rule, width, &firsts, &self.value(value)?);
        Ok(self.reduced(rules::AND, 1, &equal))
    }

    pub fn require_uniform(&mut self, value: Id) -> Decoded<()> {
        if !self.is_constant(value) {
            let equal = self.equals_first(value)?;
            self.require(equal, Forbidden::NotUniform);
        }
        Ok(())
    }

    fn first_lane(&mut self) -> Register {
        self.total((rules::UNSIGNED_MIN, ones(32)), 32, self.lane)
    }

    fn shuffle(&mut self, value: Id, source: Register) -> Decoded<Vec<Register>> {
        let scalars = self.value(value)?;
        let results = self.registers(scalars.len());
        for (&to, value) in results.iter().zip(scalars) {
            let shuffle = Exchange::Shuffle { to, value, source };
            self.code.steps.push(Step::Exchange(shuffle));
        }
        Ok(results)
    }

    /// Over all the lanes that are together.
    pub fn total(&mut self, rule: (Rule, u64), width: u32, value: Register) -> Register {
        self.fold(rule, width, Span::Total, Sets::Clusters(self.width), value)
    }

    fn fold(
        &mut self,
        (rule, identity): (Rule, u64),
        width: u32,
        span: Span,
        sets: Sets,
        value: Register,
    ) -> Register {
        let to = self.register();
        self.code.steps.push(Step::Exchange(Exchange::Fold {
            to,
            value,
            formula: Formula::new(rule, width, width),
            identity,
            span,
            sets,
        }));
        to
    }
}
