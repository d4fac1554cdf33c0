//! An X server or a Wayland compositor for one test.

use std::fs::DirBuilder;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::DirBuilderExt;
use std::process::{Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::support::*;

/// A display of its own, which lasts as long as the process beside it.
pub fn with_display(sandbox: Sandbox) -> Option<(Sandbox, Running)> {
    for tool in ["Xvfb", "xdotool"] {
        if !have(tool, on_path(tool).is_some()) {
            return None;
        }
    }
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -noreset -nolisten tcp -screen 0 2600x1500x24".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Running(server.unwrap());
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap())
        .read_line(&mut number)
        .unwrap();
    let display = format!(":{}", number.trim());
    Some((sandbox.with("DISPLAY", display), server))
}

/// The same with weston. It draws nothing, since its pixman renderer crashes: see docs/results.md.
pub fn with_wayland(sandbox: Sandbox) -> Option<(Sandbox, Running)> {
    if !have("weston", on_path("weston").is_some()) {
        return None;
    }
    let folder = sandbox.path("runtime");
    DirBuilder::new().mode(0o700).create(&folder).unwrap();
    let server = Command::new("weston")
        .args("--backend=headless-backend.so --no-config --socket=test".split(' '))
        .env("XDG_RUNTIME_DIR", &folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let server = Running(server.unwrap());
    wait_for("weston", || folder.join("test").exists());
    let sandbox = sandbox.with("XDG_RUNTIME_DIR", folder.display());
    Some((sandbox.with("WAYLAND_DISPLAY", "test"), server))
}

/// The top left of the X server's screen, where the window is.
pub fn pixels(sandbox: &Sandbox, width: u16, height: u16) -> Vec<u32> {
    let (server, screen) = x11rb::connect(sandbox.variable("DISPLAY")).unwrap();
    let root = server.setup().roots[screen].root;
    let asked = server.get_image(ImageFormat::Z_PIXMAP, root, 0, 0, width, height, 0xff_ffff);
    bytemuck::pod_collect_to_vec(&asked.unwrap().reply().unwrap().data)
}

/// Returns what it printed.
pub fn xdotool(sandbox: &Sandbox, action: &str) -> String {
    // The window may not be there yet, or any more.
    let arguments = format!("search --name subgroup-bench {action}");
    let output = sandbox.program("xdotool", &arguments).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}
