//! What the window is opened for.

use crate::model::settings::Settings;
use crate::model::window_options::WindowOptions;
use crate::output::outputs::Outputs;
use crate::results::run_file::RunFile;
use crate::stop::StopFlag;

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
