//! A job as the steps of a program.

use super::Job;
use super::asked::keys::Fill;
use super::buffer::Buffer;
use super::dispatch::{Binding, Constants, Dispatch};
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::{Address, Descriptor, Layout, PipelineId, Step};

fn uniforms_name(dispatch: usize, binding: usize) -> BufferName {
    format!("uniforms.{dispatch}.{binding}").into()
}

pub fn layout(dispatch: &Dispatch) -> Layout {
    let descriptors = dispatch.bindings.iter().map(|binding| match binding {
        Binding::Buffer(descriptor, _) => *descriptor,
        Binding::Uniforms(_) => Descriptor::Uniform,
    });
    Layout {
        bindings: descriptors.collect(),
        constant_bytes: 4 * dispatch.push_constants.words.len() as u32,
    }
}

/// Makes a buffer of this name what one of the job's starts as.
pub fn load(buffer: &Buffer, name: BufferName) -> Step {
    match buffer.fill {
        Fill::Zero => Step::fill(&name, buffer.bytes(), 0),
        _ => Step::Write {
            buffer: name,
            bytes: bytemuck::cast_slice(&buffer.start).into(),
        },
    }
}

impl Job {
    /// Each block of uniforms, with its dispatch.
    fn uniforms(&self) -> impl Iterator<Item = (BufferName, &Constants, &Dispatch)> {
        self.dispatches
            .iter()
            .enumerate()
            .flat_map(|(index, dispatch)| {
                let bindings = dispatch.bindings.iter().enumerate();
                bindings.filter_map(move |(number, binding)| match binding {
                    Binding::Uniforms(block) => {
                        Some((uniforms_name(index, number), block, dispatch))
                    }
                    Binding::Buffer(..) => None,
                })
            })
    }

    /// The job's own come first, in its order.
    pub fn program_buffers(&self) -> Buffers {
        let own = self
            .buffers
            .iter()
            .map(|it| (it.name_in_program(), it.bytes()));
        // A driver may load a uniform block's last vector whole.
        let sized = |block: &Constants| (4 * block.words.len() as u64).max(1).next_multiple_of(16);
        let uniforms = self.uniforms().map(|(name, block, _)| (name, sized(block)));
        (own.chain(uniforms)).fold(Buffers::default(), |all, (name, bytes)| {
            all.with_users(name, bytes)
        })
    }

    fn addresses(&self, block: &Constants, dispatch: &Dispatch) -> Vec<Address> {
        let each = block.addresses.iter().map(|&(word, need)| Address {
            word,
            of: self.buffers[dispatch.buffers[need]].name_in_program(),
        });
        each.collect()
    }

    /// Gives every buffer what it starts with.
    pub fn setup(&self) -> Vec<Step> {
        let mut steps: Vec<_> = self
            .buffers
            .iter()
            .map(|it| load(it, it.name_in_program()))
            .collect();
        let mut addresses = Vec::new();
        for (name, block, dispatch) in self.uniforms().filter(|it| !it.1.words.is_empty()) {
            let each = self.addresses(block, dispatch).into_iter();
            addresses.extend(each.map(|address| Step::WriteAddress {
                buffer: name.clone(),
                address,
            }));
            steps.push(Step::Write {
                buffer: name,
                bytes: bytemuck::cast_slice(&block.words).into(),
            });
        }
        steps.push(Step::Barrier);
        steps.extend(addresses);
        steps
    }

    pub fn step(&self, index: usize, pipeline: PipelineId) -> Step {
        let dispatch = &self.dispatches[index];
        let bindings =
            dispatch
                .bindings
                .iter()
                .enumerate()
                .map(|(number, binding)| match binding {
                    Binding::Buffer(_, need) => {
                        self.buffers[dispatch.buffers[*need]].name_in_program()
                    }
                    Binding::Uniforms(_) => uniforms_name(index, number),
                });
        Step::Dispatch {
            pipeline,
            bindings: bindings.collect(),
            constants: dispatch.push_constants.words.clone(),
            addresses: self.addresses(&dispatch.push_constants, dispatch),
            groups: dispatch.groups,
        }
    }

    /// As many dispatches as there are pipelines, with barriers between them.
    pub fn steps(&self, pipelines: &[PipelineId]) -> Vec<Step> {
        let mut steps = Vec::new();
        for (index, &pipeline) in pipelines.iter().enumerate() {
            // One for shaders doesn't cover uniforms.
            let mut bindings = self.dispatches[index].bindings.iter();
            let barrier =
                match bindings.any(|it| matches!(it, Binding::Buffer(Descriptor::Uniform, _))) {
                    true => Step::Barrier,
                    false => Step::ShaderBarrier,
                };
            steps.extend((index > 0).then_some(barrier));
            steps.push(self.step(index, pipeline));
        }
        steps
    }
}
