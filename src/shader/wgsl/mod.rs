//! Turns the library and the harness into WGSL, with their names and comments.
//!
//! It takes them preprocessed with [`TARGET`]: the part of HLSL that they use, with WGSL's names for
//! built-in functions. It never sees a user's text. Where the languages differ:
//!
//! | Source | WGSL |
//! | --- | --- |
//! | An `out` or `inout` parameter | A pointer |
//! | An overload | A name with an ending |
//! | A conversion that nothing asks for | One that is written out |
//! | An array that an `atomic` function is given | One of atomics, which every access goes through |
//! | A `uniform` global | A last parameter of each function that needs it, so that it stays provably uniform |
//! | An `[unroll]` loop, or one of few passes | A copy of the body for each pass |

mod calls;
mod declarations;
mod expressions;
mod loops;
mod operators;
mod parse;
mod scope;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod value;
mod wrap;

use scope::Writer;
use syntax::Declaration;
use tokens::Token::Code;

/// The macro under which the library and the harness are the source of [`translate`].
pub const TARGET: &str = "BENCH_AS_WGSL";

/// What becomes of a declaration.
#[derive(PartialEq)]
pub enum Role {
    Wanted,
    /// It is written if something uses it.
    Helper,
    /// Other WGSL defines this function.
    External,
}

/// `role` takes a declaration's name. An error is a fault of the source's.
pub fn translate(source: &str, role: impl Fn(&str) -> Role) -> Result<String, String> {
    let tokens = tokens::split(source);
    let mut items = parse::items(&tokens)?;
    for item in items
        .iter_mut()
        .filter(|item| role(item.name()) == Role::External)
    {
        if let Declaration::Function(function) = &mut item.declaration {
            function.body = None;
        }
    }
    let atomics = tokens.windows(3).filter_map(|call| match call {
        [Code(function), Code("("), Code(array)] if calls::is_atomic_function(function) => {
            Some(*array)
        }
        _ => None,
    });
    let mut writer = Writer::new(&items, atomics.collect());
    for (index, item) in items.iter().enumerate() {
        if role(item.name()) == Role::Wanted {
            writer.write(index)?;
        }
    }
    Ok(writer.finish())
}
