//! WGSL: `--compiler wgsl`, its kernel files, and its exports in Dawn, wgpu and a browser.

mod compiler;
mod exports;
mod files;
mod page;
mod runtimes;

use crate::support::*;

/// Exports the one case of these axes, made for 32 lanes and in this form if one is given.
fn export(sandbox: &Sandbox, name: &str, axes: &str, form: Option<&str>, flags: &str) -> Ran {
    let variant = if form.is_some() {
        "--variant tuned --tune off"
    } else {
        ""
    };
    let compiler = if axes.contains("--compiler") {
        ""
    } else {
        "--compiler wgsl"
    };
    let command =
        format!("compile --out spv --json run.json --subgroup 32 {compiler} {variant} {axes}");
    sandbox.run(&command).exits(0);
    if let Some(form) = form {
        let mut run = sandbox.json("run.json");
        run["cases"][0]["form"] = form.into();
        sandbox.write("run.json", run.to_string());
    }
    sandbox.run(&format!(
        "export run.json --lang wgsl --name {name} {flags}"
    ))
}
