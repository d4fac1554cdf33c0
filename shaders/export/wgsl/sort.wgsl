// One dispatch of a sort. Put {{header}} or {{second_header}} in front of it.
// The top of each says what the device needs, and what the host has to do.

struct Constants {
    count: u32,
    groups: u32,
    phase: u32,
    one: u32,      // always 1
    capacity: u32, // limits a count that is copied here from another buffer
    pass_index: u32,
    first_bit: u32,
    bits: u32,
    flags: u32, // 1: descending. 2: indices as values.
}

// A key is its bits, whatever its type.
{% set key = "vec2u" if type == "u64" else "u32" %}
@group(0) @binding(0) var<storage, read> source_keys: array<{{key}}>;
@group(0) @binding(1) var<storage, read_write> target_keys: array<{{key}}>;
@group(0) @binding(2) var<storage, read_write> {{name}}_state: array<{{ "u32" if algorithm == "two_pass" else "atomic<u32>" }}>;
{% if values %}
@group(0) @binding(3) var<storage, read> source_values: array<u32>;
@group(0) @binding(4) var<storage, read_write> target_values: array<u32>;
{% endif %}
@group(0) @binding(5) var<uniform> constants: Constants;

fn {{name}}_read(index: u32) -> {{key}} { return source_keys[index]; }
fn {{name}}_write(index: u32, key: {{key}}) { target_keys[index] = key; }
{% if values %}
fn {{name}}_read_value(index: u32) -> u32 { return source_values[index]; }
fn {{name}}_write_value(index: u32, value: u32) { target_values[index] = value; }
{% endif %}

@compute @workgroup_size({{name}}_WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, invocation: {{name}}_Invocation, workgroup: {{name}}_Workgroup) {
    let lane = {{name}}_lane(invocation, workgroup, constants.one);
    var dispatch: {{name}}_dispatch;
    dispatch.count = min(constants.count, constants.capacity);
    dispatch.groups = constants.groups;
    dispatch.phase = constants.phase;
    dispatch.pass_index = constants.pass_index;
    dispatch.first_bit = constants.first_bit;
    dispatch.bits = constants.bits;
    dispatch.is_descending = (constants.flags & 1u) != 0u;
    dispatch.takes_indices = (constants.flags & 2u) != 0u;
    {{name}}_device_sort(dispatch, group.x, lane, workgroup);
}
