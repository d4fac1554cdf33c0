//! How to start this program from each profiler.

use crate::model::settings::Settings;
use crate::view::command::quote;

pub fn describe(settings: &Settings, is_headless: bool) -> String {
    let exe = std::env::current_exe().unwrap_or_default();
    let exe = quote(&exe.to_string_lossy());
    // A profiler starts the program in a folder of its own choosing.
    let settings = settings.with_absolute_paths();
    let mut words = vec!["--capture".to_owned()];
    if is_headless {
        words.push("--headless".into());
    } else if cfg!(target_os = "linux") {
        words.push("--x11".into());
    }
    words.extend(settings.to_flags().iter().map(|word| quote(word)));
    let arguments = words.join(" ");

    let nsight_capture = format!(
        "ngfx-capture --exe {exe} --args=\"ARGS\" --capture-frame 30 --frame-count 1 \
         --output-file scans.ngfx-capture --terminate-after-capture"
    );
    let others = match is_headless {
        true => format!(
            "Nsight Graphics (untried), on a driver with VK_EXT_frame_boundary:\n  \
             {nsight_capture} --delimiter-vk-frame-boundary-ext"
        ),
        false => format!(
            "Nsight Graphics (untried): in Start Activity, choose GPU Trace Profiler or Graphics \
             Capture; or run\n  \
             ngfx --activity \"GPU Trace Profiler\" --exe {exe} --args \"ARGS\" --output-dir . \
             --start-after-frames 30 --limit-to-frames 1 --auto-export\n  \
             {nsight_capture}\n\
             Radeon GPU Profiler (untried): start it under Radeon Developer Panel; on RADV, set \
             MESA_VK_TRACE=rgp."
        ),
    };
    format!(
        "To profile these frames, have the profiler start\n  {exe}\n\
         with these arguments (ARGS below)\n  {arguments}\n\
         {others}\n\
         Nsight Systems:\n  \
         nsys profile --trace=vulkan,vulkan-annotations --vulkan-gpu-workload=individual \
         -o scans {exe} ARGS --frames 50\n  \
         nsys stats -r vulkan_gpu_marker_sum scans.nsys-rep\n\
         RenderDoc:\n  \
         renderdoccmd capture -w -d . -c scans {exe} ARGS --renderdoc-frame 30 --frames 32\n\
         Add --debug-info to see the shaders' source in a profiler."
    )
}
