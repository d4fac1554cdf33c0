//! The names in the library that belong to one scan.
//!
//! shaderc's HLSL has no templates, so each scan is sgb_scan.h included again. Two files make that
//! work, and both are written from the library's own text.

use std::collections::{BTreeMap, BTreeSet};

/// Puts the scan's name into each of its functions' and variables'.
pub const RENAMES: &str = "sgb_names.h";
const UNDEFINES: &str = "sgb_undefine.h";
/// What all the scans of a shader share.
const SHARED: [&str; 4] = ["sgb_base.h", "sgb_lane.h", "sgb_wgsl.h", RENAMES];
/// What a user calls, under the scan's name in place of `sgb`.
const PUBLIC: [&str; 11] = [
    "sgb_identity",
    "sgb_subgroup_scan",
    "sgb_subgroup_scan_from",
    "sgb_workgroup_scan",
    "sgb_workgroup_scan_from",
    "sgb_device_scan",
    "sgb_device_sort",
    "sgb_dispatch",
    "sgb_load",
    "sgb_load_heads",
    "sgb_store",
];

pub fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// A line without its comment.
pub fn code(line: &str) -> &str {
    line.split("//").next().unwrap_or_default().trim_end()
}

pub fn words(line: &str) -> impl Iterator<Item = &str> {
    let parts = code(line).split(|letter| !is_word_letter(letter));
    parts.filter(|word| !word.is_empty())
}

/// The function, variable or struct that a line declares outside any other.
pub fn declared(line: &str) -> Option<&str> {
    let mut rest = code(line);
    while rest.starts_with('[') {
        rest = rest.split_once("] ")?.1;
    }
    let head = rest.split(['(', '[', '=', ';', '{']).next()?;
    words(head)
        .last()
        .filter(|_| rest.starts_with(is_word_letter))
}

/// `_load` for `sgb_load`; None for a name that users don't call.
pub fn public_ending(name: &str) -> Option<&str> {
    name.strip_prefix("sgb").filter(|_| PUBLIC.contains(&name))
}

fn lines(library: &Sources, are_shared: bool) -> impl Iterator<Item = &str> {
    let files = library.iter();
    let files = files.filter(move |(name, _)| SHARED.contains(&name.as_str()) == are_shared);
    files.flat_map(|(_, text)| text.lines())
}

/// The functions, variables and structs that each scan has its own of.
pub fn of_one_scan(library: &Sources) -> BTreeSet<&str> {
    lines(library, false).filter_map(declared).collect()
}

pub fn generated_files(library: &Sources) -> [(String, String); 2] {
    let mut renames = String::from(
        "// The names that belong to one scan. They expand where they are used, to hold that scan's\n\
         // SGB_NAME, so the algorithms can be written with plain ones. List any that you add.\n\n\
         #define SGB_PASTE(start, end) start##end\n\
         #define SGB_JOIN(start, end) SGB_PASTE(start, end)\n\n",
    );
    let own = of_one_scan(library);
    for name in &own {
        renames += &match public_ending(name) {
            Some(ending) => format!("#define {name} SGB_JOIN(SGB_NAME, {ending})\n"),
            None => format!("#define {name} SGB_JOIN({name}_in_, SGB_NAME)\n"),
        };
    }

    let defined = lines(library, true).filter_map(|line| line.strip_prefix("#define "));
    let shared: BTreeSet<_> = defined.filter_map(|line| words(line).next()).collect();
    let used = lines(library, false).filter(|line| !line.starts_with("#error"));
    let macros: BTreeSet<_> = used
        .flat_map(words)
        .filter(|word| word.starts_with("SGB_") || word.starts_with("Sgb"))
        .filter(|word| !shared.contains(word) && !own.contains(word) && *word != "SgbLane")
        .collect();
    let mut undefines = String::from("// The settings of one scan, and its own macros.\n\n");
    undefines.extend(macros.iter().map(|name| format!("#undef {name}\n")));
    [(RENAMES.into(), renames), (UNDEFINES.into(), undefines)]
}

/// File names and their text.
pub type Sources = BTreeMap<String, String>;
