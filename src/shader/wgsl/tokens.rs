//! Splits source into words, symbols and comments.

use crate::shader::names::is_word_letter;

/// The longer of two that start alike comes first.
const LONG_SYMBOLS: [&str; 21] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "::",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Code(&'a str),
    Remark(Remark<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark<'a> {
    /// A comment on a line of its own.
    Above(&'a str),
    /// One at the end of a line of code.
    Beside(&'a str),
    BlankLine,
}

/// It leaves out the directives that a preprocessor passes on.
pub fn split(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for line in source.lines().map(str::trim) {
        if line.is_empty() {
            tokens.push(Token::Remark(Remark::BlankLine));
        } else if line.starts_with("//") {
            tokens.push(Token::Remark(Remark::Above(line)));
        } else if !line.starts_with('#') {
            split_code(line, &mut tokens);
        }
    }
    tokens
}

fn split_code<'a>(mut rest: &'a str, tokens: &mut Vec<Token<'a>>) {
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("//") {
            return tokens.push(Token::Remark(Remark::Beside(rest)));
        }
        let length = if is_word_letter(first) {
            let goes_on =
                |letter| is_word_letter(letter) || letter == '.' && first.is_ascii_digit();
            rest.find(|letter| !goes_on(letter)).unwrap_or(rest.len())
        } else {
            let long = LONG_SYMBOLS.iter().find(|it| rest.starts_with(**it));
            long.map_or(first.len_utf8(), |symbol| symbol.len())
        };
        tokens.push(Token::Code(&rest[..length]));
        rest = rest[length..].trim_start();
    }
}
