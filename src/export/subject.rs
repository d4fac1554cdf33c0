//! What is exported, and the names of its files.

use super::name::Name;
use super::pick::Picked;
use crate::model::axes::values::{Compiler, Language};
use crate::results::file::Results;

/// A name, and its text.
pub type File = (String, String);

pub struct Export<'a> {
    pub results: &'a Results,
    pub picked: &'a Picked<'a>,
    pub name: &'a Name,
    pub language: Language,
}

impl Export<'_> {
    pub fn host_file(&self) -> String {
        format!("{}_host.h", self.name)
    }

    pub fn scan_file(&self) -> String {
        match self.language {
            Language::Hlsl => format!("{}.hlsli", self.name),
            Language::Glsl | Language::Slang | Language::Wgsl => {
                format!("{}.{}", self.name, self.language)
            }
        }
    }

    pub fn example_file(&self) -> String {
        match self.language {
            Language::Glsl => format!("{}_example.comp", self.name),
            Language::Hlsl | Language::Slang | Language::Wgsl => {
                format!("{}_example.{}", self.name, self.language)
            }
        }
    }

    /// What the example calls the type of an element.
    pub fn element(&self) -> String {
        match self.picked.options.struct_words {
            Some(_) => "Item".into(),
            None => self.picked.work.ty.in_shaders(self.language),
        }
    }

    /// The compiler that this language's source goes through.
    pub fn compiler(&self) -> Compiler {
        match self.language {
            Language::Hlsl if self.picked.work.compiler == Compiler::Shaderc => Compiler::Shaderc,
            Language::Hlsl => Compiler::Dxc,
            Language::Glsl => Compiler::Glsl,
            Language::Slang => Compiler::Slang,
            Language::Wgsl => Compiler::Wgsl,
        }
    }
}
