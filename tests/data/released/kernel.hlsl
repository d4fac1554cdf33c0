// A kernel file that uses what the first release provides. Never edit it to make a test pass.
#include "scan_across_lanes.hlsli"
#include "subgroup_scan.hlsli"

static uint calls = 0;
groupshared uint slots[WORKGROUP_SIZE];

void custom_scan(inout Element items[ITEMS], uint lane) {
    calls += bench.one;
    ScanLane place = scan_lane(lane, bench.one, 0);
#if BENCH_WORKGROUP_SCOPE || SCAN_TYPE != SCAN_U32
#error this kernel is for u32 at subgroup scope
#elif SCAN_OP == SCAN_BALLOT
    subgroup_scan(items, place);
#else
    Element total = SCAN_IDENTITY;
    SCAN_EACH_ITEM(total = SCAN_COMBINE(total, items[i]))
    Element through = scan_lanes_inclusive(total, place);
#if SCAN_KIND == SCAN_REDUCE
    Element last = scan_shuffle(through, SUBGROUP_SIZE - 1);
    SCAN_EACH_ITEM(items[i] = last)
#else
    Element below = scan_shuffle_up(through, 1, lane);
    Element running = SCAN_SELECT(lane == 0, SCAN_IDENTITY, below);
    [unroll] for (uint j = 0; j < ITEMS; ++j) {
        Element next = SCAN_COMBINE(running, items[j]);
        items[j] = SCAN_KIND == SCAN_INCLUSIVE ? next : running;
        running = next;
    }
#endif
#endif
}
