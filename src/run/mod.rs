//! The one runner behind `--headless`, the dashboard and `--capture`.

mod bench;
mod ceilings;
pub mod compile;
mod frame;
mod kernels;
pub mod outputs;
mod timing;
mod validate;
pub mod widths;

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;

use crate::console;
use crate::error::Exit;
use crate::gpu::capture::CaptureFrame;
use crate::gpu::device::Gpu;
use crate::model::build::Module;
use crate::model::case::Group;
use crate::model::device::Kind;
use crate::model::limits::Limits;
use crate::model::notice::Notice;
use crate::model::settings::Mode;
use crate::model::settings::Settings;
use crate::plan::{self, Machine};
use crate::report::results::{About, CaseRecord, Device, FORMAT, Results, Status};
use crate::report::rows;
use crate::report::text::counted;
use crate::shader::builder::Builder;
use crate::shader::toolchain::Toolchain;
use crate::shader::user::{self, UserKernel};
use crate::stop::StopFlag;
use bench::Bench;
use kernels::Entry;
use outputs::{Outputs, Saver};

pub enum Event<'a> {
    /// The run's results so far, which have no cases yet.
    Started(&'a Results),
    Progress {
        done: usize,
        total: usize,
        doing: &'a str,
    },
    Case(&'a CaseRecord, Option<&'a Module>),
}

pub type Observer<'a> = &'a mut dyn FnMut(Event);

/// A run that has started. What finished is in `results`, even if an error ended it.
pub struct Outcome {
    pub results: Results,
    pub error: Option<anyhow::Error>,
    pub frame: Option<CaptureFrame>,
}

/// The exit status of a run that came to its end.
pub fn exit_of(results: &Results) -> Result<Exit> {
    if results.count(Status::Fail) > 0 {
        return Ok(Exit::Wrong);
    }
    let reason = results
        .cases
        .first()
        .and_then(|case| case.reason.as_deref())
        .unwrap_or("none was selected");
    anyhow::ensure!(
        results.count(Status::Pass) > 0,
        "every case was skipped: {reason}"
    );
    // The built-in variants passing must not hide that a user's kernel never ran.
    for cases in rows::group_by(&results.cases, |case| &case.variant) {
        let (name, reason) = (
            &cases[0].variant,
            cases[0].reason.as_deref().unwrap_or_default(),
        );
        let ran = cases.iter().any(|case| case.status == Status::Pass);
        anyhow::ensure!(
            ran || user::is_built_in(name),
            "kernel {name} was skipped in every case: {reason}"
        );
    }
    Ok(Exit::Success)
}

/// What a run is going to do.
struct Agenda {
    settings: Settings,
    mode: Mode,
    kernels: Vec<UserKernel>,
    groups: Vec<Group>,
}

impl Agenda {
    fn new(settings: &Settings, mode: Mode, limits: &Limits, tools: &Toolchain) -> Result<Self> {
        let _span = tracing::info_span!("plan").entered();
        // Debug information names source files, and a profiler has another working folder.
        let kernels = user::load_all(
            &if settings.debug_info {
                settings.with_absolute_paths()
            } else {
                settings.clone()
            }
            .kernel,
        )?;
        let names: Vec<_> = kernels.iter().map(|kernel| kernel.name.clone()).collect();
        let machine = Machine {
            limits,
            dxc_problem: tools.dxc_problem(),
        };
        let settings = plan::resolve(settings, &machine, mode);
        Ok(Self {
            groups: plan::plan(&settings, &machine, &names, mode)?,
            settings,
            mode,
            kernels,
        })
    }

    fn blank_results(&self, device: Option<Device>, tools: &Toolchain) -> Results {
        let about = About {
            version: env!("CARGO_PKG_VERSION").into(),
            mode: self.mode.to_string(),
            partial: true,
            started_unix: SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .map_or(0, |since| since.as_secs()),
            command_line: std::env::args_os()
                .map(|word| word.to_string_lossy().into_owned())
                .collect(),
            device,
            tools: tools.versions(),
            settings: self.settings.to_map(),
            ..About::default()
        };
        Results {
            format: FORMAT,
            about,
            cases: Vec::new(),
        }
    }

    fn total(&self) -> usize {
        self.groups.iter().map(|group| group.cases.len()).sum()
    }

