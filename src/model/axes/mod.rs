//! The table of axes. Flags, config keys, the planner's product, saved fields, CSV columns,
//! table headings and the dashboard's controls all come from it.

pub mod bits;
pub mod count;
pub mod element;
pub mod filter;
pub mod values;
pub mod work;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use bits::Bits;
use values::{
    Active, AxisValue, Compiler, InPlace, Input, Keys, Layout, Op, Optimize, Payload, Scan, Scope,
    Type,
};

pub const SUBGROUP_SIZES: [u32; 6] = [4, 8, 16, 32, 64, 128];
pub const MAX_ITEMS: u32 = 64;
pub const MAX_WORKGROUP: u32 = 4096;
pub const MAX_ELEMENTS: u32 = 1 << 30;
/// The items or the workgroup of a scan over a whole buffer, where the run searches for them.
pub const SEARCHED: u32 = 0;
pub const SEARCHED_NAME: &str = "best";
const NO_SEGMENTS_NAME: &str = "none";

/// How a value reads in a sentence.
enum Phrase {
    /// `plus`
    Alone,
    /// `inline input`
    BeforeName,
    /// `workgroup 256`
    AfterName,
    /// `1 item`, `4 items`
    Counted,
    /// `all lanes`, `some lanes (branch)`
    Lanes,
    /// `2^20 elements`
    Elements,
    /// `as indices`, `with values`, or nothing
    Values,
    /// `low 16 bits`, or nothing
    Bits,
    /// `skewed keys`, `depths as keys`
    Keys,
    /// `in place`, or nothing
    InPlace,
    /// `segments of 64`, or nothing
    Segments,
}

/// Something to do with the chosen values of an axis, whatever their type.
pub trait Visitor {
    fn visit<T: AxisValue>(&mut self, axis: Axis, chosen: &mut Vec<T>);
}

