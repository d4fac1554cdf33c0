//! What a person sees of capture frames, and how they leave.

use crate::display::{pixels, with_display, xdotool};
use crate::support::*;

const BACKGROUND: u32 = 0x1e2228;

fn has_title(sandbox: &Sandbox, words: &str) -> bool {
    xdotool(sandbox, "getwindowname").contains(words)
}

fn press_escape(sandbox: &Sandbox) {
    xdotool(sandbox, "windowfocus --sync key --window 0 Escape");
}

#[test]
fn each_image_gets_the_picture_once_and_again_after_a_resize() {
    let Some((sandbox, _server)) = with_display(Sandbox::new().with_fake_driver("")) else {
        return;
    };
    let running = sandbox.start(&format!("--capture {ONE} --loops 2"));
    for (width, height) in [(640, 360), (900, 500)] {
        wait_for("frames", || sandbox.calls("present") > 0);
        xdotool(&sandbox, &format!("windowsize --sync {width} {height}"));
        let presents = sandbox.calls("present");
        wait_for("more frames", || sandbox.calls("present") > presents + 30);
        let picture = pixels(&sandbox, width, height);
        let is_text = |&(_, &pixel): &(usize, &u32)| pixel != BACKGROUND;
        let text = picture.iter().enumerate().filter(is_text);
        let columns: Vec<_> = text.map(|(index, _)| index % usize::from(width)).collect();
        assert!(
            (3000..picture.len() / 5).contains(&columns.len()),
            "{}",
            columns.len()
        );
        let (left, right) = (columns.iter().min().unwrap(), columns.iter().max().unwrap());
        assert!(
            (left + right).abs_diff(width.into()) < 10,
            "{left} to {right}"
        );
    }
    assert!(has_title(&sandbox, "capture frames; Esc closes"));
    press_escape(&sandbox);
    sandbox.finish(running).exits(0);
    assert!(sandbox.calls("draw") <= 5 * sandbox.calls("swapchain"));
}

#[test]
fn escape_works_while_frames_are_being_prepared() {
    let sandbox = Sandbox::new().with_fake_driver("hang");
    let Some((sandbox, _server)) = with_display(sandbox.with("FAKE_TARGET", "-native")) else {
        return;
    };
    let running = sandbox.start(&format!("--capture {ONE} --device-timeout 3600"));
    wait_for("the checks", || sandbox.calls("submit target") > 0);
    wait_for("the title", || {
        has_title(&sandbox, "preparing, 0 of 3; Esc closes")
    });
    press_escape(&sandbox);
    sandbox.finish(running).exits(0);
    assert_eq!(sandbox.calls("present"), 0);
}
