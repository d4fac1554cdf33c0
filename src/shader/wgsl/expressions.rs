//! Writes expressions, within the scope of one declaration.

use super::operators;
use super::scope::{Scope, Written, escaped};
use super::syntax::{BOOL, Declaration, Expression, Statement, Type, UINT, Variable};
use super::value::Value;

impl<'a> Scope<'a, '_> {
    /// One that no other variable of the function has, so that it needs no braces around it.
    pub fn fresh_name(&mut self, plain: &str) -> String {
        let stem = format!("{plain}{}", self.passes);
        let mut name = stem.clone();
        for again in 2.. {
            if self.taken.insert(name.clone()) {
                break;
            }
            name = format!("{stem}_{again}");
        }
        name
    }

    pub fn value(&mut self, expression: &Expression<'a>) -> Written<Value<'a>> {
        Ok(match expression {
            Expression::Number(text) => Value::of_number(text),
            Expression::Unary(operator, operand) => {
                operators::unary(operator, self.value(operand)?)
            }
            Expression::Binary(operator, left, right) => {
                operators::binary(operator, self.value(left)?, self.value(right)?)
            }
            Expression::Call(name, arguments) => self.call(name, arguments)?,
            Expression::Increment(place) => {
                let place = self.assigned_place(place)?;
                self.after.push(format!("{}++;", place.text));
                place
            }
            Expression::List(_) => return Err("a list can only start a variable".into()),
            Expression::Name(_) | Expression::Index(..) | Expression::Member(..) => {
                let place = self.place(expression)?;
                match self.is_atomic(expression) {
                    true => Value::new(format!("atomicLoad(&{})", place.text), place.ty),
                    false => place,
                }
            }
        })
    }

    /// A variable or a part of one, whether it is atomic or not.
    pub fn place(&mut self, expression: &Expression<'a>) -> Written<Value<'a>> {
        Ok(match expression {
            Expression::Name(name) => self.named(name)?,
            Expression::Index(whole, index) => {
                let whole = self.whole(whole)?;
                let index = self.value(index)?;
                Value::new(
                    format!("{}[{}]", whole.text, index.text),
                    whole.ty.element(),
                )
            }
            Expression::Member(whole, name) => {
                let whole = self.whole(whole)?;
                let ty = match self.members(&whole.ty).find(|it| it.name == *name) {
                    Some(member) => member.ty.clone(),
                    None => whole.ty.element(),
                };
                Value::new(format!("{}.{}", whole.text, escaped(name)), ty)
            }
            other => self.value(other)?,
        })
    }

    pub fn assigned_place(&mut self, expression: &Expression<'a>) -> Written<Value<'a>> {
        self.assigned.extend(expression.root());
        self.place(expression)
    }

    /// What an index or a member follows. Either may follow a pointer.
    fn whole(&mut self, expression: &Expression<'a>) -> Written<Value<'a>> {
        let whole = self.place(expression)?;
        let text = match whole.text.strip_prefix('*') {
            Some(pointer) => pointer.into(),
            None => whole.tight(),
        };
        Ok(Value::new(text, whole.ty))
    }

    pub fn is_atomic(&self, place: &Expression<'a>) -> bool {
        let root = place.root().filter(|it| self.local(it).is_none());
        matches!(place, Expression::Index(..)) && root.is_some_and(|it| self.writer.is_atomic(it))
    }

    pub fn named(&mut self, name: &'a str) -> Written<Value<'a>> {
        if let Some(local) = self.local(name) {
            return Ok(match local.is_pointer {
                true => Value::new(format!("*{}", local.value.text), local.value.ty.clone()),
                false => local.value.clone(),
            });
        }
        let Some((index, Declaration::Global(global))) = self.writer.find(name).next() else {
            return Ok(match name.parse::<bool>() {
                Ok(truth) => Value::new(name, BOOL).knowing(Some(truth.into()), false),
                Err(_) => Value::new(name, Type::Unknown),
            });
        };
        if global.is("uniform") {
            self.uniform = Some(global);
        }
        let known = self.writer.write(index)?.known;
        Ok(Value::new(escaped(name), global.ty.clone()).knowing(known, false))
    }

    fn members(&self, ty: &Type<'a>) -> impl Iterator<Item = &'a Variable<'a>> + use<'a> {
        let found = match ty {
            Type::Struct(name) => self.writer.find(name).next(),
            _ => None,
        };
        let statements = match found {
            Some((_, Declaration::Struct(_, statements))) => &statements[..],
            _ => &[],
        };
        statements.iter().filter_map(|statement| match statement {
            Statement::Declare(member) => Some(member),
            _ => None,
        })
    }

    /// What a variable of this type starts as.
    pub fn initial(&mut self, value: &Expression<'a>, ty: &Type<'a>) -> Written<Value<'a>> {
        let Expression::List(parts) = value else {
            return Ok(self.value(value)?.to(ty));
        };
        let mut members = self.members(ty);
        let mut texts = Vec::new();
        for part in parts {
            let wanted = members.next().map_or(ty.element(), |it| it.ty.clone());
            texts.push(self.value(part)?.beside(&wanted).text);
        }
        let text = format!("{}({})", self.type_text(ty, false)?, texts.join(", "));
        Ok(Value::new(text, ty.clone()))
    }

    pub fn type_text(&mut self, ty: &Type<'a>, is_atomic: bool) -> Written<String> {
        Ok(match ty {
            &UINT if is_atomic => "atomic<u32>".into(),
            Type::Number(scalar, components) => scalar.in_wgsl(*components),
            Type::Array(element, None) => format!("array<{}>", self.type_text(element, is_atomic)?),
            Type::Array(element, Some(length)) => {
                let length = self.value(length)?.text;
                format!("array<{}, {length}>", self.type_text(element, is_atomic)?)
            }
            Type::Struct(name) => {
                let found = self.writer.find(name).next();
                if let Some((index, _)) = found {
                    self.writer.write(index)?;
                }
                (*name).into()
            }
            Type::Unknown => return Err("a variable has no type".into()),
        })
    }
}
