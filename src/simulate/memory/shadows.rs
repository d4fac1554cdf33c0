//! The cells that go with a dispatch's buffers. Only one that it may write has any, and only where it is touched.

use super::races::{Cell, Race};
use crate::simulate::code::{Code, Space};
use crate::simulate::dispatch::Dispatch;

const PAGE_CELLS: usize = 1024;

struct Shadow {
    /// A cell stands for 2 to this power of bytes.
    grain: u32,
    pages: Vec<Vec<Cell>>,
}

pub struct Shadows {
    /// In the order of the buffers.
    all: Vec<Option<Shadow>>,
    pub bytes: usize,
}

impl Shadows {
    pub fn new(code: &Code, dispatch: &Dispatch) -> Self {
        let shadow_of = |(buffer, words): (usize, &Vec<u32>)| {
            let views = code.variables.iter().filter(|it| match it.space {
                Space::Buffer(binding) => dispatch.place_of(binding) == buffer,
                space => space == Space::Addressed,
            });
            let narrowest = views.clone().filter_map(|it| it.usage.narrowest).min()?;
            let grain = (narrowest / 8).clamp(1, 4).ilog2();
            let pages = ((words.len() * 4) >> grain).div_ceil(PAGE_CELLS);
            views
                .into_iter()
                .any(|it| it.usage.writes())
                .then(|| Shadow {
                    grain,
                    pages: vec![Vec::new(); pages],
                })
        };
        Self {
            all: dispatch.buffers.iter().enumerate().map(shadow_of).collect(),
            bytes: 0,
        }
    }

    /// Visits those of so many bytes, which must be within the buffer.
    #[inline]
    pub fn visit(
        &mut self,
        buffer: usize,
        (start, bytes): (usize, usize),
        visit: impl Fn(&mut Cell) -> Result<(), Race>,
    ) -> Result<(), Race> {
        let Some(shadow) = &mut self.all[buffer] else {
            return Ok(());
        };
        for at in start >> shadow.grain..(start + bytes) >> shadow.grain {
            let page = &mut shadow.pages[at / PAGE_CELLS];
            if page.is_empty() {
                page.resize_with(PAGE_CELLS, Cell::default);
                self.bytes += PAGE_CELLS * size_of::<Cell>();
            }
            let cell = &mut page[at % PAGE_CELLS];
            let before = cell.bytes();
            visit(cell)?;
            self.bytes += cell.bytes() - before;
        }
        Ok(())
    }
}
