// One scan's element type.
//
//   SGB_ELEMENT_WORDS  is how many 32-bit words hold it. Whatever moves or stores an element asks this, and not its type.
//   SGB_IS_WORD        is whether it is a number of up to 32 bits
//   SGB_TO_BITS        gives the bits of such a number, or of a vector's component; SGB_FROM_BITS gives it again
//   sgb_pack           gives the words of any element, and sgb_unpack the element again
//   SGB_FROM_WORD      gives the number with the value of a uint
//   SGB_CHOOSE         is SGB_SELECT for elements
//   SgbPiece           is what one shuffle moves, so that no element needs extended subgroup types

#if SGB_TYPE == SGB_U32 || SGB_TYPE == SGB_U32X2
#define SgbScalar uint
#define SGB_ZERO 0u
#define SGB_ONE 1u
#define SGB_TO_BITS uint
#define SGB_FROM_BITS uint
#elif SGB_TYPE == SGB_I32
#define SgbScalar int
#define SGB_ZERO 0
#define SGB_ONE 1
#define SGB_TO_BITS uint
#define SGB_FROM_BITS int
#elif SGB_TYPE == SGB_U64
#define SgbScalar uint64_t
#define SGB_ZERO sgb_widen(0u)
#define SGB_ONE sgb_widen(1u)
#elif SGB_TYPE == SGB_U16
#define SgbScalar uint16_t
#define SGB_ZERO uint16_t(0)
#define SGB_ONE uint16_t(1)
#define SGB_TO_BITS uint
#define SGB_FROM_BITS uint16_t
#elif SGB_TYPE == SGB_F16
#define SgbScalar float16_t
#define SGB_ZERO float16_t(0)
#define SGB_ONE float16_t(1)
#define SGB_TO_BITS sgb_half_bits
#define SGB_FROM_BITS sgb_bits_half
#if defined(SGB_WGSL)
uint sgb_half_bits(float16_t value) { return pack2x16float(float2(value, 0.0f)); }
float16_t sgb_bits_half(uint bits) { return float16_t(unpack2x16float(bits).x); }
#elif defined(SGB_GLSL)
uint sgb_half_bits(float16_t value) { return uint(float16BitsToUint16(value)); }
float16_t sgb_bits_half(uint bits) { return uint16BitsToFloat16(uint16_t(bits)); }
#else
uint sgb_half_bits(float16_t value) { return uint(asuint16(value)); }
float16_t sgb_bits_half(uint bits) { return asfloat16(uint16_t(bits)); }
#endif
#elif SGB_IS_FLOAT
#define SgbScalar float
#define SGB_ZERO 0.0f
#define SGB_ONE 1.0f
#define SGB_TO_BITS SGB_FLOAT_BITS
#define SGB_FROM_BITS SGB_BITS_FLOAT
#endif

#if SGB_TYPE == SGB_STRUCT
#define SgbElement SGB_STRUCT_TYPE
#elif !SGB_IS_VECTOR
#define SgbElement SgbScalar
#elif defined(SGB_GLSL) && SGB_TYPE == SGB_U32X2
#define SgbElement uvec2
#define SgbFlags bvec2
#elif defined(SGB_GLSL) && SGB_TYPE == SGB_F32X2
#define SgbElement vec2
#define SgbFlags bvec2
#elif defined(SGB_GLSL) && SGB_TYPE == SGB_F32X3
#define SgbElement vec3
#define SgbFlags bvec3
#elif defined(SGB_GLSL)
#define SgbElement vec4
#define SgbFlags bvec4
#elif SGB_TYPE == SGB_U32X2
#define SgbElement uint2
#elif SGB_TYPE == SGB_F32X2
#define SgbElement float2
#elif SGB_TYPE == SGB_F32X3
#define SgbElement float3
#else
#define SgbElement float4
#endif

