//! Runs SPIR-V on the CPU at any subgroup width, and finds what a device would hide. It knows
//! nothing of scans.
//!
//! A module is decoded into [`code::Code`]: one function of scalar steps. Each subgroup takes them
//! in lockstep, and the subgroups take turns in a random order.

mod arithmetic;
mod code;
mod decode;
mod formula;
mod lanes;
mod memory;
mod races;
mod subgroup;
mod value;
mod workgroup;

use crate::model::finding::{Finding, GaveUp};
use crate::stop::StopFlag;
use code::Code;
use subgroup::Subgroup;
use workgroup::Workgroup;

/// The most bytes for the registers of a workgroup, and for its shared memory.
const MAX_BYTES: usize = 512 << 20;

/// Why a dispatch didn't come to its end.
#[derive(Debug)]
pub enum Halt {
    Found(Box<Finding>),
    GaveUp(GaveUp),
    Stopped,
}

impl From<Finding> for Halt {
    fn from(finding: Finding) -> Self {
        Self::Found(Box::new(finding))
    }
}

pub struct Options {
    pub width: u32,
    /// Hold the module to what Vulkan promises, and not to what devices are known to do. Invocations
    /// are dealt out to subgroups in turn, any arithmetic on an undefined value is undefined, and
    /// lanes that parted meet again for sure only as a whole subgroup.
    pub strict: bool,
    /// The work that all dispatches together may take, counted in steps of one lane.
    pub budget: u64,
    /// After this much work in one workgroup, a loop is taken for endless if it has had more than
    /// `longest_loop` passes, and twice as many as it ever ended with.
    pub patience: u64,
    pub longest_loop: u32,
    pub stop: StopFlag,
}

pub struct Simulator {
    code: Code,
    options: Options,
    subgroups: Vec<Subgroup>,
    /// The most passes that each loop has ended with.
    longest: Vec<u32>,
    rng: fastrand::Rng,
}

/// What a dispatch can reach outside its workgroups.
pub struct Dispatch<'a> {
    pub groups: [u32; 2],
    pub constants: &'a [u32],
    /// By binding.
    pub buffers: &'a mut [Vec<u32>],
}

impl Simulator {
    /// The module must be valid.
    pub fn new(module: &[u32], options: Options) -> Result<Self, GaveUp> {
        let mut code = decode::module(module, options.width)?;
        if options.strict {
            code.spread_undefined_values_fully();
        }
        let registers = code.registers as usize * code.invocations as usize;
        if registers * size_of::<value::Value>() > MAX_BYTES
            || code.shared_cells as usize * size_of::<races::Cell>() > MAX_BYTES
        {
            return Err(GaveUp::TooLarge);
        }
        let subgroups = (0..code.invocations.div_ceil(options.width))
            .map(|index| Subgroup::new(&code, index, options.width))
            .collect();
        Ok(Self {
            longest: vec![0; code.loops],
            code,
            options,
            subgroups,
            rng: fastrand::Rng::with_seed(1),
        })
    }

    /// Workgroups run one after another, each to its end.
    pub fn dispatch(&mut self, mut dispatch: Dispatch) -> Result<(), Halt> {
        let [columns, rows] = dispatch.groups;
        for id in (0..rows).flat_map(|y| (0..columns).map(move |x| [x, y])) {
            let mut workgroup = Workgroup::new(
                &self.code,
                &self.options,
                &mut dispatch,
                id,
                &mut self.longest,
            );
            workgroup.run(&mut self.subgroups, &mut self.rng)?;
            self.options.budget -= workgroup.work;
        }
        Ok(())
    }
}
