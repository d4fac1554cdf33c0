//! One dispatch of a job, and what its shader takes of the host.

use std::sync::Arc;

use anyhow::Result;

use super::asked::keys::{DispatchKeys, NumberType, Place};
use super::constants::{self, AddressMember};
use super::settings::Settings;
use super::shader::Shader;
use super::view::View;
use crate::model::program::Descriptor;
use crate::model::shape::Shape;
use crate::simulate::interface::{Kind, Resource, Usage};

/// After an append buffer's name, for its counter's.
pub const COUNTER: &str = "_counter";
const MAX_INVOCATIONS: u64 = 1 << 26;
const MAX_GROUPS: u64 = 1 << 24;
const MAX_PUSH_BYTES: u32 = 256;
/// What a device has to offer is a quarter of it.
const MAX_UNIFORM_BYTES: u32 = 1 << 16;

/// A buffer that a dispatch needs.
pub struct Need {
    /// What it may be called, from the best.
    pub names: Vec<String>,
    pub view: View,
    pub usage: Usage,
}

/// The words of a block, and the places among the needs of the buffers whose addresses go into it.
#[derive(Default)]
pub struct Constants {
    pub words: Vec<u32>,
    pub addresses: Vec<(u32, usize)>,
}

pub enum Binding {
    /// Its place among the needs.
    Buffer(Descriptor, usize),
    Uniforms(Constants),
}

pub struct Dispatch {
    pub place: Place,
    pub shader: Arc<Shader>,
    pub groups: [u32; 3],
    pub bindings: Vec<Binding>,
    pub push_constants: Constants,
    pub needs: Vec<Need>,
    /// For each need, its place among the job's buffers, once they are bound.
    pub buffers: Vec<usize>,
    pub settings: Settings,
}

/// A buffer goes by its variable, its one member, its block, its binding, or its register.
fn names_of(resource: &Resource) -> Vec<String> {
    let members = match &resource.shape {
        Shape::Struct(members) => Vec::from_iter(members.iter().map(|it| it.name.clone())),
        _ => Vec::new(),
    };
    // DXC and Slang make up a name for an append buffer's counter, and for an entry point's parameters.
    let own = match resource
        .name
        .strip_prefix("counter.var.")
        .or(resource.name.strip_suffix(".counter"))
    {
        Some(buffer) => format!("{buffer}{COUNTER}"),
        None => resource.name.clone(),
    };
    let mut names = vec![own.trim_start_matches("entryPointParams.").to_owned(), own];
    names.extend(members.first().filter(|_| members.len() == 1).cloned());
    names.push(resource.block_name.clone());
    names.extend(
        members
            .last()
            .filter(|_| resource.kind == Kind::Storage)
            .cloned(),
    );
    let Resource { set, binding, .. } = resource;
    names.extend([format!("{set}.{binding}"), binding.to_string()]);
    let register = match (resource.kind, resource.is_read_only) {
        (Kind::Storage, true) => 't',
        (Kind::Storage, false) => 'u',
        _ => 'b',
    };
    names.push(format!("{register}{binding}"));
    names.retain(|it| !it.is_empty());
    names
}

impl Need {
    /// For the resources that share a binding.
    fn of_binding(all: &[&Resource]) -> Self {
        let mut usage = Usage::default();
        all.iter().for_each(|it| usage.add(&it.usage));
        // A second view is mostly there for wide accesses.
        let view = all
            .iter()
            .map(|it| View::of(&it.shape))
            .min_by_key(|it| it.stride);
        Self {
            names: all.iter().copied().flat_map(names_of).collect(),
            view: view.unwrap_or(View::of_numbers(NumberType::U32)),
            usage,
        }
    }

