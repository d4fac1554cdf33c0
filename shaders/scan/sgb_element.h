// One scan's element type, and how an element is read from another lane. Shuffles move 32-bit
// words, so 64-bit elements need no extended subgroup types.
#undef SgbElement
#undef SGB_BY_TYPE
#undef SGB_FROM_BITS
#undef SGB_TO_BITS
#undef SGB_MOVE
#undef SGB_WORD_UP
#undef SGB_BEFORE_SHUFFLE

#if SGB_TYPE == SGB_U32
#define SgbElement uint
#define SGB_BY_TYPE(if_unsigned, if_signed, if_float) if_unsigned
#elif SGB_TYPE == SGB_I32
#define SgbElement int
#define SGB_BY_TYPE(if_unsigned, if_signed, if_float) if_signed
#elif SGB_TYPE == SGB_F32
#define SgbElement float
#define SGB_BY_TYPE(if_unsigned, if_signed, if_float) if_float
#else
#define SgbElement uint64_t
#define SGB_BY_TYPE(if_unsigned, if_signed, if_float) if_unsigned
#ifdef SGB_GLSL
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : enable
#endif
#endif

// A 32-bit element as its bits, and back.
#define SGB_TO_BITS(value) SGB_BY_TYPE(uint(value), uint(value), sgb_float_bits(value))
#define SGB_FROM_BITS(bits) SGB_BY_TYPE(bits, int(bits), sgb_bits_float(bits))

// The element with the value of `word`. SGB_MOVE is the body of a shuffle of `word`.
#if SGB_TYPE == SGB_U64
// shaderc converts to 64 bits only by assignment.
SgbElement sgb_from_word(uint word) {
    SgbElement wide = word;
    return wide;
}
#define SGB_MOVE(value, shuffle) \
    uint word = uint(value >> 32); \
    SgbElement high = sgb_from_word(shuffle); \
    word = uint(value); \
    return (high << 32) | sgb_from_word(shuffle)
#else
SgbElement sgb_from_word(uint word) { return SgbElement(word); }
#define SGB_MOVE(value, shuffle) \
    uint word = SGB_TO_BITS(value); \
    return SGB_FROM_BITS(shuffle)
#endif

#include "sgb_operator.h"

#if SGB_CONVERGE && defined(sgb_converge)
#define SGB_BEFORE_SHUFFLE sgb_converge();
#else
#define SGB_BEFORE_SHUFFLE
#endif

#if SGB_SHUFFLE_UP && defined(sgb_word_up)
#define SGB_WORD_UP(word, distance, index) sgb_word_up(word, distance)
#else
#define SGB_WORD_UP(word, distance, index) sgb_word_at(word, ((index) - (distance)) & uint(SGB_MOST_LANES - 1))
#endif

SgbElement sgb_shuffle(SgbElement value, uint source) {
    SGB_BEFORE_SHUFFLE
    SGB_MOVE(value, sgb_word_at(word, source));
}

// The value of the lane `distance` below. The first `distance` lanes get an undefined one.
SgbElement sgb_shuffle_up(SgbElement value, uint distance, uint index) {
    SGB_BEFORE_SHUFFLE
    SGB_MOVE(value, SGB_WORD_UP(word, distance, index));
}

SgbElement sgb_shuffle_xor(SgbElement value, uint mask, uint index) {
    SGB_BEFORE_SHUFFLE
    SGB_MOVE(value, sgb_word_xor(word, mask, index));
}
