//! One dispatch of a job: its shader, compiled and specialized, and what that takes of the host.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::buffer::{NumberType, View};
use super::constants::{self, Block, Refusal};
use super::file::{DispatchKeys, Pair, Place};
use crate::model::axes::values::Compiler;
use crate::model::program::Descriptor;
use crate::model::shape::Shape;
use crate::shader::whole::{Compilation, Origin, Wanted, Whole, is_wgsl, rewrite};
use crate::simulate;
use crate::simulate::interface::{Interface, Kind, Resource, Usage};
use crate::text::{listed, nearest};

pub const MAX_INVOCATIONS: u64 = 1 << 26;
const MAX_GROUPS: u64 = 1 << 24;
const MAX_BINDINGS: usize = 32;
const MAX_PUSH_WORDS: usize = 64;

pub struct Shader {
    pub path: PathBuf,
    /// With its bindings from 0 in set 0.
    pub whole: Whole,
    pub interface: Interface,
    /// For each binding, the places of the resources that share it.
    bindings: Vec<Vec<usize>>,
}

/// The shaders of a job, each of which is compiled once.
pub struct Shaders<'a> {
    pub compilation: Compilation<'a>,
    compiled: Vec<(Wanted, Whole)>,
    specialized: HashMap<Vec<u32>, Arc<Shader>>,
}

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
    /// Those that it took, by name.
    pub settings: Vec<(String, String)>,
    /// For each that it was given, whether it took it.
    pub took: Vec<bool>,
    /// What could be set.
    pub settable: Vec<String>,
}

impl<'a> Shaders<'a> {
    pub fn new(compilation: Compilation<'a>) -> Self {
        Self {
            compilation,
            compiled: Vec::new(),
            specialized: HashMap::new(),
        }
    }

    fn compile(&mut self, keys: &DispatchKeys, settings: &[Pair]) -> Result<Whole> {
        let defines = keys.define.iter().filter_map(|it| it.split_once('='));
        // A later one goes over an earlier.
        let defines = indexmap::IndexMap::<_, _>::from_iter(defines);
        let numbers = settings.iter().filter(|_| is_wgsl(&keys.shader));
        let wanted = Wanted {
            path: keys.shader.clone(),
            entry_point: keys.entry.clone(),
            defines: Vec::from_iter(
                defines
                    .into_iter()
                    .map(|(name, value)| (name.into(), value.into())),
            ),
            numbers: Vec::from_iter(
                numbers.filter_map(|it| Some((it.name.clone(), constants::number(&it.value)?))),
            ),
        };
        if let Some((_, whole)) = self.compiled.iter().find(|(known, _)| *known == wanted) {
            return Ok(whole.clone());
        }
        let whole = self.compilation.compile(&wanted)?;
        self.compiled.push((wanted, whole.clone()));
        Ok(whole)
    }

    /// `is_buffer` says whether the job has a buffer for a uniform block of these names.
    pub fn dispatch(
        &mut self,
        keys: &DispatchKeys,
        settings: &[Pair],
        is_buffer: impl Fn(&[String]) -> bool,
    ) -> Result<Dispatch> {
        let mut whole = self.compile(keys, settings)?;
        let mut took: Vec<_> = settings
            .iter()
            .map(|it| whole.overrides.contains(&it.name))
            .collect();
        let all = rewrite::spec_constants(&whole.words);
        let mut values = Vec::new();
        for (setting, took) in settings.iter().zip(&mut took) {
            let is_named = |it: &&rewrite::SpecConstant| {
                it.name.as_ref() == Some(&setting.name) || it.number.to_string() == setting.name
            };
            for constant in all.iter().filter(is_named) {
                let bits = constants::parse(&setting.value, constant.scalar);
                values.push((
                    constant,
                    bits.map_err(|why| setting.place.refuse(format!("`{}`: {why}", setting.name)))?,
                ));
                *took = true;
            }
        }
        whole.words = rewrite::specialized(&whole.words, &values);
        let shader = match self.specialized.get(&whole.words) {
            Some(known) => Arc::clone(known),
            None => {
                if !values.is_empty() {
                    (self.compilation).validate(
                        &keys.shader,
                        &whole.words,
                        whole.has_scalar_layout,
                    )?;
                }
                let shader = Arc::new(Shader::new(keys, whole.clone())?);
                self.specialized.insert(whole.words, Arc::clone(&shader));
                shader
            }
        };
        let mut dispatch = Dispatch {
            place: keys.place.clone(),
            shader,
            groups: keys.groups,
            bindings: Vec::new(),
            push_constants: Constants::default(),
            needs: Vec::new(),
            buffers: Vec::new(),
            settings: Vec::new(),
            took,
            settable: all.into_iter().filter_map(|it| it.name).collect(),
        };
        dispatch.check_size()?;
        dispatch.supply(settings, is_buffer)?;
        let taken = settings
            .iter()
            .zip(&dispatch.took)
            .filter(|(_, took)| **took);
        dispatch.settings = taken
            .map(|(it, _)| (it.name.clone(), it.value.clone()))
            .collect();
        Ok(dispatch)
    }
}

