//! WGSL's operators, which convert nothing and need more parentheses than C's.

use super::syntax::{BOOL, Scalar, Type};
use super::value::{Value, common_type};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Product,
    Sum,
    Shift,
    Bitwise,
    Comparison,
    Logical,
}

fn kind(operator: &str) -> Kind {
    match operator {
        "*" | "/" | "%" => Kind::Product,
        "+" | "-" => Kind::Sum,
        "<<" | ">>" => Kind::Shift,
        "&" | "|" | "^" => Kind::Bitwise,
        "&&" | "||" => Kind::Logical,
        _ => Kind::Comparison,
    }
}

pub fn unary<'a>(operator: &str, operand: Value<'a>) -> Value<'a> {
    let (text, known) = match (operator, operand.scalar()) {
        ("-", Some(Scalar::Uint)) => {
            return binary("+", unary("~", operand), Value::of_number("1u"));
        }
        ("-", _) => ("-", operand.known.map(|it| -it)),
        ("~", _) => ("~", operand.known.map(|it| !it)),
        _ => ("!", operand.known.map(|it| (it == 0).into())),
    };
    Value::new(format!("{text}{}", operand.tight()), operand.ty).knowing(known, operand.is_counted)
}

pub fn binary<'a>(operator: &'a str, left: Value<'a>, right: Value<'a>) -> Value<'a> {
    let (left, right, ty) = converted(operator, left, right);
    let known = (left.known.zip(right.known)).and_then(|(a, b)| evaluate(operator, a, b));
    if known.is_none() && changes_nothing(operator, &right) && left.ty == ty {
        return left;
    }
    let commutes = matches!(operator, "+" | "*" | "|" | "&&" | "||");
    if known.is_none() && commutes && changes_nothing(operator, &left) && right.ty == ty {
        return right;
    }
    let text = format!(
        "{} {operator} {}",
        operand(&left, operator, true),
        operand(&right, operator, false)
    );
    let value = Value {
        operator: Some(operator),
        ..Value::new(text, ty)
    };
    value.knowing(known, left.is_counted || right.is_counted)
}

/// The operands as WGSL takes them, and the type of the result.
pub fn converted<'a>(
    operator: &str,
    left: Value<'a>,
    right: Value<'a>,
) -> (Value<'a>, Value<'a>, Type<'a>) {
    let common = common_type(&left, &right);
    match kind(operator) {
        Kind::Logical => (left.to(&BOOL), right.to(&BOOL), BOOL),
        Kind::Shift => {
            let amount = right.beside(&Type::Number(Scalar::Uint, left.components()));
            let left = match left.scalar() {
                Some(Scalar::Literal) if amount.known.is_none() => left.each_to(Scalar::Int),
                _ => left,
            };
            let ty = left.ty.clone();
            (left, amount, ty)
        }
        Kind::Comparison => (left.beside(&common), right.beside(&common), BOOL),
        Kind::Bitwise => (left.beside(&common), right.beside(&common), common),
        // These take a vector and a scalar.
        Kind::Product | Kind::Sum => {
            let each = |value: Value<'a>| match value.components() {
                1 => value.beside(&common.element()),
                _ => value.to(&common),
            };
            (each(left), each(right), common)
        }
    }
}

/// Only where unrolling has left such an operand, or a bool is known.
fn changes_nothing(operator: &str, operand: &Value) -> bool {
    let neutral = match operator {
        "&&" | "||" => return operand.known == Some((operator == "&&").into()),
        "+" | "-" | "|" | "<<" | ">>" => 0,
        "*" | "/" => 1,
        _ => return false,
    };
    operand.is_counted && operand.known == Some(neutral)
}

fn operand(value: &Value, outer: &str, is_left: bool) -> String {
    let Some(inner) = value.operator else {
        return value.text.clone();
    };
    let is_bare = match (kind(outer), kind(inner)) {
        (Kind::Product, Kind::Product) | (Kind::Sum, Kind::Sum) => is_left,
        (Kind::Bitwise, Kind::Bitwise) | (Kind::Logical, Kind::Logical) => {
            is_left && inner == outer
        }
        (Kind::Sum | Kind::Comparison, Kind::Product)
        | (Kind::Comparison, Kind::Sum)
        | (Kind::Logical, Kind::Comparison) => true,
        _ => false,
    };
    match is_bare {
        true => value.text.clone(),
        false => value.tight(),
    }
}

fn evaluate(operator: &str, a: i64, b: i64) -> Option<i64> {
    Some(match operator {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "<<" => a.checked_shl(b.try_into().ok()?)?,
        ">>" => a.checked_shr(b.try_into().ok()?)?,
        "&" | "&&" => a & b,
        "|" | "||" => a | b,
        "^" => a ^ b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        _ => (a >= b).into(),
    })
}
