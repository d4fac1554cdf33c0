// What a lane does with its own items. sgb_prepare gives their total, and sgb_finish their results, given the lane's
// carry. SGB_RESULT is what an item becomes: the scan `before` it, or `through` it.

// Forcing each item's add into a multiply-add gains nothing on an H100.

#if SGB_KIND == SGB_EXCLUSIVE
#define SGB_RESULT before
#else
#define SGB_RESULT through
#endif

// In a reduction, or with one item, the carry is the result.
#define SGB_CARRY_IS_RESULT (SGB_ITEMS == 1 || SGB_KIND == SGB_REDUCE)
#define SGB_SCANS_FIRST (!SGB_CARRY_IS_RESULT && SGB_ORDER == SGB_ORDER_SCAN_FIRST)
#define SGB_BALANCES (!SGB_CARRY_IS_RESULT && SGB_ORDER == SGB_ORDER_BALANCED && SGB_ADDS_WORDS)
#define SGB_PAIRS (!SGB_CARRY_IS_RESULT && SGB_ORDER == SGB_ORDER_PAIRS && SGB_ADDS_WORDS)
#define SGB_PACKS (SGB_ORDER == SGB_ORDER_PACKED && SGB_IS_16_BIT && SGB_OP != SGB_BALLOT && SGB_OP < SGB_CUSTOM && SGB_ITEMS % 2 == 0)

#if SGB_PACKS
#include "sgb_items_packed.h"
#elif SGB_SCANS_FIRST
// Scans a lane's items, and returns their total.
SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement before = SGB_NOTHING;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        const SgbElement through = sgb_combine(before, items[i]);
        items[i] = SGB_RESULT;
        before = through;
    }
    return before;
}
#elif SGB_PAIRS
// Returns the total of a lane's items. Each even item becomes the sum up to it, and then needs only the carry.
SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement total = SGB_ZERO;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        total += items[i];
        items[i] = SGB_SELECT(i % 2u == 0u, total, items[i]);
    }
    return total;
}
#elif SGB_ITEMS == 1
SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) { return items[0]; }
#else
// The total of a lane's items. No partial total is kept, so a three-input instruction takes two items at a time.
SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement total = items[0];
    SGB_UNROLL for (uint i = 1u; i < SGB_ITEMS; ++i) total = sgb_combine(total, items[i]);
    return total;
}
#endif

#if SGB_ITEMS == 1
void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement own, SgbLane lane) { items[0] = carry; }
#elif !SGB_PACKS
// Gives the items their results, from the lane's carry and its own total.
void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement own, SgbLane lane) {
#if SGB_CARRY_IS_RESULT
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) items[i] = carry;
#elif SGB_SCANS_FIRST
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) items[i] = sgb_combine(carry, items[i]);
#else
    SgbElement before = carry;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
#if SGB_BALANCES || SGB_PAIRS
        // NVIDIA's compiler sends two-input adds to the multiplier. A zero that it can't see keeps some off it.
#endif
#if SGB_BALANCES
        const SgbElement through = before + items[i] + SgbElement(SGB_SELECT(i % 3u == 2u, lane.one >> 1, 0u));
#elif SGB_PAIRS
        const uint zero = SGB_SELECT((i & uint(i % 8u != 7u)) != 0u, lane.one >> 1, 0u);
        const SgbElement through = SGB_SELECT(i % 2u == 0u, carry, before) + items[i] + SgbElement(zero);
#else
        const SgbElement through = sgb_combine(before, items[i]);
#endif
        items[i] = SGB_RESULT;
        before = through;
    }
#if SGB_KIND == SGB_INCLUSIVE
    items[SGB_ITEMS - 1] = sgb_combine(carry, own); // the scan across lanes may have this already
#endif
#endif
}
#endif
