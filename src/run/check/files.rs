//! What `check` writes for `--dump` and `--repro`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Table, Value};

use super::Checked;
use super::device;
use crate::check::job::outputs::Contents;
use crate::check::job::tolerance::Tolerance;
use crate::job::asked::keys::{Expect, Fill, file_name};
use crate::job::buffer::Buffer;
use crate::job::dispatch::{Binding, Dispatch};
use crate::model::outcome::notice::{Notice, Notices, WhyKept};
use crate::output;
use crate::repro::replay::{Output, Replay};
use crate::repro::{self, Files};
use crate::text::Width;
use crate::view::{check, command};

const JOB_FILE: &str = "job.toml";

fn bytes_of(buffer: &Buffer, words: &[u32]) -> Vec<u8> {
    bytemuck::cast_slice(words)[..buffer.view.bytes(buffer.elements) as usize].into()
}

impl Checked {
    /// Each buffer as it starts, and each that is written as it ends. None goes over one of `inputs`.
    pub fn dump(&self, folder: &Path, inputs: &[&Path], notices: &Notices) -> Result<()> {
        let ends = [
            ("output", self.simulated.reference.as_ref()),
            ("faulty", self.simulated.faulty.as_ref()),
            (
                "device",
                self.device.as_ref().and_then(|(_, it)| it.outputs.as_ref()),
            ),
        ];
        let mut all = Files::new();
        for (place, buffer) in self.job.buffers.iter().enumerate() {
            let name = |what| format!("{}.{what}.bin", buffer.name);
            all.push((
                name("input"),
                Some(bytes_of(
                    buffer,
                    buffer.started(self.simulated.is_randomized),
                )),
            ));
            for (what, outputs) in ends {
                let outputs = outputs.filter(|_| buffer.is_written());
                all.push((
                    name(what),
                    outputs.map(|it| bytes_of(buffer, &it[place].words)),
                ));
            }
        }
        // A job may well take its files from an earlier dump.
        for (name, bytes) in &all {
            let path = folder.join(name);
            if std::fs::read(&path).ok() != *bytes {
                output::check_apart(&path, inputs)?;
            }
        }
        let all = Vec::from_iter(all.iter().map(|(name, bytes)| (&**name, bytes.as_deref())));
        for (path, copy) in output::folder::update(folder, &all)? {
            notices.send(Notice::PreviousKept {
                why: WhyKept::NotSuperseded,
                path,
                copy,
            });
        }
        Ok(())
    }

    /// For a check that failed: a folder with the job as SPIR-V and files, and a C program where a device failed.
    pub fn write_reproducer(&self, folder: &Path, notices: &Notices) -> Result<()> {
        if self.report.findings.is_empty() {
            return Ok(());
        }
        let mut files: Files = Vec::new();
        let buffers = self.job.buffers.iter().map(|it| {
            (
                it.name.clone(),
                buffer_keys(it, self.simulated.is_randomized, &mut files).into(),
            )
        });
        let mut job = Table::from_iter([("buffers".into(), Value::Table(buffers.collect()))]);
        let dispatches = self.job.dispatches.iter().zip(1..);
        let dispatches =
            dispatches.map(|(it, number)| self.dispatch_keys(it, number, &mut files).into());
        job.insert("dispatch".into(), Value::Array(dispatches.collect()));
        files.push((JOB_FILE.into(), Some(job.to_string().into())));
        let replay = self.replay();
        files.extend(replay.iter().flat_map(repro::files_of));
        files.push(("README.md".into(), Some(self.page(replay.is_some()).into())));

        let stem = Path::new(&self.report.file).file_stem().unwrap_or_default();
        let path: PathBuf = folder.join(format!("check-{}", file_name(&stem.to_string_lossy())));
        let device = self.report.device.as_ref().map(|it| it.label());
        if let Some(copy) = repro::write_files(&path, &device.unwrap_or_default(), &files)? {
            notices.send(Notice::PreviousKept {
                why: WhyKept::OtherReproducer,
                path: path.clone(),
                copy,
            });
        }
        notices.send(Notice::Reproducer(path));
        Ok(())
    }

    fn dispatch_keys(&self, dispatch: &Dispatch, number: usize, files: &mut Files) -> Table {
        let shader = format!("dispatch{number}.spv");
        files.push((
            shader.clone(),
            Some(bytemuck::cast_slice(&dispatch.shader.whole.words).into()),
        ));
        let numbered = dispatch
            .bindings
            .iter()
            .enumerate()
            .filter_map(|(binding, it)| match it {
                Binding::Buffer(_, need) => Some((*need, binding.to_string())),
                Binding::Uniforms(_) => None,
            });
        let numbered: Vec<_> = numbered.collect();
        let bind = dispatch
            .needs
            .iter()
            .zip(&dispatch.buffers)
            .enumerate()
            .map(|(place, (need, &buffer))| {
                let binding = numbered.iter().find(|it| it.0 == place).map(|it| &it.1);
                let name = binding.or(need.names.last()).cloned().unwrap_or_default();
                (name, self.job.buffers[buffer].name.clone().into())
            });
        let set = dispatch
            .settings
            .taken()
            .map(|it| (it.name.clone(), it.value.clone().into()));
        Table::from_iter([
            ("shader".into(), shader.into()),
            ("groups".into(), dispatch.groups.to_vec().into()),
            ("set".into(), Value::Table(set.collect())),
            ("bind".into(), Value::Table(bind.collect())),
        ])
    }

