//! The instructions within a block, each as scalar steps.

use rspirv::spirv::{GlslStd450Op as Std, Op};

use super::types::{Layout, Number, Scalar};
use super::{Decoded, Decoder, Id, ZERO, unknown};
use crate::model::finding::GaveUp;
use crate::shader::sources;
use crate::shader::spirv::Instruction;
use crate::simulate::arithmetic as rules;
use crate::simulate::code::{Register, Step};
use crate::simulate::formula::Rule;
use crate::simulate::value::{Cause, Value, Who, ones};

/// In NonSemantic.Shader.DebugInfo.100.
const DEBUG_LINE: u32 = 103;

impl Decoder<'_> {
    pub fn instruction(&mut self, instruction: Instruction) -> Decoded<()> {
        let op = Op::from_u32(instruction.opcode()).ok_or_else(|| unknown(instruction))?;
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|index| instruction.operand(index));
        let set = self.module.texts.get(&third);
        match op {
            Op::Nop | Op::NoLine => {}
            Op::Line => self.line(first, second),
            Op::ExtInst if set.is_some_and(|set| set.starts_with("NonSemantic.")) => {
                if fourth == DEBUG_LINE {
                    self.line(
                        instruction.operand(4),
                        self.literal(instruction.operand(5))?,
                    );
                }
            }
            Op::ExtInst if set.is_none_or(|set| set != "GLSL.std.450") => {
                let set = set.map_or("another set", String::as_str);
                return Err(GaveUp::Unknown(format!("the functions of {set}")));
            }
            Op::SpecConstantOp => {
                let plain = [&[third, first, second], instruction.operands_from(3)].concat();
                self.instruction(Instruction(&plain))?;
            }
            Op::Variable => self.variable(instruction)?,
            Op::AccessChain | Op::InBoundsAccessChain => self.access_chain(instruction)?,
            Op::CopyObject if self.pointers.contains_key(&third) => {
                self.access_chain(instruction)?
            }
            Op::Store => self.store(first, &self.value(second)?)?,
            Op::CopyMemory => {
                let scalars = self.load(second)?;
                self.store(first, &scalars)?;
            }
            Op::AtomicStore => drop(self.atomic(op, instruction.operands_from(0))?),
            Op::MemoryBarrier => self.memory_barrier(second)?,
            Op::ControlBarrier => self.control_barrier(first, third)?,
            _ => {
                let mut scalars = self.result(op, instruction)?;
                if self.module.relaxed.contains(&second) && op != Op::Phi {
                    scalars = self.relaxed(first, &scalars)?;
                }
                if op == Op::LogicalNot {
                    self.negations
                        .extend(scalars.iter().copied().zip(self.value(third)?));
                }
                self.define(second, first, scalars);
            }
        }
        Ok(())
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
        let count = || self.module.types.count(ty).map(|count| count as usize);
        Ok(match (op, operands) {
            (Op::Constant | Op::SpecConstant, _) => {
                let words = operands.iter().rev();
                let bits = words.fold(0, |bits, &word| bits << 32 | u64::from(word));
                let width = self.module.types.first_scalar(ty)?.width;
                vec![self.constant(bits & ones(width))]
            }
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => vec![self.constant(1)],
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => {
                vec![ZERO; count()?]
            }
            (Op::Undef, _) => self.undefined(ty)?,
            (Op::Phi, _) => self.registers(count()?),
            (Op::FunctionCall, [function, arguments @ ..]) => {
                let result = self.registers(count()?);
                self.call(*function, arguments, &result)?;
                result
            }
            (Op::Load, [pointer, ..]) => self.load(*pointer)?,
            (Op::ArrayLength, [buffer, member]) => vec![self.array_length(*buffer, *member)?],
            (Op::ExtInst, [_, number, operands @ ..]) => self.extended(*number, ty, operands)?,
            _ if instruction.is_in(Op::AtomicLoad, Op::AtomicXor) => {
                vec![self.atomic(op, operands)?]
            }
            _ if instruction.is_in(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => {
                self.across_lanes(op, instruction)?
            }
            _ => match rules::of(op) {
                Some(rule) => self.each_component(rule, ty, operands)?,
                None => self.composite(op, instruction)?,
            },
        })
    }

    pub fn undefined(&mut self, ty: Id) -> Decoded<Vec<Register>> {
        let scalars = self.module.types.scalars(ty, Layout::Packed)?;
        let registers = self.registers(scalars.len());
        for (&register, (_, scalar)) in registers.iter().zip(scalars) {
            let value = Value::garbage(scalar.width, Who::default(), Cause::Unset);
            self.code.constants.push((register, value));
        }
        Ok(registers)
    }

    /// A scalar operand beside vectors stands for each component.
    pub fn each_component(
        &mut self,
        rule: Rule,
        ty: Id,
        operands: &[Id],
    ) -> Decoded<Vec<Register>> {
        let values = operands.iter().map(|&id| self.value(id));
        let values = values.collect::<Decoded<Vec<_>>>()?;
        let width = self.width_of(operands.first().copied().unwrap_or(Id::MAX))?;
        let scalars = self.module.types.scalars(ty, Layout::Packed)?.into_iter();
        let results = scalars.enumerate().map(|(index, (_, scalar))| {
            let components = values.iter().map(|value| value[index % value.len()]);
            self.convert(rule, [width, scalar.width], &components.collect::<Vec<_>>())
        });
        Ok(results.collect())
    }

    fn extended(&mut self, number: u32, ty: Id, operands: &[Id]) -> Decoded<Vec<Register>> {
        let op = Std::from_u32(number);
        match (op, op.and_then(rules::of_extended), operands) {
            (_, Some(rule), _) => self.each_component(rule, ty, operands),
            (Some(Std::PackHalf2x16), _, &[floats]) => {
                let halves = self.converted(rules::CONVERT_FLOAT, [32, 16], &self.value(floats)?);
                Ok(self.regrouped(&halves, 16, 32))
            }
            (Some(Std::UnpackHalf2x16), _, &[word]) => {
                let halves = self.regrouped(&self.value(word)?, 32, 16);
                Ok(self.converted(rules::CONVERT_FLOAT, [16, 32], &halves))
            }
            (Some(op), ..) => Err(GaveUp::Unknown(format!("the function {op:?}"))),
            (None, ..) => Err(GaveUp::Unknown("OpExtInst".into())),
        }
    }

    fn converted(&mut self, rule: Rule, widths: [u32; 2], scalars: &[Register]) -> Vec<Register> {
        let each = |&scalar| self.convert(rule, widths, &[scalar]);
        scalars.iter().map(each).collect()
    }

    /// As a device may have it that takes `min16float` or `mediump` at its word.
    fn relaxed(&mut self, ty: Id, scalars: &[Register]) -> Decoded<Vec<Register>> {
        let rule = match self.module.types.first_scalar(ty)? {
            Scalar { width: ..32, .. } => return Ok(scalars.into()),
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
