//! `--open` and `--baseline`: looking at a run that was made elsewhere.

use nix::sys::signal::Signal;

use crate::display::{pixels, with_display, xdotool};
use crate::own_kernels::kernel;
use crate::support::*;

const SAVED: &str = include_str!("../data/situations.json");
/// The colours of the Export button, which comes with a verdict, and of the failure banner.
const VERDICT: u32 = 0x1769aa;
pub const FAILURE: u32 = 0xb3261e;

pub fn wait_for_colour(sandbox: &Sandbox, colour: u32) {
    wait_for(&format!("the colour {colour:06x}"), || {
        let all = pixels(sandbox, 1280, 720).into_iter();
        all.filter(|&pixel| pixel == colour).count() > 500
    });
}

#[test]
fn with_no_window_a_saved_run_is_printed_and_needs_no_driver() {
    let sandbox = Sandbox::new().with_driver("/nowhere.json".as_ref());
    sandbox.write("lab/run.json", SAVED);
    sandbox.write("lab/look.toml", "open = 'run.json'");
    for flags in [
        "--open lab/run.json",
        "--open lab/run.json --headless",
        "--open lab/run.json --config validation",
        "--config lab/look.toml",
    ] {
        let ran = sandbox.run(flags).exits(0);
        ran.says("ship tuned: 2.92x").says("export lab/run.json");
    }
    for (flags, why) in [
        ("--open absent.json", "results file absent.json"),
        ("--baseline lab/look.toml", "not what --json writes"),
        ("--open lab/run.json --validate", "cannot be used with"),
        ("--open lab/run.json --csv run.csv", "runs nothing"),
        ("--baseline lab/run.json --json lab/run.json", "named twice"),
    ] {
        sandbox.run(flags).exits(2).says(why);
    }
    // A mode on the command line replaces the file's, and so needs the driver.
    sandbox.run("--config lab/look.toml --validate").exits(3);
}

#[test]
fn the_dashboard_shows_a_saved_run_and_runs_nothing_even_with_no_tools() {
    for has_tools in [true, false] {
        let Some((sandbox, _server)) = with_display(Sandbox::new()) else {
            return;
        };
        sandbox.write("run.json", SAVED);
        let mut command = sandbox.command("--open run.json --baseline run.json --json new.json");
        if !has_tools {
            command
                .env("PATH", "/nowhere")
                .env("VULKAN_SDK", "/nowhere");
        }
        let running = sandbox.spawn(command);
        let last_word = if has_tools { "a CPU" } else { "no new run" };
        wait_for(last_word, || sandbox.read("err.txt").contains(last_word));
        wait_for_colour(&sandbox, VERDICT);
        xdotool(&sandbox, "windowclose");
        sandbox.finish(running).exits(0);
        assert!(sandbox.read("out.txt").is_empty() && !sandbox.path("new.json").exists());
    }
}

#[test]
fn a_kernel_from_the_desktops_dialog_runs_is_watched_and_gets_the_banner() {
    // Where there is no desktop portal, the dialog is zenity's.
    let sandbox = Sandbox::new()
        .with_tool("zenity", ": > asked\necho \"$PWD/mine.hlsl\"")
        .with("DBUS_SESSION_BUS_ADDRESS", "unix:path=no-bus")
        .with("WINIT_X11_SCALE_FACTOR", 1);
    let Some((sandbox, _server)) = with_display(sandbox) else {
        return;
    };
    sandbox.write("mine.hlsl", kernel("", ""));
    let running = sandbox.start(&format!(
        "{ONE} --variant tuned --loops 200 --max-time 0.01"
    ));
    wait_for("the first run", || {
        sandbox.read("out.txt").contains("1 passed")
    });
    wait_for_colour(&sandbox, VERDICT);

    // Open kernel…, and then its Browse…
    wait_for("the dialog", || {
        for place in ["640 8", "410 46", "460 128"] {
            xdotool(
                &sandbox,
                &format!("mousemove {place} sleep 0.3 click 1 sleep 0.3"),
            );
        }
        sandbox.path("asked").exists()
    });
    wait_for("the kernel's run", || {
        sandbox.read("out.txt").contains("2 passed")
    });
    sandbox.write("mine.hlsl", kernel("", "items[0] += lane / 7;"));
    wait_for_colour(&sandbox, FAILURE);
    running.signal(Signal::SIGTERM);
    sandbox.finish(running).exits(130).says("lane 7, item 0");
}
