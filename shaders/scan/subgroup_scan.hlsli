// A scan over one subgroup: lane 0's items in order, then lane 1's, and so on.
// scan_config.hlsli lists the defines that select it.
//
//   ScanLane lane = scan_lane(WaveGetLaneIndex(), constants.one, 0);
//   Element items[ITEMS] = ...;
//   subgroup_scan(items, lane);
#ifndef SUBGROUP_SCAN_HLSLI
#define SUBGROUP_SCAN_HLSLI

#include "scan_items.hlsli"
#include "scan_checks.hlsli"

// Call it from every lane of a full subgroup, unless SCAN_ANY_LANES is set.
void subgroup_scan(inout Element items[ITEMS], ScanLane lane) { scan_of_items_subgroup_scan(items, scan_as_sgb(lane)); }

#endif
