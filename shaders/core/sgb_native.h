// The driver's subgroup arithmetic, over the active lanes.
//
// Plain HLSL and WGSL have scans for plus and mul only. shaderc has nothing for 64 bits, and makes WavePrefixSum and
// WavePrefixProduct inclusive, where HLSL defines them as exclusive.
#include "sgb_native_names.h"

#if SGB_OP >= SGB_CUSTOM
#define SGB_HAS_NATIVE_REDUCE 0
#define SGB_HAS_NATIVE_INCLUSIVE 0
#define SGB_HAS_NATIVE_EXCLUSIVE 0
#elif defined(SGB_GLSL) || defined(__SLANG__)
#define SGB_HAS_NATIVE_REDUCE 1
#define SGB_HAS_NATIVE_INCLUSIVE 1
#define SGB_HAS_NATIVE_EXCLUSIVE 1
#elif defined(SGB_WGSL)
#define SGB_HAS_NATIVE_REDUCE 1
#define SGB_HAS_NATIVE_INCLUSIVE (SGB_OP <= SGB_MUL)
#define SGB_HAS_NATIVE_EXCLUSIVE (SGB_OP <= SGB_MUL)
#elif SGB_OP <= SGB_MUL
#define SGB_HAS_NATIVE_REDUCE (SGB_TYPE != SGB_U64 || __hlsl_dx_compiler)
#define SGB_HAS_NATIVE_INCLUSIVE SGB_HAS_NATIVE_REDUCE
#define SGB_HAS_NATIVE_EXCLUSIVE __hlsl_dx_compiler
#else
#define SGB_HAS_NATIVE_REDUCE (SGB_TYPE != SGB_U64 || __hlsl_dx_compiler)
#define SGB_HAS_NATIVE_INCLUSIVE __spirv__
#define SGB_HAS_NATIVE_EXCLUSIVE __spirv__
#endif

// Where the compiler lacks an instruction, shuffles stand in.
#define SGB_WANTS_NATIVE (SGB_LANES == SGB_LANES_NATIVE || SGB_LANES == SGB_LANES_BALLOT_EACH)
#define SGB_NATIVE_REDUCE (SGB_WANTS_NATIVE && SGB_HAS_NATIVE_REDUCE)
#define SGB_NATIVE_INCLUSIVE (SGB_WANTS_NATIVE && SGB_HAS_NATIVE_INCLUSIVE)
#define SGB_NATIVE_EXCLUSIVE (SGB_WANTS_NATIVE && SGB_HAS_NATIVE_EXCLUSIVE)

#if SGB_OP < SGB_CUSTOM && defined(__spirv__) && !defined(__SLANG__)
// SGB_OP_NAME. The scope of a subgroup is 3, and the operations are Reduce, InclusiveScan and ExclusiveScan.
[[vk::ext_capability(63)]] [[vk::ext_instruction(SGB_OP_NUMBER)]]
SgbElement sgb_op_arithmetic(uint scope, [[vk::ext_literal]] uint operation, SgbElement value);
#endif

#if SGB_NATIVE_REDUCE || (SGB_ACROSS == SGB_ACROSS_NATIVE && SGB_HAS_NATIVE_REDUCE)
SgbElement sgb_native_reduce(SgbElement value) {
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    return SGB_GLSL_REDUCE(value);
#elif defined(__SLANG__)
    return spirv_asm { OpCapability GroupNonUniformArithmetic; SGB_OP_NAME $$SgbElement result Subgroup Reduce $value };
#elif defined(__spirv__)
    return sgb_op_arithmetic(3u, 0u, value);
#elif SGB_OP >= SGB_AND && SGB_TYPE == SGB_I32
    return int(SGB_WAVE_REDUCE(uint(value)));
#else
    return SGB_WAVE_REDUCE(value);
#endif
}
#endif

#if SGB_NATIVE_REDUCE
SgbElement sgb_lanes_reduce(SgbElement value, SgbLane lane) { return sgb_native_reduce(value); }
#endif

#if SGB_NATIVE_INCLUSIVE
SgbElement sgb_lanes_inclusive(SgbElement value, SgbLane lane) {
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    return SGB_GLSL_INCLUSIVE(value);
#elif defined(__SLANG__)
    return spirv_asm {
        OpCapability GroupNonUniformArithmetic;
        SGB_OP_NAME $$SgbElement result Subgroup InclusiveScan $value
    };
#elif defined(__spirv__) || SGB_OP > SGB_MUL
    return sgb_op_arithmetic(3u, 1u, value);
#elif defined(__hlsl_dx_compiler)
    return sgb_combine(SGB_WAVE_PREFIX(value), value);
#else
    return SGB_WAVE_PREFIX(value); // shaderc makes it inclusive
#endif
}
#endif

#if SGB_NATIVE_EXCLUSIVE
SgbElement sgb_lanes_exclusive(SgbElement value, SgbLane lane) {
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    return SGB_GLSL_EXCLUSIVE(value);
#elif defined(__SLANG__)
    return spirv_asm {
        OpCapability GroupNonUniformArithmetic;
        SGB_OP_NAME $$SgbElement result Subgroup ExclusiveScan $value
    };
#elif defined(__spirv__) || SGB_OP > SGB_MUL
    return sgb_op_arithmetic(3u, 2u, value);
#else
    return SGB_WAVE_PREFIX(value);
#endif
}
#endif
