//! Works out an `#if` as far as its macros are known.

use std::collections::HashMap;

use crate::shader::names::is_word_letter;

#[derive(Debug, PartialEq)]
pub enum Value {
    Known(i64),
    /// What is left of it, and how tightly that binds.
    Open(String, usize),
}

type Operator = (&'static str, usize, fn(i64, i64) -> i64);

/// Those that the library uses, each with how tightly it binds. One that starts another comes after it.
const OPERATORS: [Operator; 13] = [
    ("||", 1, |a, b| (a != 0 || b != 0).into()),
    ("&&", 2, |a, b| (a != 0 && b != 0).into()),
    ("==", 3, |a, b| (a == b).into()),
    ("!=", 3, |a, b| (a != b).into()),
    ("<=", 4, |a, b| (a <= b).into()),
    (">=", 4, |a, b| (a >= b).into()),
    ("<", 4, |a, b| (a < b).into()),
    (">", 4, |a, b| (a > b).into()),
    ("+", 5, i64::saturating_add),
    ("-", 5, i64::saturating_sub),
    ("*", 6, i64::saturating_mul),
    ("/", 6, |a, b| a.checked_div(b).unwrap_or(0)),
    ("%", 6, |a, b| a.checked_rem(b).unwrap_or(0)),
];
const TIGHTEST: usize = 7;

struct Parser<'a> {
    rest: &'a str,
    macros: &'a Macros,
}

/// Its known macros must have been expanded.
pub fn evaluate(condition: &str, macros: &Macros) -> Result<Value, String> {
    let mut parser = Parser {
        rest: condition,
        macros,
    };
    let value = parser
        .expression(0)
        .filter(|_| parser.rest.trim().is_empty());
    value.ok_or_else(|| format!("can't read `#if {condition}`"))
}

impl Value {
    /// As an operand of something that binds so tightly.
    fn text(&self, binding: usize) -> String {
        match self {
            Self::Known(number) => number.to_string(),
            Self::Open(text, own) if *own < binding => format!("({text})"),
            Self::Open(text, _) => text.clone(),
        }
    }
}

impl<'a> Parser<'a> {
    fn skip(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|letter| !is_word_letter(letter));
        let word;
        (word, self.rest) = rest.split_at(end.unwrap_or(rest.len()));
        word
    }

    /// Up to the first operator that binds no more tightly than `outer`.
    fn expression(&mut self, outer: usize) -> Option<Value> {
        let mut left = self.operand()?;
        loop {
            let next = |(token, ..): &Operator| self.rest.trim_start().starts_with(token);
            let Some(operator) = OPERATORS.into_iter().find(next).filter(|it| it.1 > outer) else {
                return Some(left);
            };
            self.skip(operator.0);
            left = apply(operator, left, self.expression(operator.1)?);
        }
    }

    fn operand(&mut self) -> Option<Value> {
        if self.skip("(") {
            return self.expression(0).filter(|_| self.skip(")"));
        }
        if self.skip("!") {
            return Some(match self.operand()? {
                Value::Known(number) => Value::Known((number == 0).into()),
                open => Value::Open(format!("!{}", open.text(TIGHTEST)), TIGHTEST),
            });
        }
        if self.skip("defined(") {
            let name = self.word();
            return self.skip(")").then(|| match self.macros.get(name) {
                Some(Macro::Open) => Value::Open(format!("defined({name})"), TIGHTEST),
                known => Value::Known(known.is_some().into()),
            });
        }
        match self.word() {
            "" => None,
            word if self.macros.contains_key(word) => Some(Value::Open(word.into(), TIGHTEST)),
            // An undefined name counts as zero.
            word => Some(Value::Known(word.parse().unwrap_or(0))),
        }
    }
}

fn apply((token, binding, function): Operator, left: Value, right: Value) -> Value {
    use Value::{Known, Open};
    match (token, left, right) {
        (_, Known(a), Known(b)) => Known(function(a, b)),
        ("&&", Known(0), _) | ("&&", _, Known(0)) => Known(0),
        ("||", Known(0), other) | ("||", other, Known(0)) => other,
        ("&&", Known(_), other) | ("&&", other, Known(_)) => other,
        ("||", Known(_), _) | ("||", _, Known(_)) => Known(1),
        (_, left, right) => {
            // Parentheses around `&&` within `||` are for the reader.
            let is_and = matches!(left, Open(_, 2));
            let left = left.text(if token == "||" && is_and { 3 } else { binding });
            let text = format!("{left} {token} {}", right.text(3.max(binding + 1)));
            Open(text, binding)
        }
    }
}

pub enum Macro {
    /// It gives way to this text.
    Known(String),
    /// Code keeps its name, and conditions get this text.
    Named(String),
    /// Only the shader's compiler will know it.
    Open,
}

/// A name that isn't here is known to be undefined.
pub type Macros = HashMap<String, Macro>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_known_is_settled_and_the_rest_keeps_its_meaning() {
        let macros = Macros::from([("A".into(), Macro::Open), ("B".into(), Macro::Open)]);
        let left = |condition| evaluate(condition, &macros).map(|value| value.text(0));
        for (condition, expected) in [
            ("4 * (1 + (304 == 304)) == 8 && 96 % 64 != 0", "1"),
            ("10 - 3 - 2 <= 4", "0"),
            ("ABSENT || defined(ABSENT)", "0"),
            ("1 && defined(A) || 0", "defined(A)"),
            ("A || 2 > 1", "1"),
            ("!(1 && (A || B)) && A", "!(A || B) && A"),
            ("A * 100 + B > 108", "A * 100 + B > 108"),
            ("A - (B - 1) == 0", "A - (B - 1) == 0"),
        ] {
            assert_eq!(left(condition).unwrap(), expected, "{condition}");
        }
        assert!(left("A & 1").is_err() && left("(A").is_err());
    }
}
