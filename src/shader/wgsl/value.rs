//! An expression that has been written as WGSL, and its conversions.

use super::syntax::{Scalar, Type};

#[derive(Clone)]
pub struct Value<'a> {
    pub text: String,
    pub ty: Type<'a>,
    /// The binary operator that comes last in it.
    pub operator: Option<&'a str>,
    /// For a whole number or a bool that is the same in every run.
    pub known: Option<i64>,
    /// Whether it is known from the pass of an unrolled loop, and so is written as a number.
    pub is_counted: bool,
}

impl<'a> Value<'a> {
    pub fn new(text: impl Into<String>, ty: Type<'a>) -> Self {
        Self {
            text: text.into(),
            ty,
            operator: None,
            known: None,
            is_counted: false,
        }
    }

    pub fn of_number(text: &str) -> Self {
        let digits = text.trim_end_matches('u');
        let known = match digits.strip_prefix("0x") {
            Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16).ok(),
            None => digits.parse().ok(),
        };
        let scalar = match known {
            None => Scalar::Float,
            Some(_) if digits == text => Scalar::Literal,
            Some(_) => Scalar::Uint,
        };
        Self {
            known,
            ..Self::new(text, Type::Number(scalar, 1))
        }
    }

    /// The same, with what is known of it. `is_counted` is whether any of its operands was.
    pub fn knowing(mut self, number: Option<i64>, is_counted: bool) -> Self {
        let (Some(number), &Type::Number(scalar, 1)) = (number, &self.ty) else {
            return self;
        };
        let (number, text) = match scalar {
            Scalar::Bool => ((number != 0).into(), (number != 0).to_string()),
            Scalar::Literal => (number, number.to_string()),
            Scalar::Int => ((number as i32).into(), format!("i32({})", number as i32)),
            Scalar::Uint => match number as u32 {
                word @ ..0x1_0000 => (word.into(), format!("{word}u")),
                word => (word.into(), format!("{word:#x}u")),
            },
            Scalar::Float | Scalar::Half => return self,
        };
        if is_counted || scalar == Scalar::Bool {
            self = Self::new(text, self.ty);
        }
        Self {
            known: Some(number),
            is_counted,
            ..self
        }
    }

    /// As what a unary operator, an index or a member applies to.
    pub fn tight(&self) -> String {
        match self.operator.is_some() || self.text.starts_with(['-', '!', '~', '*']) {
            true => format!("({})", self.text),
            false => self.text.clone(),
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self.ty {
            Type::Number(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    pub fn components(&self) -> u8 {
        match self.ty {
            Type::Number(_, components) => components,
            _ => 1,
        }
    }

    /// With as many components, each of this type.
    pub fn each_to(self, scalar: Scalar) -> Self {
        let components = self.components();
        self.to(&Type::Number(scalar, components))
    }

    pub fn to(self, wanted: &Type<'a>) -> Self {
        let (&Type::Number(scalar, components), Some(own)) = (wanted, self.scalar()) else {
            return self;
        };
        let is_digits = self
            .text
            .chars()
            .all(|it| it.is_ascii_hexdigit() || it == 'x');
        let (known, is_counted) = (self.known, self.is_counted);
        let text = match (own, scalar) {
            _ if self.ty == *wanted || scalar == Scalar::Literal => return self,
            _ if components > self.components() => {
                let each = self.each_to(scalar);
                format!("{}({})", scalar.in_wgsl(components), each.text)
            }
            (Scalar::Literal, Scalar::Uint) if is_digits => self.text + "u",
            // WGSL refuses to convert a negative constant.
            (Scalar::Literal, Scalar::Uint) if known < Some(0) => {
                return Self::new("", wanted.clone()).knowing(known, true);
            }
            _ => format!("{}({})", scalar.in_wgsl(components), self.text),
        };
        Self::new(text, wanted.clone()).knowing(known, is_counted)
    }

    /// As [`Self::to`], where WGSL has other things to tell it a literal's type.
    pub fn beside(self, wanted: &Type<'a>) -> Self {
        let fits = matches!(wanted, Type::Number(Scalar::Int | Scalar::Uint, 1));
        match self.scalar() {
            Some(Scalar::Literal) if fits && self.known >= Some(0) => self,
            Some(Scalar::Literal) if *wanted == Type::Number(Scalar::Int, 1) => self,
            _ => self.to(wanted),
        }
    }
}

/// The type that two operands are converted to.
pub fn common_type<'a>(a: &Value<'a>, b: &Value<'a>) -> Type<'a> {
    match (a.scalar(), b.scalar()) {
        (Some(first), Some(second)) => {
            Type::Number(first.max(second), a.components().max(b.components()))
        }
        (None, _) => a.ty.clone(),
        (_, None) => b.ty.clone(),
    }
}
