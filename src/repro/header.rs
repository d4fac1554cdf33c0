//! case.h: all that repro.c needs to know of one case.

use std::collections::BTreeSet;

use super::replay::{Output, Replay, buffer_file, output_file, shader_file, staging_buffer};
use crate::model::device::extension::{Extension, SCALAR_LAYOUT};
use crate::model::device::info::DeviceInfo;
use crate::model::program::buffers::{BufferName, BufferSpec, Buffers};
use crate::model::program::{Descriptor, Step};
use crate::shader::inspect;

pub fn render(repro: &Replay, loaded: &[(BufferName, Vec<u8>)]) -> String {
    let DeviceInfo {
        vendor_id,
        device_id,
        ..
    } = repro.device;
    let buffers = buffers(repro, loaded);
    let is_loaded = |name| loaded.iter().any(|(loaded, _)| loaded == name);
    let buffer_rows = buffers
        .specs()
        .iter()
        .map(|BufferSpec { name, bytes, .. }| {
            let file = quoted(is_loaded(name).then(|| buffer_file(name)));
            format!("{bytes}, {file} /* {name} */")
        });
    let tables = [
        (
            "What the modules' extensions take: a name, and the sType of its features or 0.",
            "EXTENSIONS",
            extensions(repro),
        ),
        (
            "A module, its subgroup size as the driver reports it, whether it is held to that and to full subgroups, and\n// as bits its uniform bindings.",
            "PIPELINES",
            pipelines(repro),
        ),
        (
            "A size, and the file that it starts with in place of zeros.",
            "BUFFERS",
            buffer_rows.collect(),
        ),
        (
            "A buffer, its right contents, how far each float may be off, an element's words, its floats as bits, and a word's bytes.",
            "OUTPUTS",
            outputs(repro, &buffers),
        ),
        ("In order.", "STEPS", steps(repro, &buffers)),
    ];
    let mut text = format!(
        "// What repro.c runs.\n#pragma once\n\n// The device that it failed on.\n\
         #define CASE_VENDOR_ID {vendor_id}u\n#define CASE_DEVICE_ID {device_id}u\n"
    );
    for (comment, name, rows) in tables {
        text += &format!("\n// {comment}\n#define CASE_{name}");
        text.extend(rows.iter().map(|row| format!(" \\\n  {{{row}}},")));
        text += "\n";
    }
    text
}

fn quoted(file: Option<String>) -> String {
    file.map_or("NULL".into(), |file| format!("\"{file}\""))
}

fn listed(numbers: impl Iterator<Item = String>) -> String {
    let all = Vec::from_iter(numbers).join(", ");
    // C has no empty initializer.
    if all.is_empty() { "0".into() } else { all }
}

/// With a word for any that is bound and never used.
fn buffers(repro: &Replay, loaded: &[(BufferName, Vec<u8>)]) -> Buffers {
    let mut all = Buffers::default();
    for (name, bytes) in loaded {
        all = all.with(name.clone(), bytes.len() as u64);
    }
    for output in &repro.outputs {
        all = all.with(output.buffer.clone(), output.expected.len() as u64);
    }
    for step in repro.program.steps() {
        if let Step::Dispatch { bindings, .. } = step {
            all = (bindings.iter().cloned()).fold(all, |all, name| all.with(name, 4));
        }
    }
    all.merged(repro.program.buffers.clone())
}

fn extensions(repro: &Replay) -> Vec<String> {
    let names = (repro.pipelines.iter()).flat_map(|it| inspect::extensions(&it.words));
    let has_users = repro.pipelines.iter().any(|it| it.layout.is_some());
    let names = names.chain(has_users.then(|| SCALAR_LAYOUT.into()));
    let known = BTreeSet::from_iter(names)
        .into_iter()
        .filter_map(|name| Extension::named(&name));
    let rows = known.map(|it| format!("{:?}, {}", it.vulkan, it.features.unwrap_or(0)));
    BTreeSet::from_iter(rows).into_iter().collect()
}

fn pipelines(
    Replay {
        pipelines, device, ..
    }: &Replay,
) -> Vec<String> {
    let rows = pipelines.iter().enumerate().map(|(place, spec)| {
        let size = device.subgroup_size_of(spec).unwrap_or(0);
        let holds = u8::from(spec.subgroup_size.is_some());
        let is_full = u8::from(device.can_require_full_subgroups(spec));
        let bindings = spec.layout.iter().flat_map(|it| &it.bindings).rev();
        let uniforms = bindings.fold(0u32, |bits, &it| {
            bits << 1 | u32::from(it == Descriptor::Uniform)
        });
        format!(
            "\"{}\", {size}, {holds}, {is_full}, {uniforms:#x}",
            shader_file(place, "spv")
        )
    });
    rows.collect()
}

fn outputs(repro: &Replay, buffers: &Buffers) -> Vec<String> {
    let rows = repro.outputs.iter().enumerate().map(|(place, output)| {
        let buffer = buffers.place_of(&output.buffer).unwrap_or(0);
        let expected = output_file("expected", place);
        let allowed = quoted((!output.allowed.is_empty()).then(|| output_file("allowed", place)));
        let Output {
            words,
            floats,
            word_bytes,
            ..
        } = output;
        format!("{buffer}, \"{expected}\", {allowed}, {words}, {floats:#x}, {word_bytes}")
    });
    rows.collect()
}

fn steps(repro: &Replay, buffers: &Buffers) -> Vec<String> {
    let place_of = |name: &BufferName| buffers.place_of(name).unwrap_or(0).to_string();
    let copy = |from, to, bytes: u64| {
        format!(".kind = kCopy, .buffers = {{{from}, {to}}}, .bytes = {bytes}")
    };
    let all = repro.program.steps().into_iter().enumerate();
    let rows = all.map(|(place, step)| match step {
        Step::Fill { buffer, bytes, word } => {
            let buffer = place_of(buffer);
            format!(".kind = kFill, .buffers = {{{buffer}}}, .bytes = {bytes}, .words = {{{word:#x}}}")
        }
        Step::Write { buffer, bytes } => copy(place_of(&staging_buffer(place)), place_of(buffer), bytes.len() as u64),
        Step::WriteAddress { buffer, address } => {
            let (of, to) = (place_of(&address.of), place_of(buffer));
            format!(".kind = kAddress, .buffers = {{{of}, {to}}}, .bytes = {}", address.word * 4)
        }
        Step::Copy { from, to, bytes } => copy(place_of(from), place_of(to), *bytes),
        Step::Dispatch {
            pipeline,
            bindings,
            constants,
            addresses,
            groups: [x, y, z],
        } => {
            let addresses = addresses.iter().map(|it| format!(", .addresses[{}] = 1 + {}", it.word, place_of(&it.of)));
            let pipeline = repro.pipelines.iter().position(|it| it.id == *pipeline);
            format!(
                ".kind = kDispatch, .pipeline = {}, .groups = {{{x}, {y}, {z}}}, .bound = {}, .buffers = {{{}}}, .words = {{{}}}{}",
                pipeline.unwrap_or(0),
                bindings.len(),
                listed(bindings.iter().map(place_of)),
                listed(constants.iter().map(|word| format!("{word:#x}"))),
String::from_iter(addresses)
            )
        }
        // The steps under a label stand in its place.
        Step::Barrier | Step::ShaderBarrier | Step::Labelled { .. } => ".kind = kBarrier".into(),
    });
    rows.collect()
}
