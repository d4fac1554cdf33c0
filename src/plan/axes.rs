//! The values that each named axis takes.

/// Declares an axis whose values have one lower-case name in flags, files and ids.
macro_rules! axis {
    ($name:ident: $($value:ident),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(clap::ValueEnum, serde::Serialize, serde::Deserialize, strum::Display)]
        #[value(rename_all = "lower")]
        #[serde(rename_all = "lowercase")]
        #[strum(serialize_all = "lowercase")]
        pub enum $name { $($value),+ }
    };
}

axis!(Op: Plus, Ballot, Mul, Min, Max, And, Or, Xor);
axis!(Scan: Inclusive, Exclusive, Reduce);
axis!(Variant: Native, Emulated, Tuned);
axis!(Layout: Strided, Vector, Blocked);
axis!(Input: Buffer, Inline);
axis!(Scope: Subgroup, Workgroup);
axis!(Type: U32, I32, F32, U64);
axis!(Compiler: Dxc, Shaderc);
axis!(Optimize: On, Off);
axis!(Tune: Search, Off, All);

impl Op {
    pub fn adds(self) -> bool {
        matches!(self, Self::Plus | Self::Ballot)
    }

    pub fn is_idempotent(self) -> bool {
        matches!(self, Self::Min | Self::Max | Self::And | Self::Or)
    }

    pub fn needs_integers(self) -> bool {
        matches!(self, Self::Ballot | Self::And | Self::Or | Self::Xor)
    }
}

impl Type {
    pub fn bytes(self) -> u64 {
        if self == Self::U64 { 8 } else { 4 }
    }

    pub fn is_integer_word(self) -> bool {
        matches!(self, Self::U32 | Self::I32)
    }
}
