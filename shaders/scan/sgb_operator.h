// One scan's operator.
//
//   SGB_APPLY(a, b)        the operator
//   SGB_NEUTRAL            its identity, unless SGB_IDENTITY is set
//   SGB_UNDO(ab, b)        gives back a, where that is exact
//   SGB_IDEMPOTENT         defined where combining a value with itself changes nothing
//   SGB_OPCODE             its OpGroupNonUniform* instruction, by name and by number
//   SGB_WAVE_REDUCE(value) its HLSL reduction; the bitwise ones take unsigned values only
//   SGB_WAVE_PREFIX        its HLSL scan, where there is one
//   SGB_GLSL_NAME(start)   its GLSL function
#undef SGB_APPLY
#undef SGB_NEUTRAL
#undef SGB_UNDO
#undef SGB_IDEMPOTENT
#undef SGB_OPCODE
#undef SGB_WAVE_REDUCE
#undef SGB_WAVE_PREFIX
#undef SGB_GLSL_NAME
#undef SGB_ADDS_WORDS

// Whether the operator is a 32-bit integer add, which the fastest forms are written for.
#define SGB_ADDS_WORDS (SGB_OP <= SGB_BALLOT && SGB_TYPE <= SGB_I32)

#if SGB_OP == SGB_PLUS || SGB_OP == SGB_BALLOT
#define SGB_APPLY(a, b) ((a) + (b))
#define SGB_NEUTRAL sgb_from_word(0u)
#define SGB_OPCODE SGB_BY_TYPE(SGB_SPIRV(IAdd, 349), SGB_SPIRV(IAdd, 349), SGB_SPIRV(FAdd, 350))
#define SGB_WAVE_REDUCE(value) WaveActiveSum(value)
#define SGB_WAVE_PREFIX WavePrefixSum
#define SGB_GLSL_NAME(start) start##Add
#if SGB_TYPE != SGB_F32 // rounding loses a when b is much larger
#define SGB_UNDO(ab, b) ((ab) - (b))
#endif

#elif SGB_OP == SGB_MUL
#define SGB_APPLY(a, b) ((a) * (b))
#define SGB_NEUTRAL sgb_from_word(1u)
#define SGB_OPCODE SGB_BY_TYPE(SGB_SPIRV(IMul, 351), SGB_SPIRV(IMul, 351), SGB_SPIRV(FMul, 352))
#define SGB_WAVE_REDUCE(value) WaveActiveProduct(value)
#define SGB_WAVE_PREFIX WavePrefixProduct
#define SGB_GLSL_NAME(start) start##Mul

// For floats, min and max start from the largest finite value: Vulkan lets a driver assume that
// none is infinite. shaderc has no 64-bit min or max.
#elif SGB_OP == SGB_MIN
#if SGB_TYPE == SGB_U64
#define SGB_APPLY(a, b) SGB_SELECT((a) < (b), a, b)
#else
#define SGB_APPLY(a, b) min(a, b)
#endif
#define SGB_NEUTRAL SGB_BY_TYPE((~sgb_from_word(0u)), int(0x7fffffffu), sgb_bits_float(0x7f7fffffu))
#define SGB_IDEMPOTENT
#define SGB_OPCODE SGB_BY_TYPE(SGB_SPIRV(UMin, 354), SGB_SPIRV(SMin, 353), SGB_SPIRV(FMin, 355))
#define SGB_WAVE_REDUCE(value) WaveActiveMin(value)
#define SGB_GLSL_NAME(start) start##Min

#elif SGB_OP == SGB_MAX
#if SGB_TYPE == SGB_U64
#define SGB_APPLY(a, b) SGB_SELECT((a) < (b), b, a)
#else
#define SGB_APPLY(a, b) max(a, b)
#endif
#define SGB_NEUTRAL SGB_BY_TYPE(sgb_from_word(0u), int(0x80000000u), sgb_bits_float(0xff7fffffu))
#define SGB_IDEMPOTENT
#define SGB_OPCODE SGB_BY_TYPE(SGB_SPIRV(UMax, 357), SGB_SPIRV(SMax, 356), SGB_SPIRV(FMax, 358))
#define SGB_WAVE_REDUCE(value) WaveActiveMax(value)
#define SGB_GLSL_NAME(start) start##Max

#elif SGB_OP == SGB_AND
#define SGB_APPLY(a, b) ((a) & (b))
#define SGB_NEUTRAL (~sgb_from_word(0u))
#define SGB_IDEMPOTENT
#define SGB_OPCODE SGB_SPIRV(BitwiseAnd, 359)
#define SGB_WAVE_REDUCE(value) SgbElement(WaveActiveBitAnd(SGB_BY_TYPE(value, uint(value), value)))
#define SGB_GLSL_NAME(start) start##And

#elif SGB_OP == SGB_OR
#define SGB_APPLY(a, b) ((a) | (b))
#define SGB_NEUTRAL sgb_from_word(0u)
#define SGB_IDEMPOTENT
#define SGB_OPCODE SGB_SPIRV(BitwiseOr, 360)
#define SGB_WAVE_REDUCE(value) SgbElement(WaveActiveBitOr(SGB_BY_TYPE(value, uint(value), value)))
#define SGB_GLSL_NAME(start) start##Or

#elif SGB_OP == SGB_XOR
#define SGB_APPLY(a, b) ((a) ^ (b))
#define SGB_NEUTRAL sgb_from_word(0u)
#define SGB_UNDO(ab, b) ((ab) ^ (b))
#define SGB_OPCODE SGB_SPIRV(BitwiseXor, 361)
#define SGB_WAVE_REDUCE(value) SgbElement(WaveActiveBitXor(SGB_BY_TYPE(value, uint(value), value)))
#define SGB_GLSL_NAME(start) start##Xor
#endif

// A layer over the library may define SGB_OP's operator itself, and then says what holds for it.
#ifdef SGB_OWN_ADDS_WORDS
#undef SGB_ADDS_WORDS
#undef SGB_UNDO
#undef SGB_IDEMPOTENT
#define SGB_ADDS_WORDS SGB_OWN_ADDS_WORDS
#ifdef SGB_OWN_UNDO
#define SGB_UNDO(ab, b) SGB_OWN_UNDO(ab, b)
#endif
#ifdef SGB_OWN_IDEMPOTENT
#define SGB_IDEMPOTENT
#endif
#endif

#ifndef SGB_COMBINE
#define SGB_COMBINE(a, b) SGB_APPLY(a, b)
#endif
#ifndef SGB_IDENTITY
#define SGB_IDENTITY SGB_NEUTRAL
#endif

// Your macros expand only where every local name has the prefix, and so hides none of yours.
SgbElement sgb_combine(SgbElement sgb_a, SgbElement sgb_b) { return SGB_COMBINE(sgb_a, sgb_b); }
SgbElement sgb_identity() { return SGB_IDENTITY; }
