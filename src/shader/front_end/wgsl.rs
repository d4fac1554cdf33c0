//! The front end of `--compiler wgsl`: a kernel as WGSL, and then through naga as wgpu builds it.

use super::interface::{FrontEnd, Locations};
use super::naga::{self, Wgpu, Wgsl};
use super::naga_module::with_switch;
use super::shaderc;
use crate::model::axes::values::{AxisValue, Language, Type};
use crate::model::device::extension::ZEROED_SHARED_MEMORY;
use crate::model::device::limits::Limits;
use crate::model::program::build::BuildError;
use crate::shader::declared;
use crate::shader::includes::{ENTRY, Includes};
use crate::shader::job::{Defines, Source, define};
use crate::shader::wgsl::{self, Role};

const ENTRY_POINT: &str = "bench_main";
const CHECKS_BUFFERS: &str = "BENCH_CHECKS_BUFFERS";
const ZEROES_SHARED_MEMORY: &str = "BENCH_ZEROES_SHARED_MEMORY";
const SIZES: [&str; 3] = ["ITEMS", "SUBGROUP_SIZE", "WORKGROUP_SIZE"];
/// Those that name the values of what a kernel file is told.
const HEADERS: [&str; 2] = ["bench_before_kernel.hlsli", "bench_active.hlsli"];

pub struct WgslFrontEnd;

pub fn defines(limits: &Limits) -> Defines {
    let mut all = vec![define(wgsl::TARGET, 1)];
    if limits.require_extension(ZEROED_SHARED_MEMORY).is_ok() {
        all.push(define(ZEROES_SHARED_MEMORY, 1));
    }
    if limits.has_robust_pipelines {
        all.push(define(CHECKS_BUFFERS, 1));
    }
    all
}

impl FrontEnd for WgslFrontEnd {
    fn name(&self) -> &'static str {
        "naga"
    }

    fn compile(
        &self,
        job: &Source,
        includes: &mut Includes,
        _: &Locations,
    ) -> Result<Vec<u32>, BuildError> {
        let mut own = job.clone();
        own.defines
            .retain(|(name, _)| job.kernel.is_none() || !is_users(name));
        let source = shaderc::preprocess(&own, includes)?;
        let role = |name: &str| match name {
            ENTRY_POINT => Role::Wanted,
            _ => Role::Helper,
        };
        let harness = wgsl::translate(&source, role)
            .map_err(|why| BuildError::Tool(format!("can't write {} as WGSL: {why}", job.entry)))?;
        let directive = if harness.contains("f16") {
            "enable f16; "
        } else {
            ""
        };
        let mut wgsl = Wgsl {
            name: job.entry.replace(".hlsl", ".wgsl"),
            entry_point: ENTRY_POINT.into(),
            as_wgpu: Some(Wgpu {
                device_checks_buffers: value_of(job, CHECKS_BUFFERS).is_some(),
                device_zeroes_shared_memory: value_of(job, ZEROES_SHARED_MEMORY).is_some(),
            }),
            ..Wgsl::default()
        };
        match (&job.kernel, job.sources.get(ENTRY)) {
            (Some(own), Some(text)) => {
                wgsl.name = includes.shown(own.kernel.as_ref());
                wgsl.text = format!("{directive}{text}");
                wgsl.harness = harness;
                add_provided(&mut wgsl, job)?;
            }
            _ => wgsl.text = format!("{directive}{harness}"),
        }

        Ok(with_switch(&naga::compile(&wgsl)?, "bench_has_hooks"))
    }
}

fn value_of<'a>(job: &'a Source, name: &str) -> Option<&'a str> {
    let found = job.defines.iter().find(|it| it.0 == name);
    found.map(|(_, value)| value.as_str())
}

/// Whether it is from `--define`, which takes no name of the harness's.
fn is_users(define: &str) -> bool {
    !define.starts_with("BENCH_") && !define.starts_with("SCAN_") && !SIZES.contains(&define)
}

/// That of a literal, as an override takes it.
fn number_of(literal: &str) -> Option<f64> {
    let digits = literal.trim_end_matches(['u', 'i']);
    match (literal.parse::<bool>(), digits.strip_prefix("0x")) {
        (Ok(truth), _) => Some(u8::from(truth).into()),
        (_, Some(hexadecimal)) => u32::from_str_radix(hexadecimal, 16).ok().map(f64::from),
        _ => digits.trim_end_matches('f').parse().ok(),
    }
}

/// What other languages get as macros, a kernel file gets as constants, or as the values of its overrides.
fn add_provided(wgsl: &mut Wgsl, job: &Source) -> Result<(), BuildError> {
    let refusal = |why: String| BuildError::Source(format!("{}: {why}", wgsl.name));
    let heads = match value_of(job, "SCAN_SEGMENTS") {
        Some("1") => "heads: array<bool, ITEMS>, ",
        _ => "",
    };
    wgsl.expects = format!(
        "the harness calls `fn custom_scan(items: ptr<function, array<Element, ITEMS>>, {heads}lane: u32)`, and \
         doesn't compile with this file"
    );
    let headers = HEADERS.iter().filter_map(|name| job.sources.get(*name));
    let values = headers.flat_map(|text| text.lines()).filter_map(|line| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
        value.parse::<u32>().is_ok().then_some((name, value))
    });
    let is_told = |name: &str| {
        !name.starts_with("BENCH_") || ["BENCH_ACTIVE", "BENCH_WORKGROUP_SCOPE"].contains(&name)
    };
    let told = job.defines.iter().filter(|it| is_told(&it.0));
    for (name, value) in values.chain(told.map(|(name, value)| (&**name, &**value))) {
        if declared::is_override(&wgsl.text, name) && is_users(name) {
            let number = number_of(value).ok_or_else(|| {
                refusal(format!(
                    "the override `{name}` takes a number, true or false"
                ))
            })?;
            wgsl.overrides.push((name.into(), number));
        } else {
            wgsl.harness += &format!("const {name} = {value};\n");
        }
    }
    let ty = value_of(job, "SCAN_TYPE").and_then(|it| it.strip_prefix("SCAN_"));
    if let Some(ty) = ty.and_then(|it| Type::from_saved(&it.to_lowercase().into())) {
        // naga takes a pointer to an array of an alias for another type. The spaces keep the columns.
        let own = format!("{:<7}", ty.in_shaders(Language::Wgsl));
        let parts = wgsl
            .text
            .split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let replaced = parts.map(|part| match part.strip_prefix("Element") {
            Some(end)
                if !end.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_') =>
            {
                format!("{own}{end}")
            }
            _ => part.to_owned(),
        });
        wgsl.text = replaced.collect();
    }
    Ok(())
}
