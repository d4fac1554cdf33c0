//! The name that an exported scan's files and functions start with.

use std::fmt;
use std::str::FromStr;

const MAX_LENGTH: usize = 64;

/// One that HLSL, GLSL and Slang all take, with an underscore and a word after it.
#[derive(Clone, Debug)]
pub struct Name(String);

impl FromStr for Name {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let start = format!("{}_", name.to_lowercase());
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        if !name.starts_with(|letter: char| letter.is_ascii_alphabetic())
            || !name.chars().all(is_allowed)
        {
            Err("a name is an ASCII letter, and then letters, digits or underscores".into())
        } else if name.len() > MAX_LENGTH {
            Err(format!("a name has at most {MAX_LENGTH} characters"))
        } else if start.contains("__") {
            Err("a name can't end in an underscore or have two in a row, for GLSL's sake".into())
        } else if start.starts_with("gl_") || start.starts_with("sgb") {
            Err("names that start with gl_ are GLSL's, and with sgb the library's".into())
        } else {
            Ok(Self(name.into()))
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