impl Shader {
    fn new(keys: &DispatchKeys, mut whole: Whole) -> Result<Self> {
        let place = Place(format!("shader {}", keys.shader.display()));
        let interface =
            simulate::interface(&whole.words).map_err(|why| super::refusal(&place, &why))?;
        if !interface.others.is_empty() {
            return Err(place.refuse(format!(
                "it uses {}, and `check` supplies only single buffers and constants",
                listed(&interface.others)
            )));
        }
        // In HLSL, t0, u0 and b0 are three registers, though each comes out as binding 0.
        let has_registers = matches!(whole.origin, Origin::Compiler(it) if it != Compiler::Glsl);
        let mut slots = indexmap::IndexMap::<_, Vec<usize>>::new();
        let all = interface.resources.iter().enumerate();
        for (index, it) in all.filter(|(_, it)| it.kind != Kind::PushConstants) {
            let class = (it.kind == Kind::Uniform, has_registers && it.is_read_only);
            slots
                .entry((it.set, it.binding, class))
                .or_default()
                .push(index);
        }
        slots.sort_keys();
        if slots.len() > MAX_BINDINGS {
            return Err(place.refuse(format!(
                "it binds {} buffers, and `check` takes {MAX_BINDINGS}",
                slots.len()
            )));
        }
        let mut numbers = HashMap::new();
        for (number, sharers) in (0..).zip(slots.values()) {
            numbers.extend(
                sharers
                    .iter()
                    .map(|&it| (interface.resources[it].id, number)),
            );
        }
        whole.words = rewrite::laid_out(&whole.words, &numbers, interface.size);
        Ok(Self {
            path: keys.shader.clone(),
            whole,
            interface,
            bindings: slots.into_values().collect(),
        })
    }

    pub fn invocations(&self) -> u32 {
        self.interface.size.iter().product()
    }
}

/// A buffer goes by its variable, its one member, its block, or its binding.
fn names_of(resource: &Resource) -> Vec<String> {
    let members = match &resource.shape {
        Shape::Struct(members) => Vec::from_iter(members.iter().map(|it| it.name.clone())),
        _ => Vec::new(),
    };
    let mut names = vec![resource.name.clone()];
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
    names.retain(|it| !it.is_empty());
    names
}

impl Dispatch {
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

    fn supply(&mut self, settings: &[Pair], is_buffer: impl Fn(&[String]) -> bool) -> Result<()> {
        let shader = Arc::clone(&self.shader);
        let resources = &shader.interface.resources;
        let mut missing = Vec::new();
        for sharers in &shader.bindings {
            let all = sharers.iter().map(|&it| &resources[it]);
            let first = &resources[sharers[0]];
            let names: Vec<_> = all.clone().flat_map(names_of).collect();
            let descriptor = match first.kind {
                Kind::Uniform if !is_buffer(&names) => {
                    let constants = self.fill(first, settings, &mut missing)?;
                    self.bindings.push(Binding::Uniforms(constants));
                    continue;
                }
                Kind::Uniform => Descriptor::Uniform,
                _ => Descriptor::Storage,
            };
            let mut usage = Usage::default();
            all.clone().for_each(|it| usage.add(&it.usage));
            // A second view is mostly there for wide accesses.
            let view = all.map(|it| View::of(&it.shape)).min_by_key(|it| it.stride);
            let view = view.unwrap_or(View::of_numbers(NumberType::U32));
            self.bindings
                .push(Binding::Buffer(descriptor, self.needs.len()));
            self.needs.push(Need { names, view, usage });
        }
        if let Some(pushed) = resources.iter().find(|it| it.kind == Kind::PushConstants) {
            self.push_constants = self.fill(pushed, settings, &mut missing)?;
        }
        if self.push_constants.words.len() > MAX_PUSH_WORDS {
            return Err(self.place.refuse(format!(
                "its push constants take more than {} bytes",
                4 * MAX_PUSH_WORDS
            )));
        }
        match &missing[..] {
            [] => Ok(()),
            _ => Err(self.refuse_missing(&missing, settings)),
        }
    }

    fn fill(
        &mut self,
        resource: &Resource,
        settings: &[Pair],
        missing: &mut Vec<String>,
    ) -> Result<Constants> {
        let block: Block =
            constants::fill(resource, settings, &mut self.took).map_err(|it| match it {
                Refusal::Value(error) => error,
                Refusal::TooLarge { bytes, limit } => self.place.refuse(format!(
                    "the block `{}` has {bytes} bytes, and `check` takes {limit}",
                    names_of(resource)[0]
                )),
            })?;
        missing.extend(block.missing);
        self.settable.extend(block.names);
        let mut addresses = Vec::new();
        for member in block.addresses {
            addresses.push((member.offset / 4, self.needs.len()));
            let dots = member.path.rmatch_indices('.').map(|(at, _)| at + 1);
            let view = member
                .shape
                .as_ref()
                .map_or(View::of_numbers(NumberType::U32), View::of);
            self.needs.push(Need {
                names: dots.chain([0]).map(|at| member.path[at..].into()).collect(),
                // A shader may step past what an address points to.
                view: View {
                    declared: None,
                    ..view
                },
                usage: member.usage,
            });
        }
        Ok(Constants {
            words: block.words,
            addresses,
        })
    }

    fn refuse_missing(&self, missing: &[String], settings: &[Pair]) -> anyhow::Error {
        const SHOWN: usize = 12;
        let mut quoted: Vec<_> = missing
            .iter()
            .take(SHOWN)
            .map(|it| format!("`{it}`"))
            .collect();
        if missing.len() > SHOWN {
            quoted.push(format!("{} more", missing.len() - SHOWN));
        }
        let mut why = format!(
            "the shader reads {}, which nothing sets; give {} a value, as in --set {}=1",
            listed(&quoted),
            if missing.len() == 1 { "it" } else { "each" },
            missing[0]
        );
        if let Some((stray, _)) = settings.iter().zip(&self.took).find(|(_, took)| !**took) {
            let nearest = nearest(&stray.name, missing.iter().map(String::as_str));
            why += &format!(". Was `{}` meant for `{nearest}`?", stray.name);
        }
        self.place.refuse(why)
    }
}
