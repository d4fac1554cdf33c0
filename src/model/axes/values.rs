//! The values that each named axis takes.

use std::fmt::Display;

use compact_str::{CompactString, ToCompactString};

use super::count;
use super::element::{Element, Scalar};

pub trait AxisValue: Copy + Ord + Display {
    /// What a results file holds for it.
    type Saved;

    fn saved(self) -> Self::Saved;

    /// None for a name that this version doesn't have.
    fn from_saved(saved: &Self::Saved) -> Option<Self>;

    /// Every named value; or, for an axis of numbers, those given.
    fn choices(numbers: &[u32]) -> Vec<Self>;

    /// On a control.
    fn label(self) -> String {
        self.to_string()
    }
}

impl AxisValue for u32 {
    type Saved = u32;

    fn saved(self) -> u32 {
        self
    }

    fn from_saved(saved: &u32) -> Option<u32> {
        Some(*saved)
    }

    fn choices(numbers: &[u32]) -> Vec<u32> {
        numbers.to_vec()
    }

    fn label(self) -> String {
        count::show(self.into())
    }
}

/// Declares values that have one lower-case name in flags, files and ids.
macro_rules! named {
    ($name:ident: $($value:ident),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(clap::ValueEnum, serde::Serialize, serde::Deserialize, strum::Display)]
        #[value(rename_all = "lower")]
        #[serde(rename_all = "lowercase")]
        #[strum(serialize_all = "lowercase")]
        pub enum $name { $($value),+ }

        impl AxisValue for $name {
            type Saved = CompactString;

            fn saved(self) -> CompactString {
                self.to_compact_string()
            }

            fn from_saved(saved: &CompactString) -> Option<Self> {
                clap::ValueEnum::from_str(saved, false).ok()
            }

            fn choices(_: &[u32]) -> Vec<Self> {
                vec![$(Self::$value),+]
            }
        }
    };
}

named!(Op: Plus, Ballot, Mul, Min, Max, And, Or, Xor, Affine, Compact, Sort);
named!(Scan: Inclusive, Exclusive, Reduce, Total);
named!(Variant: Native, Emulated, Tuned);
named!(Layout: Strided, Vector, Blocked, Ordered);
named!(Active: All, Branch, Return, Tail);
named!(Input: Buffer, Inline);
named!(Scope: Subgroup, Workgroup, Device);
named!(Type: U32, I32, F32, U64, U16, F16, U32x2, F32x2, F32x3, F32x4);
named!(Compiler: Dxc, Shaderc, Glsl, Slang, Wgsl);
named!(Language: Hlsl, Glsl, Slang, Wgsl);
named!(Optimize: On, Off);
named!(Payload: None, U32);
named!(InPlace: Off, On);
named!(Keys: Uniform, Skewed, Sorted, Equal, Depths);
named!(Tune: Search, Off, All);

impl Op {
    /// Any other has no kinds, and is for whole buffers alone.
    pub fn is_scan(self) -> bool {
        !matches!(self, Self::Compact | Self::Sort)
    }

    pub fn adds(self) -> bool {
        matches!(self, Self::Plus | Self::Ballot)
    }

    /// Whether HLSL has an intrinsic that scans with it.
    pub fn has_wave_prefix(self) -> bool {
        self.adds() || self == Self::Mul
    }

    pub fn is_idempotent(self) -> bool {
        matches!(self, Self::Min | Self::Max | Self::And | Self::Or)
    }

    pub fn needs_integers(self) -> bool {
        matches!(self, Self::Ballot | Self::And | Self::Or | Self::Xor)
    }
}

impl Scan {
    /// Whether each result is a total.
    pub fn reduces(self) -> bool {
        matches!(self, Self::Reduce | Self::Total)
    }
}

impl Compiler {
    pub fn language(self) -> Language {
        match self {
            Self::Dxc | Self::Shaderc => Language::Hlsl,
            Self::Glsl => Language::Glsl,
            Self::Slang => Language::Slang,
            Self::Wgsl => Language::Wgsl,
        }
    }
}

impl Language {
    pub fn title(self) -> &'static str {
        match self {
            Self::Hlsl => "HLSL",
            Self::Glsl => "GLSL",
            Self::Slang => "Slang",
            Self::Wgsl => "WGSL",
        }
    }
}

impl Type {
    pub fn element(self) -> Element {
        Element(match self {
            Self::U32 => &[Scalar::U32],
            Self::I32 => &[Scalar::I32],
            Self::F32 => &[Scalar::F32],
            Self::U64 => &[Scalar::U64],
            Self::U16 => &[Scalar::U16],
            Self::F16 => &[Scalar::F16],
            Self::U32x2 => &[Scalar::U32; 2],
            Self::F32x2 => &[Scalar::F32; 2],
            Self::F32x3 => &[Scalar::F32; 3],
            Self::F32x4 => &[Scalar::F32; 4],
        })
    }

    /// That of its components.
    pub fn scalar(self) -> Self {
        match self {
            Self::U32x2 => Self::U32,
            Self::F32x2 | Self::F32x3 | Self::F32x4 => Self::F32,
            scalar => scalar,
        }
    }

    pub fn components(self) -> u32 {
        self.element().0.len() as u32
    }

    pub fn in_shaders(self, language: Language) -> String {
        let (scalar, count) = (self.scalar(), self.components());
        match (self, language) {
            (_, Language::Wgsl) if count == 1 => self.to_string(),
            (_, Language::Wgsl) => format!("vec{count}{}", &scalar.to_string()[..1]),
            (Self::U32, _) => "uint".into(),
            (Self::I32, _) => "int".into(),
            (Self::F32, _) => "float".into(),
            (Self::U64, _) => "uint64_t".into(),
            (Self::U16, _) => "uint16_t".into(),
            (Self::F16, _) => "float16_t".into(),
            (Self::U32x2, Language::Glsl) => "uvec2".into(),
            (_, Language::Glsl) => format!("vec{count}"),
            _ => format!("{}{count}", scalar.in_shaders(language)),
        }
    }

    pub fn bytes(self) -> u64 {
        self.element().bytes() as u64
    }

    /// The 32-bit words that hold it.
    pub fn words(self) -> u32 {
        self.bytes().div_ceil(4) as u32
    }

    pub fn is_float(self) -> bool {
        self.element().0[0].is_float()
    }

    pub fn is_vector(self) -> bool {
        self.components() > 1
    }

    pub fn is_16_bit(self) -> bool {
        self.bytes() == 2
    }

    /// Compactions and sorts take only these.
    pub fn is_for_every_op(self) -> bool {
        !self.is_vector() && !self.is_16_bit()
    }

    pub fn is_integer_word(self) -> bool {
        matches!(self, Self::U32 | Self::I32)
    }
}

impl Variant {
    /// Of a case's variant such as `tuned` or `tuned.masked`. None for a kernel file's.
    pub fn of_name(name: &str) -> Option<Self> {
        clap::ValueEnum::from_str(name.split('.').next()?, false).ok()
    }
}
