//! Takes out what nothing uses, with its comments, and closes the gaps.

use std::collections::BTreeSet;

use crate::shader::names::{code, declared, words};

/// A declaration or a directive, with the comment above it; or a blank line.
struct Item<'a> {
    lines: &'a [String],
    name: Option<&'a str>,
}

/// Only a declaration of one of the `private` names can go.
pub fn unused(lines: &[String], private: &BTreeSet<String>) -> String {
    let items = items(lines);
    let mut used: BTreeSet<&str> = BTreeSet::new();
    let is_kept = |item: &Item, used: &BTreeSet<&str>| {
        let is_undefine = |line: &str| {
            line.strip_prefix("#undef ")
                .is_some_and(|name| !used.contains(name))
        };
        !item.lines.iter().any(|line| is_undefine(line))
            && item
                .name
                .is_none_or(|name| used.contains(name) || !private.contains(name))
    };
    // Everything is declared before it is used, but for overloads, which share a name.
    loop {
        let known = used.len();
        for item in items.iter().rev() {
            if is_kept(item, &used) {
                used.extend(item.lines.iter().flat_map(|line| words(line)));
            }
        }
        if used.len() == known {
            break;
        }
    }
    let kept = items.iter().filter(|item| is_kept(item, &used));
    closed_up(kept.flat_map(|item| item.lines).map(String::as_str))
}

fn items(lines: &[String]) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (index, line) in lines.iter().enumerate() {
        let code = code(line);
        depth += code.matches('{').count();
        depth = depth.saturating_sub(code.matches('}').count());
        if depth == 0 && line.is_empty() {
            // A comment with nothing under it is about the library's files.
            start = index;
        }
        if depth == 0 && (line.is_empty() || code.starts_with('#') || code.ends_with([';', '}'])) {
            let lines = &lines[start..=index];
            let name = lines.iter().find_map(|line| declared(line));
            items.push(Item { lines, name });
            start = index + 1;
        }
    }
    items
}

/// Without empty branches at the end of an `#if`, or blank lines that part nothing.
fn closed_up<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let starts_branch = |line: &str| line.starts_with("#if") || line.starts_with("#el");
    let mut kept: Vec<&str> = Vec::new();
    for line in lines {
        if line.starts_with("#e") && !line.starts_with("#error") && !line.starts_with("#extension")
        {
            kept.pop_if(|last| last.is_empty());
        }
        if line == "#endif" {
            while kept.pop_if(|last| last.starts_with("#el")).is_some() {}
            if kept.pop_if(|last| last.starts_with("#if")).is_some() {
                while kept
                    .pop_if(|last| last.trim_start().starts_with("//"))
                    .is_some()
                {}
                continue;
            }
        }
        if !line.is_empty()
            || kept
                .last()
                .is_some_and(|last| !last.is_empty() && !starts_branch(last))
        {
            kept.push(line);
        }
    }
    kept.join("\n").trim_end().to_owned() + "\n"
}
