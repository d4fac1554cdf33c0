//! How to start this program from each profiler, and RenderDoc's in-application trigger.

use anyhow::{Result, anyhow};
use renderdoc::{RenderDoc, V100};

use crate::model::settings::Settings;
use crate::report::command::quote;

pub fn recipes(settings: &Settings) -> String {
    let exe = quote(
        &std::env::current_exe()
            .unwrap_or_default()
            .to_string_lossy(),
    );
    // A profiler starts the program in a folder of its own choosing.
    let settings = settings.with_absolute_paths();
    let mut words = vec!["--capture".to_owned()];
    words.extend(cfg!(target_os = "linux").then(|| "--x11".to_owned()));
    words.extend(settings.to_flags().iter().map(|word| quote(word)));
    let arguments = words.join(" ");
    format!(
        "To profile these frames, have the profiler start\n  {exe}\nwith these arguments (ARGS below)\n  {arguments}\n\
         Nsight Graphics: in Start Activity, choose GPU Trace Profiler or Graphics Capture; or run\n  \
         ngfx --activity \"GPU Trace Profiler\" --exe {exe} --args \"ARGS\" --output-dir . \
         --start-after-frames 30 --limit-to-frames 1 --auto-export\n  \
         ngfx-capture --exe {exe} --args=\"ARGS\" --capture-frame 30 --frame-count 1 \
         --output-file scans.ngfx-capture --terminate-after-capture\n\
         RenderDoc: in Launch Application, start it and press F12; or run\n  \
         renderdoccmd capture -w -d . -c scans {exe} ARGS --renderdoc-frame 30 --frames 32\n\
         Radeon GPU Profiler: open Radeon Developer Panel, start the program, and capture a profile.\n\
         Only the RenderDoc command has been tried. Add --debug-info to see HLSL source in a profiler."
    )
}

pub struct RenderDocTrigger {
    api: RenderDoc<V100>,
    frame: Option<u32>,
}

impl RenderDocTrigger {
    pub fn new(frame: u32) -> Result<Self> {
        let api = RenderDoc::new().map_err(|_| {
            anyhow!("--renderdoc-frame needs the program to be started from RenderDoc")
        })?;
        Ok(Self {
            api,
            frame: Some(frame),
        })
    }

    /// A triggered capture starts at the next present, and ends at the one after it.
    pub fn before_frame(&mut self, presented: u32) {
        if self
            .frame
            .take_if(|frame| *frame - 2 == presented)
            .is_some()
        {
            self.api.trigger_capture();
        }
    }
}
