//! The loader, the instance and the validation layer.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use ash::{ext, khr, vk};

use super::error::Doing;
use super::names::offers;
use crate::model::outcome::notice::{LayerMessage, Notice, Notices};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Gets the validation layer's messages, on the thread that made the call.
pub type LayerSink = Box<dyn Fn(LayerMessage) + Send + Sync>;

pub fn sink_to(notices: &Notices) -> LayerSink {
    let notices = notices.clone();
    Box::new(move |message| notices.send(Notice::Layer(message)))
}

pub struct Instance {
    pub(super) raw: ash::Instance,
    pub(super) api_version: u32,
    pub(super) has_debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// The messenger holds its address.
    sink: Option<Arc<LayerSink>>,
    pub(super) entry: ash::Entry,
}

unsafe extern "system" fn on_message(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    sink: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes null, or data that is valid for the length of this call.
    let message = unsafe { data.as_ref().and_then(|data| data.message_as_c_str()) };
    // SAFETY: `listen` gave this address, and the instance keeps the sink past the messenger.
    let sink = unsafe { &*sink.cast::<LayerSink>() };
    sink(LayerMessage {
        is_error: severity.contains(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR),
        text: message.unwrap_or_default().to_string_lossy().into_owned(),
    });
    vk::FALSE
}

impl Instance {
    /// With a sink, the validation layer is on. A window needs the extensions of its surface.
    pub fn new(sink: Option<LayerSink>, for_surface: &[&CStr]) -> Result<Arc<Self>> {
        let validation = sink.is_some();
        // SAFETY: the system's Vulkan loader is trusted to be one, and `entry` outlives its use.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| {
            anyhow!("no Vulkan loader: {error}; install your GPU's driver, and libvulkan1 or vulkan-loader")
        })?;
        // SAFETY: queries that take no handle.
        let (version, offered, layers) = unsafe {
            (
                entry
                    .try_enumerate_instance_version()
                    .doing("ask for the Vulkan version")?,
                entry
                    .enumerate_instance_extension_properties(None)
                    .doing("list instance extensions")?,
                entry
                    .enumerate_instance_layer_properties()
                    .doing("list layers")?,
            )
        };
        let Some(api_version) = version.map(|version| version.min(vk::API_VERSION_1_3)) else {
            bail!("the Vulkan loader is version 1.0, and subgroups need 1.1");
        };
        if validation
            && !layers
                .iter()
                .any(|layer| layer.layer_name_as_c_str() == Ok(LAYER))
        {
            bail!(
                "the validation layer isn't installed; install vulkan-validationlayers or the Vulkan SDK"
            );
        }

        // The validation layer brings this extension, if the loader doesn't.
        let has_debug_utils = validation || offers(&offered, ext::debug_utils::NAME);
        // Without this, the loader hides MoltenVK.
        let portability = offers(&offered, khr::portability_enumeration::NAME);
        let mut extensions = Vec::new();
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        extensions.extend(portability.then_some(khr::portability_enumeration::NAME.as_ptr()));
        extensions.extend(for_surface.iter().map(|name| name.as_ptr()));

        let application = vk::ApplicationInfo::default()
            .application_name(c"subgroup-bench")
            .api_version(api_version);
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let layer_names = [LAYER.as_ptr()];
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if portability {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if validation {
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info
                .enabled_layer_names(&layer_names)
                .push_next(&mut features);
        }
        // SAFETY: everything that `info` points to lives until the call returns.
        let raw =
            unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) }
                .doing("start Vulkan")?;
        let mut instance = Self {
            raw,
            api_version,
            has_debug_utils,
            messenger: None,
            sink: None,
            entry,
        };
        if let Some(sink) = sink {
            instance.listen(sink)?;
        }
        Ok(Arc::new(instance))
    }

    fn listen(&mut self, sink: LayerSink) -> Result<()> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
        };
        let sink = Arc::as_ptr(self.sink.insert(Arc::new(sink)));
        let loader = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(sink.cast_mut().cast());
        // SAFETY: the extension is enabled, and the sink outlives the messenger.
        let messenger = unsafe { loader.create_debug_utils_messenger(&info, None) }
            .doing("listen to the validation layer")?;
        self.messenger = Some((loader, messenger));
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold an `Arc` of the instance, so none is left.
        unsafe {
            if let Some((loader, messenger)) = &self.messenger {
                loader.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
