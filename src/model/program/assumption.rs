//! What most GPUs do, and Vulkan doesn't promise.

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    clap::ValueEnum,
    serde::Serialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Assumption {
    InvocationOrder,
    Reconvergence,
    ForwardProgress,
    FullSubgroups,
}

impl Assumption {
    /// How a shader does without it.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::InvocationOrder => {
                "Work out an invocation's place from its subgroup's id and its lane's."
            }
            Self::Reconvergence => {
                "Choose without a branch, or ask for maximal reconvergence: GLSL has [[maximally_reconverges]], and DXC -fspv-enable-maximal-reconvergence."
            }
            Self::ForwardProgress => {
                "Bound the wait and fall back, or use a barrier or another dispatch."
            }
            Self::FullSubgroups => {
                "Take the last lane from a ballot, and round counts of subgroups up."
            }
        }
    }

    /// How a device may differ.
    pub fn other_way(self) -> &'static str {
        match self {
            Self::InvocationOrder => "where invocations fill subgroups out of order",
            Self::Reconvergence => "where lanes that parted stay apart",
            Self::ForwardProgress => "where no other subgroup or workgroup runs while one waits",
            Self::FullSubgroups => "where a workgroup's last subgroup isn't full",
        }
    }
}
