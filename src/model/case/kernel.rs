//! A user's kernel file, as the planner sees it.

use std::path::Path;

use crate::model::axes::values::Language;
use crate::model::axes::{Axes, Work};
use crate::model::device::unsupported::Unsupported;

#[derive(Clone, Debug)]
pub struct KernelInfo {
    /// The variant's name: the file's stem, made safe for ids.
    pub name: String,
    pub language: Language,
    /// One for each comment that says which cases it handles. With none, it handles all.
    pub handles: Vec<Axes>,
}

impl Language {
    pub fn of_file(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("glsl" | "comp") => Self::Glsl,
            Some("slang") => Self::Slang,
            Some("wgsl") => Self::Wgsl,
            _ => Self::Hlsl,
        }
    }
}

impl KernelInfo {
    pub fn check_support(&self, work: &Work) -> Result<(), Unsupported> {
        if work.compiler.language() != self.language {
            return Err(Unsupported::KernelLanguage(self.language));
        }
        if self.handles.is_empty() || self.handles.iter().any(|axes| axes.admits(work)) {
            return Ok(());
        }
        let cases: Vec<_> = self.handles.iter().map(Axes::to_flags).collect();
        Err(Unsupported::NotHandled(cases.join(", or ")))
    }
}
