//! Runs SPIR-V on the CPU at any subgroup width, and finds what a device would hide. It knows
//! nothing of scans.
//!
//! A module is decoded into [`code::Code`]: one function of scalar steps. Each subgroup takes them
//! in lockstep, and the subgroups take turns.

mod built_ins;
mod code;
mod decode;
pub mod dispatch;
mod exchange;
mod formula;
mod lanes;
mod memory;
mod order;
mod races;
mod reconvergence;
mod registers;
mod rules;
mod subgroup;
mod turns;
mod value;
mod workgroup;

use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{GaveUp, Site};
use code::Code;
use dispatch::{Dispatch, Halt, Options};
use subgroup::Subgroup;
use workgroup::{Learned, Workgroup};

/// The most bytes for the registers of a workgroup, and for its shared memory.
const MAX_BYTES: usize = 1 << 30;

pub struct Simulator {
    code: Code,
    options: Options,
    subgroups: Vec<Subgroup>,
    learned: Learned,
}

impl Simulator {
    /// The module must be valid.
    pub fn new(module: &[u32], options: Options) -> Result<Self, GaveUp> {
        let code = decode::module(module, options.width)?;
        let registers = code.registers as usize * code.invocations.max(options.width) as usize;
        if registers * size_of::<value::Value>() > MAX_BYTES
            || code.shared_cells as usize * size_of::<races::Cell>() > MAX_BYTES
        {
            return Err(GaveUp::TooLarge);
        }
        let subgroups = (0..code.invocations.div_ceil(options.width))
            .map(|index| Subgroup::new(&code, index, options.width))
            .collect();
        Ok(Self {
            learned: Learned::new(&code),
            code,
            options,
            subgroups,
        })
    }

    /// Whether a subgroup is sure to meet again at a merge depends on the way that the others take,
    /// which shows only once they have run. So a dispatch starts again whenever that is news.
    pub fn dispatch(&mut self, mut dispatch: Dispatch) -> Result<(), Halt> {
        if dispatch.assumed.contains(&Assumption::Reconvergence) {
            return self.run_workgroups(&mut dispatch);
        }
        let before = dispatch.buffers.to_vec();
        loop {
            let known = self.learned.unpromised.len();
            self.run_workgroups(&mut dispatch)?;
            if self.learned.unpromised.len() == known {
                return Ok(());
            }
            dispatch.buffers.clone_from_slice(&before);
        }
    }

    /// Where the last dispatch first ran a subgroup operation for lanes that had stayed apart.
    pub fn first_split(&self) -> Option<Site> {
        self.learned.first_split.clone()
    }

    /// One after another, each to its end.
    fn run_workgroups(&mut self, dispatch: &mut Dispatch) -> Result<(), Halt> {
        let ([columns, rows], mut budget) = (dispatch.groups, dispatch.budget);
        self.learned.first_split = None;
        for id in (0..rows).flat_map(|y| (0..columns).map(move |x| [x, y])) {
            let (code, options, learned) = (&self.code, &self.options, &mut self.learned);
            let mut workgroup = Workgroup::new(code, options, dispatch, learned, id, budget);
            workgroup.run(&mut self.subgroups)?;
            budget -= workgroup.work;
        }
        Ok(())
    }
}
