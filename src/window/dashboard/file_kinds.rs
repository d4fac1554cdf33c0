//! What a file is chosen for, and the formats that a run is saved in.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::path_field::PathField;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileTask {
    OpenRun,
    OpenKernel,
    Check,
    Baseline,
    Save(Format),
    ChooseExportFolder,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Json,
    Csv,
    Html,
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Csv => "CSV",
            Self::Html => "HTML report",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Html => "html",
        }
    }

    pub fn usual_file(self) -> String {
        format!("{USUAL_NAME}.{}", self.extension())
    }

    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let mut formats = FORMATS.into_iter();
        formats.find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

pub const FORMATS: [Format; 3] = [Format::Json, Format::Csv, Format::Html];

#[derive(Default)]
pub struct FileMenus {
    pub run: PathField,
    pub kernel: PathField,
    pub check: PathField,
    pub save: PathField,
    pub baseline: PathField,
    pub is_dialog_open: bool,
    pub format: Format,
}

pub const USUAL_NAME: &str = "subgroup-bench";
