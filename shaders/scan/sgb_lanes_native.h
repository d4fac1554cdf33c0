// Scans of one value in each active lane, by the driver's subgroup arithmetic.
#undef SGB_HAS_NATIVE_REDUCE
#undef SGB_HAS_NATIVE_SCAN

#if SGB_OP != SGB_CUSTOM && SGB_COMPILER_REDUCES
#define SGB_HAS_NATIVE_REDUCE
SGB_DECLARE_ARITHMETIC

SgbElement sgb_native_reduce(SgbElement value, SgbLane lane) { return SGB_ARITHMETIC_REDUCE(value); }

SgbElement sgb_native_total(SgbElement value, SgbElement through, SgbLane lane) {
    return sgb_native_reduce(value, lane);
}
#endif

#if SGB_OP != SGB_CUSTOM && SGB_COMPILER_SCANS
#define SGB_HAS_NATIVE_SCAN

SgbElement sgb_native_inclusive(SgbElement value, SgbLane lane) { return SGB_ARITHMETIC_INCLUSIVE(value); }

#if SGB_COMPILER_EXCLUDES && SGB_TYPE == SGB_F32 && defined(SGB_IDEMPOTENT)
// The instruction gives the first lane an infinity.
SgbElement sgb_native_exclusive(SgbElement value, SgbLane lane) {
    SgbElement before = SGB_ARITHMETIC_EXCLUSIVE(value);
    SgbElement nothing = sgb_identity();
    return SGB_SELECT(sgb_is_first_lane(), nothing, before);
}
#elif SGB_COMPILER_EXCLUDES
SgbElement sgb_native_exclusive(SgbElement value, SgbLane lane) { return SGB_ARITHMETIC_EXCLUSIVE(value); }
#elif defined(SGB_UNDO)
SgbElement sgb_native_exclusive(SgbElement value, SgbLane lane) {
    return SGB_UNDO(sgb_native_inclusive(value, lane), value);
}
#elif SGB_ACTIVE == SGB_ACTIVE_ALL
SgbElement sgb_native_exclusive(SgbElement value, SgbLane lane) {
    SgbElement below = sgb_shuffle_up(sgb_native_inclusive(value, lane), 1u, lane.index);
    SgbElement nothing = sgb_identity();
    return SGB_SELECT(lane.index == 0u, nothing, below);
}
#else
SgbElement sgb_native_exclusive(SgbElement value, SgbLane lane) {
    return sgb_from_previous(sgb_native_inclusive(value, lane), lane);
}
#endif
#endif
