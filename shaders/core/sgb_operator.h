// One scan's operator, and what holds for it.
//
//   SGB_OPERATION      a built-in one, on `a` and `b`
//   SGB_ADDS_WORDS     it is a 32-bit integer add, which the fastest forms are written for
//   SGB_IS_IDEMPOTENT  combining a value with itself changes nothing
//   SGB_ORDERS_FLOATS  it is a min or a max of floats
//   SGB_UNDO           the operator that takes `b` out of a combined value, where that is exact
//   SGB_NOTHING        what stands in where there is no element. It needs a `lane` in scope.

#define SGB_ADDS_WORDS (SGB_OP <= SGB_BALLOT && SGB_TYPE <= SGB_I32)
#define SGB_IS_IDEMPOTENT (SGB_OP >= SGB_MIN && SGB_OP <= SGB_OR)
#define SGB_ORDERS_FLOATS (SGB_IS_IDEMPOTENT && SGB_IS_FLOAT)

#if SGB_OP <= SGB_BALLOT && !SGB_IS_FLOAT
#define SGB_UNDO -
#elif SGB_OP == SGB_XOR
#define SGB_UNDO ^
#endif

// shaderc has no 64-bit min or max.
#if SGB_OP <= SGB_BALLOT
#define SGB_OPERATION a + b
#elif SGB_OP == SGB_MUL
#define SGB_OPERATION a * b
#elif SGB_OP == SGB_MIN && SGB_TYPE == SGB_U64
#define SGB_OPERATION SGB_SELECT(a < b, a, b)
#elif SGB_OP == SGB_MAX && SGB_TYPE == SGB_U64
#define SGB_OPERATION SGB_SELECT(a < b, b, a)
#elif SGB_OP == SGB_MIN
#define SGB_OPERATION min(a, b)
#elif SGB_OP == SGB_MAX
#define SGB_OPERATION max(a, b)
#elif SGB_OP == SGB_AND
#define SGB_OPERATION a & b
#elif SGB_OP == SGB_OR
#define SGB_OPERATION a | b
#elif SGB_OP == SGB_XOR
#define SGB_OPERATION a ^ b
#elif SGB_OP == SGB_AFFINE
#define SGB_OPERATION SgbElement(a.x * b.x, a.y * b.x + b.y)
#endif

// For floats, a min or a max starts from the furthest finite one.
#if SGB_OP == SGB_AFFINE
#define SGB_NEUTRAL SgbElement(1u, 0u)
#elif SGB_OP == SGB_MUL
#define SGB_NEUTRAL SGB_ONE
#elif SGB_OP == SGB_MIN && SGB_TYPE == SGB_F16
#define SGB_NEUTRAL SGB_FROM_BITS(0x7bffu)
#elif SGB_OP == SGB_MAX && SGB_TYPE == SGB_F16
#define SGB_NEUTRAL SGB_FROM_BITS(0xfbffu)
#elif SGB_OP == SGB_MIN && SGB_IS_FLOAT
#define SGB_NEUTRAL SGB_FROM_BITS(0x7f7fffffu)
#elif SGB_OP == SGB_MAX && SGB_IS_FLOAT
#define SGB_NEUTRAL SGB_FROM_BITS(0xff7fffffu)
#elif SGB_OP == SGB_MIN && SGB_TYPE == SGB_I32
#define SGB_NEUTRAL 0x7fffffff
#elif SGB_OP == SGB_MAX && SGB_TYPE == SGB_I32
#define SGB_NEUTRAL int(0x80000000u)
#elif SGB_OP == SGB_MIN || SGB_OP == SGB_AND
#define SGB_NEUTRAL ~SGB_ZERO
#else
#define SGB_NEUTRAL SGB_ZERO
#endif

#if SGB_OP == SGB_CUSTOM
// Your macros expand only where every local name has the prefix, and so hides none of yours.
SgbElement sgb_combine(SgbElement sgb_a, SgbElement sgb_b) { return SGB_COMBINE(sgb_a, sgb_b); }
#else
SgbElement sgb_combine(SgbElement a, SgbElement b) { return SGB_OPERATION; }
#endif
#if SGB_OP == SGB_CUSTOM || defined(SGB_IDENTITY)
SgbElement sgb_identity() { return SGB_IDENTITY; }
#elif SGB_IS_VECTOR && defined(SGB_GLSL)
SgbElement sgb_identity() { return SgbElement(SGB_NEUTRAL); }
#else
SgbElement sgb_identity() { return SGB_NEUTRAL; }
#endif

#if SGB_ORDERS_FLOATS
#define SGB_NOTHING sgb_infinity(lane)

// The infinity that loses to every element, even to one of its kind. A compiler may assume that no float is infinite,
// so it must not see this one.
SgbElement sgb_infinity(SgbLane lane) { return SGB_FROM_BITS(SGB_TO_BITS(sgb_identity()) + lane.one); }
#else
#define SGB_NOTHING sgb_identity()
#endif
