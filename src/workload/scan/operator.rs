//! The operators and the serial scan, on elements' bits.

use super::input::{all_ones, float};
use crate::model::axes::values::{Op, Scan, Type};

/// Flipping it turns an integer's order into the unsigned one.
pub fn sign_bit(ty: Type) -> u64 {
    match ty {
        Type::I32 => 1 << 31,
        Type::U32 | Type::F32 | Type::U64 => 0,
    }
}

pub fn identity(op: Op, ty: Type) -> u64 {
    match (op, ty) {
        (Op::Mul, Type::F32) => float(1.0),
        (Op::Mul, _) => 1,
        (Op::Min, Type::F32) => float(f32::INFINITY),
        (Op::Max, Type::F32) => float(f32::NEG_INFINITY),
        (Op::Min, _) => all_ones(ty) ^ sign_bit(ty),
        (Op::Max, _) => sign_bit(ty),
        (Op::And, _) => all_ones(ty),
        _ => 0,
    }
}

/// Scans a tile that is in scan order.
pub fn scan(op: Op, ty: Type, kind: Scan, tile: &mut [u64]) {
    scan_from(op, ty, kind, tile, identity(op, ty));
}

/// The same, as if `start` came before it. Returns the total with `start`.
pub fn scan_from(op: Op, ty: Type, kind: Scan, tile: &mut [u64], start: u64) -> u64 {
    fn floats(f: impl Fn(f32, f32) -> f32) -> impl Fn(u64, u64) -> u64 {
        move |a, b| {
            f(f32::from_bits(a as u32), f32::from_bits(b as u32))
                .to_bits()
                .into()
        }
    }
    let mask = all_ones(ty);
    let flip = sign_bit(ty);
    match (op, ty) {
        (Op::Plus, Type::F32) => in_doubles(kind, tile, start, |a, b| a + b),
        (Op::Mul, Type::F32) => in_doubles(kind, tile, start, |a, b| a * b),
        (Op::Min, Type::F32) => serial(kind, tile, start, floats(f32::min)),
        (Op::Max, Type::F32) => serial(kind, tile, start, floats(f32::max)),
        (Op::Plus, _) => serial(kind, tile, start, |a, b| a.wrapping_add(b) & mask),
        (Op::Ballot | Op::Compact | Op::Sort, _) => serial(kind, tile, start, |a, b| a + (b & 1)),
        (Op::Mul, _) => serial(kind, tile, start, |a, b| a.wrapping_mul(b) & mask),
        (Op::Min, _) => serial(kind, tile, start, |a, b| (a ^ flip).min(b ^ flip) ^ flip),
        (Op::Max, _) => serial(kind, tile, start, |a, b| (a ^ flip).max(b ^ flip) ^ flip),
        (Op::And, _) => serial(kind, tile, start, |a, b| a & b),
        (Op::Or, _) => serial(kind, tile, start, |a, b| a | b),
        (Op::Xor, _) => serial(kind, tile, start, |a, b| a ^ b),
    }
}

/// So that a result which rounds does so only once.
fn in_doubles(kind: Scan, tile: &mut [u64], start: u64, combine: impl Fn(f64, f64) -> f64) -> u64 {
    let widened = |bits: u64| f64::from(f32::from_bits(bits as u32)).to_bits();
    let narrowed = |bits: u64| float(f64::from_bits(bits) as f32);
    let combine = |a, b| combine(f64::from_bits(a), f64::from_bits(b)).to_bits();
    tile.iter_mut().for_each(|it| *it = widened(*it));
    let total = serial(kind, tile, widened(start), combine);
    tile.iter_mut().for_each(|it| *it = narrowed(*it));
    narrowed(total)
}

fn serial(
    kind: Scan,
    tile: &mut [u64],
    mut running: u64,
    combine: impl Fn(u64, u64) -> u64,
) -> u64 {
    for element in tile.iter_mut() {
        let before = running;
        running = combine(running, *element);
        *element = if kind == Scan::Exclusive {
            before
        } else {
            running
        };
    }
    if kind == Scan::Reduce {
        tile.fill(running);
    }
    running
}
