//! What a user should hear about a run, apart from its cases.

use std::path::PathBuf;
use std::sync::Arc;

pub const CPU_WARNING: &str = "This device is a CPU. Its timings say nothing about any GPU.";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Notice {
    #[error("running on {0}. {CPU_WARNING}")]
    CpuDevice(String),
    #[error("the driver reports subgroups of {reported} lanes, but runs {runs}")]
    OtherWidth { reported: u32, runs: u32 },
    /// Holds why the DXC that was named doesn't load.
    #[error("{0}; using shaderc")]
    UsingShaderc(String),
    #[error("rebuilding the damaged cache entry {}", .0.display())]
    DamagedCacheEntry(PathBuf),
    #[error("not caching shaders in {}: {cause}", .folder.display())]
    NoCache { folder: PathBuf, cause: String },
}

/// Takes notices, from any thread, to whoever shows them.
#[derive(Clone)]
pub struct Notices(Arc<dyn Fn(Notice) + Send + Sync>);

impl Notices {
    pub fn new(show: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self(Arc::new(show))
    }

    pub fn send(&self, notice: Notice) {
        self.0(notice);
    }
}
