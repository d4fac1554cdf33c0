//! What a user's file declares, as far as its words tell without a compiler.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use indexmap::IndexSet;

use crate::text::is_name;

/// Words that come before a name that they don't declare.
const NOT_TYPES: [&str; 14] = [
    "return", "case", "else", "do", "define", "undef", "if", "ifdef", "ifndef", "elif", "defined",
    "pragma", "error", "override",
];

/// A word or one sign, and its line.
type Token<'a> = (&'a str, usize);

/// Those outside comments.
fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut all, mut line) = (Vec::new(), 1);
    while let Some(first) = text.chars().next() {
        let through = |end: &str| {
            text[2..]
                .find(end)
                .map_or(text.len(), |at| 2 + at + end.len())
        };
        let (length, counts) = match first {
            _ if text.starts_with("//") => (through("\n"), false),
            _ if text.starts_with("/*") => (through("*/"), false),
            _ if is_in_word(first) => (text.find(|it| !is_in_word(it)).unwrap_or(text.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        let (token, rest) = text.split_at(length);
        all.extend(counts.then_some((token, line)));
        line += token.matches('\n').count();
        text = rest;
    }
    all
}

/// Every name that it has outside comments.
pub fn words(text: &str) -> BTreeSet<String> {
    let all = tokens(text).into_iter().filter(|(word, _)| is_name(word));
    all.map(|(word, _)| word.into()).collect()
}

/// Whether WGSL declares an override of this name.
pub fn is_override(text: &str, name: &str) -> bool {
    (tokens(text).array_windows())
        .any(|&[(before, _), (word, _)]| before == "override" && word == name)
}

/// The least and the most lanes that HLSL's `[WaveSize]` gives this function, if they are literals.
pub fn wave_sizes(text: &str, function: &str) -> Option<RangeInclusive<u32>> {
    let words: Vec<_> = tokens(text).into_iter().map(|(word, _)| word).collect();
    let end = words
        .windows(3)
        .position(|it| it == ["void", function, "("])?;
    let attributes = words[..end]
        .rsplit(|&word| word == "}" || word == ";")
        .next()?;
    let arguments = attributes
        .iter()
        .skip_while(|word| !word.eq_ignore_ascii_case("WaveSize"));
    let mut sizes = arguments
        .skip(2)
        .take_while(|&&word| word != ")")
        .step_by(2);
    let least = sizes.next()?.parse().ok()?;
    Some(least..=sizes.next().map_or(Ok(least), |it| it.parse()).ok()?)
}

/// `main`, and the other functions that have a workgroup size.
pub fn entry_points(text: &str) -> Vec<String> {
    let words: Vec<_> = tokens(text).into_iter().map(|(word, _)| word).collect();
    let has_main = words.windows(3).any(|it| it == ["void", "main", "("]);
    let mut all = IndexSet::<String>::from_iter(has_main.then(|| "main".into()));
    let mut rest = words.into_iter();
    while rest.any(|word| word.eq_ignore_ascii_case("numthreads") || word == "workgroup_size") {
        let after_type = rest
            .find(|&word| word == "void" || word == "fn")
            .and_then(|_| rest.next());
        all.extend(after_type.map(String::from));
    }
    all.into_iter().collect()
}

/// The first of these names that it declares a constant, a variable, a member or a type by, and the line.
pub fn first_of(text: &str, is_taken: impl Fn(&str) -> bool) -> Option<(String, usize)> {
    let found = [tokens(text), vec![("", 0)]]
        .concat()
        .array_windows()
        .find_map(|&[before, (name, line), after, next]| {
            let is_type =
                before.0.starts_with(char::is_alphabetic) && !NOT_TYPES.contains(&before.0);
            let ends = ["=", ";", ",", ")", "[", "{", ":", "("].contains(&after.0);
            let is_listed = [",", "{"].contains(&before.0) && after.0 == "=" && next.0 != "=";
            (is_taken(name) && (is_type && before.1 == line && ends || is_listed))
                .then_some((name, line))
        });
    found.map(|(name, line)| (name.into(), line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_point_counts_under_any_name_but_not_in_a_comment() {
        let named = |text| entry_points(text).join(" ");
        assert_eq!(
            named("void helper() {}\nvoid  main /* é */ (uint3 id) {}"),
            "main"
        );
        assert_eq!(
            named("[numthreads(64, 1, 1)]\n[WaveSize(32)] void Cull() {}"),
            "Cull"
        );
        assert_eq!(
            named("// void main() {}\n/* [numthreads(1, 1, 1)] */ void domain() {} /*"),
            ""
        );
    }

    #[test]
    fn a_name_is_declared_after_a_type_or_in_a_list() {
        let line = |text| first_of(text, |name| name == "ITEMS").map(|(_, line)| line);
        assert_eq!(line("/*\n*/\nstatic const uint ITEMS = 4;"), Some(3));
        assert_eq!(line("const uint ROWS = 2, ITEMS = 4;"), Some(1));
        assert_eq!(line("uint f(uint ITEMS) {}"), Some(1));
        assert_eq!(
            line("#if ITEMS\nuint a[ITEMS]; return ITEMS; f(a, ITEMS, ITEMS == 1); // uint ITEMS;"),
            None
        );
    }
}
