//! Writes calls: of the source's functions, of WGSL's, and of types.

use super::scope::{Scope, Written};
use super::syntax::{BOOL, Declaration, Expression, Function, Scalar, Type, UINT};
use super::value::{Value, common_type};

fn call_text(name: &str, arguments: &[Value]) -> String {
    let texts: Vec<_> = arguments.iter().map(|it| it.text.as_str()).collect();
    format!("{name}({})", texts.join(", "))
}

impl<'a> Scope<'a, '_> {
    pub fn call(&mut self, name: &'a str, arguments: &[Expression<'a>]) -> Written<Value<'a>> {
        let mut values = Vec::new();
        for argument in arguments {
            values.push(match values.is_empty() && takes_pointer(name) {
                true => Value::new(format!("&{}", self.place(argument)?.text), Type::Unknown),
                false => self.value(argument)?,
            });
        }
        if let Some((index, function)) = self.overload(name, &values) {
            return self.call_function(index, function, arguments, values);
        }
        self.uses_subgroups |= is_built_in(name, "subgroup");
        Ok(match Type::of_number(name) {
            Some(ty) => constructed(ty, values),
            None => built_in(name, values),
        })
    }

    /// The one with the most parameters of just the arguments' types.
    fn overload(&self, name: &str, arguments: &[Value<'a>]) -> Option<(usize, &'a Function<'a>)> {
        let functions = self.writer.find(name).filter_map(|found| match found {
            (index, Declaration::Function(function)) => Some((index, function)),
            _ => None,
        });
        functions
            .filter(|(_, function)| function.parameters.len() == arguments.len())
            .min_by_key(|(_, function)| {
                let pairs = function.parameters.iter().zip(arguments);
                pairs.filter(|(a, b)| !a.ty.is_like(&b.ty)).count()
            })
    }

    fn call_function(
        &mut self,
        index: usize,
        function: &'a Function<'a>,
        arguments: &[Expression<'a>],
        values: Vec<Value<'a>>,
    ) -> Written<Value<'a>> {
        let callee = self.writer.write(index)?;
        if callee.is_empty {
            return Ok(Value::new("", Type::Unknown));
        }
        let name = callee.name.clone();
        let uniform = callee.uniform;
        let mut passed = Vec::new();
        for ((parameter, argument), value) in function.parameters.iter().zip(arguments).zip(values)
        {
            passed.push(match parameter.is_output() {
                true => Value::new(self.pointer(argument, parameter.name, &value), value.ty),
                false => value.beside(&parameter.ty),
            });
        }
        if let Some(uniform) = uniform {
            passed.push(self.named(uniform.name)?);
        }
        Ok(Value::new(
            call_text(&name, &passed),
            function.head.ty.clone(),
        ))
    }

    /// SPIR-V takes no pointer to a part of a variable, so a function works on a copy of that.
    fn pointer(&mut self, argument: &Expression<'a>, parameter: &str, value: &Value) -> String {
        self.assigned.extend(argument.root());
        if matches!(argument, Expression::Name(_)) {
            let pointer = value.text.strip_prefix('*');
            return pointer.map_or(format!("&{}", value.text), String::from);
        }
        let copy = self.fresh_name(&format!("own_{parameter}"));
        self.before.push(format!("var {copy} = {};", value.text));
        self.after.push(format!("{} = {copy};", value.text));
        format!("&{copy}")
    }
}

/// An export's name may start as a built-in function's does, but an underscore follows it.
fn is_built_in(name: &str, start: &str) -> bool {
    name.starts_with(start) && !name.contains('_')
}

pub fn is_atomic_function(name: &str) -> bool {
    is_built_in(name, "atomic")
}

fn takes_pointer(name: &str) -> bool {
    is_atomic_function(name) || name == "workgroupUniformLoad" || name == "arrayLength"
}

fn constructed<'a>(ty: Type<'a>, parts: Vec<Value<'a>>) -> Value<'a> {
    match (<[Value; 1]>::try_from(parts), &ty) {
        (Ok([only]), _) => only.to(&ty),
        (Err(parts), &Type::Number(scalar, components)) => {
            let each = ty.element();
            let parts: Vec<_> = parts.into_iter().map(|it| it.beside(&each)).collect();
            Value::new(call_text(&scalar.in_wgsl(components), &parts), ty)
        }
        (Err(_), _) => Value::new("", Type::Unknown),
    }
}

/// One of WGSL's functions, or one that the shader around an export defines.
fn built_in<'a>(name: &str, arguments: Vec<Value<'a>>) -> Value<'a> {
    let ty = match (name, &arguments[..]) {
        ("select", [condition, a, b]) => return select(condition.clone(), a.clone(), b.clone()),
        ("min" | "max", [a, b]) => return min_or_max(name, a.clone(), b.clone()),
        ("asuint", [value]) => return bitcast(value.clone(), Scalar::Uint),
        ("asint", [value]) => return bitcast(value.clone(), Scalar::Int),
        ("asfloat", [value]) => return bitcast(value.clone(), Scalar::Float),
        ("subgroupBallot", _) => Type::Number(Scalar::Uint, 4),
        ("unpack2x16float", _) => Type::Number(Scalar::Float, 2),
        ("pack2x16float", _) => UINT,
        _ if takes_pointer(name) => UINT,
        ("countOneBits" | "firstLeadingBit" | "firstTrailingBit", [value]) => value.ty.clone(),
        (_, [value, ..]) if is_built_in(name, "subgroup") => value.ty.clone(),
        _ => Type::Unknown,
    };
    Value::new(call_text(name, &arguments), ty)
}

/// From HLSL's order of arguments, which is the reverse of WGSL's.
fn select<'a>(condition: Value<'a>, a: Value<'a>, b: Value<'a>) -> Value<'a> {
    let condition = condition.to(&BOOL);
    let ty = match common_type(&a, &b) {
        Type::Number(Scalar::Literal, 1) if condition.known.is_none() => {
            Type::Number(Scalar::Int, 1)
        }
        ty => ty,
    };
    match condition.known {
        Some(0) => b.to(&ty),
        Some(_) => a.to(&ty),
        None => {
            let arguments = [b.beside(&ty), a.beside(&ty), condition];
            Value::new(call_text("select", &arguments), ty)
        }
    }
}

fn min_or_max<'a>(name: &str, a: Value<'a>, b: Value<'a>) -> Value<'a> {
    let ty = common_type(&a, &b);
    let [a, b] = [a.beside(&ty), b.beside(&ty)];
    let pick = if name == "min" { i64::min } else { i64::max };
    let known = a.known.zip(b.known).map(|(a, b)| pick(a, b));
    let is_counted = a.is_counted || b.is_counted;
    Value::new(call_text(name, &[a, b]), ty).knowing(known, is_counted)
}

fn bitcast(value: Value, scalar: Scalar) -> Value {
    let ty = Type::Number(scalar, value.components());
    if value.ty == ty {
        return value;
    }
    let name = format!("bitcast<{}>", scalar.in_wgsl(value.components()));
    Value::new(call_text(&name, &[value]), ty)
}
