//! A preprocessor that settles what it knows, and leaves the rest, and the comments, to the shader's
//! compiler. It takes the library alone, whose own macros have no parameters.

use super::condition::{self, Macro, Macros, Value};
use crate::shader::names::{Sources, code, is_word_letter};

/// An `#if` that hasn't ended.
#[derive(Default)]
struct Block {
    /// Whether the lines of this branch are kept.
    is_live: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
    /// Whether the output has an `#if` for it.
    is_open: bool,
}

struct Preprocessor<'a> {
    files: &'a Sources,
    macros: Macros,
    blocks: Vec<Block>,
    lines: Vec<String>,
}

pub fn file(files: &Sources, name: &str, macros: Macros) -> Result<Vec<String>, String> {
    let mut preprocessor = Preprocessor {
        files,
        macros,
        blocks: Vec::new(),
        lines: Vec::new(),
    };
    preprocessor.include(name)?;
    Ok(preprocessor.lines)
}

impl Preprocessor<'_> {
    fn include(&mut self, name: &str) -> Result<(), String> {
        let text = self.files.get(name).ok_or(format!("there is no {name}"))?;
        // A comment at either end of a file is about nothing in the next.
        self.lines.push(String::new());
        text.lines().try_for_each(|line| self.take(line))?;
        self.lines.push(String::new());
        Ok(())
    }

    fn take(&mut self, line: &str) -> Result<(), String> {
        let (directive, rest) = code(line).split_once(' ').unwrap_or((code(line), ""));
        let is_live = self.blocks.iter().all(|block| block.is_live);
        let is_open = self.blocks.iter().any(|block| block.is_open);
        match directive {
            "#if" | "#ifdef" | "#ifndef" => {
                self.blocks.push(Block {
                    is_settled: !is_live,
                    ..Block::default()
                });
                self.branch(&match directive {
                    "#ifdef" => format!("defined({rest})"),
                    "#ifndef" => format!("!defined({rest})"),
                    _ => rest.into(),
                })?;
            }
            "#elif" => self.branch(rest)?,
            "#else" => self.branch("1")?,
            "#endif" if self.blocks.pop().is_some_and(|block| block.is_open) => {
                self.lines.push(line.into())
            }
            "#endif" => {}
            _ if !is_live => {}
            "#include" => self.include(rest.trim_matches('"'))?,
            "#error" if !is_open => return Err(rest.trim_matches('"').into()),
            "#error" => self.lines.push(line.into()),
            "#define" => {
                let end = rest.find(|letter| !is_word_letter(letter));
                let (name, text) = rest.split_at(end.unwrap_or(rest.len()));
                let value = if is_open {
                    self.lines.push(line.into());
                    Macro::Open
                } else {
                    Macro::Known(text.trim().into())
                };
                self.macros.insert(name.into(), value);
            }
            "#undef" => {
                if let Some(Macro::Open) = self.macros.get(rest) {
                    self.lines.push(line.into());
                }
            }
            _ => {
                // A macro with no text leaves a gap at the start.
                let indent = &line[..line.len() - line.trim_start().len()];
                let expanded = self.expanded(line, false);
                self.lines
                    .push(format!("{indent}{}", expanded.trim_start()));
            }
        }
        Ok(())
    }

    /// Starts the next branch of the innermost block.
    fn branch(&mut self, condition: &str) -> Result<(), String> {
        let mut block = self.blocks.pop().ok_or("a branch has no #if")?;
        let value = if block.is_settled {
            Value::Known(0)
        } else {
            condition::evaluate(&self.expanded(condition, true), &self.macros)?
        };
        block.is_live = value != Value::Known(0);
        match value {
            Value::Known(0) => {}
            Value::Known(_) => {
                block.is_settled = true;
                self.lines.extend(block.is_open.then(|| "#else".into()));
            }
            Value::Open(text, _) if block.is_open => self.lines.push(format!("#elif {text}")),
            Value::Open(text, _) => {
                block.is_open = true;
                self.lines.push(first_branch(&text));
            }
        }
        self.blocks.push(block);
        Ok(())
    }

    fn expanded(&self, text: &str, is_condition: bool) -> String {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(is_word_letter) {
            expanded += &rest[..start];
            rest = &rest[start..];
            let end = rest.find(|letter| !is_word_letter(letter));
            let word;
            (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
            match self.macros.get(word) {
                _ if expanded.ends_with("defined(") => expanded += word,
                // A function's own name is final, even if it is spelled like another's plain one.
                Some(Macro::Known(own)) if word.starts_with("sgb_") => expanded += own,
                Some(Macro::Known(text)) => expanded += &self.expanded(text, is_condition),
                Some(Macro::Named(text)) if is_condition => expanded += text,
                _ => expanded += word,
            }
        }
        expanded + rest
    }
}

/// `#ifdef` and `#ifndef` where they will do.
fn first_branch(condition: &str) -> String {
    let name_after = |start: &str| {
        let name = condition.strip_prefix(start)?.strip_suffix(')')?;
        name.chars().all(is_word_letter).then_some(name)
    };
    match (name_after("defined("), name_after("!defined(")) {
        (Some(name), _) => format!("#ifdef {name}"),
        (_, Some(name)) => format!("#ifndef {name}"),
        _ => format!("#if {condition}"),
    }
}
