//! Builds the tree from tokens.

use super::syntax::{
    Attribute, Block, Declaration, Expression, Function, Item, Loop, Statement, Type, Variable,
};
use super::tokens::{Remark, Token};
use crate::shader::names::is_word_letter;

const QUALIFIERS: [&str; 7] = [
    "const",
    "static",
    "groupshared",
    "uniform",
    "globallycoherent",
    "out",
    "inout",
];

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

type Parsed<T> = Result<T, String>;

struct Parser<'a, 't> {
    rest: &'t [Token<'a>],
}

pub fn items<'a>(tokens: &[Token<'a>]) -> Parsed<Vec<Item<'a>>> {
    let mut parser = Parser { rest: tokens };
    let mut items: Vec<Item> = Vec::new();
    let mut above = Vec::new();
    while !parser.rest.is_empty() {
        match (parser.remark(), items.last_mut()) {
            (Some(Remark::Above(comment)), _) => above.push(comment),
            (Some(Remark::Beside(comment)), Some(last)) => last.beside = Some(comment),
            // A comment with nothing under it is about the library's files.
            (Some(_), _) => above.clear(),
            (None, _) => items.push(Item {
                above: std::mem::take(&mut above),
                beside: None,
                declaration: parser.declaration()?,
            }),
        }
    }
    Ok(items)
}

