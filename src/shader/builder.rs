//! Builds jobs on all cores, from the cache or a shared front end where it can.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use rayon::prelude::*;

use tracing::info_span;

use super::cache::Cache;
use super::hash::{hashed_module, sha256};
use super::includes::FileRead;
use super::job::Job;
use super::names::Sources;
use super::toolchain::{Toolchain, Tools};
use super::worker::{Output, Stage};
use super::{inspect, resources, spirv};
use crate::model::axes::values::Compiler;
use crate::model::outcome::notice::Notices;
use crate::model::program::build::{BuildError, BuildStats, BuildTotals, Module};
use crate::model::settings::Settings;

/// Front-end results are kept up to this many words, and then forgotten.
const KEPT_WORDS: usize = 16 << 20;

/// What a front end gave and what it read, which several jobs may share.
type Compiled = Arc<(Output, Vec<FileRead>)>;
type Legal = Result<Compiled, BuildError>;

pub trait Build: Sync {
    fn tools(&self) -> &Tools;

    /// The modules, in the order of the jobs. The outer error is a stop.
    fn build(&self, jobs: &[Job]) -> anyhow::Result<Vec<Result<Module, BuildError>>>;

    /// The same for the harness's own kernels, which count in no total.
    fn build_helpers(&self, jobs: &[Job]) -> anyhow::Result<Vec<Result<Module, BuildError>>>;

    /// One of those, without which nothing runs.
    fn build_helper(&self, job: &Job) -> anyhow::Result<Module> {
        let module = self.build_helpers(std::slice::from_ref(job))?.remove(0);
        module.map_err(|error| anyhow::anyhow!("can't build the {} kernel: {error}", job.label))
    }

    /// Ends the workers, and says what [`Self::build`] has built since the last call.
    fn finish_run(&self) -> BuildTotals;

    /// The user's files that builds have looked for since the last call, beside the kernels.
    fn take_reads(&self) -> BTreeSet<FileRead>;
}

pub struct Builder {
    pub toolchain: Toolchain,
    cache: Option<Cache>,
    reuse: bool,
    /// Only whole, successful results go in, and none is ever changed.
    kept: Mutex<HashMap<String, Compiled>>,
    reads: Mutex<BTreeSet<FileRead>>,
    totals: Mutex<BuildTotals>,
}

impl Build for Builder {
    fn tools(&self) -> &Tools {
        &self.toolchain.tools
    }

    fn build(&self, jobs: &[Job]) -> anyhow::Result<Vec<Result<Module, BuildError>>> {
        let start = Instant::now();
        let keys = self.front_keys(jobs);
        // Jobs that share a front end go to one thread, so that no core waits for another.
        let mut families = BTreeMap::<_, Vec<usize>>::new();
        for (index, key) in keys.iter().enumerate() {
            families
                .entry((key, if self.reuse { 0 } else { index }))
                .or_default()
                .push(index);
        }
        // The largest first, so that the last to finish is a small one.
        let mut families: Vec<_> = families.into_values().collect();
        families.sort_by_key(|family| std::cmp::Reverse(jobs[family[0]].weight));
        let mut built: Vec<_> = (families.into_iter().par_bridge())
            .flat_map_iter(|family| {
                let (mut shared, keys) = (None, &keys);
                family.into_iter().map(move |index| {
                    (
                        index,
                        self.build_one(&jobs[index], &keys[index], &mut shared),
                    )
                })
            })
            .collect();
        built.sort_by_key(|&(index, _)| index);

        let mut totals = self.totals.lock();
        for module in built.iter().flat_map(|(_, module)| module) {
            totals.kernels += 1;
            if module.stats.cached {
                totals.from_cache += 1;
            } else if !module.stats.front_end_shared {
                totals.front_end_runs += 1;
            }
        }
        totals.seconds += start.elapsed().as_secs_f64();
        if let Some(cache) = &self.cache {
            cache.trim();
        }
        self.toolchain.workers.stop.check()?;
        Ok(built.into_iter().map(|(_, module)| module).collect())
    }

    fn build_helpers(&self, jobs: &[Job]) -> anyhow::Result<Vec<Result<Module, BuildError>>> {
        let keyed = jobs.par_iter().zip(self.front_keys(jobs));
        let modules = keyed.map(|(job, key)| self.build_one(job, &key, &mut None));
        let modules = modules.collect();
        self.toolchain.workers.stop.check()?;
        Ok(modules)
    }

    fn finish_run(&self) -> BuildTotals {
        self.toolchain.workers.end_idle();
        std::mem::take(&mut self.totals.lock())
    }

    fn take_reads(&self) -> BTreeSet<FileRead> {
        std::mem::take(&mut self.reads.lock())
    }
}

