//! The functions of GLSL.std.450 that work on each component by itself. What a device may
//! approximate is worked out in a double here.

use rspirv::spirv::GlslStd450Op as Std;

use super::integers::UNSIGNED_MIN;
use crate::model::shape::{float, float_bits, ones, signed};
use crate::simulate::formula::Rule;

pub const SQUARE_ROOT: Rule = floats!(|a| a.sqrt(), if a >= 0.0 || a.is_nan());
pub const WHOLE_PART: Rule = floats!(|a| a.trunc());
pub const FRACTIONAL_PART: Rule = floats!(|a| if a.is_infinite() { 0.0 } else { a.fract() });
pub const SIGNIFICAND: Rule = floats!(|a| split(a)?.0);
pub const EXPONENT: Rule = rule!(|[a, ..], widths| Some(split(float(a, widths.operand))?.1 as u64));

/// A size from a half to one, and the power of two that goes with it.
fn split(value: f64) -> Option<(f64, i32)> {
    const ONE_HALF: u64 = 1022;
    if value == 0.0 || !value.is_finite() {
        return value.is_finite().then_some((value, 0));
    }
    if value.is_subnormal() {
        return split(value * 2f64.powi(64)).map(|(size, power)| (size, power - 64));
    }
    let biased = value.to_bits() >> 52 & 0x7ff;
    let size = f64::from_bits(value.to_bits() ^ (biased ^ ONE_HALF) << 52);
    Some((size, biased as i32 - ONE_HALF as i32))
}

fn highest_bit(bits: u64) -> u64 {
    bits.checked_ilog2().map_or(u64::MAX, u64::from)
}

pub fn of_glsl(op: Std) -> Option<Rule> {
    Some(match op {
        Std::UMin => UNSIGNED_MIN,
        Std::UMax => unsigned!(|a, b| a.max(b)),
        Std::UClamp => unsigned!(|a, low, high| (low <= high).then(|| a.clamp(low, high))?),
        Std::SMin => signed!(|a, b| a.min(b)),
        Std::SMax => signed!(|a, b| a.max(b)),
        Std::SClamp => signed!(|a, low, high| (low <= high).then(|| a.clamp(low, high))?),
        Std::SAbs => signed!(|a| a.wrapping_abs()),
        Std::SSign => signed!(|a| a.signum()),
        Std::FindILsb => unsigned!(|a| highest_bit(a & a.wrapping_neg())),
        Std::FindUMsb => unsigned!(|a| highest_bit(a)),
        Std::FindSMsb => signed!(|a| highest_bit(a.max(!a) as u64)),
        Std::FMin | Std::NMin => floats!(|a, b| a.min(b)),
        Std::FMax | Std::NMax => floats!(|a, b| a.max(b)),
        Std::FClamp | Std::NClamp => floats!(|a, low, high| a.max(low).min(high), if low <= high),
        Std::FAbs => floats!(|a| a.abs()),
        Std::FSign => floats!(|a| if a == 0.0 { a } else { a.signum() }),
        Std::Floor => floats!(|a| a.floor()),
        Std::Ceil => floats!(|a| a.ceil()),
        Std::Trunc => WHOLE_PART,
        Std::Round | Std::RoundEven => floats!(|a| a.round_ties_even()),
        Std::Fract => floats!(|a| a - a.floor()),
        Std::Fma => floats!(|a, b, c| a.mul_add(b, c)),
        Std::FMix => floats!(|a, b, share| a * (1.0 - share) + b * share),
        Std::Step => floats!(|edge, a| f64::from(a >= edge)),
        Std::SmoothStep => floats!(|low, high, a| smooth((a - low) / (high - low)), if low < high),
        Std::Sqrt => SQUARE_ROOT,
        Std::InverseSqrt => floats!(|a| a.sqrt().recip(), if a > 0.0),
        Std::Exp => floats!(|a| a.exp()),
        Std::Exp2 => floats!(|a| a.exp2()),
        Std::Log => floats!(|a| a.ln(), if a > 0.0),
        Std::Log2 => floats!(|a| a.log2(), if a > 0.0),
        Std::Pow => floats!(|a, b| a.powf(b), if a > 0.0 || a == 0.0 && b > 0.0),
        Std::Ldexp => rule!(|[a, exponent, _], widths| {
            let scale = f64::from(exponent as i16).exp2();
            Some(float_bits(float(a, widths.operand) * scale, widths.result))
        }),
        Std::Radians => floats!(|a| a.to_radians()),
        Std::Degrees => floats!(|a| a.to_degrees()),
        Std::Sin => floats!(|a| a.sin()),
        Std::Cos => floats!(|a| a.cos()),
        Std::Tan => floats!(|a| a.tan()),
        Std::Asin => floats!(|a| a.asin(), if a.abs() <= 1.0),
        Std::Acos => floats!(|a| a.acos(), if a.abs() <= 1.0),
        Std::Atan => floats!(|a| a.atan()),
        Std::Atan2 => floats!(|y, x| y.atan2(x), if x != 0.0 || y != 0.0),
        Std::Sinh => floats!(|a| a.sinh()),
        Std::Cosh => floats!(|a| a.cosh()),
        Std::Tanh => floats!(|a| a.tanh()),
        Std::Asinh => floats!(|a| a.asinh()),
        Std::Acosh => floats!(|a| a.acosh(), if a >= 1.0),
        Std::Atanh => floats!(|a| a.atanh(), if a.abs() < 1.0),
        _ => return None,
    })
}

fn smooth(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From a float to a fraction of an integer's whole range, and back.
pub const TO_UNORM: Rule = rule!(|[a, ..], widths| {
    let scaled = float(a, 32).clamp(0.0, 1.0) as f32 * ones(widths.result) as f32;
    Some(scaled.round_ties_even() as u64)
});
pub const TO_SNORM: Rule = rule!(|[a, ..], widths| {
    let scaled = float(a, 32).clamp(-1.0, 1.0) as f32 * ones(widths.result - 1) as f32;
    Some(scaled.round_ties_even() as i64 as u64)
});
pub const FROM_UNORM: Rule =
    rule!(|[a, ..], widths| Some(float_bits(a as f64 / ones(widths.operand) as f64, 32)));
pub const FROM_SNORM: Rule = rule!(|[a, ..], widths| {
    let share = signed(a, widths.operand) as f64 / ones(widths.operand - 1) as f64;
    Some(float_bits(share.max(-1.0), 32))
});
