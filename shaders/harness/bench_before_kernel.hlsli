// What a user's kernel is given, and what lets a whole shader of theirs serve as one.
#ifndef SGB_GLSL
#include "scan_lane.hlsli"
#endif

// Its own entry point, workgroup size and push constants are set aside.
#define main bench_unused_main
#ifdef SGB_GLSL
#define push_constant binding = 9
#define gl_WorkGroupSize uvec3(WORKGROUP_SIZE, 1, 1)
#else
#define push_constant bench_unused
#endif