#define SGB_IS_WORD (SGB_TYPE <= SGB_F32 || SGB_IS_16_BIT)
#if SGB_IS_WORD
#define SGB_ELEMENT_WORDS 1
#elif SGB_TYPE == SGB_STRUCT
#define SGB_ELEMENT_WORDS SGB_STRUCT_WORDS
#elif SGB_TYPE == SGB_F32X4
#define SGB_ELEMENT_WORDS 4
#elif SGB_TYPE == SGB_F32X3
#define SGB_ELEMENT_WORDS 3
#else
#define SGB_ELEMENT_WORDS 2
#endif

#define SGB_IS_PIECE (SGB_TYPE <= SGB_F32 || SGB_IS_VECTOR)
#if SGB_IS_PIECE
#define SgbPiece SgbElement
#else
#define SgbPiece uint
#endif

#if SGB_TYPE == SGB_U64
#define SGB_FROM_WORD sgb_widen

// shaderc converts to 64 bits only by assignment.
SgbElement sgb_widen(uint word) {
    SgbElement wide = word;
    return wide;
}

SgbElement sgb_join_words(uint high, uint low) { return (sgb_widen(high) << 32) | sgb_widen(low); }

void sgb_pack(SgbElement value, out uint words[2]) {
    words[0] = uint(value);
    words[1] = uint(value >> 32);
}
SgbElement sgb_unpack(uint words[2]) { return sgb_join_words(words[1], words[0]); }
#elif SGB_TYPE == SGB_STRUCT
#ifdef SGB_WGSL
void sgb_pack(SgbElement sgb_value, out uint sgb_words[SGB_ELEMENT_WORDS]) { sgb_words = SGB_PACK(sgb_value); }
#else
void sgb_pack(SgbElement sgb_value, out uint sgb_words[SGB_ELEMENT_WORDS]) { SGB_PACK(sgb_value, sgb_words); }
#endif
SgbElement sgb_unpack(uint sgb_words[SGB_ELEMENT_WORDS]) { return SGB_UNPACK(sgb_words); }
#elif SGB_IS_VECTOR
void sgb_pack(SgbElement value, out uint words[SGB_ELEMENT_WORDS]) {
    words[0] = SGB_TO_BITS(value.x);
    words[1] = SGB_TO_BITS(value.y);
#if SGB_ELEMENT_WORDS > 2
    words[2] = SGB_TO_BITS(value.z);
#endif
#if SGB_ELEMENT_WORDS > 3
    words[3] = SGB_TO_BITS(value.w);
#endif
}
SgbElement sgb_unpack(uint words[SGB_ELEMENT_WORDS]) {
#if SGB_ELEMENT_WORDS == 2
    return SgbElement(SGB_FROM_BITS(words[0]), SGB_FROM_BITS(words[1]));
#elif SGB_ELEMENT_WORDS == 3
    return SgbElement(SGB_FROM_BITS(words[0]), SGB_FROM_BITS(words[1]), SGB_FROM_BITS(words[2]));
#else
    return SGB_FROM_BITS(SgbWords(words[0], words[1], words[2], words[3]));
#endif
}
#else
#define SGB_FROM_WORD SgbElement
void sgb_pack(SgbElement value, out uint words[1]) { words[0] = SGB_TO_BITS(value); }
SgbElement sgb_unpack(uint words[1]) { return SGB_FROM_BITS(words[0]); }
#endif

#if SGB_IS_VECTOR && defined(SGB_GLSL)
#define SGB_CHOOSE sgb_choose

// A choice with no branch, so that lanes never part.
SgbElement sgb_choose(bool condition, SgbElement a, SgbElement b) { return mix(b, a, SgbFlags(condition)); }
#elif SGB_TYPE == SGB_STRUCT
#define SGB_CHOOSE sgb_choose

// A choice with no branch, so that lanes never part.
SgbElement sgb_choose(bool condition, SgbElement a, SgbElement b) {
    uint words[SGB_ELEMENT_WORDS], others[SGB_ELEMENT_WORDS];
    sgb_pack(a, words);
    sgb_pack(b, others);
    SGB_UNROLL for (uint i = 0u; i < SGB_ELEMENT_WORDS; ++i) words[i] = SGB_SELECT(condition, words[i], others[i]);
    return sgb_unpack(words);
}
#else
#define SGB_CHOOSE SGB_SELECT
#endif
