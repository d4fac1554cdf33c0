//! A decoded module's resources, for a host that has to supply them.

use rspirv::spirv::{Op, StorageClass};

use super::basics::{Decoded, Id};
use super::types::{Layout, Part};
use super::{Decoder, usage};
use crate::model::shape::{Member, Shape};
use crate::shader::spirv::Instruction;
use crate::simulate::interface::{Interface, Kind, Resource, Usage};

impl Decoder<'_> {
    pub fn interface(&self) -> Decoded<Interface> {
        let mut interface = Interface {
            size: self.code.size,
            is_relaxed: !self.module.relaxed.is_empty(),
            ..Interface::default()
        };
        let sources = usage::Sources::of(&self.code);
        let addresses = sources.at_addresses(&self.code, &self.floats);
        let is_rounded = sources.stored_from(&self.code, &self.rounded);
        let usage_of = |variable: usize| Usage {
            has_rounded: is_rounded.contains(&variable),
            ..self.code.variables[variable].usage.clone()
        };
        interface.at_addresses = self.addressed.map(usage_of).unwrap_or_default();
        let variables = self.module.globals.iter().filter(|it| it.is(Op::Variable));
        for &variable in variables.filter(|it| self.named.contains(&it.operand(1))) {
            let id = variable.operand(1);
            let name = self.module.name_of(id);
            let Some(pointer) = self.pointers.get(&id) else {
                let what = self.describe(variable);
                interface.others.push(match name.as_str() {
                    "" => format!("the {what} at binding {}", self.module.binding_of(id).1),
                    name => format!("the {what} `{name}`"),
                });
                continue;
            };
            let Some(kind) = self.kind_of(variable, pointer.ty) else {
                continue;
            };
            let index = pointer.place.variable;
            let own = addresses.iter().filter(|it| it.0 == index);
            let (set, binding) = self.module.binding_of(id);
            interface.resources.push(Resource {
                id,
                kind,
                name,
                block_name: self.module.name_of(pointer.ty),
                set,
                binding,
                is_read_only: self.module.read_only.contains(&id)
                    || self.types.member(pointer.ty, 0).is_read_only,
                shape: self.shape(pointer.ty, Layout::Bytes, true)?,
                usage: usage_of(index),
                addresses: own
                    .map(|(_, bytes, usage)| (bytes.clone(), usage.clone()))
                    .collect(),
            });
        }
        Ok(interface)
    }

    fn kind_of(&self, variable: Instruction, block: Id) -> Option<Kind> {
        Some(match StorageClass::from_u32(variable.operand(2))? {
            StorageClass::PushConstant => Kind::PushConstants,
            StorageClass::StorageBuffer => Kind::Storage,
            StorageClass::Uniform if self.module.buffer_blocks.contains(&block) => Kind::Storage,
            StorageClass::Uniform => Kind::Uniform,
            _ => return None,
        })
    }

    /// What a variable is that the simulator has no place for.
    fn describe(&self, variable: Instruction) -> &'static str {
        let globals = &self.module.globals;
        let type_of = |id: Id| {
            let mut types = globals.iter().filter(|it| !it.is(Op::TypeForwardPointer));
            types.find(|it| {
                Op::from_u32(it.opcode()).is_some_and(Op::is_type) && it.operand(0) == id
            })
        };
        let mut ty = type_of(variable.operand(0)).and_then(|it| type_of(it.operand(2)));
        let mut is_array = false;
        while let Some(array) = ty.filter(|it| it.is(Op::TypeArray) || it.is(Op::TypeRuntimeArray))
        {
            (ty, is_array) = (type_of(array.operand(1)), true);
        }
        if let Some(sampled) = ty.filter(|it| it.is(Op::TypeSampledImage)) {
            ty = type_of(sampled.operand(1));
        }
        const BUFFER_DIMENSION: u32 = rspirv::spirv::Dim::DimBuffer as u32;
        match ty.and_then(|it| Op::from_u32(it.opcode()).map(|op| (op, it.operand(2)))) {
            Some((Op::TypeImage, BUFFER_DIMENSION)) => "texel buffer",
            Some((Op::TypeImage, _)) => "texture",
            Some((Op::TypeSampler, _)) => "sampler",
            Some((Op::TypeStruct, _)) if is_array => "array of buffers",
            _ => "resource",
        }
    }

    fn shape(&self, ty: Id, layout: Layout, follows_addresses: bool) -> Decoded<Shape> {
        let types = &self.types;
        if let Ok((pointee, _)) = types.pointee(ty) {
            let target = follows_addresses.then(|| self.shape(pointee, Layout::Bytes, false));
            let mut target = target.transpose()?;
            // Slang's pointers step through an array, which has no type of its own.
            if let Some(stride) = types.stride(ty) {
                target = target.map(|element| Shape::List {
                    element: Box::new(element),
                    stride,
                    length: None,
                });
            }
            return Ok(Shape::Address(target.map(Box::new)));
        }
        let mut members = Vec::new();
        for index in 0..types.count_members(ty).unwrap_or(1) {
            match types.part(ty, Ok(index), layout) {
                Ok(Part::Member {
                    ty: inner,
                    offset,
                    layout,
                }) => members.push(Member {
                    name: self
                        .module
                        .member_name(ty, index)
                        .unwrap_or_default()
                        .into(),
                    offset,
                    shape: self.shape(inner, layout, follows_addresses)?,
                }),
                Ok(Part::Element {
                    ty,
                    stride,
                    length,
                    layout,
                }) => {
                    return Ok(Shape::List {
                        element: Box::new(self.shape(ty, layout, follows_addresses)?),
                        stride,
                        length,
                    });
                }
                Err(_) => return types.first_scalar(ty).map(Shape::Scalar),
            }
        }
        Ok(Shape::Struct(members))
    }
}
