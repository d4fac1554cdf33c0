//! Stands in for the Vulkan loader, and makes lavapipe act like devices that aren't here.
//!
//! `FAKE_LOADER` is the real loader. `FAKE` lists the behaviours, separated by commas, each
//! `name` or `name=count`. `FAKE_LOG` is a file that gets a line for each watched call.
//! Faults strike the pipelines whose names hold `FAKE_TARGET`, in which `*` is any text.

#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::undocumented_unsafe_blocks,
    clippy::unwrap_used
)]
#![allow(
    clippy::missing_safety_doc,
    reason = "every function is a Vulkan entry point, with its contract"
)]

mod behaviours;
mod phases;
mod script;

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::{LazyLock, Mutex};

use ash::vk;

static LOADER: LazyLock<ash::Entry> = LazyLock::new(|| unsafe {
    ash::Entry::load_from(std::env::var("FAKE_LOADER").unwrap()).unwrap()
});
/// The real function behind each hook, and how often it has been called.
static REAL: Mutex<BTreeMap<&str, (usize, u32)>> = Mutex::new(BTreeMap::new());

/// The real function behind a hook, for calling it with other arguments.
unsafe fn real_function<F>(name: &str) -> F {
    std::mem::transmute_copy(&REAL.lock().unwrap()[name].0)
}

/// Defines hooks. In each body, `real` is the function hooked and `calls` counts from 1.
macro_rules! hooks {
    (
        $real:ident, $calls:ident;
        $(fn $name:ident($($arg:ident: $ty:ty),* $(,)?) $(-> $result:ty)? $body:block)*
    ) => {
        $(
            #[allow(non_snake_case, unused_variables)]
            unsafe extern "system" fn $name($($arg: $ty),*) $(-> $result)? {
                let (address, $calls) = {
                    let mut all = REAL.lock().unwrap();
                    let entry = all.get_mut(stringify!($name)).unwrap();
                    entry.1 += 1;
                    *entry
                };
                type Real = unsafe extern "system" fn($($ty),*) $(-> $result)?;
                let $real = move || transmute::<usize, Real>(address)($($arg),*);
                $body
            }
        )*

        pub unsafe fn hook(
            name: *const c_char,
            real: vk::PFN_vkVoidFunction,
        ) -> vk::PFN_vkVoidFunction {
            let (name, hook) = match CStr::from_ptr(name).to_str().unwrap() {
                $(stringify!($name) => (stringify!($name), $name as *const ()),)*
                _ => return real,
            };
            REAL.lock().unwrap().entry(name).or_default().0 = real? as usize;
            transmute::<*const (), vk::PFN_vkVoidFunction>(hook)
        }
    };
}
use hooks;

#[unsafe(export_name = "vkGetInstanceProcAddr")]
pub unsafe extern "system" fn entry_point(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    behaviours::hook(name, LOADER.get_instance_proc_addr(instance, name))
}
