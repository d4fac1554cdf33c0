//! What a buffer holds in a trial, and how an input gets there.

use std::ops::Range;

use super::harness::{Constants, Helper};
use crate::model::axes::element::Element;
use crate::model::program::buffers::BufferName;

/// Elements that the CPU works out a part at a time, so that its memory stays bounded.
pub struct Elements {
    pub buffer: BufferName,
    pub element: Element,
    pub length: u32,
    /// A part starts and ends at a multiple of this.
    pub tile: u32,
    pub part: Box<dyn Fn(Range<u32>) -> Vec<u8>>,
}

impl Elements {
    pub fn held(buffer: BufferName, element: Element, bytes: Vec<u8>) -> Self {
        let size = element.bytes();
        Self {
            buffer,
            element,
            length: (bytes.len() / size) as u32,
            tile: 1,
            part: Box::new(move |part| {
                bytes[part.start as usize * size..part.end as usize * size].into()
            }),
        }
    }

    /// Works them all out now, for good.
    pub fn hold(&mut self) {
        self.part = Self::held(self.buffer.clone(), self.element, self.all()).part;
    }

    pub fn all(&self) -> Vec<u8> {
        (self.part)(0..self.length)
    }

    /// The bytes of so many elements.
    pub fn bytes_of(&self, count: u32) -> u64 {
        u64::from(count) * self.element.bytes() as u64
    }

    pub fn bytes(&self) -> u64 {
        self.bytes_of(self.length)
    }

    /// A range of them, in parts that are small enough to hold.
    pub fn parts(&self, range: Range<u32>) -> Vec<Range<u32>> {
        const PART_BYTES: u64 = 16 << 20;
        let step = (PART_BYTES / self.bytes_of(self.tile)) as u32 * self.tile;
        let starts = range.clone().step_by(step as usize);
        starts.map(|at| at..range.end.min(at + step)).collect()
    }
}

pub struct InputBuffer {
    pub elements: Elements,
    pub loading: Loading,
    /// What a failing input is cut down to: as many elements as can be to the first, and so on.
    pub plainest: Vec<Vec<u8>>,
}

pub enum Loading {
    ByHost,
    /// One that has the buffer at binding 0.
    ByKernel(Helper, Constants),
    /// Kernels work it out for themselves.
    Never,
}

impl InputBuffer {
    pub fn is_loaded(&self) -> bool {
        !matches!(self.loading, Loading::Never)
    }
}
