// What lets the harness, which is written in HLSL, compile as GLSL too.
#ifndef BENCH_LANGUAGE_HLSLI
#define BENCH_LANGUAGE_HLSLI

#include "sgb_base.h"

#ifdef SGB_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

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

#define BENCH_ROLLED [[dont_unroll]]
#define BENCH_CAST(Type, value) Type(value)

#else

#define BENCH_ROLLED [loop]
#define BENCH_CAST(Type, value) (Type)value

#endif

#endif
