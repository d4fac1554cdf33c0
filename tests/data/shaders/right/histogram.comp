#version 450
// check histogram.toml
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Histogram { uint histogram[64]; };
layout(push_constant) uniform Push { uint count; };
shared uint bins[64];

void main() {
    const uint own = gl_LocalInvocationIndex;
    if (own < 64u) bins[own] = 0u;
    barrier();
    for (uint at = gl_GlobalInvocationID.x; at < count; at += 128u * gl_NumWorkGroups.x) {
        atomicAdd(bins[values[at] % 64u], 1u);
    }
    barrier();
    if (own >= 64u) return;
    atomicAdd(histogram[own], bins[own]);
}
