// Scans of one value for each lane of a subgroup, in the form that SCAN_LANES selects.
#ifndef SCAN_ACROSS_LANES_HLSLI
#define SCAN_ACROSS_LANES_HLSLI

#include "scan_lane.hlsli"

#define SCAN_AVOIDS_SELECTS (SCAN_LANES <= SCAN_LANES_MASKED)

#define SGB_NAME scan_of_lanes
#include "scan_instance.hlsli"
#define SGB_NAME scan_of_lanes

Element scan_lanes_inclusive(Element value, ScanLane lane) { return sgb_lanes_inclusive(value, scan_as_sgb(lane)); }
Element scan_lanes_exclusive(Element value, ScanLane lane) { return sgb_lanes_exclusive(value, scan_as_sgb(lane)); }
Element scan_lanes_reduce(Element value, ScanLane lane) { return sgb_lanes_reduce(value, scan_as_sgb(lane)); }

// The steps of sgb_lanes_shuffled.h.
#if !SCAN_ANY_LANES
Element scan_combine_if(bool take, Element other, Element value, uint one) {
    return sgb_combine_if(take, other, value, one);
}
Element scan_step(Element value, uint distance, ScanLane lane) { return sgb_step(value, distance, scan_as_sgb(lane)); }
Element scan_step_predicated(Element value, uint distance, ScanLane lane) {
    return sgb_step_predicated(value, distance, scan_as_sgb(lane));
}
Element scan_exchange(Element value, uint mask, uint index) { return sgb_exchange(value, mask, index); }
#endif

#undef SGB_NAME

#endif
