//! What an invocation is told of where it stands.

use rspirv::spirv::BuiltIn;

use super::lanes::Lanes;

#[derive(Clone, Copy)]
pub struct Standing {
    pub groups: [u32; 2],
    pub group: [u32; 2],
    pub invocations: u32,
    pub width: u32,
    pub subgroup: u32,
    pub lane: u32,
    /// `LocalInvocationIndex`
    pub index: u32,
}

impl Standing {
    pub fn built_in(&self, name: BuiltIn, component: u32) -> Option<u32> {
        let of = |vector: [u32; 3]| vector.get(component as usize).copied();
        let ([x, y], [columns, rows]) = (self.group, self.groups);
        let all = || Lanes::first(self.width);
        let below = || Lanes::first(self.lane);
        let through = || Lanes::first(self.lane + 1);
        Some(match name {
            BuiltIn::LocalInvocationIndex => self.index,
            BuiltIn::LocalInvocationId => of([self.index, 0, 0])?,
            BuiltIn::GlobalInvocationId => of([x * self.invocations + self.index, y, 0])?,
            BuiltIn::WorkgroupId => of([x, y, 0])?,
            BuiltIn::NumWorkgroups => of([columns, rows, 1])?,
            BuiltIn::DeviceIndex => 0,
            BuiltIn::SubgroupSize => self.width,
            BuiltIn::NumSubgroups => self.invocations.div_ceil(self.width),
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
