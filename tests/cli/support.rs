//! Runs the binary in a folder of its own, on lavapipe.

mod cases;
mod compilers;
mod tools;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;

pub use cases::*;
pub use compilers::*;
pub use tools::*;

/// One small comparison.
pub const ONE: &str = "--op plus --scan inclusive --items 2 --elements 4096";

pub fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Sandbox {
    folder: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.out, self.err);
        assert!(
            !self.err.contains("panicked") && !self.err.contains("validation layer:"),
            "{}",
            self.err
        );
        self
    }

    /// Looks in both streams, wherever the lines were wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let all = format!("{} {}", self.out, self.err)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(
            all.contains(text),
            "no {text:?} in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }
}

/// A process that a test started, which ends with the test at the latest.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self {
            folder: tempfile::tempdir().unwrap(),
            variables: Vec::new(),
        };
        let lavapipe = mesa_driver("lvp");
        assert!(
            lavapipe.exists(),
            "lavapipe is missing; scripts/test installs it"
        );
        sandbox
            .with_driver(&lavapipe)
            .with("LP_NATIVE_VECTOR_WIDTH", 256)
            .with(
                "SUBGROUP_BENCH_DXC",
                if dxc().exists() {
                    dxc()
                } else {
                    PathBuf::new()
                }
                .display(),
            )
            .with(
                "SUBGROUP_BENCH_CACHE",
                Path::new(env!("CARGO_TARGET_TMPDIR"))
                    .join("cache")
                    .display(),
            )
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.variables.push((name.into(), value.to_string()));
        self
    }

    /// On a lavapipe of so many lanes; at 32 it runs 16. One cache of Mesa's would mix the widths up.
    pub fn with_lanes(self, lanes: usize) -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mesa-{lanes}"));
        self.with("LP_NATIVE_VECTOR_WIDTH", 32 * lanes)
            .with("MESA_SHADER_CACHE_DIR", cache.display())
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        let (_, value) = self.variables.iter().rfind(|(other, _)| other == name)?;
        Some(value)
    }

    /// With this shell script in place of one of the tools.
    pub fn with_tool(self, name: &str, script: &str) -> Self {
        let file = format!("bin/{name}");
        self.write(&file, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(&file), PermissionsExt::from_mode(0o755)).unwrap();
        let (own, others) = (self.path("bin"), env::var("PATH").unwrap());
        self.with("PATH", format!("{}:{others}", own.display()))
    }

    pub fn with_driver(self, manifest: &Path) -> Self {
        self.with("VK_ICD_FILENAMES", manifest.display())
            .with("VK_DRIVER_FILES", manifest.display())
    }

    /// Under a current validation layer: the one that scripts/test fetched, or the system's.
    pub fn with_current_layer(self) -> Self {
        // Without this, current layers miss a hazard between two dispatches.
        let heuristic = "VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC";
        let sandbox = self.with(heuristic, true);
        let Some(mut manifest) = current_layer_in(&tools().join("layer")) else {
            let is_current = current_layer_in(Path::new("/usr")).is_some();
            have("a validation layer of 1.4.313 or newer", is_current);
            return sandbox;
        };
        let libraries = tools().join("layer/lib");
        manifest["layer"]["library_path"] = libraries
            .join("libVkLayer_khronos_validation.so")
            .to_str()
            .into();
        sandbox.write("layers/validation.json", manifest.to_string());
        let folder = sandbox.path("layers");
        // The layer needs a newer C++ runtime than the system's, and only one can be loaded.
        sandbox
            .with("VK_LAYER_PATH", folder.display())
            .with("LD_PRELOAD", libraries.join("libstdc++.so.6").display())
    }

    /// Behind tests/fake_driver, with these behaviours. Its log is `calls.log`.
    pub fn with_fake_driver(self, behaviours: &str) -> Self {
        let library = example("libfake_driver.so");
        self.write("fake/libvulkan.so.1", fs::read(library).unwrap());
        let folders = [
            &format!("/usr/lib/{}-linux-gnu", env::consts::ARCH),
            "/usr/lib64",
            "/usr/lib",
        ];
        let real = folders
            .iter()
            .map(|folder| Path::new(folder).join("libvulkan.so.1"))
            .find(|path| path.exists())
            .unwrap();
        let (folder, log) = (self.path("fake"), self.path("calls.log"));
        self.with("LD_LIBRARY_PATH", folder.display())
            .with("FAKE_LOADER", real.display())
            .with("FAKE_LOG", log.display())
            .with("FAKE", behaviours)
    }

    pub fn calls(&self, name: &str) -> usize {
        self.read("calls.log")
            .lines()
            .filter(|&line| line == name)
            .count()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn words(&self, name: &str) -> Vec<u32> {
        bytemuck::pod_collect_to_vec(&fs::read(self.path(name)).unwrap())
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn cases(&self, name: &str) -> Vec<Value> {
        self.json(name)["cases"].as_array().unwrap().clone()
    }

    /// Arguments are split at spaces, and `%20` is a space within one.
    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(
                arguments
                    .split_whitespace()
                    .map(|word| word.replace("%20", " ")),
            )
            .current_dir(self.folder.path());
        // Every run asks slangc for its version, which takes longer than most of them do.
        let needs_slang = arguments.contains("slang") || arguments.starts_with("devices");
        command.env(
            "SUBGROUP_BENCH_SLANGC",
            if needs_slang {
                slangc()
            } else {
                "absent".into()
            },
        );
        command
            .env_remove("COLUMNS")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .envs(self.variables.iter().cloned())
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_subgroup-bench"), arguments)
    }

    /// A command with only so many KiB of address space for each process.
    pub fn capped(&self, kib: u32, arguments: &str) -> Command {
        let program = env!("CARGO_BIN_EXE_subgroup-bench");
        let mut command = self.program("sh", "-c");
        command.arg(format!("ulimit -v {kib}; exec '{program}' {arguments}"));
        command
    }

    /// The live processes that were started in this folder.
    pub fn processes(&self) -> Vec<PathBuf> {
        let folder = self.folder.path().canonicalize().ok();
        let all = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path());
        all.filter(|process| fs::read_link(process.join("cwd")).ok() == folder)
            .collect()
    }

    /// Starts a command, with its output going to `out.txt` and `err.txt`.
    pub fn spawn(&self, mut command: Command) -> Running {
        let [out, err] =
            ["out.txt", "err.txt"].map(|name| fs::File::create(self.path(name)).unwrap());
        Running(command.stdout(out).stderr(err).spawn().unwrap())
    }

    pub fn start(&self, arguments: &str) -> Running {
        self.spawn(self.command(arguments))
    }

    pub fn finish(&self, mut running: Running) -> Ran {
        wait_for("the program to end", || running.has_ended());
        Ran {
            status: running.0.wait().unwrap().code(),
            out: self.read("out.txt"),
            err: self.read("err.txt"),
        }
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.finish(self.start(arguments))
    }
}
