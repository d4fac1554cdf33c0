// One scan's operator, and what holds for it.
//
//   SGB_ADDS_WORDS     it is a 32-bit integer add, which the fastest forms are written for
//   SGB_IS_IDEMPOTENT  combining a value with itself changes nothing
//   SGB_ORDERS_FLOATS  it is a min or a max of floats
//   SGB_UNDO           the operator that takes `b` out of a combined value, where that is exact
//   SGB_NOTHING        what stands in where there is no element. It needs a `lane` in scope.

#define SGB_ADDS_WORDS (SGB_OP <= SGB_BALLOT && SGB_TYPE <= SGB_I32)
#define SGB_IS_IDEMPOTENT (SGB_OP >= SGB_MIN && SGB_OP <= SGB_OR)
#define SGB_ORDERS_FLOATS (SGB_IS_IDEMPOTENT && SGB_TYPE == SGB_F32)

#if SGB_OP <= SGB_BALLOT && SGB_TYPE != SGB_F32
#define SGB_UNDO -
#elif SGB_OP == SGB_XOR
#define SGB_UNDO ^
#endif

#if SGB_OP == SGB_CUSTOM
// Your macros expand only where every local name has the prefix, and so hides none of yours.
SgbElement sgb_combine(SgbElement sgb_a, SgbElement sgb_b) { return SGB_COMBINE(sgb_a, sgb_b); }
#elif SGB_OP <= SGB_BALLOT
SgbElement sgb_combine(SgbElement a, SgbElement b) { return a + b; }
#elif SGB_OP == SGB_MUL
SgbElement sgb_combine(SgbElement a, SgbElement b) { return a * b; }
#elif SGB_OP == SGB_MIN && SGB_ELEMENT_WORDS == 2
SgbElement sgb_combine(SgbElement a, SgbElement b) { return SGB_SELECT(a < b, a, b); } // shaderc has no 64-bit min
#elif SGB_OP == SGB_MAX && SGB_ELEMENT_WORDS == 2
SgbElement sgb_combine(SgbElement a, SgbElement b) { return SGB_SELECT(a < b, b, a); } // shaderc has no 64-bit max
#elif SGB_OP == SGB_MIN
SgbElement sgb_combine(SgbElement a, SgbElement b) { return min(a, b); }
#elif SGB_OP == SGB_MAX
SgbElement sgb_combine(SgbElement a, SgbElement b) { return max(a, b); }
#elif SGB_OP == SGB_AND
SgbElement sgb_combine(SgbElement a, SgbElement b) { return a & b; }
#elif SGB_OP == SGB_OR
SgbElement sgb_combine(SgbElement a, SgbElement b) { return a | b; }
#else
SgbElement sgb_combine(SgbElement a, SgbElement b) { return a ^ b; }
#endif
#if defined(SGB_IDENTITY)
SgbElement sgb_identity() { return SGB_IDENTITY; }
#elif SGB_OP == SGB_MUL
SgbElement sgb_identity() { return SGB_ONE; }
#elif SGB_OP == SGB_MIN && SGB_TYPE == SGB_F32
SgbElement sgb_identity() { return SGB_BITS_FLOAT(0x7f7fffffu); } // the greatest finite float
#elif SGB_OP == SGB_MAX && SGB_TYPE == SGB_F32
SgbElement sgb_identity() { return SGB_BITS_FLOAT(0xff7fffffu); } // the least finite float
#elif SGB_OP == SGB_MIN && SGB_TYPE == SGB_I32
SgbElement sgb_identity() { return 0x7fffffff; }
#elif SGB_OP == SGB_MAX && SGB_TYPE == SGB_I32
SgbElement sgb_identity() { return int(0x80000000u); }
#elif SGB_OP == SGB_MIN || SGB_OP == SGB_AND
SgbElement sgb_identity() { return ~SGB_ZERO; }
#else
SgbElement sgb_identity() { return SGB_ZERO; }
#endif

#if SGB_ORDERS_FLOATS
#define SGB_NOTHING sgb_infinity(lane)

// The infinity that loses to every element, even to one of its kind. A compiler may assume that no float is infinite,
// so it must not see this one.
float sgb_infinity(SgbLane lane) { return SGB_BITS_FLOAT(SGB_FLOAT_BITS(sgb_identity()) + lane.one); }
#else
#define SGB_NOTHING sgb_identity()
#endif
