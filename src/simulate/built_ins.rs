//! What an invocation is told of where it stands.

use rspirv::spirv::BuiltIn;

use super::dispatch::position;
use super::lanes::Lanes;

#[derive(Clone, Copy)]
pub struct Standing {
    pub groups: [u32; 3],
    pub group: [u32; 3],
    /// That of a workgroup.
    pub size: [u32; 3],
    pub width: u32,
    pub subgroup: u32,
    pub lane: u32,
    /// `LocalInvocationIndex`
    pub index: u32,
}

impl Standing {
    pub fn built_in(&self, name: BuiltIn, component: u32) -> Option<u32> {
        let of = |vector: [u32; 3]| vector.get(component as usize).copied();
        let local = || of(position(self.index, self.size));
        let all = || Lanes::first(self.width);
        let below = || Lanes::first(self.lane);
        let through = || Lanes::first(self.lane + 1);
        Some(match name {
            BuiltIn::LocalInvocationIndex => self.index,
            BuiltIn::LocalInvocationId => local()?,
            BuiltIn::GlobalInvocationId => of(self.group)? * of(self.size)? + local()?,
            BuiltIn::WorkgroupId => of(self.group)?,
            BuiltIn::NumWorkgroups => of(self.groups)?,
            BuiltIn::WorkgroupSize => of(self.size)?,
            BuiltIn::DeviceIndex => 0,
            BuiltIn::SubgroupSize => self.width,
            BuiltIn::NumSubgroups => self.size.iter().product::<u32>().div_ceil(self.width),
            BuiltIn::SubgroupId => self.subgroup,
            BuiltIn::SubgroupLocalInvocationId => self.lane,
            BuiltIn::SubgroupEqMask => Lanes::only(self.lane).word(component),
            BuiltIn::SubgroupLtMask => below().word(component),
            BuiltIn::SubgroupLeMask => through().word(component),
            BuiltIn::SubgroupGeMask => all().without(below()).word(component),
            BuiltIn::SubgroupGtMask => all().without(through()).word(component),
            _ => return None,
        })
    }
}
