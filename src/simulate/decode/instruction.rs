//! The instructions within a block, each as scalar steps.

use rspirv::spirv::Op;

use super::basics::{Decoded, Id, unknown};
use super::{Decoder, ZERO};
use crate::model::program::finding::Forbidden;
use crate::model::shape::ones;
use crate::model::shape::{Number, Scalar};
use crate::shader::sources;
use crate::shader::spirv::Instruction;
use crate::simulate::code::{Register, Step};
use crate::simulate::rules;
use crate::simulate::value::{Cause, Value, Who};

/// In NonSemantic.Shader.DebugInfo.100.
const DEBUG_LINE: u32 = 103;

/// A number that an instruction holds, with its low word first.
pub fn literal_bits(words: &[u32], width: u32) -> u64 {
    let high_first = words.iter().rev();
    high_first.fold(0, |bits, &word| bits << 32 | u64::from(word)) & ones(width)
}

impl Decoder<'_> {
    pub fn instruction(&mut self, instruction: Instruction) -> Decoded<()> {
        let op = Op::from_u32(instruction.opcode()).ok_or_else(|| unknown(instruction))?;
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|index| instruction.operand(index));
        let set = self.module.texts.get(&third);
        match op {
            Op::Nop | Op::NoLine => {}
            Op::Line => self.line(first, second),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                if set.is_some_and(|set| set.starts_with("NonSemantic.")) =>
            {
                if fourth == DEBUG_LINE {
                    self.line(
                        instruction.operand(4),
                        self.literal(instruction.operand(5))?,
                    );
                }
            }
            Op::SpecConstantOp => {
                let plain = [&[third, first, second], instruction.operands_from(3)].concat();
                self.instruction(Instruction(&plain))?;
            }
            Op::Variable => self.variable(instruction)?,
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain => {
                self.access_chain(instruction)?
            }
            Op::CopyObject if self.types.pointee(first).is_ok() => {
                self.access_chain(instruction)?
            }
            Op::Store => self.store(first, &self.value(second)?, instruction.operands_from(2))?,
            Op::CopyMemory => {
                let scalars = self.load(second, instruction.operands_from(2))?;
                self.store(first, &scalars, instruction.operands_from(2))?;
            }
            Op::AtomicStore => drop(self.atomic(op, instruction.operands_from(0))?),
            Op::MemoryBarrier => self.fenced(first, second, None)?,
            Op::ControlBarrier => self.control_barrier([first, second, third])?,
            Op::AssumeTrueKHR => self.require(self.scalar(first)?, Forbidden::FalseAssumption),
            _ => {
                let mut scalars = self.result(op, instruction)?;
                if self.module.relaxed.contains(&second) && op != Op::Phi {
                    scalars = self.relaxed(first, &scalars)?;
                }
                if self.makes_integers_of_floats(op, instruction) {
                    self.rounded.extend(&scalars);
                }
                self.define(second, first, scalars);
            }
        }
        Ok(())
    }

    /// As a conversion does, or a function that packs them.
    fn makes_integers_of_floats(&self, op: Op, instruction: Instruction) -> bool {
        let is_float = |ty| {
            self.types
                .first_scalar(ty)
                .is_ok_and(|it| it.number == Number::Float)
        };
        let operand = instruction.operand(if op == Op::ExtInst { 4 } else { 2 });
        matches!(op, Op::ConvertFToU | Op::ConvertFToS | Op::ExtInst)
            && !is_float(instruction.operand(0))
            && self.type_of(operand).is_ok_and(is_float)
    }

    /// Only the user's own lines are kept, so that a fault within the library shows at its call.
    fn line(&mut self, file: Id, number: u32) {
        let file = self.module.texts.get(&file);
        let Some(file) = file.filter(|file| !sources::is_built_in(file)) else {
            return;
        };
        let (lines, line) = (&mut self.code.lines, format!("{file}:{number}"));
        let index = lines.iter().position(|known| *known == line);
        let index = index.unwrap_or_else(|| {
            lines.push(line);
            lines.len() - 1
        });
        let counted = u16::try_from(index + 1).unwrap_or(0);
        self.code.steps.push(Step::Line(counted));
    }

    fn result(&mut self, op: Op, instruction: Instruction) -> Decoded<Vec<Register>> {
        let (ty, operands) = (instruction.operand(0), instruction.operands_from(2));
        let count = self.types.count(ty).map(|count| count as usize);
        Ok(match (op, operands) {
            (Op::Constant | Op::SpecConstant, _) => {
                let width = self.types.first_scalar(ty)?.width;
                vec![self.constant(literal_bits(operands, width))]
            }
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => vec![self.constant(1)],
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => {
                vec![ZERO; count?]
            }
            (Op::Undef, _) => self.undefined(ty)?,
            (Op::Phi, _) => self.registers(count?),
            (Op::FunctionCall, [function, arguments @ ..]) => {
                let result = self.registers(count?);
                self.call(*function, arguments, &result)?;
                result
            }
            (Op::Load, [pointer, access @ ..]) => self.load(*pointer, access)?,
            (Op::ArrayLength, [buffer, member]) => vec![self.array_length(*buffer, *member)?],
            (Op::ExtInst, [set, number, operands @ ..]) => {
                self.extended(*set, *number, ty, operands)?
            }
            (Op::ExpectKHR, [value, _]) => self.value(*value)?,
            _ if op == Op::AtomicLoad || rules::of_atomic(op).is_some() => {
                vec![self.atomic(op, operands)?]
            }
            _ => {
                let kinds = [
                    Self::arithmetic,
                    Self::composite,
                    Self::matrices,
                    Self::ballots,
                    Self::compared_pointers,
                    Self::across_lanes,
                ];
                let mut results = kinds.into_iter().map(|kind| kind(self, op, ty, operands));
                let known = results.find_map(Result::transpose);
                known.ok_or_else(|| unknown(instruction))??
            }
        })
    }

    pub fn undefined(&mut self, ty: Id) -> Decoded<Vec<Register>> {
        let register = self.register();
        let value = Value::garbage(Who::default(), Cause::Unset);
        self.code.constants.push((register, value));
        Ok(vec![register; self.types.count(ty)? as usize])
    }

    /// As a device may have it that takes `min16float` or `mediump` at its word.
    fn relaxed(&mut self, ty: Id, scalars: &[Register]) -> Decoded<Vec<Register>> {
        let rule = match self.types.first_scalar(ty)? {
            Scalar { width, .. } if width != 32 => return Ok(scalars.into()),
            Scalar { number, .. } => match number {
                Number::Unsigned => rules::COPY,
                Number::Signed => rules::SIGN_EXTEND,
                Number::Float => rules::CONVERT_FLOAT,
            },
        };
        let narrow = self.converted(rule, [32, 16], scalars);
        Ok(self.converted(rule, [16, 32], &narrow))
    }
}
