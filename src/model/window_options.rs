//! The flags of the window and of capture frames. A build with no window takes them too.

use std::path::PathBuf;

use super::axes::count;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Window and frames")]
pub struct WindowOptions {
    /// Show a saved run, from any machine, and run nothing; with no window, print it
    #[arg(long, value_name = "RUN.json", conflicts_with_all = ["capture", "validate"])]
    pub open: Option<PathBuf>,
    /// A saved run for the dashboard to compare with
    #[arg(long, value_name = "RUN.json")]
    pub baseline: Option<PathBuf>,
    /// Show the check of a compute shader or a job, and check it again on each save
    #[arg(long, value_name = "FILE", conflicts_with_all = ["capture", "validate", "headless", "open"])]
    pub check: Option<PathBuf>,
    /// End after this many presents, or frames of --capture --headless
    #[arg(long, value_name = "N", value_parser = count::within::<1, { u32::MAX }>)]
    pub frames: Option<u32>,
    /// Use X11 or Xwayland even where Wayland is on offer, as most profilers need
    #[arg(long)]
    pub x11: bool,
    /// When started from RenderDoc, capture the Nth frame, from 2 on
    #[arg(long, value_name = "N", value_parser = count::within::<2, { u32::MAX }>)]
    pub renderdoc_frame: Option<u32>,
}
