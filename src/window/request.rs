//! What the window is opened for.

use std::path::PathBuf;

use super::dashboard::RunFile;
use crate::model::axes::count;
use crate::model::settings::Settings;
use crate::output::outputs::Outputs;
use crate::stop::StopFlag;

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

pub struct Request<'a> {
    pub options: &'a WindowOptions,
    /// The files of `--open` and `--baseline`, until the dashboard takes them.
    pub opened: Option<RunFile>,
    pub baseline: Option<RunFile>,
    pub capture: bool,
    /// Whether the terminal gets the detailed tables.
    pub details: bool,
    pub settings: &'a Settings,
    pub outputs: &'a Outputs,
    pub interrupt: &'a StopFlag,
}