impl Builder {
    pub fn new(
        toolchain: Toolchain,
        settings: &Settings,
        notices: &Notices,
    ) -> anyhow::Result<Self> {
        if let Err(problem) = &toolchain.tools.spirv_tools {
            anyhow::bail!("{problem}");
        }
        let cache = Cache::for_user(notices).filter(|_| !settings.no_cache);
        Ok(Self {
            toolchain,
            cache,
            reuse: !settings.no_reuse,
            kept: Mutex::default(),
            reads: Mutex::default(),
            totals: Mutex::default(),
        })
    }

    /// For each job, a hash of all that its front end is given.
    fn front_keys(&self, jobs: &[Job]) -> Vec<String> {
        let mut digests = HashMap::<*const Sources, String>::new();
        let mut fingerprints = HashMap::new();
        let key = |job: &Job| {
            let front = &job.source;
            let sources = digests
                .entry(Arc::as_ptr(&front.sources))
                .or_insert_with(|| {
                    sha256(
                        front
                            .sources
                            .iter()
                            .map(|(name, text)| format!("{name}\0{text}\0"))
                            .collect::<String>(),
                    )
                });
            let tools = fingerprints
                .entry(front.compiler)
                .or_insert_with(|| self.toolchain.fingerprint(front.compiler));
            sha256(format!(
                "{sources} {tools} {:?}",
                (
                    front.compiler,
                    &front.entry,
                    &front.defines,
                    &front.dialect,
                    front.debug_info,
                    &front.kernel
                )
            ))
        };
        jobs.iter().map(key).collect()
    }

    fn build_one(
        &self,
        job: &Job,
        front_key: &str,
        shared: &mut Option<Legal>,
    ) -> Result<Module, BuildError> {
        let key = sha256(format!("{front_key} {:?}", job.finish));
        // slangc doesn't say where it looked in vain, so a new file there would go unnoticed.
        let can_keep = job.source.compiler != Compiler::Slang || job.source.kernel.is_none();
        let cache = self.cache.as_ref().filter(|_| can_keep);
        if let Some(cache) = cache {
            let _span = info_span!("cache", case = job.label).entered();
            if let Some((module, reads)) = cache.get(&key) {
                self.reads.lock().extend(reads);
                return Ok(module);
            }
        }
        if shared.is_none() && self.reuse && can_keep {
            let kept = self.kept.lock().get(front_key).cloned();
            *shared = kept
                .filter(|kept| kept.1.iter().all(FileRead::is_current))
                .map(Ok);
        }
        let front_end_shared = shared.is_some();
        let legal = shared
            .get_or_insert_with(|| self.front_end(job, front_key))
            .clone()?;
        let (legal, reads) = &*legal;
        self.reads.lock().extend(reads.iter().cloned());
        let mut module = self.finish(job, legal)?;
        if let Some(cache) = cache {
            cache.put(&key, &module, reads);
        }
        module.stats.front_end_shared = front_end_shared;
        Ok(module)
    }

    fn front_end(&self, job: &Job, key: &str) -> Legal {
        let _span = info_span!("front end", case = job.label).entered();
        let stage = Stage::FrontEnd(job.source.clone());
        let (output, reads) = self.toolchain.workers.run_reading(&stage)?;
        self.reads.lock().extend(reads.iter().cloned());
        let legal = Arc::new((output?, reads));
        let mut kept = self.kept.lock();
        if kept
            .values()
            .map(|legal| legal.0.words.len())
            .sum::<usize>()
            > KEPT_WORDS
        {
            kept.clear();
        }
        kept.insert(key.to_owned(), Arc::clone(&legal));
        Ok(legal)
    }

    /// Optimizes a front end's module, and checks what comes out.
    fn finish(&self, job: &Job, legal: &Output) -> Result<Module, BuildError> {
        let workers = &self.toolchain.workers;
        let optimized = info_span!("optimize", case = job.label)
            .in_scope(|| workers.run(&Stage::Optimize(legal.words.clone(), job.finish)))?;
        let foreign = resources::foreign(&optimized.words, &legal.words);
        if job.source.kernel.is_some() && !foreign.is_empty() {
            return Err(BuildError::ForeignResources(foreign));
        }
        let validated = info_span!("validate SPIR-V", case = job.label)
            .in_scope(|| workers.run(&Stage::Validate(optimized.words.clone(), false)))?;
        if let Some(how) =
            inspect::broken_promise(&optimized.words, job.promise.of(job.source.compiler))
        {
            return Err(BuildError::Tool(how));
        }
        let stats = BuildStats {
            front_end_ms: legal.ms,
            optimize_ms: optimized.ms,
            validate_ms: validated.ms,
            before: spirv::size(&legal.words),
            after: spirv::size(&optimized.words),
            ..BuildStats::default()
        };
        let keeps = job.finish.keeps_front_end && job.finish.optimize;
        Ok(Module {
            front_end: keeps.then(|| spirv::edit(&legal.words, &job.finish).into()),
            ..hashed_module(optimized.words, stats)
        })
    }
}
