//! A program's buffers on the host, for whatever runs it there.

use super::buffers::{BufferName, Buffers};
use super::{PipelineId, Step};

#[derive(Default)]
pub struct Memory {
    specs: Buffers,
    /// In the order of the specs.
    words: Vec<Vec<u32>>,
}

/// The one step that takes a kernel.
pub struct KernelCall<'a> {
    pub pipeline: PipelineId,
    pub constants: &'a [u32],
    pub groups: [u32; 3],
    pub buffers: &'a mut [Vec<u32>],
    /// For each binding, its place among the buffers.
    pub bindings: &'a [usize],
}

/// Each buffer lies in the middle of a span of this many bits, so that an address past either end is still its own.
const ADDRESS_BITS: u32 = 44;

/// What stands for the address of the buffer at this place.
pub fn stand_in_address(place: usize) -> u64 {
    (place as u64).wrapping_add(1) << ADDRESS_BITS | 1 << (ADDRESS_BITS - 1)
}

/// The place of the buffer that such an address belongs to, if there are so many.
pub fn place_at(address: u64) -> Option<usize> {
    ((address >> ADDRESS_BITS) as usize).checked_sub(1)
}

impl Memory {
    /// Those that aren't zeroed start with this in every word.
    pub fn new(specs: &Buffers, leftover: u32) -> Self {
        let words = specs.specs().iter().map(|spec| {
            let word = if spec.is_zeroed { 0 } else { leftover };
            vec![word; spec.bytes.div_ceil(4) as usize]
        });
        Self {
            words: words.collect(),
            specs: specs.clone(),
        }
    }

    /// A buffer that the program lacks has no words.
    fn place_of(&self, name: &BufferName) -> usize {
        self.specs.place_of(name).unwrap_or(usize::MAX)
    }

    pub fn bytes(&self, name: &BufferName) -> &[u8] {
        let words = self.words.get(self.place_of(name));
        bytemuck::cast_slice(words.map_or(&[], Vec::as_slice))
    }

    /// Those of each buffer, in the order of the specs.
    pub fn into_words(self) -> Vec<Vec<u32>> {
        self.words
    }

    /// The program must have room for them.
    pub fn write(&mut self, name: &BufferName, bytes: &[u8]) {
        let place = self.place_of(name);
        bytemuck::cast_slice_mut(&mut self.words[place])[..bytes.len()].copy_from_slice(bytes);
    }

    /// Takes steps one after another, as if a barrier followed each.
    pub fn run<E>(
        &mut self,
        steps: &[Step],
        dispatch: &mut impl FnMut(KernelCall) -> Result<(), E>,
    ) -> Result<(), E> {
        for step in steps {
            match step {
                Step::Fill {
                    buffer,
                    bytes,
                    word,
                } => self.write(buffer, &word.to_le_bytes().repeat(*bytes as usize / 4)),
                Step::Write { buffer, bytes } => self.write(buffer, bytes),
                Step::Copy { from, to, bytes } => {
                    let copied = self.bytes(from)[..*bytes as usize].to_vec();
                    self.write(to, &copied);
                }
                Step::WriteAddress { buffer, address } => {
                    let place = self.place_of(buffer);
                    let of = stand_in_address(self.place_of(&address.of));
                    address.put(of, &mut self.words[place]);
                }
                Step::Dispatch {
                    pipeline,
                    bindings,
                    constants,
                    addresses,
                    groups,
                } => {
                    let mut constants = constants.clone();
                    for address in addresses {
                        address.put(stand_in_address(self.place_of(&address.of)), &mut constants);
                    }
                    let bindings: Vec<_> = bindings.iter().map(|it| self.place_of(it)).collect();
                    dispatch(KernelCall {
                        pipeline: *pipeline,
                        constants: &constants,
                        groups: *groups,
                        buffers: &mut self.words,
                        bindings: &bindings,
                    })?
                }
                Step::Barrier | Step::ShaderBarrier => {}
                Step::Labelled { steps, .. } => self.run(steps, dispatch)?,
            }
        }
        Ok(())
    }
}
