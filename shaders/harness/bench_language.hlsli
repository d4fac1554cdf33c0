// What lets the harness, which is written in HLSL, compile as GLSL and WGSL too.
#ifndef BENCH_LANGUAGE_HLSLI
#define BENCH_LANGUAGE_HLSLI

#include "sgb_base.h"

#ifdef SGB_GLSL

// A kernel file has these too.
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : enable
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#if BENCH_TYPE == SGB_U16 || BENCH_TYPE == SGB_F16
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : enable
#extension GL_EXT_shader_subgroup_extended_types_float16 : enable
#endif

#define uint2 uvec2
#define uint3 uvec3
#define uint4 uvec4
#define firstbithigh(word) uint(findMSB(word))
#define WaveGetLaneIndex() gl_SubgroupInvocationID

uint asuint(uint value) { return value; }
uint asuint(int value) { return uint(value); }
uint asuint(float value) { return floatBitsToUint(value); }
int asint(uint bits) { return int(bits); }
float asfloat(uint bits) { return uintBitsToFloat(bits); }

#define BENCH_CAST(Type, value) Type(value)

#elif defined(SGB_WGSL)

#define WaveGetLaneIndex() invocation.lane
#define sgb_workgroup_lane(index, one, group_index) sgb_lane(invocation, workgroup, one)
#define firstbithigh firstLeadingBit
#define f16tof32(bits) unpack2x16float(bits).x

#define BENCH_CAST(Type, value) Type(value)

#else

#define BENCH_CAST(Type, value) (Type)value

#endif

// BENCH_TIMES_n(first, body): n copies of `body`, with `i` counting up from `first`. Unlike a loop, they are unrolled
// whatever `body` holds.
#define BENCH_TIMES_1(first, body) { const uint i = uint(first); body; }
#define BENCH_TIMES_2(first, body) BENCH_TIMES_1(first, body) BENCH_TIMES_1(first + 1, body)
#define BENCH_TIMES_4(first, body) BENCH_TIMES_2(first, body) BENCH_TIMES_2(first + 2, body)
#define BENCH_TIMES_8(first, body) BENCH_TIMES_4(first, body) BENCH_TIMES_4(first + 4, body)
#define BENCH_TIMES_16(first, body) BENCH_TIMES_8(first, body) BENCH_TIMES_8(first + 8, body)
#define BENCH_TIMES_32(first, body) BENCH_TIMES_16(first, body) BENCH_TIMES_16(first + 16, body)

#endif