    /// Runs of groups with enough kernels to keep every core busy, and few enough to hold at once.
    fn batches(&self, kernels_per_core: usize) -> impl Iterator<Item = &[Group]> {
        let wanted = kernels_per_core * rayon::current_num_threads();
        let mut kernels = 0;
        self.groups.split_inclusive(move |group| {
            kernels += group
                .cases
                .iter()
                .flat_map(|case| &case.codes)
                .map(Vec::len)
                .sum::<usize>();
            let full = kernels >= wanted;
            kernels *= usize::from(!full);
            full
        })
    }
}

pub struct Runner {
    gpu: Arc<Gpu>,
    pub builder: Builder,
    /// With the widths that were counted.
    pub limits: Limits,
    pub device: Device,
    stop: StopFlag,
}

impl Runner {
    pub fn new(gpu: Arc<Gpu>, settings: &Settings, stop: &StopFlag) -> Result<Self> {
        let adapter = &gpu.adapter;
        if adapter.limits.kind == Kind::Cpu {
            console::notices().send(Notice::CpuDevice(adapter.name.clone()));
        }
        let builder = Builder::new(
            Toolchain::find(settings, stop, &console::notices())?,
            settings,
            &console::notices(),
        )?;
        let limits = Limits {
            widths: widths::count(&gpu, &builder)?,
            ..adapter.limits.clone()
        };
        let device = Device {
            name: adapter.name.clone(),
            driver: adapter.driver.clone(),
            kind: adapter.limits.kind.to_string(),
            api_version: adapter.api_version.clone(),
            subgroup_sizes: limits.widths.iter().map(|width| width.runs).collect(),
        };
        Ok(Self {
            gpu,
            builder,
            limits,
            device,
            stop: stop.clone(),
        })
    }

    pub fn run(
        &self,
        settings: &Settings,
        mode: Mode,
        outputs: &Outputs,
        observe: Observer,
    ) -> Result<Outcome> {
        let agenda = Agenda::new(settings, mode, &self.limits, &self.builder.tools)?;
        let mut results = agenda.blank_results(Some(self.device.clone()), &self.builder.tools);
        observe(Event::Started(&results));
        let mut saver = Saver::new(outputs);
        let ran = self.run_groups(&agenda, &mut results, &mut saver, observe);
        results.about.build = self.builder.take_totals();
        let (frame, error) = saver.finish(&mut results, ran);
        Ok(Outcome {
            results,
            error,
            frame: frame.flatten(),
        })
    }

    fn run_groups(
        &self,
        agenda: &Agenda,
        results: &mut Results,
        saver: &mut Saver,
        observe: Observer,
    ) -> Result<Option<CaptureFrame>> {
        let mut bench = Bench::new(self, agenda)?;
        let mut frame = frame::Frame::default();
        let total = agenda.total();
        for batch in agenda.batches(8) {
            observe(Event::Progress {
                done: results.cases.len(),
                total,
                doing: "building kernels",
            });
            for (group, mut entries) in batch.iter().zip(kernels::prepare(self, agenda, batch)?) {
                let work = &group.work;
                if entries.iter().any(Entry::is_live) {
                    let doing = format!(
                        "{} {} {} {}, {}",
                        work.scope,
                        work.ty,
                        work.op,
                        work.scan,
                        counted(work.items as usize, "item")
                    );
                    observe(Event::Progress {
                        done: results.cases.len(),
                        total,
                        doing: &doing,
                    });
                    let _span = tracing::info_span!("run", case = work.id("all")).entered();
                    bench.drop_wrong_widths(work, &mut entries)?;
                    match agenda.mode {
                        Mode::Validate => validate::group(
                            &mut bench,
                            work,
                            &mut entries,
                            saver.outputs.dump.as_deref(),
                        )?,
                        Mode::Time => timing::group(
                            &mut bench,
                            work,
                            &mut entries,
                            &mut results.about.ceilings,
                        )?,
                        _ => timing::settle(&mut bench, work, &mut entries).map(drop)?,
                    }
                }
                for entry in &entries {
                    observe(Event::Case(&entry.record, entry.module.as_ref()));
                    results.cases.push(entry.record.clone());
                }
                if agenda.mode == Mode::Capture {
                    frame.add(work, entries);
                }
                saver.checkpoint(results)?;
            }
        }
        if agenda.mode == Mode::Capture {
            frame.finish(bench, results)
        } else {
            Ok(None)
        }
    }
}