    /// `anywhere` is all that its shader does at any address.
    fn of_address(member: AddressMember, anywhere: &Usage) -> Self {
        let AddressMember {
            path,
            shape,
            mut usage,
            ..
        } = member;
        usage.may_be_written = anywhere.writes();
        usage.has_rounded = anywhere.has_rounded;
        let starts = path.rmatch_indices('.').map(|(dot, _)| dot + 1);
        let mut view = shape
            .as_ref()
            .map_or(View::of_numbers(NumberType::U32), View::of);
        // A shader may step past what an address points to.
        view.declared = None;
        Self {
            names: starts.chain([0]).map(|at| path[at..].into()).collect(),
            view,
            usage,
        }
    }
}

impl Dispatch {
    /// `is_buffer` says whether the job has a buffer for a uniform block of these names.
    pub fn new(
        keys: &DispatchKeys,
        shader: &Arc<Shader>,
        settings: Settings,
        is_buffer: impl Fn(&[String]) -> bool,
    ) -> Result<Self> {
        let mut dispatch = Self {
            place: keys.place.clone(),
            shader: Arc::clone(shader),
            groups: keys.groups,
            bindings: Vec::new(),
            push_constants: Constants::default(),
            needs: Vec::new(),
            buffers: Vec::new(),
            settings,
        };
        dispatch.check_size()?;
        let resources = &shader.interface.resources;
        let mut missing = Vec::new();
        for sharers in &shader.bindings {
            let all: Vec<_> = sharers.iter().map(|&it| &resources[it]).collect();
            let need = Need::of_binding(&all);
            let binding = match all[0].kind {
                Kind::Uniform if is_buffer(&need.names) => {
                    Binding::Buffer(Descriptor::Uniform, dispatch.add(need))
                }
                Kind::Uniform => {
                    Binding::Uniforms(dispatch.fill(all[0], MAX_UNIFORM_BYTES, &mut missing)?)
                }
                _ => Binding::Buffer(Descriptor::Storage, dispatch.add(need)),
            };
            dispatch.bindings.push(binding);
        }
        if let Some(pushed) = resources.iter().find(|it| it.kind == Kind::PushConstants) {
            dispatch.push_constants = dispatch.fill(pushed, MAX_PUSH_BYTES, &mut missing)?;
        }
        let is_complete = dispatch.settings.check_missing(&missing);
        is_complete.map_err(|why| keys.place.refuse(why))?;
        Ok(dispatch)
    }

    pub fn invocations(&self) -> u64 {
        let groups = self.groups.into_iter().map(u64::from);
        groups.fold(self.shader.invocations().into(), u64::saturating_mul)
    }

    fn check_size(&self) -> Result<()> {
        let invocations = self.invocations();
        let groups = invocations / u64::from(self.shader.invocations());
        if invocations > MAX_INVOCATIONS || groups > MAX_GROUPS {
            let [x, y, z] = self.groups;
            return Err(self.place.refuse(format!(
                "`groups` of {x},{y},{z}, with {} invocations each, are past the limit of 2^{} invocations and 2^{} workgroups in a dispatch",
                self.shader.invocations(), MAX_INVOCATIONS.ilog2(), MAX_GROUPS.ilog2()
            )));
        }
        Ok(())
    }

    /// Returns its place.
    fn add(&mut self, need: Need) -> usize {
        self.needs.push(need);
        self.needs.len() - 1
    }

    fn fill(
        &mut self,
        resource: &Resource,
        limit: u32,
        missing: &mut Vec<String>,
    ) -> Result<Constants> {
        let bytes = resource.shape.bytes();
        if bytes > limit {
            let name = &names_of(resource)[0];
            let why = format!("the block `{name}` has {bytes} bytes, and `check` takes {limit}");
            return Err(self.place.refuse(why));
        }
        let block = constants::fill(resource, &mut self.settings)?;
        missing.extend(block.missing);
        let anywhere = self.shader.interface.at_addresses.clone();
        let addresses = block.addresses.into_iter();
        let addresses =
            addresses.map(|it| (it.offset / 4, self.add(Need::of_address(it, &anywhere))));
        Ok(Constants {
            words: block.words,
            addresses: addresses.collect(),
        })
    }
}
