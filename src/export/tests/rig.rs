//! Exports a case, and compiles it for the simulator.

use std::process::Command;

use crate::export::build;
use crate::export::pick::Picked;
use crate::export::subject::Export;
use crate::model::axes::Work;
use crate::model::axes::values::Compiler;
use crate::model::case::code::Code;
use crate::model::case::form::Form;
use crate::shader::front_end;
use crate::shader::front_end::interface::Locations;
use crate::shader::job::Source;
use crate::simulate::Simulator;
use crate::simulate::dispatch::Options;
use crate::stop::StopFlag;
use crate::testing::compilers::{dxc, have, slangc};
use crate::testing::saved_run;

pub const COMPILERS: [Compiler; 4] = [
    Compiler::Dxc,
    Compiler::Shaderc,
    Compiler::Glsl,
    Compiler::Slang,
];

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub work: Work,
    pub code: Code,
}

/// `form` is a tuned one's name, or `emulated`, or `native`.
pub fn case(work: Work, form: &str) -> Case {
    let code = match form {
        "native" => Code::Native,
        "emulated" => Code::Emulated,
        _ => Code::Tuned(Form::from_name(form).unwrap()),
    };
    Case { work, code }
}

impl Case {
    pub fn export<T>(&self, then: impl FnOnce(&Export) -> T) -> T {
        let results = saved_run();
        let picked = Picked {
            case: &results.cases[0],
            work: self.work,
            code: self.code,
            options: Default::default(),
            has_subgroups: true,
        };
        then(&Export {
            results: &results,
            picked: &picked,
            name: &"offsets".parse().unwrap(),
            language: self.work.compiler.language(),
        })
    }

    pub fn source(&self) -> Source {
        self.export(|export| build::source(export, self.work.compiler, Vec::new()).unwrap())
    }
}

pub fn simulator(module: &[u32], width: u32) -> Simulator {
    let options = Options {
        width,
        patience: 1 << 30,
        longest_loop: 1 << 16,
        elements: 0,
        stop: StopFlag::default(),
    };
    Simulator::new(module, options).unwrap()
}

pub fn is_here(compiler: Compiler) -> bool {
    match compiler {
        Compiler::Dxc => have("DXC", dxc().exists()),
        Compiler::Slang => have("slangc", slangc().exists()),
        Compiler::Shaderc | Compiler::Glsl | Compiler::Wgsl => true,
    }
}

pub fn compiled(source: &Source) -> Vec<u32> {
    if source.compiler != Compiler::Slang {
        // DXC can race with itself across threads.
        static TURN: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
        let _turn = TURN.lock();
        let locations = Locations {
            dxc: dxc(),
            slangc: slangc(),
        };
        return front_end::compile(source, &locations).0.unwrap();
    }
    // That front end changes the working folder, which only a worker may do.
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in source.sources.iter() {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let flags = "-target spirv -profile spirv_1_3 -entry main -stage compute -O0 -o module.spv";
    let mut slangc = Command::new(slangc());
    let slangc = slangc
        .arg(&source.entry)
        .args(flags.split(' '))
        .current_dir(&folder);
    assert!(slangc.output().unwrap().status.success());
    bytemuck::pod_collect_to_vec(&std::fs::read(folder.path().join("module.spv")).unwrap())
}

/// The example, after edits to one of the files: each an old text and a new one.
pub fn edited(mut case: Case, file: &str, edits: &[[&str; 2]]) -> Vec<u32> {
    case.work.compiler = Compiler::Glsl;
    let mut source = case.source();
    let text = std::sync::Arc::make_mut(&mut source.sources)
        .get_mut(file)
        .unwrap();
    for [old, new] in edits {
        assert!(text.contains(old), "{old} is not in {text}");
        *text = text.replace(old, new);
    }
    compiled(&source)
}
