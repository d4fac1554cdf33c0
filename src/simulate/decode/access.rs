//! Variables, and the instructions that reach them.

use rspirv::spirv::{BuiltIn, Op, StorageClass};

use super::Decoder;
use super::basics::{Decoded, Id, unknown};
use super::types::{Layout, Part, Pointer};
use crate::model::program::finding::GaveUp;
use crate::shader::spirv::Instruction;
use crate::simulate::code::{Index, Place, Register, Space, Step, Variable};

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
        let size = self.types.count(ty)?;
        let class = StorageClass::from_u32(instruction.operand(2));
        let (space, next) = match (class, module.bindings.get(&id)) {
            (Some(StorageClass::Function | StorageClass::Private | StorageClass::Input), _) => {
                (Space::Registers, &mut self.code.registers)
            }
            (Some(StorageClass::Workgroup), _) => (Space::Shared, &mut self.code.shared_cells),
            (Some(StorageClass::PushConstant), _) => (Space::PushConstants, &mut 0),
            (Some(StorageClass::StorageBuffer | StorageClass::Uniform), Some(&binding)) => {
                (Space::Buffer(binding as usize), &mut 0)
            }
            _ => return Err(GaveUp::Unknown("a resource that it declares".into())),
        };
        let start = *next;
        *next = next.checked_add(size).ok_or(GaveUp::TooLarge)?;
        let variable = self.code.variables.len();
        self.code.variables.push(Variable {
            name: module.names.get(&id).cloned(),
            space,
            start,
            size,
            lengths: self.types.lengths(ty),
        });
        let pointer = Pointer {
            ty,
            layout: match space {
                Space::Registers | Space::Shared => Layout::Packed,
                Space::Buffer(_) | Space::PushConstants => Layout::Words,
            },
            place: Place {
                variable,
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
                [initializer] => self.store(id, &self.value(*initializer)?)?,
                _ => self.code.steps.push(Step::Declare(variable)),
            }
        }
        Ok(())
    }

    fn pointer(&self, id: Id) -> Decoded<Pointer> {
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
            let (types, known) = (&self.types, self.literal(index));
            match types.part(pointer.ty, known.clone(), pointer.layout)? {
                Part::Member { ty, offset } => {
                    pointer.ty = ty;
                    pointer.place.offset += offset;
                }
                Part::Element {
                    ty,
                    stride,
                    length: Some(length),
                } if known.is_ok_and(|known| known < length) => {
                    pointer.ty = ty;
                    pointer.place.offset += self.literal(index)? * stride;
                }
                Part::Element { ty, stride, length } => {
                    pointer.ty = ty;
                    pointer.place.indices.push(Index {
                        register: self.scalar(index)?,
                        width: self.width_of(index)?,
                        stride,
                        length,
                    });
                }
            }
        }
        self.define_pointer(instruction.operand(1), instruction.operand(0), pointer);
        Ok(())
    }

    /// Of the array that is this member of a buffer.
    pub fn array_length(&mut self, buffer: Id, member: u32) -> Decoded<Register> {
        let (pointer, types) = (self.pointer(buffer)?, &self.types);
        let unknown = || GaveUp::Unknown("the length of this array".into());
        let Part::Member { ty, offset } = types.part(pointer.ty, Ok(member), pointer.layout)?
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
    pub fn places(&self, id: Id) -> Decoded<Vec<Place>> {
        let Pointer { ty, layout, place } = self.pointer(id)?;
        let scalars = self.types.scalars(ty, layout)?.into_iter();
        let places = scalars.map(|(offset, scalar)| Place {
            offset: place.offset + offset,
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

    pub fn load(&mut self, pointer: Id) -> Decoded<Vec<Register>> {
        let places = self.places(pointer)?;
        let scalars = self.registers(places.len());
        for (&to, place) in scalars.iter().zip(places) {
            self.code.steps.push(match self.own_register(&place) {
                Some(from) => Step::Copy(to, from),
                None => Step::Load(to, place),
            });
        }
        Ok(scalars)
    }

    pub fn store(&mut self, pointer: Id, scalars: &[Register]) -> Decoded<()> {
        for (&from, place) in scalars.iter().zip(self.places(pointer)?) {
            self.code.steps.push(match self.own_register(&place) {
                Some(to) => Step::Copy(to, from),
                None => Step::Store(from, place),
            });
        }
        Ok(())
    }
}
