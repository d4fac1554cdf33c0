//! The fixed-size names in Vulkan's structures.

use std::ffi::{CStr, FromBytesUntilNulError};

use ash::vk;

pub fn text(name: Result<&CStr, FromBytesUntilNulError>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

pub fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions
        .iter()
        .any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
