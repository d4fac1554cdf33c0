// The two halves of a scan over several items for each lane. scan_begin finds the lane's
// carry within its subgroup, and scan_finish applies a carry to the items.
#ifndef SCAN_ITEMS_HLSLI
#define SCAN_ITEMS_HLSLI

#include "scan_across_lanes.hlsli"

#define SGB_NAME scan_of_items
#include "scan_instance.hlsli"

// Returns the lane's carry, and its own total in `total`.
Element scan_begin(inout Element items[ITEMS], ScanLane lane, out Element total) {
    return sgb_begin_in_scan_of_items(items, scan_as_sgb(lane), total);
}

void scan_finish(inout Element items[ITEMS], Element carry, Element total, ScanLane lane) {
    sgb_finish_in_scan_of_items(items, carry, total, scan_as_sgb(lane));
}

// The rest is for a kernel that puts a scan together itself. The kind of scan that gives a lane
// its carry is as in sgb_carry.h.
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

// The hidden zero of sgb_items_balanced.h.
#if SCAN_ADDS_WORDS && SCAN_ORDER == SCAN_ORDER_BALANCED
#define SCAN_STEER(i, sum) (sum + scan_element(SCAN_SELECT((i) % 3 == 2, lane.one >> 1, 0u)))
#elif SCAN_ADDS_WORDS && SCAN_ORDER == SCAN_ORDER_PAIRS
#define SCAN_STEER(i, sum) (sum + scan_element(SCAN_SELECT(((i) & uint((i) % 8 != 7)) != 0, lane.one >> 1, 0u)))
#else
#define SCAN_STEER(i, sum) sum
#endif

#if SCAN_ADDS_WORDS && SCAN_ORDER == SCAN_ORDER_PAIRS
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

#endif
