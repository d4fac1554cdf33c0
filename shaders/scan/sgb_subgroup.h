// The scans over one subgroup: the first active lane's items in order, then the next one's.
//
// A lane's carry is the scan of the lanes' totals. With one item that scan is of the kind asked for, and is the
// result; with more, the items need the lanes before theirs. SGB_THROUGH is the scan up to and including a lane, or
// for a reduction the whole.
#include "sgb_items.h"

#if SGB_KIND == SGB_REDUCE
#define SGB_SCAN_LANES sgb_lanes_reduce
#define SGB_COUNT_LANES sgb_count_all
#define SGB_THROUGH carry
#elif SGB_KIND == SGB_INCLUSIVE && SGB_ITEMS == 1
#define SGB_SCAN_LANES sgb_lanes_inclusive
#define SGB_COUNT_LANES sgb_count_through
#define SGB_THROUGH carry
#else
#define SGB_SCAN_LANES sgb_lanes_exclusive
#define SGB_COUNT_LANES sgb_count_below
#define SGB_THROUGH sgb_combine(carry, own)
#endif

// Returns what the other lanes carry into this one's items, and gives the total of its own.
SgbElement sgb_begin(inout SgbElement items[SGB_ITEMS], SgbLane lane, out SgbElement own) {
#if SGB_OP == SGB_BALLOT
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) items[i] &= SGB_ONE;
#endif
#if SGB_LANES == SGB_LANES_BALLOT_EACH
    SgbElement carry = SGB_ZERO;
    SGB_UNROLL for (uint j = 0u; j < SGB_ITEMS; ++j) carry += SGB_FROM_WORD(SGB_COUNT_LANES(items[j] != SGB_ZERO));
    own = sgb_prepare(items, lane);
    return carry;
#elif SGB_LANES == SGB_LANES_BALLOTS
    own = sgb_prepare(items, lane);
    SgbElement carry = SGB_ZERO;
    SGB_UNROLL for (uint bit = 0u; bit < 7u; ++bit) { // one ballot for each bit that a lane's count can have
        if ((1u << bit) <= SGB_ITEMS) carry += SGB_FROM_WORD(SGB_COUNT_LANES((uint(own) & (1u << bit)) != 0u) << bit);
    }
    return carry;
#elif SGB_LANES == SGB_LANES_PREDICATED && SGB_BALANCES
    // The steps overwrite the total, which is needed again. They get it from a multiply-add of its own, not a copy.
    const SgbElement last = items[SGB_ITEMS - 1];
    own = sgb_prepare(items, lane);
    return sgb_lanes_inclusive(last * SGB_FROM_WORD(lane.one) + (own - last), lane) - own;
#else
    own = sgb_prepare(items, lane);
    return SGB_SCAN_LANES(own, lane);
#endif
}

// Scans the first active lane's items in order, then the next one's.
void sgb_subgroup_scan(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement own;
    const SgbElement carry = sgb_begin(items, lane, own);
    sgb_finish(items, carry, own, lane);
#if SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    const SgbElement identity = sgb_identity();
#if SGB_ACTIVE == SGB_ACTIVE_ALL
    items[0] = SGB_CHOOSE(lane.index == 0u, identity, items[0]);
#else
    items[0] = SGB_CHOOSE(SGB_IS_FIRST_LANE(), identity, items[0]);
#endif
#endif
}

// The same, as if `prefix` came before the first item. `total` is that of the items alone.
void sgb_subgroup_scan_from(inout SgbElement items[SGB_ITEMS], SgbElement prefix, out SgbElement total, SgbLane lane) {
    SgbElement own;
    const SgbElement carry = sgb_begin(items, lane, own);
#if SGB_KIND == SGB_REDUCE
    total = carry;
#else
    total = sgb_lanes_total(own, SGB_THROUGH, lane);
#endif
    sgb_finish(items, sgb_combine(prefix, carry), own, lane);
}

#if SGB_ITEMS == 1
// Both also take and return a plain value.
SgbElement sgb_subgroup_scan(SgbElement value, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_subgroup_scan(items, lane);
    return items[0];
}

SgbElement sgb_subgroup_scan_from(SgbElement value, SgbElement prefix, out SgbElement total, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_subgroup_scan_from(items, prefix, total, lane);
    return items[0];
}
#endif
