// One definition for each operator, shared by every variant and scope.
//
//   SCAN_COMBINE(a, b)  the operator
//   SCAN_IDENTITY       its neutral element
//   SCAN_OPCODE         its OpGroupNonUniform* instruction
//   SCAN_WAVE_REDUCE    its HLSL reduction
//   SCAN_WAVE_PREFIX    its HLSL scan, where there is one
//   SCAN_UNDO(ab, b)    gives back a, where that is exact
//   SCAN_IDEMPOTENT     defined where combining a value with itself changes nothing
#ifndef SCAN_OPERATORS_HLSLI
#define SCAN_OPERATORS_HLSLI

#include "scan_config.hlsli"

#if SCAN_TYPE == SCAN_F32
#define SCAN_BY_TYPE(if_unsigned, if_signed, if_float) if_float
#elif SCAN_TYPE == SCAN_I32
#define SCAN_BY_TYPE(if_unsigned, if_signed, if_float) if_signed
#else
#define SCAN_BY_TYPE(if_unsigned, if_signed, if_float) if_unsigned
#endif

#if SCAN_TYPE == SCAN_F32 && (SCAN_OP == SCAN_BALLOT || SCAN_OP >= SCAN_AND)
#error "ballot, and, or and xor need an integer type"
#endif

#if SCAN_OP == SCAN_PLUS || SCAN_OP == SCAN_BALLOT
#define SCAN_COMBINE(a, b) ((a) + (b))
#define SCAN_IDENTITY scan_element(0u)
#define SCAN_OPCODE SCAN_BY_TYPE(349, 349, 350)
#define SCAN_WAVE_REDUCE WaveActiveSum
#define SCAN_WAVE_PREFIX WavePrefixSum
#if SCAN_TYPE != SCAN_F32 // rounding loses a when b is much larger
#define SCAN_UNDO(ab, b) ((ab) - (b))
#endif

#elif SCAN_OP == SCAN_MUL
#define SCAN_COMBINE(a, b) ((a) * (b))
#define SCAN_IDENTITY scan_element(1u)
#define SCAN_OPCODE SCAN_BY_TYPE(351, 351, 352)
#define SCAN_WAVE_REDUCE WaveActiveProduct
#define SCAN_WAVE_PREFIX WavePrefixProduct

#elif SCAN_OP == SCAN_MIN
#define SCAN_COMBINE(a, b) SCAN_MIN_OF(a, b)
#define SCAN_IDENTITY SCAN_BY_TYPE((~scan_element(0u)), asint(0x7fffffffu), asfloat(0x7f800000u))
#define SCAN_OPCODE SCAN_BY_TYPE(354, 353, 355)
#define SCAN_WAVE_REDUCE WaveActiveMin
#define SCAN_IDEMPOTENT

#elif SCAN_OP == SCAN_MAX
#define SCAN_COMBINE(a, b) SCAN_MAX_OF(a, b)
#define SCAN_IDENTITY SCAN_BY_TYPE(scan_element(0u), asint(0x80000000u), asfloat(0xff800000u))
#define SCAN_OPCODE SCAN_BY_TYPE(357, 356, 358)
#define SCAN_WAVE_REDUCE WaveActiveMax
#define SCAN_IDEMPOTENT

#elif SCAN_OP == SCAN_AND
#define SCAN_COMBINE(a, b) ((a) & (b))
#define SCAN_IDENTITY (~scan_element(0u))
#define SCAN_OPCODE 359
#define SCAN_WAVE_REDUCE WaveActiveBitAnd
#define SCAN_IDEMPOTENT

#elif SCAN_OP == SCAN_OR
#define SCAN_COMBINE(a, b) ((a) | (b))
#define SCAN_IDENTITY scan_element(0u)
#define SCAN_OPCODE 360
#define SCAN_WAVE_REDUCE WaveActiveBitOr
#define SCAN_IDEMPOTENT

#elif SCAN_OP == SCAN_XOR
#define SCAN_COMBINE(a, b) ((a) ^ (b))
#define SCAN_IDENTITY scan_element(0u)
#define SCAN_OPCODE 361
#define SCAN_WAVE_REDUCE WaveActiveBitXor
#define SCAN_UNDO(ab, b) ((ab) ^ (b))

#else
#error "SCAN_OP must be one of the operators in scan_config.hlsli"
#endif

// shaderc has no 64-bit min or max.
#if SCAN_TYPE == SCAN_U64
#define SCAN_MIN_OF(a, b) SCAN_SELECT((a) < (b), a, b)
#define SCAN_MAX_OF(a, b) SCAN_SELECT((a) < (b), b, a)
#else
#define SCAN_MIN_OF(a, b) min(a, b)
#define SCAN_MAX_OF(a, b) max(a, b)
#endif

#endif
