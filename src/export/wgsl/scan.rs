//! One file's code, and how it stands to WebGPU's limits.

use anyhow::{Result, anyhow};

use crate::export::code;
use crate::export::subject::Export;
use crate::model::axes::values::Type;
use crate::shader::front_end::naga;

/// WebGPU's default limits.
pub const MOST_INVOCATIONS: u32 = 256;
pub const MOST_SHARED_BYTES: u32 = 16 << 10;
/// The words of keys for each invocation that leave a sort within those.
pub const SORTED_WORDS: u32 = 13;

/// The code of one of the two files.
pub struct Scan {
    pub code: String,
    /// With the example, as WebGPU counts them.
    pub shared_bytes: u32,
}

impl Scan {
    pub fn of(export: &Export, example: &str) -> Result<Self> {
        let code = code::code(export)?;
        let directive = match export.picked.work.ty {
            Type::F16 => "enable f16;",
            _ => "",
        };
        let shared_bytes =
            naga::shared_bytes(&export.scan_file(), format!("{directive}{code}{example}"))
                .map_err(|error| anyhow!("can't compile {}: {error}", export.example_file()))?;
        Ok(Self { code, shared_bytes })
    }
}
