//! The pipelines that are made from one module.

use std::sync::Arc;

use super::device::Context;
use crate::model::device::Kind;
use crate::model::device::limits::Limits;
use crate::model::program::PipelineId;
use crate::model::program::build::{Module, Shader};
use crate::model::trial::Trial;
use crate::shader::spirv;

#[derive(Clone, Copy)]
pub enum Twin {
    /// The one that is timed.
    Plain,
    /// The module as it was built. Its hooks let it tell its lanes, and withhold totals.
    Hooked,
    /// The same, in which the driver must preserve infinities.
    Preserving,
}

impl Twin {
    pub fn for_trial(trial: &Trial) -> Self {
        match (trial.has_infinities(), trial.withhold) {
            (true, _) => Self::Preserving,
            (false, Some(_)) => Self::Hooked,
            (false, None) => Self::Plain,
        }
    }

    pub fn register(
        self,
        context: &mut Context,
        name: &str,
        shader: &Shader,
        subgroup: u32,
    ) -> PipelineId {
        let built = &shader.body.words;
        let words = match self {
            Self::Plain if drops_hooks(shader, subgroup, context.limits) => {
                spirv::with_switches_off(built).into()
            }
            Self::Plain | Self::Hooked => Arc::clone(built),
            Self::Preserving => spirv::preserving_infinities(built).into(),
        };
        let module = Module {
            words,
            ..shader.body.clone()
        };
        context.register(name, &shader.with_body(module), subgroup)
    }
}

/// Whether the plain twin has no hooks, and so is the code that an export has. They change the time of
/// a whole buffer's short scan by up to 4% on an H200. A pipeline keeps them if it has to tell its own
/// width, and on a CPU, which takes long to compile a second one.
fn drops_hooks(shader: &Shader, subgroup: u32, limits: &Limits) -> bool {
    let size = limits.required_size(subgroup, shader.workgroup);
    shader.has_hooks && limits.kind != Kind::Cpu && matches!(size, Ok(Some(_)))
}

/// Each twin of a kernel's shaders. The first two may be the same pipelines.
#[derive(Default)]
pub struct Twins {
    pub plain: Vec<PipelineId>,
    pub hooked: Vec<PipelineId>,
    /// Empty where no trial needs them, or the device can't run them.
    pub preserving: Vec<PipelineId>,
}

impl Twins {
    pub fn register(
        context: &mut Context,
        name: &str,
        shaders: &[Shader],
        subgroup: u32,
        preserves: bool,
    ) -> Self {
        let mut twins = Self::default();
        for shader in shaders {
            let is_twice = drops_hooks(shader, subgroup, context.limits);
            let mut register = |twin: Twin| twin.register(context, name, shader, subgroup);
            let plain = register(Twin::Plain);
            twins.plain.push(plain);
            twins.hooked.push(if is_twice {
                register(Twin::Hooked)
            } else {
                plain
            });
            twins
                .preserving
                .extend(preserves.then(|| register(Twin::Preserving)));
        }
        twins
    }

    pub fn of(&self, twin: Twin) -> &[PipelineId] {
        match twin {
            Twin::Plain => &self.plain,
            Twin::Hooked => &self.hooked,
            Twin::Preserving => &self.preserving,
        }
    }

    /// The pipelines besides those that are timed.
    pub fn untimed(&self) -> impl Iterator<Item = PipelineId> {
        let hooked = self.hooked.iter().filter(|it| !self.plain.contains(it));
        hooked.chain(&self.preserving).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = PipelineId> {
        self.untimed().chain(self.plain.iter().copied())
    }
}
