//! Variables, and the instructions that reach them.

use rspirv::spirv::{BuiltIn, MemoryAccess, Op, StorageClass};

use super::Decoder;
use super::basics::{Decoded, Id, unknown};
use super::types::{Layout, Part, Pointer};
use crate::model::program::finding::GaveUp;
use crate::model::shape::{Number, Scalar};
use crate::shader::spirv::Instruction;
use crate::simulate::code::{Index, Length, Place, Register, Scope, Space, Step, Variable};
use crate::simulate::interface::Usage;

impl Decoder<'_> {
    pub fn lane_index(&mut self) -> Register {
        let register = self.register();
        let name = BuiltIn::SubgroupLocalInvocationId;
        self.code.built_ins.push((register, name, 0));
        register
    }

    pub fn variable(&mut self, instruction: Instruction) -> Decoded<()> {
        let (module, id) = (self.module, instruction.operand(1));
        let (ty, _) = self.types.pointee(instruction.operand(0))?;
        let class = StorageClass::from_u32(instruction.operand(2));
        let (space, next) = match (class, module.bindings.get(&id)) {
            (Some(StorageClass::Function | StorageClass::Private | StorageClass::Input), _) => {
                (Space::Registers, &mut self.code.registers)
            }
            (Some(StorageClass::Workgroup), _) => (Space::Shared, &mut self.code.shared_cells),
            (Some(StorageClass::PushConstant), _) => (Space::PushConstants, &mut 0),
            (Some(StorageClass::StorageBuffer | StorageClass::Uniform), Some(&binding))
                if self.types.count_members(ty).is_some() =>
            {
                (Space::Buffer(binding as usize), &mut 0)
            }
            _ => return Err(GaveUp::Unknown("a resource that it declares".into())),
        };
        let size = match space {
            Space::Registers | Space::Shared => self.types.count(ty)?,
            _ => 0,
        };
        let start = *next;
        *next = next.checked_add(size).ok_or(GaveUp::TooLarge)?;
        let variable = self.code.variables.len();
        self.code.variables.push(Variable {
            name: module.names.get(&id).filter(|it| !it.is_empty()).cloned(),
            space,
            start,
            size,
            lengths: self.types.lengths(ty),
            usage: Usage::default(),
        });
        let pointer = Pointer {
            ty,
            layout: match space {
                Space::Registers | Space::Shared => Layout::Packed,
                _ => Layout::Bytes,
            },
            place: Place {
                variable,
                is_coherent: module.coherent.contains(&id),
                ..Place::default()
            },
        };
        self.define_pointer(id, instruction.operand(0), pointer);

        if let Some(&built_in) = module.built_ins.get(&id) {
            let name = BuiltIn::from_u32(built_in).ok_or_else(|| unknown(instruction))?;
            let components = (0..size).map(|component| (start + component, name, component));
            self.code.built_ins.extend(components);
        } else if space == Space::Shared && !instruction.operands_from(3).is_empty() {
            self.code.zeroed.push(variable);
        } else if space == Space::Registers {
            match instruction.operands_from(3) {
                [initializer] => self.store(id, &self.value(*initializer)?, &[])?,
                _ => self.code.steps.push(Step::Declare(variable)),
            }
        }
        Ok(())
    }

    fn pointer(&mut self, id: Id) -> Decoded<Pointer> {
        self.named.insert(id);
        match self.pointers.get(&id) {
            Some(pointer) => Ok(pointer.clone()),
            None => self.pointer_in(self.scalar(id)?, self.type_of(id)?),
        }
    }

    pub fn access_chain(&mut self, instruction: Instruction) -> Decoded<()> {
        let (mut pointer, indices) = match instruction.operands_from(2) {
            &[base, element, ref rest @ ..] if instruction.is(Op::PtrAccessChain) => {
                (self.neighbour(base, element)?, rest)
            }
            _ => (
                self.pointer(instruction.operand(2))?,
                instruction.operands_from(3),
            ),
        };
        for &index in indices {
            pointer = self.inner(pointer, index)?;
        }
        self.define_pointer(instruction.operand(1), instruction.operand(0), pointer);
        Ok(())
    }

    /// A member or an element of what a pointer points to.
    fn inner(&self, outer: Pointer, index: Id) -> Decoded<Pointer> {
        let (known, mut place) = (self.literal(index), outer.place);
        let (ty, layout, offset) = match self.types.part(outer.ty, known.clone(), outer.layout)? {
            Part::Member { ty, offset, layout } => {
                let index = known?;
                place.is_coherent |= self.types.member(outer.ty, index).is_coherent;
                self.name_member(&mut place, outer.ty, index);
                (ty, layout, offset)
            }
            Part::Element {
                ty,
                stride,
                length: Some(length),
                layout,
            } if known.as_ref().is_ok_and(|&known| known < length) => {
                (ty, layout, known?.saturating_mul(stride))
            }
            Part::Element {
                ty,
                stride,
                length,
                layout,
            } => {
                place.indices.push(Index {
                    register: self.scalar(index)?,
                    width: self.width_of(index)?,
                    stride,
                    length: match (length, place.base) {
                        (Some(length), _) => Length::Fixed(length),
                        (None, None) => Length::ToEnd {
                            start: place.offset,
                        },
                        (None, Some(_)) => Length::Unknown,
                    },
                });
                (ty, layout, 0)
            }
        };
        place.offset = place.offset.saturating_add(offset);
        Ok(Pointer { ty, layout, place })
    }

    /// A block's member goes by the name that the source has for it.
    fn name_member(&self, place: &mut Place, block: Id, index: u32) {
        let variable = &self.code.variables[place.variable];
        if place.name.is_some()
            || !matches!(variable.space, Space::Buffer(_) | Space::PushConstants)
        {
            return;
        }
        place.name = match (&variable.name, self.module.member_name(block, index)) {
            (Some(block), Some(member)) if !block.starts_with('$') => {
                Some(format!("{block}.{member}").into())
            }
            (_, Some(member)) => Some(member.into()),
            (block, None) => block.as_deref().map(Into::into),
        };
    }

    /// Of the array that is this member of a buffer.
    pub fn array_length(&mut self, buffer: Id, member: u32) -> Decoded<Register> {
        let pointer = self.pointer(buffer)?;
        let types = &self.types;
        let unknown = || GaveUp::Unknown("the length of this array".into());
        let Part::Member { ty, offset, .. } = types.part(pointer.ty, Ok(member), pointer.layout)?
        else {
            return Err(unknown());
        };
        let Part::Element { stride, .. } = types.part(ty, Ok(0), pointer.layout)? else {
            return Err(unknown());
        };
        let mut place = pointer.place;
        place.offset += offset;
        let register = self.register();
        self.code.lengths.push((register, place, stride));
        Ok(register)
    }

    /// The scalars that a pointer points to.
    pub fn places(&mut self, id: Id) -> Decoded<Vec<Place>> {
        let Pointer { ty, layout, place } = self.pointer(id)?;
        let scalars = self.types.scalars(ty, layout)?.into_iter();
        let places = scalars.map(|(offset, scalar)| Place {
            offset: place.offset.saturating_add(offset),
            width: scalar.width,
            ..place.clone()
        });
        Ok(places.collect())
    }

    /// The register of a place in an invocation's own variable, if no index is left to the run.
    fn own_register(&self, place: &Place) -> Option<Register> {
        let variable = &self.code.variables[place.variable];
        let is_fixed = variable.space == Space::Registers && place.indices.is_empty();
        is_fixed.then_some(variable.start + place.offset)
    }

    /// The same, for an instruction with these memory operands.
    fn accessed(&mut self, pointer: Id, operands: &[u32]) -> Decoded<Vec<Place>> {
        let access = MemoryAccess::from_bits_truncate(operands.first().copied().unwrap_or(0));
        let scoped = MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
        let scope = operands.get(1 + usize::from(access.contains(MemoryAccess::ALIGNED)));
        let is_coherent = match scope.filter(|_| access.intersects(scoped)) {
            Some(&scope) => self.scope(scope)? == Some(Scope::Device),
            None => access.intersects(MemoryAccess::NON_PRIVATE_POINTER | MemoryAccess::VOLATILE),
        };
        let mut places = self.places(pointer)?;
        places
            .iter_mut()
            .for_each(|it| it.is_coherent |= is_coherent);
        Ok(places)
    }

    /// An address that came as a number says nothing of what is there, so its accesses have to.
    fn note_floats(&mut self, pointer: Id, scalars: &[Register]) -> Decoded<()> {
        let Pointer { ty, place, .. } = self.pointer(pointer)?;
        let is_float = |it: Scalar| it.number == Number::Float && it.width == 32;
        if Some(place.variable) == self.addressed && self.types.first_scalar(ty).is_ok_and(is_float)
        {
            self.floats.extend(scalars);
        }
        Ok(())
    }

    pub fn load(&mut self, pointer: Id, operands: &[u32]) -> Decoded<Vec<Register>> {
        let places = self.accessed(pointer, operands)?;
        let scalars = self.registers(places.len());
        self.note_floats(pointer, &scalars)?;
        for (&to, place) in scalars.iter().zip(places) {
            self.code.steps.push(match self.own_register(&place) {
                Some(from) => Step::Copy(to, from),
                None => Step::Load(to, place),
            });
        }
        Ok(scalars)
    }

    pub fn store(&mut self, pointer: Id, scalars: &[Register], operands: &[u32]) -> Decoded<()> {
        self.note_floats(pointer, scalars)?;
        for (&from, place) in scalars.iter().zip(self.accessed(pointer, operands)?) {
            self.code.steps.push(match self.own_register(&place) {
                Some(to) => Step::Copy(to, from),
                None => Step::Store(
                    from,
                    Place {
                        is_float: self.floats.contains(&from),
                        ..place
                    },
                ),
            });
        }
        Ok(())
    }
}
