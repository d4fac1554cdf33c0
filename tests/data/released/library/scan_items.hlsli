// The two halves of a scan over several items for each lane. scan_begin finds the lane's
// carry within its subgroup, and scan_finish applies a carry to the items.
#ifndef SCAN_ITEMS_HLSLI
#define SCAN_ITEMS_HLSLI

#include "scan_across_lanes.hlsli"

// A lane's carry is the scan of the lanes' totals. With one item that scan is of the kind
// asked for, and is the result; with more, the items need the lanes before theirs.
#if SCAN_KIND == SCAN_REDUCE
#define SCAN_CARRY SCAN_REDUCE
#define scan_lanes scan_lanes_reduce
#define scan_count WaveActiveCountBits
#elif SCAN_KIND == SCAN_INCLUSIVE && ITEMS == 1
#define SCAN_CARRY SCAN_INCLUSIVE
#define scan_lanes scan_lanes_inclusive
#define scan_count scan_count_inclusive
#else
#define SCAN_CARRY SCAN_EXCLUSIVE
#define scan_lanes scan_lanes_exclusive
#define scan_count scan_count_exclusive
#endif

// The items that SCAN_ORDER_PAIRS replaces by the sum up to them, on the way to the lane's total.
#define SCAN_KEEPS_SUM(i) ((i) % 2 == 0)

// NVIDIA's compiler moves nearly every two-input add to the multiplier, which then holds up
// the rest. A third input, a zero that it can't see, keeps an add on the integer unit.
#if SCAN_ADDS_WORDS && SCAN_ORDER == SCAN_ORDER_BALANCED
#define SCAN_STEER(i, sum) (sum + scan_element(SCAN_SELECT((i) % 3 == 2, lane.one >> 1, 0u)))
#elif SCAN_ADDS_WORDS && SCAN_ORDER == SCAN_ORDER_PAIRS
#define SCAN_STEER(i, sum) (sum + scan_element(SCAN_SELECT(((i) & uint((i) % 8 != 7)) != 0, lane.one >> 1, 0u)))
#else
#define SCAN_STEER(i, sum) sum
#endif

#if SCAN_ORDER == SCAN_ORDER_PAIRS
#define SCAN_NEXT(i) SCAN_STEER(i, SCAN_COMBINE(SCAN_SELECT(SCAN_KEEPS_SUM(i), start, running), items[i]))
#else
#define SCAN_NEXT(i) SCAN_STEER(i, SCAN_COMBINE(running, items[i]))
#endif

// Scans the lane's own items, starting from `start`, and returns where that ends.
Element scan_serial(inout Element items[ITEMS], Element start, ScanLane lane) {
    Element running = start;
#if SCAN_KIND == SCAN_EXCLUSIVE
    SCAN_EACH_ITEM(Element next = SCAN_NEXT(i); items[i] = running; running = next)
#else
    SCAN_EACH_ITEM(running = SCAN_NEXT(i); items[i] = running)
#endif
    return running;
}

// Returns the lane's carry, and its own total in `total`.
Element scan_begin(inout Element items[ITEMS], ScanLane lane, out Element total) {
    Element carry = SCAN_IDENTITY;
#if SCAN_OP == SCAN_BALLOT
    SCAN_EACH_ITEM(items[i] &= scan_element(1u))
#endif
#if SCAN_OP == SCAN_BALLOT && SCAN_VARIANT == SCAN_NATIVE
    SCAN_EACH_ITEM(carry += scan_element(scan_count(items[i] != scan_element(0u))))
#endif

    // Where a partial sum isn't kept, a three-input add takes two items at a time.
    Element sum = SCAN_IDENTITY;
#if SCAN_KIND != SCAN_REDUCE && SCAN_ORDER == SCAN_ORDER_SCAN_FIRST
    sum = scan_serial(items, sum, lane);
#elif SCAN_KIND != SCAN_REDUCE && SCAN_ORDER == SCAN_ORDER_PAIRS
    SCAN_EACH_ITEM(sum = SCAN_COMBINE(sum, items[i]); items[i] = SCAN_SELECT(SCAN_KEEPS_SUM(i), sum, items[i]))
#else
    SCAN_EACH_ITEM(sum = SCAN_COMBINE(sum, items[i]))
#endif
    total = sum;

#if SCAN_OP == SCAN_BALLOT && SCAN_LANES == SCAN_LANES_BALLOTS
    [unroll] for (uint bit = 0; bit < 7; ++bit) {
        if ((1u << bit) <= ITEMS) carry += scan_element(scan_count((uint(sum) & (1u << bit)) != 0) << bit);
    }
#elif SCAN_OP != SCAN_BALLOT || SCAN_VARIANT != SCAN_NATIVE
    carry = scan_lanes(sum, lane);
#endif
    return carry;
}

void scan_finish(inout Element items[ITEMS], Element carry, Element total, ScanLane lane) {
#if SCAN_KIND == SCAN_REDUCE || ITEMS == 1
    SCAN_EACH_ITEM(items[i] = carry)
#elif SCAN_ORDER == SCAN_ORDER_SCAN_FIRST
    SCAN_EACH_ITEM(items[i] = SCAN_COMBINE(carry, items[i]))
#else
    scan_serial(items, carry, lane);
#if SCAN_KIND == SCAN_INCLUSIVE
    items[ITEMS - 1] = SCAN_COMBINE(carry, total); // cancels SCAN_UNDO, and so costs nothing
#endif
#endif
}

#endif
