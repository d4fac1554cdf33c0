//! What is exported, and the names of its files.

use super::name::Name;
use super::pick::Picked;
use crate::library::settings::row_scan;
use crate::model::axes::values::{Compiler, Language, Layout, Op, Scan};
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
        match self.language {
            Language::Wgsl => format!("{}.js", self.name),
            Language::Hlsl | Language::Glsl | Language::Slang => format!("{}_host.h", self.name),
        }
    }

    pub fn file_without_subgroups(&self) -> String {
        format!("{}_no_subgroups.wgsl", self.name)
    }

    pub fn is_wgsl(&self) -> bool {
        self.language == Language::Wgsl
    }

    /// Whether the buffers are read 16 bytes at a time.
    pub fn reads_words(&self) -> bool {
        let Picked {
            work,
            code,
            options,
            ..
        } = self.picked;
        // WGSL has no second view of a buffer, for where the parts of a row don't fill such accesses.
        let fills = |schedule| {
            (u64::from(row_scan(work, schedule).items) * work.ty.bytes()).is_multiple_of(16)
        };
        let schedule = code.schedule().filter(|_| options.struct_words.is_none());
        schedule.is_some_and(|schedule| !self.is_wgsl() || fills(schedule))
    }

    pub fn writes_words(&self) -> bool {
        let work = &self.picked.work;
        self.reads_words() && work.op != Op::Compact && work.scan != Scan::Total
    }

    /// Whether the export has the library's loads and stores. In WGSL a shader must then define what they call.
    pub fn has_loads(&self) -> bool {
        !self.is_wgsl() || self.picked.work.layout == Layout::Ordered
    }

    pub fn scan_file(&self) -> String {
        match self.language {
            _ if !self.picked.has_subgroups => self.file_without_subgroups(),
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
            Some(_) if self.is_wgsl() => format!("{}_Item", self.name),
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
