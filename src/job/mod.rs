//! A user's own dispatches over shared buffers, which `check` runs. A shader by itself is a job of one.

pub mod asked;
mod binding;
pub mod buffer;
mod constants;
pub mod dispatch;
pub mod program;
mod settings;
pub mod shader;
mod view;

use std::sync::Arc;

use anyhow::Result;

use crate::shader::includes::FileRead;
use crate::shader::whole::Compilation;
use crate::text::nearest;
use asked::file;
use asked::keys::{BufferKeys, Description, Expect, Pair, Place};
use asked::request::{self, Request};
use buffer::{Buffer, Use};
use dispatch::Dispatch;
use settings::Settings;
use shader::Shaders;

pub struct Job {
    pub buffers: Vec<Buffer>,
    pub dispatches: Vec<Dispatch>,
    pub tolerance: f64,
    /// What was said to no effect.
    pub notes: Vec<String>,
}

impl Job {
    pub fn load(request: &Request, compilation: Compilation) -> Result<Self> {
        compilation.reads.insert(FileRead::of(&request.file));
        let mut rng = fastrand::Rng::with_seed(compilation.settings.seed());
        let description = file::describe(request, &compilation.settings.define)?;
        let files = description
            .buffers
            .iter()
            .flatten()
            .flat_map(BufferKeys::files);
        compilation.reads.extend(files.flatten().map(FileRead::of));
        let mut job = Self {
            buffers: Vec::new(),
            dispatches: Vec::new(),
            tolerance: request.tolerance.unwrap_or(request::TOLERANCE),
            notes: Vec::new(),
        };
        job.add_dispatches(request, &description, Shaders::new(compilation))?;

        let mut all =
            (description.buffers).unwrap_or_else(|| binding::make_buffers(&mut job.dispatches[0]));
        for (flag, expect) in [
            (("--any-order", &request.any_order[..]), Expect::AnyOrder),
            (("--any-value", &request.any_value[..]), Expect::Any),
        ] {
            binding::expect(&mut all, &job.dispatches, flag, &expect)?;
        }
        for keys in &all {
            let is_declared =
                binding::is_declared(&keys.name, &description.dispatches, &job.dispatches);
            job.add_buffer(keys, is_declared, request.is_job(), rng.fork())?;
        }
        for (buffer, keys) in job.buffers.iter().zip(all) {
            job.check_source(buffer).map_err(|why| keys.refuse(why))?;
        }
        Ok(job)
    }

    fn add_dispatches(
        &mut self,
        request: &Request,
        description: &Description,
        mut shaders: Shaders,
    ) -> Result<()> {
        let flags = request.set.iter().map(|(name, value)| Pair {
            name: name.clone(),
            value: value.clone(),
            place: Place("--set".into()),
        });
        let buffers = description.buffers.as_deref();
        for keys in &description.dispatches {
            let mut settings = Settings::new(keys.set.iter().cloned().chain(flags.clone()));
            let shader = shaders.get(keys, &mut settings)?;
            let is_buffer = |names: &[String]| {
                binding::has_buffer(names, &keys.bind, buffers.unwrap_or_default())
            };
            let mut dispatch = Dispatch::new(keys, &shader, settings, is_buffer)?;
            for setting in dispatch.settings.left().filter(|it| keys.set.contains(it)) {
                self.notes
                    .push(unused(setting, std::slice::from_ref(&dispatch))?);
            }
            if let Some(buffers) = buffers {
                binding::bind(&mut dispatch, &keys.bind, buffers)?;
            }
            self.dispatches.push(dispatch);
        }
        for flag in flags {
            let mut taken = self.dispatches.iter().flat_map(|it| it.settings.taken());
            if !taken.any(|it| *it == flag) {
                self.notes.push(unused(&flag, &self.dispatches)?);
            }
        }
        Ok(())
    }

    fn add_buffer(
        &mut self,
        keys: &BufferKeys,
        is_declared: bool,
        is_in_job: bool,
        rng: fastrand::Rng,
    ) -> Result<()> {
        let name = &keys.name;
        // Names become files, and some file systems ignore case.
        if self
            .buffers
            .iter()
            .any(|it| it.name.to_lowercase() == name.to_lowercase())
        {
            return Err(keys.refuse("its name differs from another's only in case".into()));
        }
        let used = binding::use_of(self.buffers.len(), &self.dispatches);
        if used.is_none() {
            if !is_declared {
                return Err(keys
                    .place
                    .refuse(format!("no dispatch binds the buffer `{name}`")));
            }
            self.notes
                .push(format!("No dispatch uses the buffer `{name}`."));
        }
        let taken: u64 = self.buffers.iter().map(Buffer::bytes).sum();
        let room = buffer::MAX_BYTES.saturating_sub(taken);
        let used = used.unwrap_or_else(Use::none);
        self.buffers
            .push(Buffer::new(keys, used, is_in_job, room, rng)?);
        Ok(())
    }

    /// The place of the first dispatch that has the same shader as the one at this place.
    pub fn first_alike(&self, place: usize) -> usize {
        let own = &self.dispatches[place].shader;
        let first = self
            .dispatches
            .iter()
            .position(|it| Arc::ptr_eq(&it.shader, own));
        first.unwrap_or(place)
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.buffers.iter().position(|it| it.name == name)
    }

    /// Whether a buffer's expectation can be worked out from the other that it names.
    fn check_source(&self, buffer: &Buffer) -> Result<(), String> {
        let Some((expect, name)) = buffer
            .expect
            .as_ref()
            .and_then(|it| Some((it, it.source()?)))
        else {
            return Ok(());
        };
        let source = self
            .place_of(name)
            .map(|it| &self.buffers[it])
            .ok_or_else(|| {
                let nearest = nearest(name, self.buffers.iter().map(|it| it.name.as_str()));
                format!("`expect`: there is no buffer `{name}`; the nearest is `{nearest}`")
            })?;
        let [own, others] = [buffer, source].map(|it| it.view.scalars().len());
        let lengths = match expect {
            Expect::Sorted(_) if own != 1 || others != 1 => {
                return Err("`sorted` is for elements of one number; `type` can say which".into());
            }
            Expect::Sorted(_) => source.elements..=source.elements,
            Expect::ExclusiveSum(_) => 1..=source.elements + 1,
            _ => 1..=source.elements,
        };
        if own != others {
            return Err(format!(
                "its elements have {own} numbers each, and those of `{name}` have {others}; `type` can make them alike"
            ));
        }
        if !lengths.contains(&buffer.elements) {
            return Err(format!(
                "it has {} elements, which can't be worked out from the {} of `{name}`",
                buffer.elements, source.elements
            ));
        }
        Ok(())
    }
}

/// A note for a setting that nothing took, if the source has the name. A compiler drops what a shader doesn't use.
fn unused(Pair { name, place, .. }: &Pair, dispatches: &[Dispatch]) -> Result<String> {
    let last = name.rsplit('.').next().unwrap_or(name);
    if dispatches
        .iter()
        .any(|it| it.shader.whole.names.contains(last))
    {
        return Ok(format!(
            "`{name}` is no constant that the shader uses ({}).",
            place.0
        ));
    }
    let known = dispatches.iter().flat_map(|it| &it.settings.settable);
    let why = match nearest(name, known.map(String::as_str).filter(|it| !it.is_empty())) {
        "" => format!("the shader has no constant `{name}`, nor any other"),
        nearest => format!("the shader has no constant `{name}`; the nearest is `{nearest}`"),
    };
    Err(place.refuse(why))
}
