//! A builder that is one function, in this process.

use std::collections::BTreeSet;

use crate::model::program::build::{BuildError, BuildTotals, Module};
use crate::shader::builder::Build;
use crate::shader::includes::FileRead;
use crate::shader::job::Job;
use crate::shader::toolchain::Tools;

pub struct Compiler<F> {
    tools: Tools,
    compile: F,
}

impl<F: Fn(&Job) -> Result<Module, BuildError>> Compiler<F> {
    pub fn new(compile: F) -> Self {
        let tools = Tools {
            dxc: Ok("fake".into()),
            slang: Ok("fake".into()),
            spirv_tools: Ok("fake".into()),
        };
        Self { tools, compile }
    }
}

impl<F: Fn(&Job) -> Result<Module, BuildError> + Sync> Build for Compiler<F> {
    fn tools(&self) -> &Tools {
        &self.tools
    }

    fn build(&self, jobs: &[Job]) -> anyhow::Result<Vec<Result<Module, BuildError>>> {
        Ok(jobs.iter().map(&self.compile).collect())
    }

    fn build_helpers(&self, jobs: &[Job]) -> anyhow::Result<Vec<Result<Module, BuildError>>> {
        self.build(jobs)
    }

    fn finish_run(&self) -> BuildTotals {
        BuildTotals::default()
    }

    fn take_reads(&self) -> BTreeSet<FileRead> {
        BTreeSet::new()
    }
}
