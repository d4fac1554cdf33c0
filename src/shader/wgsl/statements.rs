//! Writes the statements of a function, as lines.

use super::operators;
use super::scope::{Local, Scope, Written, escaped};
use super::syntax::{BOOL, Expression, Statement, Variable};
use super::tokens::Remark;
use super::value::Value;

pub type Lines = Vec<String>;

/// A body of one short line stays on the line of its head.
const ONE_LINE: usize = 100;

pub fn braced(head: &str, body: Lines) -> Lines {
    let open = format!("{head} {{").trim_start().to_owned();
    match &body[..] {
        [] => vec![open + "}"],
        [only] if open.len() + only.len() < ONE_LINE && !only.contains(['{', '/']) => {
            vec![format!("{open} {only} }}")]
        }
        _ => spread(head, body),
    }
}

/// With the body on lines of its own.
pub fn spread(head: &str, body: Lines) -> Lines {
    let indented = body
        .iter()
        .map(|it| format!("    {it}").trim_end().to_owned());
    let open = format!("{head} {{").trim_start().to_owned();
    [open]
        .into_iter()
        .chain(indented)
        .chain(["}".into()])
        .collect()
}

pub fn add_remark(lines: &mut Lines, remark: Remark) {
    match (remark, lines.last_mut()) {
        (Remark::Beside(comment), Some(last)) => *last += &format!(" {comment}"),
        (Remark::Above(comment) | Remark::Beside(comment), _) => lines.push(comment.into()),
        (Remark::BlankLine, Some(last)) if !last.is_empty() => lines.push(String::new()),
        (Remark::BlankLine, _) => {}
    }
}

impl<'a> Scope<'a, '_> {
    /// The lines of a block among those around it, in braces if its names could clash with theirs.
    fn inlined(&mut self, block: &'a [Statement<'a>]) -> Written<Lines> {
        let lines = self.block(block)?;
        let declares = block.iter().any(|it| matches!(it, Statement::Declare(_)));
        Ok(match declares && self.passes.is_empty() {
            true => spread("", lines),
            false => lines,
        })
    }

    pub fn block(&mut self, block: &'a [Statement<'a>]) -> Written<Lines> {
        let outer = self.locals.len();
        let mut lines = Lines::new();
        for statement in block {
            match statement {
                Statement::Remark(remark) => add_remark(&mut lines, *remark),
                _ => lines.extend(self.statement(statement)?),
            }
            // A known condition may have put it here, and Dawn warns of what can't be reached.
            if lines.last().is_some_and(|last| last.starts_with("return")) {
                break;
            }
        }
        lines.pop_if(|last| last.is_empty());
        self.locals.truncate(outer);
        Ok(lines)
    }

    pub fn statement(&mut self, statement: &'a Statement<'a>) -> Written<Lines> {
        let line = match statement {
            Statement::If(condition, then, otherwise) => {
                return self.branch(condition, then, otherwise);
            }
            Statement::Loop(it) => return self.write_loop(it),
            Statement::Block(block) => return self.inlined(block),
            Statement::Remark(_) => return Ok(Lines::new()),
            Statement::Declare(variable) => self.declare(variable)?,
            Statement::Assign(place, operator, value) => self.assign(place, operator, value)?,
            Statement::Call(call) => self.value(call)?.text,
            Statement::Return(None) => "return".into(),
            Statement::Return(Some(value)) => {
                format!("return {}", self.value(value)?.beside(&self.result).text)
            }
            Statement::Break => "break".into(),
        };
        let mut lines = std::mem::take(&mut self.before);
        lines.extend((!line.is_empty()).then(|| line + ";"));
        lines.append(&mut self.after);
        Ok(lines)
    }

    fn declare(&mut self, variable: &'a Variable<'a>) -> Written<String> {
        let Variable { name, ty, .. } = variable;
        let own = match self.passes.is_empty() {
            true => escaped(name),
            false => self.fresh_name(name),
        };
        let mut local = Value::new(own, ty.clone());
        let line = match &variable.value {
            None => format!("var {}: {}", local.text, self.type_text(ty, false)?),
            Some(value) => {
                let value = self.initial(value, ty)?;
                let keyword = if variable.is("const") { "let" } else { "var" };
                local.known = value.known.filter(|_| variable.is("const"));
                format!("{keyword} {} = {}", local.text, value.text)
            }
        };
        self.add_local(name, local);
        Ok(line)
    }

    pub fn add_local(&mut self, name: &'a str, value: Value<'a>) {
        self.locals.push(Local {
            name,
            value,
            is_pointer: false,
        });
    }

    fn assign(
        &mut self,
        target: &Expression<'a>,
        operator: &'a str,
        value: &Expression<'a>,
    ) -> Written<String> {
        let place = self.assigned_place(target)?;
        let mut value = self.value(value)?;
        if self.is_atomic(target) {
            if !operator.is_empty() {
                let old = Value::new(format!("atomicLoad(&{})", place.text), place.ty.clone());
                value = operators::binary(operator, old, value);
            }
            let value = value.beside(&place.ty);
            return Ok(format!("atomicStore(&{}, {})", place.text, value.text));
        }
        let value = match operator {
            "+" | "-" if value.text == "1" => {
                return Ok(format!("{}{operator}{operator}", place.text));
            }
            "" => value.beside(&place.ty),
            _ => operators::converted(operator, place.clone(), value).1,
        };
        Ok(format!("{} {operator}= {}", place.text, value.text))
    }

    /// One that needs no statement beside it.
    pub fn condition(&mut self, condition: &Expression<'a>) -> Written<Value<'a>> {
        let condition = self.value(condition)?.to(&BOOL);
        match self.after.is_empty() {
            true => Ok(condition),
            false => Err(format!("`{}` changes a part of a variable", condition.text)),
        }
    }

    fn branch(
        &mut self,
        condition: &Expression<'a>,
        then: &'a [Statement<'a>],
        otherwise: &'a [Statement<'a>],
    ) -> Written<Lines> {
        let condition = self.condition(condition)?;
        if let Some(truth) = condition.known {
            let taken = if truth == 0 { otherwise } else { then };
            return self.inlined(taken);
        }
        let head = format!("if {}", condition.text);
        let then = self.block(then)?;
        let mut rest = self.block(otherwise)?;
        if rest.is_empty() && then.is_empty() {
            return Ok(rest);
        }
        if rest.is_empty() {
            return Ok(braced(&head, then));
        }
        let is_one_branch =
            rest[0].starts_with("if ") && rest[1..].iter().all(|it| it.starts_with([' ', '}']));
        if !is_one_branch {
            rest = spread("", rest);
        }
        let mut lines = spread(&head, then);
        lines.pop();
        rest[0] = format!("}} else {}", rest[0]);
        lines.extend(rest);
        Ok(lines)
    }
}