impl<'a> Parser<'a, '_> {
    fn remark(&mut self) -> Option<Remark<'a>> {
        let [Token::Remark(remark), rest @ ..] = self.rest else {
            return None;
        };
        self.rest = rest;
        Some(*remark)
    }

    fn ahead(&self) -> impl Iterator<Item = &'a str> {
        self.rest.iter().filter_map(|token| match token {
            Token::Code(code) => Some(*code),
            Token::Remark(_) => None,
        })
    }

    fn peek(&self) -> &'a str {
        self.ahead().next().unwrap_or_default()
    }

    fn next(&mut self) -> &'a str {
        while self.remark().is_some() {}
        let code = self.peek();
        self.rest = self.rest.get(1..).unwrap_or_default();
        code
    }

    fn skip(&mut self, code: &str) -> bool {
        self.peek() == code && self.next() == code
    }

    fn fail<T>(&self, wanted: &str) -> Parsed<T> {
        let found: Vec<_> = self.ahead().take(12).collect();
        Err(format!("expected {wanted} at `{}`", found.join(" ")))
    }

    fn expect(&mut self, code: &str) -> Parsed<()> {
        match self.skip(code) {
            true => Ok(()),
            false => self.fail(code),
        }
    }

    fn word(&mut self) -> Parsed<&'a str> {
        match self.peek().starts_with(is_word_letter) {
            true => Ok(self.next()),
            false => self.fail("a word"),
        }
    }

    /// What `one` gives, with commas between, up to and including `end`.
    fn list<T>(&mut self, end: &str, one: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = Vec::new();
        while !self.skip(end) {
            if !all.is_empty() {
                self.expect(",")?;
            }
            all.push(one(self)?);
        }
        Ok(all)
    }

    fn attributes(&mut self) -> Parsed<Vec<Attribute<'a>>> {
        let mut all = Vec::new();
        while self.skip("[") {
            let is_double = self.skip("[");
            let mut name = self.word()?;
            if self.skip("::") {
                name = self.word()?;
            }
            let arguments = match self.skip("(") {
                true => self.list(")", Self::expression)?,
                false => Vec::new(),
            };
            all.push((name, arguments));
            self.expect("]")?;
            if is_double {
                self.expect("]")?;
            }
        }
        Ok(all)
    }

    fn declaration(&mut self) -> Parsed<Declaration<'a>> {
        if self.skip("struct") {
            let declaration = Declaration::Struct(self.word()?, self.block()?);
            return self.expect(";").map(|()| declaration);
        }
        let head = self.variable()?;
        if !self.skip("(") {
            return self.expect(";").map(|()| Declaration::Global(head));
        }
        Ok(Declaration::Function(Function {
            head,
            parameters: self.list(")", Self::variable)?,
            body: match self.skip(";") {
                true => None,
                false => Some(self.block()?),
            },
        }))
    }

    /// All of a variable but its name and what follows that.
    fn kind_of_variable(&mut self) -> Parsed<Variable<'a>> {
        let attributes = self.attributes()?;
        let mut qualifiers = Vec::new();
        while QUALIFIERS.contains(&self.peek()) {
            qualifiers.push(self.next());
        }
        let mut word = self.word()?;
        if self.skip("<") {
            qualifiers.push(std::mem::replace(&mut word, self.word()?));
            self.expect(">")?;
        }
        let mut ty = match word {
            "void" => Type::Unknown,
            _ => Type::of_number(word).unwrap_or(Type::Struct(word)),
        };
        if qualifiers.iter().any(|it| it.ends_with("StructuredBuffer")) {
            ty = Type::Array(ty.into(), None);
        }
        Ok(Variable {
            attributes,
            qualifiers,
            ty,
            name: "",
            value: None,
        })
    }

    fn variable(&mut self) -> Parsed<Variable<'a>> {
        let kind = self.kind_of_variable()?;
        self.named(kind)
    }

    fn named(&mut self, mut variable: Variable<'a>) -> Parsed<Variable<'a>> {
        variable.name = self.word()?;
        let mut lengths = Vec::new();
        while self.skip("[") {
            lengths.push(self.expression()?);
            self.expect("]")?;
        }
        for length in lengths.into_iter().rev() {
            variable.ty = Type::Array(variable.ty.into(), Some(length));
        }
        if self.skip("=") {
            variable.value = Some(self.expression()?);
        }
        Ok(variable)
    }

    /// In braces, or one statement without them.
    fn block(&mut self) -> Parsed<Block<'a>> {
        if !self.skip("{") {
            return self.statement();
        }
        let mut block = Vec::new();
        loop {
            match self.remark() {
                Some(remark) => block.push(Statement::Remark(remark)),
                None if self.skip("}") => return Ok(block),
                None => block.extend(self.statement()?),
            }
        }
    }

    /// A declaration of several names is a statement for each.
    fn statement(&mut self) -> Parsed<Block<'a>> {
        let is_hint = self.peek() == "[" && self.ahead().nth(1) != Some("[");
        let hint = if is_hint {
            self.attributes()?.pop()
        } else {
            None
        };
        let statement = if self.peek() == "{" {
            Statement::Block(self.block()?)
        } else if self.skip("if") {
            let condition = self.in_parentheses()?;
            let then = self.block()?;
            match self.skip("else") {
                true => Statement::If(condition, then, self.block()?),
                false => Statement::If(condition, then, Vec::new()),
            }
        } else if self.skip("while") {
            Statement::Loop(Loop {
                hint,
                start: Vec::new(),
                condition: self.in_parentheses()?,
                step: Vec::new(),
                body: self.block()?,
            })
        } else if self.skip("for") {
            self.expect("(")?;
            Statement::Loop(Loop {
                hint,
                start: self.simple_statement(";")?,
                condition: self.expression()?,
                step: self.expect(";").and_then(|()| self.simple_statement(")"))?,
                body: self.block()?,
            })
        } else {
            return self.simple_statement(";");
        };
        Ok(vec![statement])
    }

    fn simple_statement(&mut self, end: &str) -> Parsed<Block<'a>> {
        let is_declaration = self.peek() == "["
            || (self.ahead().take(2)).all(|code| code.starts_with(is_word_letter));
        let statement = if self.skip(end) {
            return Ok(Vec::new());
        } else if self.skip("break") {
            Statement::Break
        } else if self.skip("return") {
            Statement::Return(
                (self.peek() != end)
                    .then(|| self.expression())
                    .transpose()?,
            )
        } else if is_declaration {
            let kind = self.kind_of_variable()?;
            let mut all = vec![Statement::Declare(self.named(kind.clone())?)];
            while self.skip(",") {
                all.push(Statement::Declare(self.named(kind.clone())?));
            }
            return self.expect(end).map(|()| all);
        } else if matches!(self.peek(), "++" | "--") {
            let operator = &self.next()[1..];
            Statement::Assign(self.expression()?, operator, Expression::Number("1"))
        } else {
            let left = self.expression()?;
            match self.peek().strip_suffix('=') {
                Some(operator) => {
                    self.next();
                    Statement::Assign(left, operator, self.expression()?)
                }
                None => Statement::Call(left),
            }
        };
        self.expect(end).map(|()| vec![statement])
    }

    fn in_parentheses(&mut self) -> Parsed<Expression<'a>> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")").map(|()| inner)
    }

    fn expression(&mut self) -> Parsed<Expression<'a>> {
        let first = self.binary(0)?;
        if !self.skip("?") {
            return Ok(first);
        }
        let then = self.expression()?;
        self.expect(":")?;
        Ok(Expression::Call(
            "select",
            vec![first, then, self.expression()?],
        ))
    }

    fn binary(&mut self, level: usize) -> Parsed<Expression<'a>> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.binary(level + 1)?;
        while operators.contains(&self.peek()) {
            left = Expression::Binary(self.next(), left.into(), self.binary(level + 1)?.into());
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        let mut operand = match self.peek() {
            "-" | "!" | "~" => return Ok(Expression::Unary(self.next(), self.operand()?.into())),
            "(" => self.in_parentheses()?,
            _ if self.skip("{") => Expression::List(self.list("}", Self::expression)?),
            _ => match self.word()? {
                number if number.starts_with(|it: char| it.is_ascii_digit()) => {
                    Expression::Number(number)
                }
                name if self.skip("(") => Expression::Call(name, self.list(")", Self::expression)?),
                name => Expression::Name(name),
            },
        };
        loop {
            operand = if self.skip("[") {
                let index = self.expression()?;
                self.expect("]")?;
                Expression::Index(operand.into(), index.into())
            } else if self.skip(".") {
                Expression::Member(operand.into(), self.word()?)
            } else if self.skip("++") {
                Expression::Increment(operand.into())
            } else {
                return Ok(operand);
            };
        }
    }
}
