// A starter kernel: a Kogge-Stone scan over one subgroup. Edit it, then check and time it:
//
//   subgroup-bench --kernel my_scan.hlsl --op plus --scan inclusive
//
// Element, ITEMS and SUBGROUP_SIZE are provided, and so are SCAN_OP, SCAN_KIND and SCAN_TYPE
// for a kernel that handles more than one case. This one handles them all, at subgroup scope.
#if SCAN_SEGMENTS
#error "this kernel has no segments: for --segments, custom_scan takes `bool heads[ITEMS]` before `lane`"
#endif

// The library gives the case's operator and its shuffles. Both lists of values are in the same order.
#define SGB_NAME mine
#define SGB_OP (SGB_PLUS + SCAN_OP - SCAN_PLUS)
#define SGB_KIND (SGB_INCLUSIVE + SCAN_KIND - SCAN_INCLUSIVE)
#define SGB_TYPE (SGB_U32 + SCAN_TYPE - SCAN_U32)
#define SGB_ITEMS ITEMS
#define SGB_ACTIVE SGB_ACTIVE_ALL
#define SGB_SUBGROUP_SIZE SUBGROUP_SIZE
#define SGB_SHUFFLE_UP SCAN_SHUFFLE_UP
#include "sgb_scan.h"
#define SGB_NAME mine // sgb_combine and the others below are that scan's

// Scans lane 0's items in order, then lane 1's, and so on.
void custom_scan(inout Element items[ITEMS], uint lane) {
    const SgbLane place = sgb_lane(lane, bench.one);
#if SCAN_OP == SCAN_BALLOT
    const Element lowest_bit = 1u;
    [unroll] for (uint k = 0; k < ITEMS; ++k) items[k] &= lowest_bit;
#endif
    Element total = items[0];
    [unroll] for (uint i = 1; i < ITEMS; ++i) total = sgb_combine(total, items[i]);

    // Every lane shuffles, and those with no lane that far below them discard the result.
    [unroll] for (uint step = 0; step < firstbithigh(SUBGROUP_SIZE); ++step) {
        Element below = sgb_shuffle_up(total, 1u << step, place);
        total = SGB_SELECT(lane >= (1u << step), sgb_combine(below, total), total);
    }

#if SCAN_KIND == SCAN_REDUCE
    total = sgb_shuffle(total, WORKGROUP_SIZE % SUBGROUP_SIZE == 0 ? SUBGROUP_SIZE - 1 : place.last);
    [unroll] for (uint j = 0; j < ITEMS; ++j) items[j] = total;
#else
    // Nothing comes before lane 0's first item.
    Element running = sgb_shuffle_up(total, 1, place);
    Element next = SGB_SELECT(lane == 0, items[0], sgb_combine(running, items[0]));
    running = SGB_SELECT(lane == 0, sgb_identity(), running);
    [unroll] for (uint j = 0; j < ITEMS; ++j) {
        if (j > 0) next = sgb_combine(running, items[j]);
        items[j] = SCAN_KIND == SCAN_INCLUSIVE ? next : running;
        running = next;
    }
#endif
}
