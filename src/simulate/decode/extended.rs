//! The extended instruction sets: GLSL.std.450, and AMD's.

use rspirv::spirv::GlslStd450Op as Std;

use super::basics::{Decoded, Id};
use super::{Decoder, Known, ZERO};
use crate::model::program::finding::GaveUp;
use crate::simulate::code::Register;
use crate::simulate::formula::Rule;
use crate::simulate::rules::{self, MULTIPLY_FLOATS, SELECT, SUBTRACT_FLOATS, floats, rule};

/// Of a refraction: takes the ratio of the indices, and the cosine of the angle of incidence.
const COSINE_SQUARED: Rule = floats!(|ratio, cosine| 1.0 - ratio * ratio * (1.0 - cosine * cosine));
const BEND: Rule = floats!(|ratio, cosine, squared| ratio * cosine + squared.sqrt());

impl Decoder<'_> {
    pub fn extended(
        &mut self,
        set: Id,
        number: u32,
        ty: Id,
        operands: &[Id],
    ) -> Decoded<Vec<Register>> {
        let set = self
            .module
            .texts
            .get(&set)
            .map_or("another set", String::as_str);
        let known = match (set, Std::from_u32(number)) {
            ("GLSL.std.450", Some(op)) => match rules::of_glsl(op) {
                Some(rule) => Some(self.each_component(rule, ty, operands)?),
                None => self.glsl(op, operands)?,
            },
            ("SPV_AMD_shader_trinary_minmax", _) => self.of_three(number, ty, operands)?,
            ("SPV_AMD_shader_ballot", _) => self.amd_exchange(number, operands)?,
            _ => None,
        };
        known.ok_or_else(|| GaveUp::Unknown(format!("function {number} of {set}")))
    }

    fn glsl(&mut self, op: Std, operands: &[Id]) -> Known {
        let &[first, ..] = operands else {
            return Ok(None);
        };
        let (a, width) = (self.value(first)?, self.width_of(first)?);
        let mut packed = |rule, bits| {
            let parts = self.converted(rule, [32, bits], &a);
            self.regrouped(&parts, bits, 32)
        };
        Ok(Some(match op {
            Std::PackHalf2x16 => packed(rules::CONVERT_FLOAT, 16),
            Std::PackUnorm4x8 => packed(rules::TO_UNORM, 8),
            Std::PackSnorm4x8 => packed(rules::TO_SNORM, 8),
            Std::PackUnorm2x16 => packed(rules::TO_UNORM, 16),
            Std::PackSnorm2x16 => packed(rules::TO_SNORM, 16),
            Std::PackDouble2x32 => self.regrouped(&a, 32, 64),
            Std::UnpackHalf2x16 => self.unpacked(rules::CONVERT_FLOAT, 16, &a),
            Std::UnpackUnorm4x8 => self.unpacked(rules::FROM_UNORM, 8, &a),
            Std::UnpackSnorm4x8 => self.unpacked(rules::FROM_SNORM, 8, &a),
            Std::UnpackUnorm2x16 => self.unpacked(rules::FROM_UNORM, 16, &a),
            Std::UnpackSnorm2x16 => self.unpacked(rules::FROM_SNORM, 16, &a),
            Std::UnpackDouble2x32 => self.regrouped(&a, 64, 32),
            Std::Modf | Std::ModfStruct => {
                let whole = self.converted(rules::WHOLE_PART, [width, width], &a);
                let fraction = self.converted(rules::FRACTIONAL_PART, [width, width], &a);
                self.two_results(fraction, whole, operands)?
            }
            Std::Frexp | Std::FrexpStruct => {
                let exponent = self.converted(rules::EXPONENT, [width, 32], &a);
                let significand = self.converted(rules::SIGNIFICAND, [width, width], &a);
                self.two_results(significand, exponent, operands)?
            }
            Std::Determinant => vec![self.determinant(width, &self.columns(first)?)],
            Std::MatrixInverse => self.inverse(width, &self.columns(first)?),
            _ => return self.geometry(op, width, operands),
        }))
    }

    fn unpacked(&mut self, rule: Rule, bits: u32, word: &[Register]) -> Vec<Register> {
        let parts = self.regrouped(word, 32, bits);
        self.converted(rule, [bits, 32], &parts)
    }

    /// The second goes where a second operand points, or else into a struct with the first.
    fn two_results(
        &mut self,
        first: Vec<Register>,
        second: Vec<Register>,
        operands: &[Id],
    ) -> Decoded<Vec<Register>> {
        match operands {
            &[_, pointer] => self.store(pointer, &second, &[]).map(|()| first),
            _ => Ok([first, second].concat()),
        }
    }

    fn geometry(&mut self, op: Std, width: u32, operands: &[Id]) -> Known {
        let values = operands.iter().map(|&id| self.value(id));
        Ok(Some(
            match (op, &values.collect::<Decoded<Vec<_>>>()?[..]) {
                (Std::Length, [a]) => vec![self.length(width, a)],
                (Std::Distance, [a, b]) => {
                    let between = self.paired(SUBTRACT_FLOATS, width, a, b);
                    vec![self.length(width, &between)]
                }
                (Std::Normalize, [a]) => {
                    let length = self.length(width, a);
                    self.paired(rules::DIVIDE_FLOATS, width, a, &[length])
                }
                (Std::Cross, [a, b]) => self.cross(width, a, b),
                (Std::FaceForward, [normal, incident, reference]) => {
                    let cosine = self.dot(width, reference, incident);
                    let faces = floats!(|a, cosine| if cosine < 0.0 { a } else { -a });
                    self.paired(faces, width, normal, &[cosine])
                }
                (Std::Reflect, [incident, normal]) => {
                    let cosine = self.dot(width, normal, incident);
                    let back = self.paired(
                        floats!(|a, cosine| 2.0 * cosine * a),
                        width,
                        normal,
                        &[cosine],
                    );
                    self.paired(SUBTRACT_FLOATS, width, incident, &back)
                }
                (Std::Refract, [incident, normal, ratio]) => {
                    let widths = [self.width_of(operands[2])?, width];
                    let ratio = self.convert(rules::CONVERT_FLOAT, widths, ratio);
                    self.refracted(width, incident, normal, ratio)
                }
                _ => return Ok(None),
            },
        ))
    }

    fn refracted(
        &mut self,
        width: u32,
        incident: &[Register],
        normal: &[Register],
        ratio: Register,
    ) -> Vec<Register> {
        let cosine = self.dot(width, normal, incident);
        let squared = self.compute(COSINE_SQUARED, width, &[ratio, cosine]);
        let bend = self.compute(BEND, width, &[ratio, cosine, squared]);
        let along = self.paired(MULTIPLY_FLOATS, width, incident, &[ratio]);
        let back = self.paired(MULTIPLY_FLOATS, width, normal, &[bend]);
        let is_reflected = self.convert(rules::IS_NEGATIVE, [width, 1], &[squared]);
        let bent = self
            .paired(SUBTRACT_FLOATS, width, &along, &back)
            .into_iter();
        bent.map(|it| self.convert(SELECT, [1, width], &[is_reflected, ZERO, it]))
            .collect()
    }

    /// AMD numbers the least, the greatest and the middle of three from 1, each for floats, unsigned and signed.
    fn of_three(&mut self, number: u32, ty: Id, operands: &[Id]) -> Known {
        let kinds = [
            [Std::FMin, Std::FMax],
            [Std::UMin, Std::UMax],
            [Std::SMin, Std::SMax],
        ];
        let [min, max] = kinds[(number as usize + 2) % 3].map(rules::of_glsl);
        let (Some(min), Some(max), &[a, b, c]) = (min, max, operands) else {
            return Ok(None);
        };
        let (width, c) = (self.width_of(a)?, self.value(c)?);
        let low = self.each_component(min, ty, &[a, b])?;
        let high = self.each_component(max, ty, &[a, b])?;
        Ok(Some(match number {
            1..=3 => self.paired(min, width, &low, &c),
            4..=6 => self.paired(max, width, &high, &c),
            _ => {
                let capped = self.paired(min, width, &high, &c);
                self.paired(max, width, &low, &capped)
            }
        }))
    }
}
