// An exclusive workgroup scan from the first release's parts. Never edit it to make a test pass.
#undef SCAN_LANES
#define SCAN_LANES SCAN_LANES_MASKED
#include "workgroup_scan.hlsli"

static uint bank = 0;
static bool first_scan = true;

void custom_scan(inout Element items[ITEMS], uint lane) {
    ScanLane place = scan_lane(lane % SUBGROUP_SIZE, bench.one, lane / SUBGROUP_SIZE);
    place.bank = bank;
    place.first_scan = first_scan;
    Element total;
    Element carry = scan_begin(items, place, total);
    Element others = scan_subgroups(SCAN_COMBINE(carry, total), place);
    scan_serial(items, SCAN_COMBINE(others, carry), place);
    bank = place.bank;
    first_scan = place.first_scan;
}
