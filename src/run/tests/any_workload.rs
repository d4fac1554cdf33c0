//! A workload that the core knows nothing of, on lavapipe: see workload/testing.rs.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::compiler::Compiler;
use crate::exec::Executor;
use crate::exec::local::Local;
use crate::model::axes::values;
use crate::model::case::code::Code;
use crate::model::device::limits::Limits;
use crate::model::outcome::notice::Notices;
use crate::model::outcome::timing::Situation;
use crate::model::program::build::{BuildError, BuildStats, Module};
use crate::model::settings::{Mode, Settings};
use crate::output::outputs::Outputs;
use crate::output::saver::Saver;
use crate::plan::Plan;
use crate::results::record::CaseRecord;
use crate::run::Runner;
use crate::run::offline::Offline;
use crate::shader::builder::Build;
use crate::shader::front_end::shaderc;
use crate::shader::hash::sha256;
use crate::shader::includes::Includes;
use crate::shader::job::Job;
use crate::stop::StopFlag;
use crate::testing;
use crate::workload::interface::Recipe;

const CENSUS: &str =
    "--scope workgroup --op compact --variant native,emulated --compiler glsl --elements 3000";

fn compile(job: &Job) -> Result<Module, BuildError> {
    let mut source = job.source.clone();
    if source.compiler == values::Compiler::Dxc {
        source.compiler = values::Compiler::Shaderc;
    }
    let words = shaderc::compile(&source, &mut Includes::new(&source))?;
    Ok(Module {
        sha256: sha256(bytemuck::cast_slice::<_, u8>(&words)),
        words: words.into(),
        front_end: None,
        stats: BuildStats::default(),
    })
}

fn settings(flags: &str) -> Settings {
    let mut settings = testing::settings(&format!("{CENSUS} {flags}"));
    settings.axes.items.clear();
    settings
}

/// The right case, and the one with the planted fault.
fn run(mode: Mode, outputs: &Outputs) -> [CaseRecord; 2] {
    let mut executor = Box::new(Local::new().unwrap());
    let mut runner = Runner {
        device: executor.open().unwrap(),
        executor,
        builder: Box::new(Compiler::new(compile)),
        notices: Notices::new(drop),
        stop: StopFlag::default(),
        past_layer_errors: 0,
    };
    let mut saver = Saver::new(outputs, &runner.notices);
    let ran = runner.run(&settings("--max-time 0.01"), mode, &mut saver, &mut |_| {});
    ran.unwrap().results.cases.try_into().unwrap()
}

fn assert_only_the_fault_is_found([right, wrong]: &[CaseRecord; 2]) {
    assert_eq!((&right.reason, right.elements), (&None, 3000));
    let reason = wrong.reason.as_ref().unwrap();
    assert!(reason.starts_with("bin 9: expected "), "{reason}");
    assert!(reason.ends_with("1 of 16 elements is wrong"), "{reason}");
}

#[test]
fn it_is_checked_and_simulated_alike() {
    let on_device = run(Mode::Validate, &Outputs::default());
    assert_only_the_fault_is_found(&on_device);

    let builder = &Compiler::new(compile);
    let (limits, stop) = (Limits::unlimited(&[16]), StopFlag::default());
    let plan = &Plan::new(
        &settings(""),
        Mode::Simulate,
        &limits,
        builder.tools(),
        &stop,
    )
    .unwrap();
    let offline = Offline {
        builder,
        plan,
        driver: None,
        folder: None,
    };
    let mut saver = Saver::new(&Outputs::default(), &Notices::new(drop));
    let simulated = offline.run(&mut saver, &mut |_| {}).results.cases;
    let simulated: [_; 2] = simulated.try_into().unwrap();
    assert_only_the_fault_is_found(&simulated);
    assert!(on_device[0].checksum.is_some());
    assert_eq!(simulated[0].checksum, on_device[0].checksum);
}

#[test]
fn it_is_timed_in_its_own_situations() {
    let cases = run(Mode::Time, &Outputs::default());
    assert_only_the_fault_is_found(&cases);
    let timed = crate::results::situation::timed_in(&cases);
    assert_eq!(timed, [Situation::Buffer, Situation::Cold]);
}

fn status_in(folder: &Path, program: &Path, arguments: &[&str]) -> Option<i32> {
    let mut command = Command::new(program);
    let output = command
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    output.status.code()
}

#[test]
fn it_is_dumped_and_reproduced_from_one_number() {
    let scratch = tempfile::tempdir().unwrap();
    let outputs = Outputs {
        dump: Some(scratch.path().into()),
        repro: Some(scratch.path().into()),
        ..Outputs::default()
    };
    let [right, wrong] = run(Mode::Validate, &outputs);
    let dumped = |name| fs::read(scratch.path().join(format!("{}.{name}.bin", right.id)));
    let lengths = ["input", "output", "histogram"].map(|name| dumped(name).unwrap().len());
    assert_eq!(lengths, [4 * 3000, 12 * 3000, 4 * 16]);

    let folder = &scratch.path().join(&wrong.id);
    let input: Vec<u32> =
        bytemuck::pod_collect_to_vec(&fs::read(folder.join("input.bin")).unwrap());
    let needed = input.into_iter().filter(|&number| number != 0);
    assert_eq!(Vec::from_iter(needed.map(|number| number % 64)), [9]);
    let flags = ["-Wall", "-Wextra", "-Werror", "repro.c", "-lvulkan"];
    assert_eq!(status_in(folder, "cc".as_ref(), &flags), Some(0));
    assert_eq!(status_in(folder, &folder.join("a.out"), &[]), Some(1));

    let work = right.work().unwrap();
    let recipe = Recipe {
        kernels: &[],
        limits: &Limits::unlimited(&[work.subgroup]),
        debug_info: false,
    };
    let design = crate::workload::of(&work).design(Code::Native, &work, &recipe);
    let mended = compile(&design.shaders[1].body).unwrap();
    fs::write(folder.join("shader.1.spv"), mended.bytes()).unwrap();
    assert_eq!(status_in(folder, &folder.join("a.out"), &[]), Some(0));
}
