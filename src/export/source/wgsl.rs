//! One scan's part of the library as WGSL, which has no preprocessor to leave anything to.

use super::condition::{Macro, Macros};
use super::settle::{private_name, settled};
use crate::export::name::Name;
use crate::shader::job::Defines;
use crate::shader::names;
use crate::shader::sources::LIBRARY;
use crate::shader::wgsl::{self, Role};

/// What other languages share between scans. With no guard against a second copy, each export has its own.
const LANE: [(&str, &str); 4] = [
    ("SgbInvocation", "Invocation"),
    ("SgbWorkgroup", "Workgroup"),
    ("SgbLane", "Lane"),
    ("sgb_lane", "lane"),
];

/// The library's functions that only wrap a macro of the shader's. Here the shader defines them itself.
const WRAPPERS: [(&str, &str); 12] = [
    ("sgb_read", "read"),
    ("sgb_write", "write"),
    ("sgb_read_words", "read_words"),
    ("sgb_write_words", "write_words"),
    ("sgb_write_count", "write_count"),
    ("sgb_read_value", "read_value"),
    ("sgb_write_value", "write_value"),
    ("sgb_read_head_word", "read_heads"),
    ("sgb_read_offset", "read_offset"),
    ("sgb_segment_count", "segment_count"),
    ("sgb_read_key", "read_key"),
    ("sgb_row_length", "row_length"),
];

/// `settings` include the macros that reach the shader's buffers, and `constants` are numbers.
pub fn of_scan(name: &Name, settings: &Defines, constants: &Defines) -> Result<String, String> {
    let own = |&(plain, ending): &(&'static str, &str)| (plain, format!("{name}_{ending}"));
    let mut public: Vec<_> = LANE.iter().map(own).collect();
    let wrappers: Vec<_> = WRAPPERS.iter().map(own).collect();

    let mut macros = Macros::new();
    let mut rename = |plain: &str, own: &str| macros.insert(plain.into(), Macro::Known(own.into()));
    rename(wgsl::TARGET, "1");
    rename("SGB_NAME", "1");
    // A local name has the prefix only so that it hides nothing from a macro.
    let words = LIBRARY
        .values()
        .flat_map(|text| text.lines().flat_map(names::words));
    for (word, plain) in words.filter_map(|word| Some((word, word.strip_prefix("sgb_")?))) {
        rename(word, plain);
    }
    let lines = LIBRARY.values().flat_map(|text| text.lines());
    let declared = lines.filter_map(names::declared);
    for plain in declared.filter(|it| it.to_lowercase().starts_with("sgb")) {
        rename(plain, &private_name(name, plain));
        public.extend(names::public_ending(plain).map(|ending| (plain, format!("{name}{ending}"))));
    }
    rename("sgb_workgroup_lane", &format!("{name}_lane")); // as comments call it
    for (plain, own) in public.iter().chain(&wrappers) {
        rename(plain, own);
    }

    let numbers = constants.iter();
    let mut lines: Vec<_> = numbers
        .map(|(name, value)| format!("static const uint {name} = {value};"))
        .collect();
    lines.extend(settled(macros, settings, constants)?);
    let is_among = |all: &[(&str, String)], name: &str| all.iter().any(|it| it.1 == name);
    wgsl::translate(&lines.join("\n"), |name| {
        if is_among(&wrappers, name) {
            Role::External
        } else if is_among(&public, name) || constants.iter().any(|it| it.0 == name) {
            Role::Wanted
        } else {
            Role::Helper
        }
    })
}
