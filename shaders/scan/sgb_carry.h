// Picks, among the ways to combine lanes, the one that gives this scan its carry.
//
// A lane's carry is the scan of the lanes' totals. With one item that scan is of the kind asked
// for, and is the result; with more, the items need the lanes before theirs.
#undef SGB_WANTS_NATIVE
#undef sgb_lanes_inclusive
#undef sgb_lanes_exclusive
#undef sgb_lanes_reduce
#undef sgb_lanes_total
#undef SGB_CARRY
#undef sgb_lanes
#undef sgb_count
#undef SGB_THROUGH
#undef SGB_RESULT

// Where the compiler lacks the native instruction, shuffles stand in.
#define SGB_WANTS_NATIVE (SGB_LANES == SGB_LANES_NATIVE || SGB_LANES == SGB_LANES_BALLOT_EACH)
#if SGB_WANTS_NATIVE && defined(SGB_HAS_NATIVE_SCAN)
#define sgb_lanes_inclusive sgb_native_inclusive
#define sgb_lanes_exclusive sgb_native_exclusive
#elif SGB_LANES == SGB_LANES_SPARSE || SGB_ACTIVE == SGB_ACTIVE_ANY
#define sgb_lanes_inclusive sgb_sparse_inclusive
#define sgb_lanes_exclusive sgb_sparse_exclusive
#else
#define sgb_lanes_inclusive sgb_shuffled_inclusive
#define sgb_lanes_exclusive sgb_shuffled_exclusive
#endif

#if SGB_WANTS_NATIVE && defined(SGB_HAS_NATIVE_REDUCE)
#define sgb_lanes_reduce sgb_native_reduce
#define sgb_lanes_total sgb_native_total
#elif SGB_LANES == SGB_LANES_SPARSE || SGB_ACTIVE == SGB_ACTIVE_ANY
#define sgb_lanes_reduce sgb_sparse_reduce
#define sgb_lanes_total sgb_sparse_total
#else
#define sgb_lanes_reduce sgb_shuffled_reduce
#define sgb_lanes_total sgb_shuffled_total
#endif

// SGB_THROUGH(carry, total): the scan up to and including a lane; the whole, for a reduction.
#if SGB_KIND == SGB_REDUCE
#define SGB_CARRY SGB_REDUCE
#define sgb_lanes sgb_lanes_reduce
#define sgb_count sgb_count_reduce
#define SGB_THROUGH(carry, total) carry
#elif SGB_KIND == SGB_INCLUSIVE && SGB_ITEMS == 1
#define SGB_CARRY SGB_INCLUSIVE
#define sgb_lanes sgb_lanes_inclusive
#define sgb_count sgb_count_inclusive
#define SGB_THROUGH(carry, total) carry
#else
#define SGB_CARRY SGB_EXCLUSIVE
#define sgb_lanes sgb_lanes_exclusive
#define sgb_count sgb_count_exclusive
#define SGB_THROUGH(carry, total) sgb_combine(carry, total)
#endif

// What an item becomes, given the scan before it and through it.
#if SGB_KIND == SGB_EXCLUSIVE
#define SGB_RESULT(before, through) before
#else
#define SGB_RESULT(before, through) through
#endif
