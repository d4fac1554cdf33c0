#version 450
// check tile_scan.toml
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Counts { uint counts[]; };
layout(binding = 1) writeonly buffer Offsets { uint offsets[]; };
shared uint totals[64];

void main() {
    uint carried = 0u;
    for (uint start = 0u; start < uint(counts.length()); start += 256u) {
        const uint at = start + gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
        const uint sum = subgroupInclusiveAdd(at < uint(counts.length()) ? counts[at] : 0u);
        if (gl_SubgroupInvocationID == gl_SubgroupSize - 1u) totals[gl_SubgroupID] = sum;
        barrier();
        uint before = carried;
        for (uint i = 0u; i < gl_NumSubgroups; i++) {
            before += i < gl_SubgroupID ? totals[i] : 0u;
            carried += totals[i];
        }
        if (at < uint(offsets.length())) offsets[at] = before + sum;
        barrier();
    }
}
