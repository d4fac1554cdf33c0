//! What to build: the input of the front end, and of the stages after it.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::Sources;
use super::sources::BUILT_IN;
use crate::model::axes::values::{Compiler, Op, Scan, Type};
use crate::model::device::dialect::Dialect;
use crate::model::program::build::Shader;

pub type Defines = Vec<(String, String)>;

/// All that a front end reads. Equal sources give equal output, which is why it can be shared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub compiler: Compiler,
    pub entry: String,
    pub defines: Defines,
    pub dialect: Dialect,
    pub debug_info: DebugInfo,
    pub sources: Arc<Sources>,
    /// For a user's kernel. A result then holds only while the files that it read are as they were.
    pub kernel: Option<KernelFolders>,
}

impl Source {
    /// None for anything but a user's whole shader.
    pub fn own_entry_point(&self) -> Option<&str> {
        self.kernel.as_ref()?.entry_point.as_deref()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DebugInfo {
    None,
    /// Names and lines, for the simulator's messages.
    Lines,
    /// With the source, for profilers.
    Full,
}

impl From<bool> for DebugInfo {
    fn from(is_wanted: bool) -> Self {
        if is_wanted { Self::Full } else { Self::None }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Finish {
    pub optimize: bool,
    pub debug_info: bool,
    /// Whether an optimized module comes with the front end's.
    pub keeps_front_end: bool,
    /// Replaces the module's workgroup size.
    pub workgroup: Option<u32>,
}

/// What a finished module must and must not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Nothing,
    Native {
        op: Op,
        ty: Type,
        kind: Scan,
    },
    /// The same, beside reductions for the totals of tiles or the count of lanes.
    NativeAndTotals {
        op: Op,
        ty: Type,
        kind: Scan,
    },
    Ballots,
    ShufflesOnly,
    ShufflesAndBallots,
}

impl Promise {
    /// What this compiler can keep of it. WGSL counts the bits of a ballot itself.
    pub fn of(self, compiler: Compiler) -> Self {
        match self {
            Self::Native { op: Op::Ballot, .. } | Self::NativeAndTotals { op: Op::Ballot, .. }
                if compiler == Compiler::Wgsl =>
            {
                Self::Ballots
            }
            _ => self,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Job {
    /// For traces and messages.
    pub label: String,
    pub source: Source,
    pub finish: Finish,
    pub promise: Promise,
    /// Grows with the time that the job takes.
    pub weight: u32,
}

pub fn define(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

impl Job {
    pub fn into_shader(self, workgroup: u32) -> Shader<Self> {
        Shader {
            is_robust: self.source.compiler == Compiler::Wgsl,
            ..Shader::new(self, workgroup)
        }
    }

    /// The same, keeping names and lines.
    pub fn with_lines(mut self) -> Self {
        (self.source.debug_info, self.finish.debug_info) = (DebugInfo::Lines, true);
        self
    }

    /// One of the harness's own kernels, by the stem of its file.
    pub fn helper(compiler: Compiler, name: &str, defines: &[(&str, String)]) -> Self {
        Self {
            label: name.to_owned(),
            source: Source {
                compiler,
                entry: format!("{name}.hlsl"),
                defines: defines
                    .iter()
                    .map(|(name, value)| define(name, value))
                    .collect(),
                dialect: Dialect::default(),
                debug_info: DebugInfo::None,
                sources: Arc::clone(&BUILT_IN),
                kernel: None,
            },
            finish: Finish {
                optimize: true,
                ..Finish::default()
            },
            promise: Promise::Nothing,
            weight: 0,
        }
    }
}

/// Absolute paths. They aren't `PathBuf`, which can be sent to a worker only if it is Unicode.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelFolders {
    pub kernel: OsString,
    pub include: Vec<OsString>,
    /// Messages give paths from here, where they can.
    pub shown_from: Option<OsString>,
    /// For a whole shader, which has no harness around it.
    pub entry_point: Option<String>,
}

impl KernelFolders {
    pub fn new(kernel: &Path, include: &[PathBuf]) -> Self {
        let absolute = |path: &Path| path::absolute(path).unwrap_or(path.into()).into_os_string();
        Self {
            kernel: absolute(kernel),
            include: include.iter().map(|it| absolute(it)).collect(),
            shown_from: Some(absolute(Path::new("."))),
            entry_point: None,
        }
    }
}
