//! A check in the real window.

use nix::sys::signal::Signal;

use super::sandbox_with;
use crate::display::with_display;
use crate::opening::{FAILURE, wait_for_colour};
use crate::support::*;

#[test]
fn the_dashboard_checks_a_job_again_when_it_or_a_shader_is_saved() {
    let sandbox = sandbox_with("cases").with("WINIT_X11_SCALE_FACTOR", 1);
    sandbox
        .run("--check prefix_sum.toml")
        .exits(3)
        .says("--check needs a display");
    let Some((sandbox, _server)) = with_display(sandbox) else {
        return;
    };
    let running = sandbox.start("--check prefix_sum.toml");
    let wait_for_text = |text: &str| wait_for(text, || sandbox.read("out.txt").contains(text));
    wait_for_text("gives the same output");
    sandbox.write(
        "prefix_sum.toml",
        sandbox
            .read("prefix_sum.toml")
            .replace("elements = 8", "elements = 7"),
    );
    wait_for_text("out of bounds of `totals`");
    wait_for_colour(&sandbox, FAILURE);
    sandbox.write(
        "tile_sums.comp",
        sandbox.read("tile_sums.comp").replace("    barrier();", ""),
    );
    wait_for_text("a race on `parts");
    running.signal(Signal::SIGTERM);
    assert!(!sandbox.finish(running).exits(130).out.contains("cases"));
}
