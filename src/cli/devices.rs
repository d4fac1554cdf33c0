//! The `devices` command.

use std::sync::Arc;

use anyhow::Result;

use crate::console;
use crate::error::Exit;
use crate::gpu::adapter::{self, Adapter};
use crate::gpu::device::Gpu;
use crate::gpu::instance::Instance;
use crate::model::device::Kind;
use crate::model::device::Width;
use crate::model::notice::CPU_WARNING;
use crate::model::settings::Settings;
use crate::report::text::wrap;
use crate::run::widths;
use crate::shader::builder::Builder;
use crate::shader::toolchain::Toolchain;
use crate::stop::StopFlag;

fn fact(name: &str, value: &str) -> String {
    wrap(&format!("   {name:<13}"), 16, value)
}

pub fn list(settings: &Settings) -> Result<Exit> {
    let tools = Toolchain::find(settings, &StopFlag::default(), &console::notices())?;
    let mut text: String = tools
        .versions()
        .iter()
        .map(|(name, version)| fact(name, version))
        .collect();
    for (name, found) in [("dxc", &tools.dxc), ("spirv-tools", &tools.spirv_tools)] {
        text.extend(found.as_ref().err().map(|problem| fact(name, problem)));
    }
    console::print(format_args!("Compilers\n{text}"))?;

    let builder = Builder::new(tools, settings, &console::notices());
    let instance = Instance::new(false, None)?;
    let adapters = adapter::list(&instance, None)?;
    let default = adapter::choose(&adapters, None);
    for adapter in &adapters {
        let mark = if default
            .as_ref()
            .is_ok_and(|default| default.index == adapter.index)
        {
            ", the default"
        } else {
            ""
        };
        let facts = describe(&instance, adapter, builder.as_ref().ok());
        console::print(format_args!(
            "\n{}: {} ({}{mark})\n{facts}",
            adapter.index, adapter.name, adapter.limits.kind
        ))?;
    }
    default.and(builder).map(|_| Exit::Success)
}

fn describe(instance: &Arc<Instance>, adapter: &Adapter, builder: Option<&Builder>) -> String {
    let mut text = fact(
        "driver",
        &format!("{}, Vulkan {}", adapter.driver, adapter.api_version),
    );
    if let Some(problem) = &adapter.problem {
        return text + &fact("unusable", problem);
    }
    let limits = &adapter.limits;
    let sizes = |widths: &[Width]| {
        widths
            .iter()
            .map(|width| width.runs.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let count = |builder| widths::count(&Gpu::open(instance, adapter.clone())?, builder);
    let counted = match builder.map(count) {
        Some(Ok(widths)) => format!("{} lanes counted", sizes(&widths)),
        Some(Err(error)) => format!("not counted: {error:#}"),
        None => "not counted".into(),
    };
    let can = |yes| if yes { "can" } else { "can't" };
    let (held, full) = (
        can(limits.widths.iter().any(|width| width.holdable)),
        can(adapter.full_subgroups),
    );
    text += &fact(
        "subgroups",
        &format!(
            "{} reported, {counted}; size {held} be held, full ones {full} be required",
            sizes(&limits.widths)
        ),
    );
    text += &fact(
        "features",
        &limits
            .features
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(", "),
    );
    let (workgroup, groups, mebibytes) = (
        limits.max_workgroup,
        limits.max_groups[0],
        limits.max_buffer_bytes >> 20,
    );
    text += &fact(
        "limits",
        &format!(
            "{workgroup} invocations, {groups} workgroups in a row, {mebibytes} MiB in a buffer"
        ),
    );
    text += &fact(
        "timestamps",
        if limits.timestamps {
            "yes"
        } else {
            "none, so only --validate and --capture work"
        },
    );
    text.extend((limits.kind == Kind::Cpu).then(|| fact("warning", CPU_WARNING)));
    text
}
