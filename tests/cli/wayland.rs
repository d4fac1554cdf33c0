//! The real window, under weston.

use crate::display::with_wayland;
use crate::support::*;

#[test]
fn both_modes_present_under_a_name_and_with_a_title_bar() {
    for mode in ["--capture --loops 2", "--max-time 0.01"] {
        let sandbox = Sandbox::new()
            .with_current_layer()
            .with("WAYLAND_DEBUG", "client");
        let Some((sandbox, _server)) = with_wayland(sandbox) else {
            return;
        };
        let ran = sandbox.run(&format!("{mode} {ONE} --frames 20 --validation-layer"));
        let ran = ran.exits(0).says("set_app_id(\"subgroup-bench\")");
        let count = |request: &str| ran.err.matches(request).count();
        assert!(count(".attach(wl_buffer") >= 20 && count("set_title(\"subgroup-bench") > 0);
        // Weston draws no title bar, so the window's own is a surface above its top edge.
        assert!(count(".set_position(-1, -") > 0, "{}", ran.err);
        if mode.starts_with("--capture") {
            let (preparing, _) = ran.err.split_once("capture frames;").unwrap();
            assert!(preparing.contains(".attach(wl_buffer"));
        }
    }
}

#[test]
fn losing_the_compositor_exits_3_and_keeps_what_was_done() {
    let Some((sandbox, server)) = with_wayland(Sandbox::new().with_fake_driver("")) else {
        return;
    };
    let running = sandbox.start(&format!("--capture {ONE} --loops 2 --json run.json"));
    wait_for("frames", || sandbox.calls("present") > 10);
    drop(server);
    sandbox.finish(running).exits(3);
    assert_eq!(sandbox.cases("run.json").len(), 3);
}
