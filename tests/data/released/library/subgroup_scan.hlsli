// A scan over one subgroup: lane 0's items in order, then lane 1's, and so on.
// scan_config.hlsli lists the defines that select it.
//
//   ScanLane lane = scan_lane(WaveGetLaneIndex(), constants.one, 0);
//   Element items[ITEMS] = ...;
//   subgroup_scan(items, lane);
#ifndef SUBGROUP_SCAN_HLSLI
#define SUBGROUP_SCAN_HLSLI

#include "scan_items.hlsli"

// Call it from every lane of a full subgroup.
void subgroup_scan(inout Element items[ITEMS], ScanLane lane) {
    Element total;
    Element carry = scan_begin(items, lane, total);
    scan_finish(items, carry, total, lane);
}

#endif
