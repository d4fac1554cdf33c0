// One scan's element type.
//
//   SGB_ELEMENT_WORDS  is its size in 32-bit words. Whatever moves or stores an element asks this, and not its type.
//   SGB_FROM_WORD      gives the element with the value of a uint
//   SGB_TO_BITS        gives the bits of a 32-bit element, and SGB_FROM_BITS the element again
//   SgbPiece           is what one shuffle moves, so that 64-bit elements need no extended subgroup types

#if SGB_TYPE == SGB_U64
#define SgbElement uint64_t
#define SGB_ELEMENT_WORDS 2
#else
#define SGB_ELEMENT_WORDS 1
#endif

#if SGB_ELEMENT_WORDS == 2
#define SgbPiece uint
#define SGB_FROM_WORD sgb_widen
#define SGB_ZERO sgb_widen(0u)
#define SGB_ONE sgb_widen(1u)

// shaderc converts to 64 bits only by assignment.
SgbElement sgb_widen(uint word) {
    SgbElement wide = word;
    return wide;
}

SgbElement sgb_join_words(uint high, uint low) { return (sgb_widen(high) << 32) | sgb_widen(low); }
#else
#define SgbPiece SgbElement
#define SGB_FROM_WORD SgbElement
#endif

#if SGB_TYPE == SGB_U32
#define SgbElement uint
#define SGB_ZERO 0u
#define SGB_ONE 1u
#define SGB_TO_BITS uint
#define SGB_FROM_BITS uint
#elif SGB_TYPE == SGB_I32
#define SgbElement int
#define SGB_ZERO 0
#define SGB_ONE 1
#define SGB_TO_BITS uint
#define SGB_FROM_BITS int
#elif SGB_TYPE == SGB_F32
#define SgbElement float
#define SGB_ZERO 0.0f
#define SGB_ONE 1.0f
#define SGB_TO_BITS SGB_FLOAT_BITS
#define SGB_FROM_BITS SGB_BITS_FLOAT
#endif
