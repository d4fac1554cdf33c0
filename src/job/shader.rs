//! A job's shaders: each compiled once, specialized, and with its bindings in order.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;

use super::asked::keys::{DispatchKeys, Place};
use super::constants;
use super::settings::Settings;
use crate::model::axes::values::Compiler;
use crate::shader::whole::{Compilation, Origin, Wanted, Whole, is_wgsl, rewrite};
use crate::simulate;
use crate::simulate::interface::{Interface, Kind};
use crate::text::listed;

const MAX_BINDINGS: usize = 32;

pub struct Shader {
    pub path: PathBuf,
    /// With its bindings from 0 in set 0.
    pub whole: Whole,
    pub interface: Interface,
    /// For each binding, the places of the resources that share it.
    pub bindings: Vec<Vec<usize>>,
}

pub struct Shaders<'a> {
    pub compilation: Compilation<'a>,
    compiled: Vec<(Wanted, Whole)>,
    specialized: HashMap<Vec<u32>, Arc<Shader>>,
}

impl<'a> Shaders<'a> {
    pub fn new(compilation: Compilation<'a>) -> Self {
        Self {
            compilation,
            compiled: Vec::new(),
            specialized: HashMap::new(),
        }
    }

    pub fn get(&mut self, keys: &DispatchKeys, settings: &mut Settings) -> Result<Arc<Shader>> {
        let mut whole = self.compile(keys, settings)?;
        settings.take(|name| whole.overrides.iter().any(|it| it == name));
        let is_specialized = specialize(&mut whole, settings)?;
        if let Some(known) = self.specialized.get(&whole.words) {
            return Ok(Arc::clone(known));
        }
        if is_specialized {
            let is_scalar = whole.has_scalar_layout;
            (self.compilation).validate(&keys.shader, &whole.words, is_scalar)?;
        }
        let shader = Arc::new(Shader::new(keys, whole.clone())?);
        // GLSL's `local_size_x_id` leaves a size of 1, in which hardly anything can go wrong.
        let sizes = rewrite::spec_constants(&whole.words)
            .into_iter()
            .filter(|it| it.is_size);
        let numbers: Vec<_> = sizes.map(|it| it.number.to_string()).collect();
        if let Some(number) = numbers.first()
            && shader.invocations() == 1
            && !settings.taken().any(|it| numbers.contains(&it.name))
        {
            return Err(keys.place.refuse(format!(
                "the workgroup's size is the specialization constant {number}, which nothing sets; give it a value, as in --set {number}=64"
            )));
        }
        self.specialized.insert(whole.words, Arc::clone(&shader));
        Ok(shader)
    }

    fn compile(&mut self, keys: &DispatchKeys, settings: &Settings) -> Result<Whole> {
        // A later one goes over an earlier.
        let mut defines = IndexMap::new();
        for (name, value) in keys.define.iter().filter_map(|it| it.split_once('=')) {
            defines.insert(name.to_owned(), value.to_owned());
        }
        let numbers = settings.given().filter(|_| is_wgsl(&keys.shader));
        let numbers = numbers.map(|it| (it.name.clone(), constants::number(&it.value)));
        let wanted = Wanted {
            path: keys.shader.clone(),
            entry_point: keys.entry.clone(),
            defines: defines.into_iter().collect(),
            numbers: numbers.collect(),
        };
        if let Some((_, whole)) = self.compiled.iter().find(|(known, _)| *known == wanted) {
            return Ok(whole.clone());
        }
        let whole = self.compilation.compile(&wanted)?;
        self.compiled.push((wanted, whole.clone()));
        Ok(whole)
    }
}

/// Returns whether any constant was given a value.
fn specialize(whole: &mut Whole, settings: &mut Settings) -> Result<bool> {
    let all = rewrite::spec_constants(&whole.words);
    let mut values = Vec::new();
    for constant in &all {
        let number = constant.number.to_string();
        for setting in
            settings.take(|name| name == number || constant.name.as_deref() == Some(name))
        {
            let bits = constants::parse(&setting.value, constant.scalar);
            values.push((constant, bits.map_err(|why| setting.refuse(why))?));
        }
        settings.settable.extend(constant.name.clone());
    }
    whole.words = rewrite::specialized(&whole.words, &values);
    Ok(!values.is_empty())
}

impl Shader {
    fn new(keys: &DispatchKeys, mut whole: Whole) -> Result<Self> {
        let place = Place(format!("shader {}", keys.shader.display()));
        let interface = simulate::interface(&whole.words).map_err(|why| place.give_up(&why))?;
        if !interface.others.is_empty() {
            return Err(place.refuse(format!(
                "it uses {}, and `check` supplies only single buffers and constants",
                listed(&interface.others)
            )));
        }
        // In HLSL, t0, u0 and b0 are three registers, though each comes out as binding 0.
        let has_registers = matches!(whole.origin, Origin::Compiler(it) if it != Compiler::Glsl);
        let mut slots = IndexMap::<_, Vec<usize>>::new();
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
