#version 450
// check bitonic.toml
// Takes the stages of a bitonic sort from `first` to `last` as far as they stay within 256 keys.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Keys { int keys[]; };
layout(push_constant) uniform Push { uint first; uint last; };
shared int tile[256];

void main() {
    const uint own = gl_LocalInvocationIndex, start = gl_WorkGroupID.x * 256u;
    tile[own] = keys[start + own];
    tile[own + 128u] = keys[start + own + 128u];
    for (uint run = first; run <= last; run *= 2u) {
        for (uint gap = min(run / 2u, 128u); gap > 0u; gap /= 2u) {
            barrier();
            const uint low = 2u * own - own % gap;
            const int a = tile[low], b = tile[low + gap];
            if ((a > b) == (((start + low) & run) == 0u)) {
                tile[low] = b;
                tile[low + gap] = a;
            }
        }
    }
    barrier();
    keys[start + own] = tile[own];
    keys[start + own + 128u] = tile[own + 128u];
}
