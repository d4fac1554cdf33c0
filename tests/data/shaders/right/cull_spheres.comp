#version 450
// check cull_spheres.toml
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
struct Instance { vec3 center; float radius; uint mesh; };
layout(set = 0, binding = 0) uniform Camera { mat4 view; vec4 planes[2]; } camera;
layout(set = 1, binding = 0) readonly buffer Instances { Instance instances[]; };
layout(set = 1, binding = 3) buffer Draws { uint draw_count; uint draws[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
    const uint id = gl_GlobalInvocationID.x;
    bool is_visible = id < count;
    if (is_visible) {
        const Instance own = instances[id];
        const vec4 center = camera.view * vec4(own.center, 1.0);
        for (int i = 0; i < 2; i++) is_visible = is_visible && dot(camera.planes[i], center) > -own.radius;
    }
    const uvec4 ballot = subgroupBallot(is_visible);
    uint base = 0u;
    if (subgroupElect()) base = atomicAdd(draw_count, subgroupBallotBitCount(ballot));
    base = subgroupBroadcastFirst(base);
    if (is_visible) draws[base + subgroupBallotExclusiveBitCount(ballot)] = id;
}
