//! The `devices` command.

use anyhow::Result;

use crate::context::widths;
use crate::error::Exit;
use crate::exec::Executor;
use crate::exec::supervised::{GpuLock, Supervised};
use crate::gpu::instance::Instance;
use crate::gpu::{adapter, choice};
use crate::model::device::info::{DeviceInfo, WantedDevice};
use crate::model::device::{Kind, Width};
use crate::model::outcome::notice::{CPU_WARNING, Notices};
use crate::model::settings::Settings;
use crate::shader::builder::Builder;
use crate::shader::toolchain::{Toolchain, Tools};
use crate::stop::StopFlag;
use crate::{console, text};

pub fn list(settings: &Settings) -> Result<Exit> {
    let notices = Notices::new(|notice| console::notice(&notice));
    let toolchain = Toolchain::find(settings, &StopFlag::default(), &notices)?;
    console::print(describe_tools(&toolchain.tools))?;
    let builder = Builder::new(toolchain, settings, &notices);

    let adapters = adapter::list(&*Instance::new(None, &[])?, None)?;
    let devices: Vec<_> = adapters.into_iter().map(|adapter| adapter.info).collect();
    let default = choice::choose(&devices, &WantedDevice::Best);
    for (index, device) in devices.iter().enumerate() {
        let (name, kind) = (&device.id.name, device.limits.kind);
        let mark = match default {
            Ok(default) if default == index => ", the default",
            _ => "",
        };
        let driver = format!("{}, Vulkan {}", device.id.driver, device.api_version);
        let mut text = format!("\n{index}: {name} ({kind}{mark})\n") + &fact("driver", &driver);
        text += &match (device.problem, &builder) {
            (Some(problem), _) => fact("unusable", &problem.to_string()),
            (None, Err(_)) => describe(device, "not counted"),
            (None, Ok(builder)) => match count_lanes(device, builder, settings, &notices) {
                Ok(widths) => describe(device, &format!("{} lanes counted", sizes(&widths))),
                Err(error) => describe(device, &format!("not counted: {error:#}")),
            },
        };
        console::print(text)?;
    }
    default.and(builder).map(|_| Exit::Success)
}

fn count_lanes(
    device: &DeviceInfo,
    builder: &Builder,
    settings: &Settings,
    notices: &Notices,
) -> Result<Vec<Width>> {
    let wanted = WantedDevice::Exactly(device.id.clone());
    let stop = StopFlag::default();
    let mut executor = Supervised::new(wanted, settings, GpuLock::default(), &stop, notices);
    let widths = widths::count(&mut executor, device, builder, notices);
    executor.close();
    widths
}

fn fact(name: &str, value: &str) -> String {
    text::Width::of(console::columns()).wrap(&format!("   {name:<13}"), 16, value)
}

fn sizes(widths: &[Width]) -> String {
    let sizes: Vec<_> = widths.iter().map(|width| width.runs.to_string()).collect();
    sizes.join(", ")
}

fn can(yes: bool) -> &'static str {
    if yes { "can" } else { "can't" }
}

fn describe_tools(tools: &Tools) -> String {
    let mut text = "Compilers\n".to_owned();
    for (name, version) in tools.versions() {
        text += &fact(&name, &version);
    }
    for (name, found) in [
        ("dxc", &tools.dxc),
        ("slang", &tools.slang),
        ("spirv-tools", &tools.spirv_tools),
    ] {
        if let Err(problem) = found {
            text += &fact(name, problem);
        }
    }
    text
}

fn describe(device: &DeviceInfo, counted: &str) -> String {
    let limits = &device.limits;
    let subgroups = format!(
        "{} reported, {counted}; size {} be held, full ones {} be required",
        sizes(&limits.widths),
        can(limits.widths.iter().any(|width| width.holdable)),
        can(device.full_subgroups)
    );
    let features: Vec<_> = limits.features.iter().map(ToString::to_string).collect();
    let sizes = format!(
        "{} invocations, {} workgroups in a row, {} MiB in a buffer, {} KiB of shared memory",
        limits.max_workgroup,
        limits.max_groups[0],
        limits.max_buffer_bytes >> 20,
        limits.max_shared_bytes >> 10
    );
    let timestamps = if limits.timestamps {
        "yes"
    } else {
        "none, so only --validate and --capture work"
    };
    let mut text = fact("subgroups", &subgroups)
        + &fact("features", &features.join(", "))
        + &fact("limits", &sizes)
        + &fact("timestamps", timestamps);
    if limits.kind == Kind::Cpu {
        text += &fact("warning", CPU_WARNING);
    }
    text
}
