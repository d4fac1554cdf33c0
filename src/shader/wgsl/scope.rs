//! What is known while a module is written: its declarations, and the names inside the one in hand.

use std::collections::{BTreeMap, HashSet};

use super::syntax::{Declaration, Item, Type, Variable};
use super::value::Value;

/// A name that WGSL doesn't reserve.
pub fn escaped(name: &str) -> String {
    match naga::keywords::wgsl::RESERVED.contains(&name) {
        true => format!("{name}_"),
        false => name.into(),
    }
}

/// A declaration that has been written.
#[derive(Default)]
pub struct Done<'a> {
    pub lines: Vec<String>,
    pub name: String,
    /// Whether it is a function that does nothing, which is left out with its calls.
    pub is_empty: bool,
    /// A constant's value.
    pub known: Option<i64>,
    /// The global that a function takes as its last parameter.
    pub uniform: Option<&'a Variable<'a>>,
}

pub struct Writer<'a> {
    pub items: &'a [Item<'a>],
    atomics: HashSet<&'a str>,
    pub done: BTreeMap<usize, Done<'a>>,
}

impl<'a> Writer<'a> {
    /// `atomics` are the arrays that an atomic function is given.
    pub fn new(items: &'a [Item<'a>], atomics: HashSet<&'a str>) -> Self {
        Self {
            items,
            atomics,
            done: BTreeMap::new(),
        }
    }

    pub fn is_atomic(&self, name: &str) -> bool {
        self.atomics.contains(name)
    }

    pub fn find(&self, name: &str) -> impl Iterator<Item = (usize, &'a Declaration<'a>)> {
        let items = self.items.iter().enumerate();
        let named = items.filter(move |(_, item)| item.name() == name);
        named.map(|(index, item)| (index, &item.declaration))
    }
}

pub type Written<T> = Result<T, String>;

pub struct Local<'a> {
    pub name: &'a str,
    pub value: Value<'a>,
    pub is_pointer: bool,
}

/// A declaration that is being written.
pub struct Scope<'a, 'w> {
    pub writer: &'w mut Writer<'a>,
    /// The innermost come last.
    pub locals: Vec<Local<'a>>,
    /// The type of what a function returns.
    pub result: Type<'a>,
    /// The names of the variables that it assigns to.
    pub assigned: HashSet<&'a str>,
    /// The names that it has given out, and what ends new ones: the passes of the unrolled loops that it is in.
    pub taken: HashSet<String>,
    pub passes: String,
    /// The `uniform` global that it needs and has no parameter for.
    pub uniform: Option<&'a Variable<'a>>,
    /// Whether it calls a built-in function of subgroups.
    pub uses_subgroups: bool,
    /// The statements that the expressions so far need in front of theirs, and after it.
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl<'a, 'w> Scope<'a, 'w> {
    pub fn new(writer: &'w mut Writer<'a>) -> Self {
        Self {
            writer,
            locals: Vec::new(),
            result: Type::Unknown,
            assigned: HashSet::new(),
            taken: HashSet::new(),
            passes: String::new(),
            uniform: None,
            uses_subgroups: false,
            before: Vec::new(),
            after: Vec::new(),
        }
    }

    pub fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.locals.iter().rfind(|local| local.name == name)
    }
}
