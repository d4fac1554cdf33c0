//! Writes structs, globals and functions, each when something first needs it.

use super::scope::{Done, Local, Scope, Writer, Written, escaped};
use super::statements::{Lines, add_remark, braced, spread};
use super::syntax::{Declaration, Expression, Function, Statement, Type, Variable};
use super::value::Value;
use super::wrap;

/// WGSL's analysis can't tell what is the same throughout a subgroup.
const ANY_CONTROL_FLOW: &str = "@diagnostic(off, subgroup_uniformity)";

impl<'a> Writer<'a> {
    pub fn write(&mut self, index: usize) -> Written<&Done<'a>> {
        if !self.done.contains_key(&index) {
            let item = &self.items[index];
            let name = self.name_of(index);
            let mut scope = Scope::new(self);
            let done = match &item.declaration {
                Declaration::Struct(name, members) => scope.structure(name, members),
                Declaration::Global(variable) => scope.global(variable),
                Declaration::Function(function) => scope.function(name, function),
            };
            let done = done.map_err(|why| format!("in {}: {why}", item.name()))?;
            self.done.insert(index, done);
        }
        Ok(&self.done[&index])
    }

    /// A later overload is named after its first parameter.
    fn name_of(&self, index: usize) -> String {
        let item = &self.items[index];
        let is_first = self.find(item.name()).all(|(other, _)| other >= index);
        match &item.declaration {
            Declaration::Function(function) if !is_first => {
                let ending = match function.parameters.first().map(|it| &it.ty) {
                    Some(Type::Struct(name)) => name.rsplit(['_', 'b']).next().unwrap_or(name),
                    Some(Type::Array(..)) => "array",
                    _ => "value",
                };
                format!("{}_{}", item.name(), ending.to_lowercase())
            }
            _ => escaped(item.name()),
        }
    }

    /// In the order of the source. Only lone lines with no comment above go without a blank line between them.
    pub fn finish(self) -> String {
        let mut text = String::new();
        let mut was_short = true;
        for (index, mut done) in self.done.into_iter().filter(|it| !it.1.lines.is_empty()) {
            let item = &self.items[index];
            let is_short = done.lines.len() == 1;
            let follows_on = was_short && is_short && item.above.is_empty();
            if !text.is_empty() && !follows_on {
                text.push('\n');
            }
            if let (Some(last), Some(comment)) = (done.lines.last_mut(), item.beside) {
                *last += &format!(" {comment}");
            }
            text.extend(item.above.iter().map(|comment| format!("{comment}\n")));
            text.extend(done.lines.iter().map(|line| wrap::wrapped(line) + "\n"));
            was_short = is_short;
        }
        text
    }
}

impl<'a> Scope<'a, '_> {
    /// Each with a space after it.
    fn attributes(&mut self, variable: &Variable<'a>) -> Written<String> {
        let mut text = String::new();
        for (name, arguments) in &variable.attributes {
            text += &match (*name, &arguments[..]) {
                ("push_constant" | "constant_id", _) => continue,
                ("builtin", [Expression::Name(built_in)]) => format!("@builtin({built_in}) "),
                ("binding", [number]) => {
                    format!("@group(0) @binding({}) ", self.value(number)?.text)
                }
                (_, [only]) => format!("@{name}({}) ", self.value(only)?.text),
                _ => format!("@{name} "),
            };
        }
        Ok(text)
    }

    fn structure(&mut self, name: &str, members: &'a [Statement<'a>]) -> Written<Done<'a>> {
        let mut lines = Lines::new();
        for statement in members {
            match statement {
                Statement::Remark(remark) => add_remark(&mut lines, *remark),
                Statement::Declare(member) => lines.push(format!(
                    "{}{}: {},",
                    self.attributes(member)?,
                    escaped(member.name),
                    self.type_text(&member.ty, false)?
                )),
                _ => return Err("a struct has only members".into()),
            }
        }
        Ok(Done {
            lines: spread(&format!("struct {name}"), lines),
            ..Done::default()
        })
    }

    fn global(&mut self, variable: &'a Variable<'a>) -> Written<Done<'a>> {
        let name = escaped(variable.name);
        let value = (variable.value.as_ref()).map(|value| self.initial(value, &variable.ty));
        let value = value.transpose()?;
        let ty = self.type_text(&variable.ty, self.writer.is_atomic(variable.name))?;
        let space = match variable.qualifiers[..] {
            ["uniform"] => return Ok(Done::default()),
            ["static", "const"] => {
                let value = value.ok_or("a constant has no value")?;
                return Ok(Done {
                    lines: vec![format!("const {name} = {};", value.text)],
                    known: value.known,
                    ..Done::default()
                });
            }
            ["groupshared"] => "workgroup",
            ["ConstantBuffer"] => "immediate",
            ["StructuredBuffer"] => "storage, read",
            [.., "RWStructuredBuffer"] => "storage, read_write",
            _ => "private",
        };
        let attributes = self.attributes(variable)?;
        let start = value.map_or(String::new(), |value| format!(" = {}", value.text));
        Ok(Done {
            lines: vec![format!("{attributes}var<{space}> {name}: {ty}{start};")],
            ..Done::default()
        })
    }

    fn function(&mut self, name: String, function: &'a Function<'a>) -> Written<Done<'a>> {
        let Some(statements) = &function.body else {
            return Ok(Done {
                name,
                ..Done::default()
            });
        };
        self.result = function.head.ty.clone();
        self.locals = (function.parameters.iter())
            .map(|parameter| Local {
                name: parameter.name,
                value: Value::new(escaped(parameter.name), parameter.ty.clone()),
                is_pointer: parameter.is_output(),
            })
            .collect();
        let statements = self.block(statements)?;
        if statements.is_empty() {
            return Ok(Done {
                is_empty: true,
                ..Done::default()
            });
        }

        let mut parameters = Vec::new();
        let mut body = Lines::new();
        for parameter in function.parameters.iter().chain(self.uniform) {
            let mut name = escaped(parameter.name);
            let mut ty = self.type_text(&parameter.ty, false)?;
            if parameter.is_output() {
                ty = format!("ptr<function, {ty}>");
            } else if self.assigned.contains(parameter.name) {
                body.push(format!("var {name} = given_{};", parameter.name));
                name = format!("given_{}", parameter.name);
            }
            parameters.push(format!("{}{name}: {ty}", self.attributes(parameter)?));
        }
        body.extend(statements);

        let attributes = self.attributes(&function.head)?;
        let mut head = format!("{attributes}fn {name}({})", parameters.join(", "));
        if function.head.ty != Type::Unknown {
            head += &format!(" -> {}", self.type_text(&function.head.ty, false)?);
        }
        let mut lines = Lines::from_iter(self.uses_subgroups.then(|| ANY_CONTROL_FLOW.into()));
        lines.extend(braced(&head, body));
        Ok(Done {
            lines,
            name,
            uniform: self.uniform,
            ..Done::default()
        })
    }
}
