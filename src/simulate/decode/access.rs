//! Variables, and the instructions that reach them.

use rspirv::spirv::{BuiltIn, MemorySemantics, Op, Scope, StorageClass};

use super::types::{Layout, Part};
use super::{Decoded, Decoder, Id, ZERO, unknown};
use crate::model::finding::GaveUp;
use crate::shader::spirv::Instruction;
use crate::simulate::arithmetic;
use crate::simulate::code::{Index, Place, Register, Space, Step, Variable};
use crate::simulate::formula::{Formula, Widths};

/// Vulkan's shaders can't choose between variables, so only its indices are left to the run.
#[derive(Clone)]
pub struct Pointer {
    ty: Id,
    layout: Layout,
    place: Place,
}

impl Decoder<'_> {
    pub fn lane_index(&mut self) -> Register {
        let register = self.register();
        let name = BuiltIn::SubgroupLocalInvocationId;
        self.code.built_ins.push((register, name, 0));
        register
    }

    pub fn variable(&mut self, instruction: Instruction) -> Decoded<()> {
        let (module, id) = (self.module, instruction.operand(1));
        let ty = module.types.pointee(instruction.operand(0))?;
        let size = module.types.count(ty)?;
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
            lengths: module.types.lengths(ty),
        });
        let pointer = Pointer {
            ty,
            layout: match space {
                Space::Registers | Space::Shared => Layout::Packed,
                Space::Buffer(_) | Space::PushConstants => Layout::Words,
            },
            place: Place {
                variable,
                offset: 0,
                indices: Vec::new(),
                width: 0,
            },
        };
        self.pointers.insert(id, pointer);

        if let Some(&built_in) = module.built_ins.get(&id) {
            let name = BuiltIn::from_u32(built_in).ok_or_else(|| unknown(instruction))?;
            let components = (0..size).map(|component| (start + component, name, component));
            self.code.built_ins.extend(components);
        } else if space == Space::Registers {
            match instruction.operands_from(3) {
                [initializer] => self.store(id, &self.value(*initializer)?)?,
                _ => self.code.steps.push(Step::Declare(variable)),
            }
        }
        Ok(())
    }

    fn pointer(&self, id: Id) -> Decoded<Pointer> {
        let pointer = self.pointers.get(&id).cloned();
        pointer.ok_or_else(|| self.missing(id))
    }

    pub fn access_chain(&mut self, instruction: Instruction) -> Decoded<()> {
        let mut pointer = self.pointer(instruction.operand(2))?;
        for &index in instruction.operands_from(3) {
            let (types, known) = (&self.module.types, self.literal(index));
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
        self.pointers.insert(instruction.operand(1), pointer);
        Ok(())
    }

    /// Of the array that is this member of a buffer.
    pub fn array_length(&mut self, buffer: Id, member: u32) -> Decoded<Register> {
        let (pointer, types) = (self.pointer(buffer)?, &self.module.types);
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
    fn places(&self, id: Id) -> Decoded<Vec<Place>> {
        let Pointer { ty, layout, place } = self.pointer(id)?;
        let scalars = self.module.types.scalars(ty, layout)?.into_iter();
        let places = scalars.map(|(offset, scalar)| Place {
            offset: place.offset + offset,
            width: scalar.width,
            ..place.clone()
        });
        Ok(places.collect())
    }

    pub fn load(&mut self, pointer: Id) -> Decoded<Vec<Register>> {
        let places = self.places(pointer)?;
        let scalars = self.registers(places.len());
        let loads = scalars.iter().zip(places);
        let steps = loads.map(|(&to, place)| Step::Load(to, place));
        self.code.steps.extend(steps);
        Ok(scalars)
    }

    pub fn store(&mut self, pointer: Id, scalars: &[Register]) -> Decoded<()> {
        let stores = scalars.iter().zip(self.places(pointer)?);
        let steps = stores.map(|(&from, place)| Step::Store(from, place));
        self.code.steps.extend(steps);
        Ok(())
    }

    /// `operands` start at the pointer. Returns the old value.
    pub fn atomic(&mut self, op: Op, operands: &[Id]) -> Decoded<Register> {
        let unknown = || GaveUp::Unknown(format!("Op{op:?}"));
        let (pointer, semantics, operands) = match (op, operands) {
            (Op::AtomicCompareExchange, &[pointer, _, semantics, _, new, wanted]) => (
                pointer,
                semantics,
                [self.scalar(new)?, self.scalar(wanted)?],
            ),
            (_, &[pointer, _, semantics, value]) => {
                (pointer, semantics, [self.scalar(value)?, ZERO])
            }
            (_, &[pointer, _, semantics]) => (pointer, semantics, [self.constant(1), ZERO]),
            _ => return Err(unknown()),
        };
        let place = self.places(pointer)?.pop().ok_or_else(unknown)?;
        let widths = Widths {
            operand: place.width,
            result: place.width,
        };
        let rule = match op {
            Op::AtomicLoad => None,
            _ => Some(arithmetic::of_atomic(op).ok_or_else(unknown)?),
        };
        self.memory_barrier(semantics)?;
        let to = self.register();
        self.code.steps.push(Step::Atomic {
            to,
            place,
            formula: rule.map(|rule| Formula { rule, widths }),
            operands,
        });
        Ok(to)
    }

    pub fn memory_barrier(&mut self, semantics: Id) -> Decoded<()> {
        let semantics = MemorySemantics::from_bits_truncate(self.literal(semantics)?);
        if semantics.contains(MemorySemantics::WORKGROUP_MEMORY) {
            self.code.steps.push(Step::Fence);
        }
        Ok(())
    }

    pub fn control_barrier(&mut self, scope: Id, semantics: Id) -> Decoded<()> {
        self.memory_barrier(semantics)?;
        let step = match Scope::from_u32(self.literal(scope)?) {
            Some(Scope::Subgroup) => Step::SubgroupBarrier,
            _ => Step::WorkgroupBarrier,
        };
        self.code.steps.push(step);
        Ok(())
    }
}
