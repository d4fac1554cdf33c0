//! The sizes and the id that follow from a piece of work's axes.

use super::bits::Bits;
use super::values::{Active, Compiler, InPlace, Keys, Op, Optimize, Payload, Scan, Type};
use super::{SEARCHED, SEARCHED_NAME, Work};

impl Work {
    /// Whether spirv-opt optimizes its kernels. wgpu hands naga's to the driver as they are.
    pub fn is_optimized(&self) -> bool {
        self.optimize == Optimize::On && self.compiler != Compiler::Wgsl
    }

    /// Only the simulator runs such work. The lanes that are missing have their places, and store nothing.
    pub fn has_partial_subgroup(&self) -> bool {
        self.padded_workgroup() != self.workgroup
    }

    pub fn padded_workgroup(&self) -> u32 {
        self.workgroup.next_multiple_of(self.subgroup.max(1))
    }

    /// The elements of one workgroup.
    pub fn group_size(&self) -> u32 {
        self.padded_workgroup() * self.items
    }

    pub fn has_values(&self) -> bool {
        self.values == Payload::U32
    }

    pub fn writes_indices(&self) -> bool {
        self.has_values() && self.op == Op::Compact
    }

    pub fn element_bits(&self) -> u32 {
        8 * self.ty.bytes() as u32
    }

    pub fn sorted_bits(&self) -> u32 {
        match self.bits {
            Bits::Low(bits) => bits,
            Bits::All => self.element_bits(),
        }
    }

    pub fn is_in_place(&self) -> bool {
        self.in_place == InPlace::On
    }

    pub fn has_segments(&self) -> bool {
        self.segments > 0
    }

    /// Whether its lanes are combined by a reduction. Segments take a scan, whatever their kind.
    pub fn reduces_lanes(&self) -> bool {
        self.scan.reduces() && !self.has_segments()
    }

    /// Whether it also writes how long its output is: the elements that it kept, or its segments.
    pub fn counts_output(&self) -> bool {
        self.op == Op::Compact || self.scan == Scan::Total && self.has_segments()
    }

    /// Whether its results may round, and so depend on the order in which they are combined.
    pub fn may_round(&self) -> bool {
        self.ty.is_float() && matches!(self.op, Op::Plus | Op::Mul)
    }

    pub fn output_type(&self) -> Type {
        if self.writes_indices() {
            Type::U32
        } else {
            self.ty
        }
    }

    /// The same work over its first workgroups, with at least this many elements if it has them.
    pub fn prefix(&self, elements: u32) -> Self {
        let whole = elements.next_multiple_of(self.group_size().max(1));
        Self {
            elements: whole.min(self.elements),
            ..*self
        }
    }

    /// The same work over as many workgroups as fit these bytes, but no fewer than it has.
    pub fn filling(&self, bytes: u64) -> Self {
        let group = self.group_size();
        let groups = bytes / self.ty.bytes() / u64::from(group);
        Self {
            elements: self.elements.max(groups as u32 * group),
            ..*self
        }
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.elements) * self.ty.bytes()
    }

    /// A name for a variant of this work: stable between runs, and safe as a file name.
    pub fn id(&self, variant: &str) -> String {
        // Every field is named, so that the compiler stops here when an axis is added.
        let Self {
            scope,
            op,
            scan,
            ty,
            active,
            values,
            bits,
            keys,
            in_place,
            segments,
            items,
            workgroup,
            subgroup,
            layout,
            input,
            compiler,
            optimize,
            size,
            elements: _,
        } = self;
        let unoptimized = match optimize {
            Optimize::On => "",
            Optimize::Off => "-noopt",
        };
        let lanes = match active {
            Active::All => String::new(),
            some => format!("-{some}"),
        };
        let values = match values {
            Payload::None => "",
            Payload::U32 => "-vu32",
        };
        let bits = match bits {
            Bits::All => String::new(),
            Bits::Low(bits) => format!("-b{bits}"),
        };
        let keys = match keys {
            Keys::Uniform => String::new(),
            other => format!("-{other}"),
        };
        let in_place = match in_place {
            InPlace::Off => "",
            InPlace::On => "-inplace",
        };
        let segments = match segments {
            0 => String::new(),
            mean => format!("-seg{mean}"),
        };
        let length = match size {
            0 => String::new(),
            _ => format!("-n{size}"),
        };
        let [items, workgroup] = [items, workgroup].map(|&value| match value {
            SEARCHED => SEARCHED_NAME.into(),
            _ => value.to_string(),
        });
        format!(
            "{scope}-{op}-{scan}-{ty}-i{items}-w{workgroup}-s{subgroup}-{layout}-{input}-\
             {compiler}{unoptimized}{lanes}{values}{bits}{keys}{in_place}{segments}{length}-{variant}"
        )
    }
}
