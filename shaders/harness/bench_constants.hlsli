// The push constants of every kernel. `Constants` in src/workload/harness.rs mirrors them.
#ifndef BENCH_CONSTANTS_HLSLI
#define BENCH_CONSTANTS_HLSLI

#include "bench_language.hlsli"

#define BENCH_MODE_HASH 0
#define BENCH_MODE_EDGE 1  // `background` everywhere, but for one `marked` element in each tile
#define BENCH_MODE_LANES 2 // no scan: each invocation stores its lane index
#define BENCH_MODE_ALONE 3 // hashed input, and only the first subgroup runs
#define BENCH_MODE_LOADED 4 // the input buffer, even for an inline kernel

#ifdef SGB_GLSL
layout(push_constant) uniform BenchConstants {
#else
struct BenchConstants {
#endif
    uint2 background;
    uint2 marked;
    uint first_mark; // tile t marks lane (first_mark + t) modulo the lanes of a tile
    uint mode;
    uint seed;
    uint loops;
    uint one;
    uint groups;
    uint groups_x;
    uint workgroup;
    // The shape of a tile, for the fill kernel. The scans have it as defines.
    uint subgroup;
    uint lanes;
    uint items;
    uint strided;
#ifdef SGB_GLSL
} bench;
#else
};
[[vk::push_constant]] ConstantBuffer<BenchConstants> bench;
#endif

// The flat index of a workgroup in a folded grid. The last row may run past `groups`.
uint bench_group(uint3 id) { return id.y * bench.groups_x + id.x; }

#endif
