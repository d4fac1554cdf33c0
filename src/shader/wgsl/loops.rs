//! Writes loops.
//!
//! wgpu puts a limit on every loop, and NVIDIA's compiler then unrolls none. Arrays end up in memory, and scans
//! run 4 to 14 times slower. So what another language leaves to its compiler is done here.

use super::operators;
use super::scope::{Scope, Written};
use super::statements::{Lines, braced};
use super::syntax::{Expression, Loop, Statement};
use super::value::Value;

/// With `[unroll]`, and with no hint.
const MOST_PASSES: usize = 256;
const FEW_PASSES: usize = 8;

fn breaks(block: &[Statement]) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break => true,
        Statement::If(_, then, otherwise) => breaks(then) || breaks(otherwise),
        Statement::Block(inner) => breaks(inner),
        _ => false,
    })
}

/// A comment stays in the first copy of a body alone.
fn add_copy(lines: &mut Lines, mut copy: Lines, pass: usize) {
    copy.retain(|line| pass == 0 || !line.trim_start().starts_with("//"));
    lines.extend(copy);
}

impl<'a> Scope<'a, '_> {
    pub fn write_loop(&mut self, it: &'a Loop<'a>) -> Written<Lines> {
        let hint = it
            .hint
            .as_ref()
            .map(|(name, arguments)| (*name, &arguments[..]));
        match (hint, self.counts(it)?) {
            (Some(("loop", _)), _) => self.rolled(it, 0),
            (Some(("unroll", _)), Some(counts)) => self.unrolled(it, counts),
            (Some(("unroll", _)), None) => {
                Err(format!("can't unroll a loop while {:?}", it.condition))
            }
            (_, Some(counts)) if counts.len() <= FEW_PASSES => self.unrolled(it, counts),
            (Some(("peel", [Expression::Number(passes)])), _) => {
                self.rolled(it, passes.parse().unwrap_or(0))
            }
            _ => self.rolled(it, 0),
        }
    }

    /// The counter's name and its value in each pass, if those are known.
    fn counts(&mut self, it: &'a Loop<'a>) -> Written<Option<Vec<(&'a str, Value<'a>)>>> {
        let ([Statement::Declare(counter)], [Statement::Assign(_, operator, step)], false) =
            (&it.start[..], &it.step[..], breaks(&it.body))
        else {
            return Ok(None);
        };
        let Some(first) = &counter.value else {
            return Ok(None);
        };
        let mut known = self.initial(first, &counter.ty)?.known;
        let mut all = Vec::new();
        while known.is_some() && all.len() <= MOST_PASSES {
            let count = Value::new("", counter.ty.clone()).knowing(known, true);
            self.add_local(counter.name, count.clone());
            let goes_on = self.condition(&it.condition)?.known;
            known = operators::binary(operator, count.clone(), self.value(step)?).known;
            self.locals.pop();
            match goes_on {
                Some(0) => return Ok(Some(all)),
                Some(_) => all.push((counter.name, count)),
                None => break,
            }
        }
        Ok(None)
    }

    fn unrolled(&mut self, it: &'a Loop<'a>, counts: Vec<(&'a str, Value<'a>)>) -> Written<Lines> {
        let mut lines = Lines::new();
        for (pass, (counter, count)) in counts.into_iter().enumerate() {
            let outer = self.passes.len();
            self.passes += &format!("_{}", count.known.unwrap_or_default());
            self.add_local(counter, count);
            add_copy(&mut lines, self.block(&it.body)?, pass);
            self.locals.pop();
            self.passes.truncate(outer);
        }
        Ok(lines)
    }

    /// With so many passes written out in front. A driver that knows that no more follow then drops the loop.
    fn rolled(&mut self, it: &'a Loop<'a>, peeled: usize) -> Written<Lines> {
        let outer = self.locals.len();
        let mut start = Lines::new();
        for statement in &it.start {
            start.extend(self.statement(statement)?);
        }
        let condition = self.condition(&it.condition)?;
        let step = self.block(&it.step)?;
        let body = self.block(&it.body)?;
        self.locals.truncate(outer);

        let mut lines = Lines::new();
        if peeled > 0 {
            lines.append(&mut start);
        }
        for pass in 0..peeled {
            let copy = braced(
                &format!("if {}", condition.text),
                [&body[..], &step].concat(),
            );
            add_copy(&mut lines, copy, pass);
        }
        let [start, step] = [start, step].map(|it| it.concat().trim_end_matches(';').to_owned());
        let head = match condition.known {
            Some(1) => "loop".into(),
            _ if start.is_empty() && step.is_empty() => format!("while {}", condition.text),
            _ => format!("for ({start}; {}; {step})", condition.text),
        };
        add_copy(&mut lines, braced(&head, body), peeled);
        Ok(lines)
    }
}