    fn replay(&self) -> Option<Replay<'_>> {
        let (device, on_device) = self.device.as_ref()?;
        let (pipelines, program) = on_device.failed.as_ref()?;
        let reference = self.simulated.reference.as_ref()?;
        let mut outputs = Vec::new();
        for (place, buffer) in self.job.buffers.iter().enumerate() {
            if !buffer.is_written() || matches!(buffer.expect, Some(Expect::Any | Expect::AnyOrder))
            {
                continue;
            }
            let Contents { words, marks } = &reference[place];
            let tolerance = Tolerance::of(buffer, words, marks, device::leeway(&self.job));
            let mut allowed = vec![0.0; words.len()];
            buffer.visit(|at, scalar| {
                if scalar.width == 32 {
                    allowed[at as usize / 4] = tolerance.around(
                        tolerance.scalar_at(at, scalar),
                        words[at as usize / 4].into(),
                    ) as f32;
                }
            });
            let has_floats = allowed.iter().any(|&it| it > 0.0);
            outputs.push(Output {
                word_bytes: 4,
                buffer: buffer.name_in_program(),
                expected: bytemuck::cast_slice(words).into(),
                allowed: if has_floats { allowed } else { Vec::new() },
                actual: on_device
                    .outputs
                    .as_ref()
                    .map(|it| bytemuck::cast_slice(&it[place].words).into()),
                words: 1,
                floats: has_floats.into(),
            });
        }
        Some(Replay {
            device,
            pipelines,
            program,
            inputs: Vec::new(),
            outputs,
        })
    }

    fn page(&self, has_program: bool) -> String {
        let report = &self.report;
        let widths = Vec::from_iter(report.widths.iter().map(u32::to_string)).join(",");
        let mut words = vec!["check".into(), JOB_FILE.to_owned()];
        words.extend([
            "--subgroup".into(),
            widths,
            "--seed".into(),
            report.seed.to_string(),
        ]);
        words.extend(["--tolerance".into(), self.job.tolerance.to_string()]);
        words.extend(
            report
                .assumed
                .iter()
                .flat_map(|it| ["--assume".into(), it.clone()]),
        );
        let printed = textwrap::indent(&check::render(report, Width::USUAL), "    ");
        let mut page = format!(
            "# A compute shader that fails\n\n{printed}\n## To see it\n\n    {}\n\nRun that in this folder. \
             The job has each shader as SPIR-V, and what each buffer starts with as a file.\n",
            command::line(words)
        );
        if has_program {
            page += "\n    cc repro.c -lvulkan && ./a.out\n\nThat shows the device's fault with nothing but Vulkan. \
                     It exits 1 if an output is wrong, or the driver crashes or hangs.\n";
        }
        page
    }
}

fn buffer_keys(buffer: &Buffer, is_randomized: bool, files: &mut Files) -> Table {
    let one =
        |key: &str, value: String| Value::Table(Table::from_iter([(key.into(), value.into())]));
    let mut file = |what: &str, words: &[u32]| {
        let name = format!("{}.{what}.bin", buffer.name);
        files.push((name.clone(), Some(bytes_of(buffer, words))));
        one("file", name)
    };
    let fill = match (&buffer.fill, &buffer.random_start) {
        (_, Some(words)) if is_randomized => Some(file("input", words)),
        (Fill::Zero, _) if buffer.is_result => None,
        (Fill::Zero, _) => Some("zero".into()),
        _ => Some(file("input", &buffer.start)),
    };
    let expect = buffer.expect.clone().map(|expect| match expect {
        Expect::Any => "any".into(),
        Expect::AnyOrder => "any-order".into(),
        Expect::File(_) => file(
            "expected",
            buffer.expected.as_deref().unwrap_or(&buffer.start),
        ),
        Expect::InclusiveSum(name) => one("inclusive-sum", name),
        Expect::ExclusiveSum(name) => one("exclusive-sum", name),
        Expect::Sorted(name) => one("sorted", name),
    });
    let keys = [
        ("elements", Some(Value::Integer(buffer.elements as i64))),
        (
            "type",
            buffer.number_type.map(|it| it.scalar().to_string().into()),
        ),
        ("fill", fill),
        ("expect", expect),
    ];
    keys.into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .collect()
}
