//! A user's own dispatches over shared buffers, which `check` runs. A shader by itself is a job of one.

mod binding;
pub mod buffer;
mod constants;
pub mod dispatch;
mod file;
pub mod program;
pub mod request;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use anyhow::Result;

use crate::model::program::finding::GaveUp;
use crate::shader::includes::FileRead;
use crate::shader::whole::Compilation;
use crate::text::{listed, nearest};
use buffer::{Buffer, Expect, Fill};
use dispatch::{Dispatch, Shaders};
pub use file::Place;
use file::{BufferKeys, Pair};
use request::Request;

/// The most steps of one lane in one run of a job.
pub const MAX_STEPS: u64 = 20_000_000_000;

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
        let seed = compilation.settings.seed();
        let description = file::describe(request, &compilation.settings.define)?;
        let flags = request.set.iter().map(|(name, value)| Pair {
            name: name.clone(),
            value: value.clone(),
            place: Place("--set".into()),
        });
        let flags: Vec<_> = flags.collect();

        let mut shaders = Shaders::new(compilation);
        let (mut dispatches, mut notes) = (Vec::new(), Vec::new());
        for keys in &description.dispatches {
            let buffers = description.buffers.as_deref();
            let is_buffer = |names: &[String]| {
                binding::has_buffer(names, &keys.bind, buffers.unwrap_or_default())
            };
            let mut dispatch =
                shaders.dispatch(keys, &[&keys.set[..], &flags].concat(), is_buffer)?;
            let own = dispatch.took.drain(..keys.set.len()).collect::<Vec<_>>();
            for (setting, _) in keys.set.iter().zip(own).filter(|(_, took)| !took) {
                notes.push(unused(setting, std::slice::from_ref(&dispatch))?);
            }
            if let Some(buffers) = buffers {
                binding::bind(&mut dispatch, &keys.bind, buffers)?;
            }
            dispatches.push(dispatch);
        }
        for (index, setting) in flags.iter().enumerate() {
            if dispatches.iter().all(|it| !it.took[index]) {
                notes.push(unused(setting, &dispatches)?);
            }
        }

        let is_in_job = description.buffers.is_some();
        let mut all_keys =
            (description.buffers).unwrap_or_else(|| binding::make_buffers(&mut dispatches[0]));
        expect(
            &mut all_keys,
            &dispatches,
            "--any-order",
            &request.any_order,
            Expect::AnyOrder,
        )?;
        expect(
            &mut all_keys,
            &dispatches,
            "--any-value",
            &request.any_value,
            Expect::Any,
        )?;
        let places: Vec<_> = all_keys.iter().map(|it| it.place.clone()).collect();
        let (mut buffers, mut room) = (Vec::new(), buffer::MAX_BYTES);
        let mut names = HashSet::new();
        for (place, keys) in all_keys.into_iter().enumerate() {
            for path in keys.files() {
                shaders.compilation.reads.insert(FileRead::of(path));
            }
            if !names.insert(keys.name.to_lowercase()) {
                return Err(keys.place.refuse(format!(
                    "`{}` differs from another buffer only in its case",
                    keys.name
                )));
            }
            let used = binding::use_of(place, &dispatches).ok_or_else(|| {
                keys.place.refuse(format!(
                    "no dispatch binds the buffer `{}`, or uses what it is bound to",
                    keys.name
                ))
            })?;
            let rng = &mut fastrand::Rng::with_seed(
                seed.wrapping_mul(1 << 16).wrapping_add(place as u64),
            );
            let buffer = Buffer::new(keys, used, is_in_job, room, rng)?;
            room -= buffer.bytes().min(room);
            buffers.push(buffer);
        }
        let job = Self {
            buffers,
            dispatches,
            tolerance: request.tolerance.unwrap_or(request::TOLERANCE),
            notes,
        };
        for (buffer, place) in job.buffers.iter().zip(places) {
            job.check_source(buffer)
                .map_err(|why| place.refuse(format!("buffer `{}`: {why}", buffer.name)))?;
        }
        Ok(job)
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

impl BufferKeys {
    fn files(&self) -> impl Iterator<Item = &std::path::Path> {
        let fill = match &self.fill {
            Some(Fill::File(path)) => Some(path.as_path()),
            _ => None,
        };
        let expect = match &self.expect {
            Some(Expect::File(path)) => Some(path.as_path()),
            _ => None,
        };
        fill.into_iter().chain(expect)
    }
}

/// A note for a setting that nothing took, if the source has the name. A compiler drops what a shader doesn't use.
fn unused(Pair { name, place, .. }: &Pair, dispatches: &[Dispatch]) -> Result<String> {
    let last = name.rsplit('.').next().unwrap_or(name);
    if dispatches
        .iter()
        .any(|it| it.shader.whole.names.contains(last))
        && !last.starts_with(|it: char| it.is_ascii_digit())
    {
        return Ok(format!(
            "`{name}` is set, but is no constant that the shader uses."
        ));
    }
    let known = dispatches
        .iter()
        .flat_map(|it| &it.settable)
        .filter(|it| !it.is_empty());
    Err(
        place.refuse(match nearest(name, known.map(String::as_str)) {
            "" => format!("the shader has no constant `{name}`, nor any other"),
            nearest => format!("the shader has no constant `{name}`; the nearest is `{nearest}`"),
        }),
    )
}

/// A flag may name a buffer as the job or a shader does.
fn expect(
    buffers: &mut [BufferKeys],
    dispatches: &[Dispatch],
    flag: &str,
    names: &[String],
    expect: Expect,
) -> Result<()> {
    for name in names.iter().map(|it| it.trim()) {
        let mut bound = dispatches
            .iter()
            .flat_map(|it| it.needs.iter().zip(&it.buffers));
        let place = (buffers.iter().position(|it| it.name == name)).or_else(|| {
            bound
                .find(|(need, _)| need.names.iter().any(|it| it == name))
                .map(|it| *it.1)
        });
        let Some(place) = place else {
            let all: Vec<_> = buffers.iter().map(|it| format!("`{}`", it.name)).collect();
            return Err(Place(flag.into()).refuse(format!(
                "there is no buffer `{name}`; the buffers are {}",
                listed(&all)
            )));
        };
        buffers[place].expect = Some(expect.clone());
    }
    Ok(())
}

/// Why the simulator can't answer for a shader. What is past a limit is bad input.
pub fn refusal(place: &Place, why: &GaveUp) -> anyhow::Error {
    match why {
        GaveUp::Unknown(_) => anyhow::anyhow!("{}: {why}, so nothing was checked", place.0),
        GaveUp::TooLong => place.refuse(format!(
            "it takes more than the limit of {MAX_STEPS:e} steps, summed over its lanes; check fewer workgroups or shorter loops"
        )),
        GaveUp::TooLarge | GaveUp::TooManyElements => place.refuse(
            "it takes more than the simulator's limit on memory; check smaller arrays or a smaller dispatch",
        ),
        GaveUp::Workgroup(_) => place.refuse(why),
    }
}
