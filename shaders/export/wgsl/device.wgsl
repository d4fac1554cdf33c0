// Takes `count` elements as one whole, in memory order. Put {{header}} or {{second_header}} in front of it.
// The top of each says what the device needs, and what the host has to do.

{% include "wgsl/struct.wgsl" %}
struct Constants {
    count: u32,
    groups: u32,
    phase: u32,
    one: u32,      // always 1: a compiler that can see that makes slower code
    capacity: u32, // limits a count that is copied here from another buffer
{% if heads == "offsets" %}
    segments: u32,
{% elif heads == "rows" %}
    row_length: u32,
{% endif %}
}

{% if reads_words %}
// Accesses of 16 bytes are faster, so an array of vec4u must be bound with a size that is a multiple of 16.
{% endif %}
{% if not in_place %}
@group(0) @binding(0) var<storage, read> inputs: array<{{ "vec4u" if reads_words else stored }}>;
{% endif %}
@group(0) @binding(1) var<storage, read_write> outputs: array<{{ "vec4u" if writes_words else output }}>;
@group(0) @binding(2) var<storage, read_write> {{name}}_state: array<{{ "u32" if algorithm == "two_pass" else "atomic<u32>" }}>;
{% if counts_output %}
@group(0) @binding(3) var<storage, read_write> {{ "kept" if op == "compact" else "segment" }}_count: u32;
{% endif %}
@group(0) @binding(4) var<uniform> constants: Constants;
{% if heads and heads != "rows" %}
@group(0) @binding(5) var<storage, read> {{ "head_bits" if heads == "bits" else heads }}: array<u32>;
{% endif %}

{% include "wgsl/access.wgsl" %}
{% if op == "compact" %}
// It keeps the elements whose lowest bit is set. Put your own predicate here. What it reads goes in
// bindings of your own, from 6 on.
fn {{name}}_keep(value: {{element}}) -> bool { return ({{ "value" if type == "u32" else "bitcast<u32>(value)" }} & 1u) != 0u; }
fn {{name}}_write_count(kept: u32) { kept_count = kept; }

{% elif counts_output %}
fn {{name}}_write_count(segments: u32) { segment_count = segments; }

{% endif %}
@compute @workgroup_size({{name}}_WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, invocation: {{name}}_Invocation, workgroup: {{name}}_Workgroup) {
    let lane = {{name}}_lane(invocation, workgroup, constants.one);
    let count = min(constants.count, constants.capacity);
    {{name}}_device_scan(count, group.x, constants.groups, constants.phase, lane, workgroup);
}
