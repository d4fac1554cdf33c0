//! A user's copies of the library's headers, which stand in for the built-in ones.
//!
//! The harness includes part of the library before the kernel. Left to their guards, edited copies
//! of that part would be ignored without a word.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::sources::{BUILT_IN, LIBRARY, ONE_SCAN_LAYER};

#[derive(Default)]
pub struct Copies {
    /// By the header's name: the file and text of its edited copy.
    edited: BTreeMap<&'static str, (PathBuf, String)>,
    /// The headers whose edited copy a compiler asked for, and didn't only lie beside one.
    asked_for: BTreeSet<&'static str>,
    has_new: bool,
    /// The built-in files that this compile has included so far.
    included: BTreeSet<String>,
}

fn headers() -> impl Iterator<Item = &'static str> {
    LIBRARY.iter().chain(ONE_SCAN_LAYER).map(|&(name, _)| name)
}

fn guard_of(header: &str) -> String {
    header.replace('.', "_").to_uppercase()
}

fn has_guard(text: &str, header: &str) -> bool {
    text.contains(&format!("#ifndef {}", guard_of(header)))
        && text.contains(&format!("#define {}", guard_of(header)))
}

/// Of a file with a header's name. One without the library's prefix may be the user's own.
fn is_copy(text: &str, header: &str) -> bool {
    if has_guard(&BUILT_IN[header], header) {
        has_guard(text, header)
    } else {
        header.starts_with("sgb_") || text.contains("SCAN_KIND")
    }
}

/// Editors change white space by themselves.
fn holds_unedited(text: &str, header: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    squeezed(text).contains(&squeezed(&BUILT_IN[header]))
}

fn is_unedited(text: &str, header: &str) -> bool {
    text.split_whitespace()
        .eq(BUILT_IN[header].split_whitespace())
}

impl Copies {
    pub fn of(&self, header: &str) -> Option<(&Path, &str)> {
        let (path, text) = self.edited.get(header)?;
        Some((path, text))
    }

    pub fn note_included(&mut self, name: &str) {
        self.included.insert(name.into());
    }

    /// Returns whether any copy was found since the last call.
    pub fn start_over(&mut self) -> bool {
        self.included.clear();
        std::mem::take(&mut self.has_new)
    }

    /// Why a file that stands in for no header can't be used: it holds an edited one, which its
    /// guard would skip.
    pub fn check_kernel(&self, path: &Path, text: &str) -> Option<String> {
        let header = headers().find(|header| {
            self.included.contains(*header)
                && has_guard(text, header)
                && !holds_unedited(text, header)
        })?;
        Some(format!(
            "{} holds an edited {header}, which its guard {} would skip; move it to a file of its own",
            path.display(),
            guard_of(header)
        ))
    }

    /// Looks at a file that a compiler asked for. If it is a copy, under any name, so are the
    /// headers beside it. Returns the header that it is an unedited copy of.
    pub fn consider(
        &mut self,
        path: &Path,
        text: &str,
        mut read: impl FnMut(&Path) -> Option<String>,
    ) -> Result<Option<&'static str>, String> {
        let guarded: Vec<_> = headers().filter(|header| has_guard(text, header)).collect();
        let named = headers().find(|header| header.starts_with("sgb_") && path.ends_with(header));
        let header = match (named, &guarded[..]) {
            (Some(header), _) | (None, &[header]) => header,
            _ => return self.check_kernel(path, text).map_or(Ok(None), Err),
        };
        let is_same = is_unedited(text, header);
        if !is_same {
            match self.edited.get(header) {
                Some((_, known)) if known == text => {}
                Some((other, _)) if self.asked_for.contains(header) => {
                    return Err(format!(
                        "{} and {} are both edited copies of {header}; keep one",
                        other.display(),
                        path.display()
                    ));
                }
                _ => self.add(header, path.into(), text.into()),
            }
            self.asked_for.insert(header);
        }
        for other in headers().filter(|&other| other != header) {
            let sibling = path.with_file_name(other);
            if !self.edited.contains_key(other)
                && let Some(text) = read(&sibling).filter(|text| is_copy(text, other))
                && !is_unedited(&text, other)
            {
                self.add(other, sibling, text);
            }
        }
        Ok(is_same.then_some(header))
    }

    fn add(&mut self, header: &'static str, path: PathBuf, text: String) {
        self.edited.insert(header, (path, text));
        self.has_new = true;
    }
}
