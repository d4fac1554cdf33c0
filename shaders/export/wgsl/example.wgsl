// Scans `count` elements in memory order, each {{scope}}'s tile by itself. The last tile may be partly filled.
// Put {{header}} or {{second_header}} in front of it. The top of each says what the device needs.

{% include "wgsl/struct.wgsl" %}
struct Constants {
    count: u32,
    one: u32, // always 1: a compiler that can see that makes slower code
}

@group(0) @binding(0) var<storage, read> inputs: array<{{stored}}>;
@group(0) @binding(1) var<storage, read_write> outputs: array<{{stored}}>;
{% if heads %}
@group(0) @binding(2) var<storage, read> head_bits: array<u32>;
{% endif %}
@group(0) @binding(3) var<uniform> constants: Constants;

{% include "wgsl/access.wgsl" %}
@compute @workgroup_size({{name}}_WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, invocation: {{name}}_Invocation, workgroup: {{name}}_Workgroup) {
    let lane = {{name}}_lane(invocation, workgroup, constants.one);
    var items: array<{{element}}, {{name}}_ITEMS>;
{% if heads %}
    var heads: array<bool, {{name}}_ITEMS>;
{% endif %}
{% if has_loads %}
    let first = group.x * {{name}}_WORKGROUP_SIZE * {{name}}_ITEMS;
    {{name}}_load(&items, first, constants.count, lane);
{% if heads %}
    {{name}}_load_heads(&heads, first, constants.count, lane);
{% endif %}
{% else %}
    let first = (group.x * {{name}}_WORKGROUP_SIZE + lane.subgroup * lane.width + lane.index) * {{name}}_ITEMS;
    for (var i = 0u; i < {{name}}_ITEMS; i++) {
        items[i] = {{name}}_identity();
        if first + i < constants.count {
            items[i] = {{name}}_read(first + i);
{% if heads %}
            heads[i] = extractBits({{name}}_read_heads((first + i) / 32u), (first + i) % 32u, 1u) != 0u;
{% endif %}
        }
    }
{% endif %}

    {{name}}_{{scope}}_scan(&items, {{ "heads, " if heads }}lane{{ ", workgroup" if scope == "workgroup" }});

{% if has_loads %}
    {{name}}_store(items, first, constants.count, lane);
{% else %}
    for (var i = 0u; i < {{name}}_ITEMS; i++) {
        if first + i < constants.count { {{name}}_write(first + i, items[i]); }
    }
{% endif %}
}
