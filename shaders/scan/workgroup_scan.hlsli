// A scan over one workgroup: subgroup 0's lanes in order, then subgroup 1's, and so on.
// Define WORKGROUP_SIZE, any multiple of SUBGROUP_SIZE, beside those in scan_config.hlsli.
//
//   uint index = WaveGetLaneIndex();
//   ScanLane lane = scan_lane(index, constants.one, scan_subgroup_index(group_index, index));
//   Element items[ITEMS] = ...; // from (lane.subgroup * SUBGROUP_SIZE + index) * ITEMS on
//   workgroup_scan(items, lane);
#ifndef WORKGROUP_SCAN_HLSLI
#define WORKGROUP_SCAN_HLSLI

#include "scan_items.hlsli"

#if !defined(WORKGROUP_SIZE) || WORKGROUP_SIZE % SUBGROUP_SIZE != 0
#error "define WORKGROUP_SIZE as a multiple of SUBGROUP_SIZE"
#elif SCAN_ANY_LANES
#error "a workgroup scan needs every lane, and so can't have SCAN_ANY_LANES"
#endif

#if SCAN_VARIANT == SCAN_TUNED
#define SGB_ACROSS (SGB_ACROSS_TREE + SCAN_ACROSS - SCAN_ACROSS_TREE)
#else
#define SGB_ACROSS SGB_ACROSS_TEXTBOOK
#endif
#define SGB_WORKGROUP_SIZE WORKGROUP_SIZE
#define SGB_NAME scan_of_group
#include "scan_instance.hlsli"
#define SGB_NAME scan_of_group

// Here the state of the shared memory travels in the ScanLane.
SgbLane scan_enter(ScanLane lane) {
    sgb_bank = lane.bank;
    sgb_is_set_up = !lane.first_scan;
    return scan_as_sgb(lane);
}

void scan_leave(inout ScanLane lane) {
    lane.bank = sgb_bank;
    lane.first_scan = !sgb_is_set_up;
}

// Call it from every invocation. Calls may follow each other with no barrier between them.
void workgroup_scan(inout Element items[ITEMS], inout ScanLane lane) {
    sgb_workgroup_scan(items, scan_enter(lane));
    scan_leave(lane);
}

// The rest is for a kernel that puts a scan together itself.

// The total of the subgroups before this one, given each one's in its last lane.
Element scan_subgroups(Element subgroup_total, inout ScanLane lane) {
    sgb_publish(subgroup_total, scan_enter(lane));
    Element others = sgb_others(scan_as_sgb(lane));
    sgb_release();
    scan_leave(lane);
    return others;
}

// Shared memory has two banks of slots, with one total in each; or four, for a rake.
#define scan_shared sgb_shared_in_scan_of_group
#define SCAN_SUBGROUPS (WORKGROUP_SIZE / SUBGROUP_SIZE)
#define SCAN_RAKES (SCAN_VARIANT == SCAN_TUNED && SCAN_ACROSS == SCAN_ACROSS_RAKE)
#if SCAN_RAKES
#define SCAN_SLOTS ((SCAN_SUBGROUPS + 3) / 4)
#define SCAN_BANK SCAN_SLOTS
#else
#define SCAN_SLOTS SCAN_SUBGROUPS
#define SCAN_BANK (SCAN_SLOTS + 1)
#endif
#define SCAN_ROWS ((SCAN_SLOTS + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE)

#if SCAN_VARIANT == SCAN_TUNED
void scan_share(Element total, ScanLane lane) { sgb_share(total, scan_enter(lane)); }
Element scan_take(Element value, uint slot, uint limit, ScanLane lane) {
    return sgb_take(value, slot, limit, scan_enter(lane));
}
#endif

#undef SGB_NAME

#endif
