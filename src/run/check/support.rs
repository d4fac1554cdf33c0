//! Whether a device can run a job, and at which widths.

use std::sync::Arc;

use crate::job::Job;
use crate::job::dispatch::{Binding, Dispatch};
use crate::job::shader::Shader;
use crate::model::device::extension::SCALAR_LAYOUT;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::program::Descriptor;
use crate::shader::inspect;
use crate::text::listed;

/// The subgroup size that a pipeline should require, if any. A last subgroup may be partly empty.
pub fn required_size(
    limits: &Limits,
    width: u32,
    shader: &Shader,
) -> Result<Option<u32>, Unsupported> {
    limits.required_size(width, shader.invocations().next_multiple_of(width))
}

/// Those of the simulated widths at which it runs every dispatch, or else why there is none.
pub fn widths(
    job: &Job,
    modules: &[Arc<[u32]>],
    limits: &Limits,
    simulated: &[u32],
) -> Result<Vec<u32>, String> {
    for (dispatch, module) in job.dispatches.iter().zip(modules) {
        let why = |why: String| {
            format!(
                "for {}, {}",
                dispatch.shader.path.display(),
                why.replace("the kernel", "the shader")
            )
        };
        let layout = dispatch
            .shader
            .whole
            .has_scalar_layout
            .then_some(SCALAR_LAYOUT);
        inspect::check_support(module, limits)
            .and_then(|()| layout.map_or(Ok(()), |it| limits.require_extension(it)))
            .map_err(|it| why(it.to_string()))?;
        check_limits(job, dispatch, limits).map_err(why)?;
    }
    let mut widths = limits.subgroup_sizes();
    let offered = listed(&Vec::from_iter(widths.iter().map(u32::to_string)));
    let mut why =
        format!("the device has {offered} lanes, and only a width that was simulated is run");
    widths.retain(|it| simulated.contains(it));
    widths.retain(|&width| {
        let mut sizes = job
            .dispatches
            .iter()
            .map(|it| required_size(limits, width, &it.shader));
        sizes
            .find_map(Result::err)
            .map(|it| why = it.to_string())
            .is_none()
    });
    if widths.is_empty() {
        Err(why)
    } else {
        Ok(widths)
    }
}

fn check_limits(job: &Job, dispatch: &Dispatch, limits: &Limits) -> Result<(), String> {
    let own = &limits.for_users;
    let sizes = |wanted: Descriptor| {
        let all = dispatch
            .bindings
            .iter()
            .filter_map(move |binding| match binding {
                Binding::Buffer(kind, need) if *kind == wanted => {
                    Some(job.buffers[dispatch.buffers[*need]].bytes())
                }
                Binding::Uniforms(block) if wanted == Descriptor::Uniform => {
                    Some(4 * block.words.len() as u64)
                }
                _ => None,
            });
        (all.clone().count() as u64, all.max().unwrap_or(0))
    };
    let (storage, uniform) = (sizes(Descriptor::Storage), sizes(Descriptor::Uniform));
    let mut all = vec![
        ("storage buffers", storage.0, limits.max_buffers.into()),
        (
            "bytes in a storage buffer",
            storage.1,
            limits.max_buffer_bytes,
        ),
        ("uniform buffers", uniform.0, own.uniform_buffers.into()),
        (
            "bytes in a uniform buffer",
            uniform.1,
            own.uniform_bytes.into(),
        ),
        (
            "bytes of push constants",
            4 * dispatch.push_constants.words.len() as u64,
            own.push_constant_bytes.into(),
        ),
    ];
    for axis in 0..3 {
        all.push((
            "invocations along an axis",
            dispatch.shader.interface.size[axis].into(),
            own.workgroup[axis].into(),
        ));
        all.push((
            "workgroups along an axis",
            dispatch.groups[axis].into(),
            own.groups[axis].into(),
        ));
    }
    match all.into_iter().find(|(_, needed, limit)| needed > limit) {
        Some((what, needed, limit)) => Err(format!(
            "it takes {needed} {what}, and the device has {limit}"
        )),
        None => Ok(()),
    }
}
