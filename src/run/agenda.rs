//! What a run is going to do.

use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;

use crate::model::case::Group;
use crate::model::device::info::DeviceInfo;
use crate::model::device::limits::Limits;
use crate::model::settings::{Mode, Settings};
use crate::plan::{self, Machine};
use crate::results::file::{About, Device};
use crate::shader::toolchain::Tools;
use crate::shader::user::{self, UserKernel};
use crate::stop::StopFlag;
use crate::workload::Recipe;
use crate::workload::harness::Room;

pub struct Agenda {
    /// With every default resolved.
    pub settings: Settings,
    pub mode: Mode,
    pub limits: Limits,
    pub kernels: Vec<UserKernel>,
    pub groups: Vec<Group>,
    pub stop: StopFlag,
}

impl Agenda {
    pub fn new(
        settings: &Settings,
        mode: Mode,
        limits: &Limits,
        tools: &Tools,
        stop: &StopFlag,
    ) -> Result<Self> {
        let _span = tracing::info_span!("plan").entered();
        let kernels = user::load_all(settings)?;
        let infos: Vec<_> = kernels.iter().map(|kernel| kernel.info.clone()).collect();
        let machine = Machine {
            limits,
            missing: tools.missing(),
        };
        let settings = plan::resolve(settings, &machine, mode);
        Ok(Self {
            groups: plan::plan(&settings, &machine, &infos, mode)?,
            settings,
            mode,
            limits: limits.clone(),
            kernels,
            stop: stop.clone(),
        })
    }

    /// The head of the results file.
    pub fn about(&self, device: Option<&DeviceInfo>, tools: &Tools) -> About {
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
        About {
            version: env!("CARGO_PKG_VERSION").into(),
            mode: self.mode.to_string(),
            partial: true,
            started_unix: since_1970.unwrap_or_default().as_secs(),
            command_line: std::env::args_os()
                .map(|word| word.to_string_lossy().into_owned())
                .collect(),
            device: device.map(Device::of),
            tools: tools.versions(),
            settings: self.settings.to_map(),
            ..About::default()
        }
    }

    pub fn recipe(&self) -> Recipe<'_> {
        Recipe {
            kernels: &self.kernels,
            limits: &self.limits,
            debug_info: self.settings.debug_info,
        }
    }

    pub fn room(&self) -> Room {
        plan::memory::room(&self.groups, self.mode, &self.limits)
    }

    pub fn count_cases(&self) -> usize {
        self.groups.iter().map(|group| group.cases.len()).sum()
    }

    /// Runs of groups with enough kernels to keep every core busy, and few enough to hold at once.
    pub fn batches(&self, kernels_per_core: usize) -> Vec<&[Group]> {
        let wanted = kernels_per_core * rayon::current_num_threads();
        let mut batches = Vec::new();
        let (mut start, mut kernels) = (0, 0);
        for (index, group) in self.groups.iter().enumerate() {
            kernels += group
                .cases
                .iter()
                .map(|case| case.runnable().len())
                .sum::<usize>();
            if kernels >= wanted || index + 1 == self.groups.len() {
                batches.push(&self.groups[start..=index]);
                (start, kernels) = (index + 1, 0);
            }
        }
        batches
    }
}
