// A starter kernel: a Kogge-Stone scan over one subgroup. Edit it, then check and time it:
//
//   subgroup-bench --kernel my_scan.hlsl --op plus --scan inclusive
//
// Element, ITEMS and SUBGROUP_SIZE are provided, and so are SCAN_OP, SCAN_KIND and SCAN_TYPE
// for a kernel that handles more than one case. This one handles them all, at subgroup scope.
#include "scan_lane.hlsli" // SCAN_COMBINE, SCAN_IDENTITY and the shuffles

// Scans lane 0's items in order, then lane 1's, and so on.
void custom_scan(inout Element items[ITEMS], uint lane) {
    Element total = SCAN_IDENTITY;
    [unroll] for (uint i = 0; i < ITEMS; ++i) {
#if SCAN_OP == SCAN_BALLOT
        items[i] &= scan_element(1u);
#endif
        total = SCAN_COMBINE(total, items[i]);
    }

    // Every lane shuffles, and those with no lane that far below them discard the result.
    [unroll] for (uint step = 0; step < SCAN_STEPS; ++step) {
        Element below = scan_shuffle_up(total, 1u << step, lane);
        total = SCAN_SELECT(lane >= (1u << step), SCAN_COMBINE(below, total), total);
    }

#if SCAN_KIND == SCAN_REDUCE
    total = scan_shuffle(total, SUBGROUP_SIZE - 1);
    [unroll] for (uint j = 0; j < ITEMS; ++j) items[j] = total;
#else
    Element running = scan_shuffle_up(total, 1, lane);
    running = SCAN_SELECT(lane == 0, SCAN_IDENTITY, running);
    [unroll] for (uint j = 0; j < ITEMS; ++j) {
        Element next = SCAN_COMBINE(running, items[j]);
        items[j] = SCAN_KIND == SCAN_INCLUSIVE ? next : running;
        running = next;
    }
#endif
}