macro_rules! axes {
    ($(
        $(#[$flag:meta])*
        $axis:ident($name:literal, $label:literal, $phrase:ident) $field:ident: $ty:ident
            $(= $before:literal)?;
    )+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
        #[derive(strum::EnumString, strum::IntoStaticStr)]
        pub enum Axis {
            $(#[strum(to_string = $name)] $axis),+
        }

        /// From the axis that varies slowest in a run to the one that varies fastest.
        pub const AXES: &[Axis] = &[$(Axis::$axis),+];

        impl Axis {
            /// Its name beside a control.
            pub fn label(self) -> &'static str {
                match self { $(Self::$axis => $label),+ }
            }

            fn phrase(self) -> Phrase {
                match self { $(Self::$axis => Phrase::$phrase),+ }
            }
        }

        /// The values chosen on each axis.
        #[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize)]
        pub struct Axes {
            $(
                $(#[$flag])*
                #[arg(id = $name, long = $name, value_delimiter = ',', ignore_case = true)]
                #[serde(rename = $name)]
                pub $field: Vec<$ty>,
            )+
        }

        impl Axes {
            pub fn visit(&mut self, axis: Axis, visitor: &mut impl Visitor) {
                match axis { $(Axis::$axis => visitor.visit(axis, &mut self.$field)),+ }
            }

            pub fn remove_repeats(&mut self) {
                $(remove_repeats(&mut self.$field);)+
            }

            /// Whether the work's value is among those of each axis that has any.
            pub fn admits(&self, work: &Work) -> bool {
                $((self.$field.is_empty() || self.$field.contains(&work.$field)))&&+
            }

            /// Such as `--op plus,max --items 1`.
            pub fn to_flags(&self) -> String {
                let mut flags = Vec::new();
                $(if !self.$field.is_empty() {
                    let values: Vec<_> = self.$field.iter().map(ToString::to_string).collect();
                    flags.push(format!("--{} {}", $name, values.join(",")));
                })+
                flags.join(" ")
            }

            /// Gives an axis the values of all these, provided that each of them has some.
            pub fn set_to_union(&mut self, axis: Axis, all: &[Self]) {
                match axis {
                    $(Axis::$axis if all.iter().all(|axes| !axes.$field.is_empty()) => {
                        self.$field = all.iter().flat_map(|axes| axes.$field.clone()).collect();
                    })+
                    _ => {}
                }
            }

            /// The product that holds this work alone.
            pub fn of(work: &Work) -> Self {
                Self { $($field: vec![work.$field]),+ }
            }

            /// The size of the product. An axis with no values yet counts as one.
            pub fn count(&self) -> usize {
                1usize$(.saturating_mul(count_distinct(&self.$field)))+
            }

            /// One point of the product. Every axis must have values, with no repeats.
            pub fn nth(&self, index: usize, elements: u32) -> Work {
                let mut stride = self.count();
                $(
                    stride /= self.$field.len();
                    let $field = self.$field[index / stride % self.$field.len()];
                )+
                Work { $($field,)+ elements }
            }
        }

        /// One value on each axis: what the variants of a comparison have in common.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct Work {
            $(pub $field: $ty,)+
            /// A whole number of workgroups, or one tile; at device scope, any number.
            pub elements: u32,
        }

        /// A [`Work`]'s values as a results file holds them. Names are text, so that a file
        /// from a version with more of them still opens.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Point {
            $(#[serde(rename = $name)] pub $field: <$ty as AxisValue>::Saved,)+
        }

        impl Default for Point {
            fn default() -> Self {
                Self { $($field: None$(.or(Some($before.into())))?.unwrap_or_default()),+ }
            }
        }

        impl Point {
            /// None if it has a name that this version doesn't.
            pub fn to_work(&self, elements: u32) -> Option<Work> {
                Some(Work { $($field: $ty::from_saved(&self.$field)?,)+ elements })
            }

            pub fn of(work: &Work) -> Self {
                Self { $($field: work.$field.saved()),+ }
            }

            /// As a file holds it.
            pub fn raw_value(&self, axis: Axis) -> String {
                match axis { $(Axis::$axis => self.$field.to_string()),+ }
            }
        }
    };
}

// The help text, then: Axis(name, label, phrase) field: type;
// After `=` comes the value that a results file from before the axis stands for.
// Axes that share a front-end run come last, so that their cases are built together.
axes! {
    /// What one scan spans [default: subgroup]
    Scope("scope", "Scope", BeforeName) scope: Scope;
    /// Operators [default: plus,ballot]
    Op("op", "Operator", Alone) op: Op;
    /// Scan kinds; total is for device scope [default: inclusive,exclusive,reduce]
    Scan("scan", "Scan", Alone) scan: Scan;
    /// Element types [default: u32]
    #[arg(value_name = "TYPE")]
    Type("type", "Type", Alone) ty: Type;
    /// The lanes that take part, at subgroup scope [default: all]
    Active("active", "Active", Lanes) active: Active = "all";
    /// With u32, a sort moves a value with each key, and a compaction writes indices [default: none]
    Values("values", "Values", Values) values: Payload = "none";
    /// How many low bits of a key a sort goes by [default: all]
    #[arg(value_name = "N")]
    Bits("bits", "Bits", Bits) bits: Bits;
    /// What a sort's keys are like [default: uniform]
    Keys("keys", "Keys", Keys) keys: Keys = "uniform";
    /// Whether a scan's output is its input, at device scope [default: off]
    #[arg(value_name = "IN_PLACE")]
    InPlace("in-place", "In place", InPlace) in_place: InPlace = "off";
    /// The mean length of a scan's segments; 0 for none [default: 0]
    #[arg(value_name = "N", value_parser = count::listed::<0, MAX_ELEMENTS>)]
    Segments("segments", "Segments", Segments) segments: u32;
    /// Where a lane's items lie in memory [default: strided]
    Layout("layout", "Layout", Alone) layout: Layout;
    /// Load the input, or hash it in the kernel [default: buffer]
    Input("input", "Input", BeforeName) input: Input;
    /// DXC or shaderc for HLSL; shaderc for GLSL; slangc; naga for WGSL [default: dxc where it loads, else shaderc]
    Compiler("compiler", "Compiler", Alone) compiler: Compiler;
    /// Subgroup sizes [default: every size that the device can be held to]
    #[arg(value_name = "N", value_parser = subgroup_size)]
    Subgroup("subgroup", "Subgroup", AfterName) subgroup: u32;
    /// Items per invocation, 1 to 64 [default: 1,4,16; searched at device scope]
    #[arg(value_name = "N", value_parser = count::within::<1, MAX_ITEMS>)]
    Items("items", "Items", Counted) items: u32;
    /// Invocations per workgroup [default: 256, or the device's limit; searched at device scope]
    #[arg(value_name = "N", value_parser = count::within::<1, MAX_WORKGROUP>)]
    Workgroup("workgroup", "Workgroup", AfterName) workgroup: u32;
    /// Whether spirv-opt runs its performance passes [default: on]
    Optimize("optimize", "Optimize", AfterName) optimize: Optimize;
    /// Buffer lengths to sweep at device scope, such as 2^16,2^20 [default: --elements]
    #[arg(value_name = "N", value_parser = count::listed::<1, MAX_ELEMENTS>)]
    Size("size", "Size", Elements) size: u32;
}

pub fn subgroup_size(text: &str) -> Result<u32, String> {
    count::within::<4, 128>(text)
        .ok()
        .filter(|size| SUBGROUP_SIZES.contains(size))
        .ok_or_else(|| "must be 4, 8, 16, 32, 64 or 128".into())
}

/// Keeps the first of each value.
pub fn remove_repeats<T: Ord + Copy>(values: &mut Vec<T>) {
    let mut seen = BTreeSet::new();
    values.retain(|&value| seen.insert(value));
}

/// At least one.
pub fn count_distinct<T: Ord>(values: &[T]) -> usize {
    values.iter().collect::<BTreeSet<_>>().len().max(1)
}

/// The axes that are not among `dropped`.
pub fn without(axes: &[Axis], dropped: &[Axis]) -> Vec<Axis> {
    let mut axes = axes.to_vec();
    axes.retain(|axis| !dropped.contains(axis));
    axes
}

impl Point {
    /// As a table shows it.
    pub fn value(&self, axis: Axis) -> String {
        let op = || Op::from_saved(&self.op);
        let sorts = || op() == Some(Op::Sort);
        match axis {
            Axis::Scan if op().is_some_and(|op| !op.is_scan()) => String::new(),
            Axis::Keys if !sorts() && self.keys == Keys::Uniform.saved() => String::new(),
            Axis::Bits if !sorts() && self.bits == 0 => String::new(),
            Axis::Bits if self.bits == 0 => Bits::All.to_string(),
            Axis::Segments if self.segments == 0 => NO_SEGMENTS_NAME.into(),
            Axis::Segments => count::show(self.segments.into()),
            Axis::Size if self.size == 0 => String::new(),
            Axis::Size => count::show(self.size.into()),
            Axis::Items if self.items == SEARCHED => SEARCHED_NAME.into(),
            Axis::Workgroup if self.workgroup == SEARCHED => SEARCHED_NAME.into(),
            _ => self.raw_value(axis),
        }
    }

    pub fn values(&self, axes: &[Axis]) -> Vec<String> {
        axes.iter().map(|&axis| self.value(axis)).collect()
    }

    /// Such as `plus, 4 items, workgroup 256`.
    pub fn describe(&self, axes: &[Axis]) -> String {
        let mut phrases = Vec::new();
        for &axis in axes {
            let value = self.value(axis);
            phrases.push(match axis.phrase() {
                _ if value.is_empty() || value == SEARCHED_NAME => continue,
                Phrase::Elements if value == "1" => "1 element".into(),
                Phrase::Elements => format!("{value} elements"),
                Phrase::Values if value == Payload::None.to_string() => continue,
                Phrase::Values if self.op == Op::Sort.saved() => "with values".into(),
                Phrase::Values => "as indices".into(),
                Phrase::Bits if self.bits == 0 => continue,
                Phrase::Bits if self.bits == 1 => "lowest bit".into(),
                Phrase::Bits => format!("low {value} bits"),
                Phrase::InPlace if value == InPlace::Off.to_string() => continue,
                Phrase::InPlace => "in place".into(),
                Phrase::Segments if self.segments == 0 => continue,
                Phrase::Segments => format!("segments of {value}"),
                Phrase::Alone => value,
                Phrase::Counted if value == "1" => {
                    format!("1 {}", axis.to_string().trim_end_matches('s'))
                }
                Phrase::Keys if value == Keys::Depths.to_string() => "depths as keys".into(),
                Phrase::BeforeName | Phrase::Counted | Phrase::Keys => format!("{value} {axis}"),
                Phrase::Lanes if value == "all" => "all lanes".into(),
                Phrase::Lanes => format!("some lanes ({value})"),
                Phrase::AfterName => format!("{axis} {value}"),
            });
        }
        phrases.join(", ")
    }
}
