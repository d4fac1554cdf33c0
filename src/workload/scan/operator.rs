//! The operators and the serial scan, on elements' bits.

use super::floats;
use super::input::all_ones;
use crate::model::axes::values::{Op, Scan, Type};

/// Flipping it turns an integer's order into the unsigned one.
pub fn sign_bit(ty: Type) -> u64 {
    match ty {
        Type::I32 => 1 << 31,
        _ => 0,
    }
}

pub fn identity(op: Op, ty: Type) -> u64 {
    match (op, ty.is_float()) {
        (Op::Mul, true) => floats::bits(ty, 1.0),
        (Op::Mul | Op::Affine, _) => 1,
        (Op::Min, true) => floats::bits(ty, f32::INFINITY),
        (Op::Max, true) => floats::bits(ty, f32::NEG_INFINITY),
        (Op::Min, _) => all_ones(ty) ^ sign_bit(ty),
        (Op::Max, _) => sign_bit(ty),
        (Op::And, _) => all_ones(ty),
        _ => 0,
    }
}

/// The total of two runs, from that of each.
pub fn join(op: Op, ty: Type, first: u64, second: u64) -> u64 {
    let op = if op == Op::Ballot { Op::Plus } else { op };
    scan_from(op, ty, Scan::Inclusive, &mut [second], first)
}

/// Scans a tile that is in scan order.
pub fn scan(op: Op, ty: Type, kind: Scan, tile: &mut [u64]) {
    scan_from(op, ty, kind, tile, identity(op, ty));
}

/// The same, as if `start` came before it. Returns the total with `start`.
pub fn scan_from(op: Op, ty: Type, kind: Scan, tile: &mut [u64], start: u64) -> u64 {
    let mask = all_ones(ty);
    let flip = sign_bit(ty);
    match (op, ty.is_float()) {
        (Op::Plus, true) => in_doubles(ty, kind, tile, start, |a, b| a + b),
        (Op::Mul, true) => in_doubles(ty, kind, tile, start, |a, b| a * b),
        (Op::Min, true) => in_doubles(ty, kind, tile, start, f64::min),
        (Op::Max, true) => in_doubles(ty, kind, tile, start, f64::max),
        (Op::Plus, _) => serial(kind, tile, start, |a, b| a.wrapping_add(b) & mask),
        (Op::Ballot | Op::Compact | Op::Sort, _) => {
            serial(kind, tile, start, |a, b| (a + (b & 1)) & mask)
        }
        (Op::Mul, _) => serial(kind, tile, start, |a, b| a.wrapping_mul(b) & mask),
        (Op::Min, _) => serial(kind, tile, start, |a, b| (a ^ flip).min(b ^ flip) ^ flip),
        (Op::Max, _) => serial(kind, tile, start, |a, b| (a ^ flip).max(b ^ flip) ^ flip),
        (Op::And, _) => serial(kind, tile, start, |a, b| a & b),
        (Op::Or, _) => serial(kind, tile, start, |a, b| a | b),
        (Op::Xor, _) => serial(kind, tile, start, |a, b| a ^ b),
        (Op::Affine, _) => serial(kind, tile, start, compose),
    }
}

/// The map x -> ax + b that applies one and then the other. Each has `a` in its low word.
fn compose(first: u64, second: u64) -> u64 {
    let scale = second as u32;
    let a = scale.wrapping_mul(first as u32);
    let b = (scale.wrapping_mul((first >> 32) as u32)).wrapping_add((second >> 32) as u32);
    u64::from(b) << 32 | u64::from(a)
}

/// So that a result which rounds does so only once.
fn in_doubles(
    ty: Type,
    kind: Scan,
    tile: &mut [u64],
    start: u64,
    combine: impl Fn(f64, f64) -> f64,
) -> u64 {
    let widened = |bits: u64| f64::from(floats::value(ty, bits)).to_bits();
    let narrowed = |bits: u64| floats::bits(ty, f64::from_bits(bits) as f32);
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
