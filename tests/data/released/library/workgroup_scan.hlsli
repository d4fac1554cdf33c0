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
#endif

#define SCAN_SUBGROUPS (WORKGROUP_SIZE / SUBGROUP_SIZE)

// Shared memory has two banks of slots, with one total in each; or four, for a rake.
#define SCAN_RAKES (SCAN_VARIANT == SCAN_TUNED && SCAN_ACROSS == SCAN_ACROSS_RAKE)
#if SCAN_RAKES
#define SCAN_SLOTS ((SCAN_SUBGROUPS + 3) / 4)
#else
#define SCAN_SLOTS SCAN_SUBGROUPS
#endif
// Slots for each lane: more than one when there are more slots than lanes.
#define SCAN_ROWS ((SCAN_SLOTS + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE)

#if SCAN_VARIANT == SCAN_TUNED

// scan_share stores a subgroup's total. scan_take combines `value` with the totals in a slot
// that come from subgroups below `limit`.
#if SCAN_RAKES
#define SCAN_BANK SCAN_SLOTS
groupshared uint4 scan_shared[2 * SCAN_BANK];

void scan_share(Element total, ScanLane lane) {
    scan_shared[lane.bank + lane.subgroup / 4][lane.subgroup % 4] = asuint(total);
}

Element scan_take(Element value, uint slot, uint limit, ScanLane lane) {
    const uint4 words = scan_shared[lane.bank + min(slot, uint(SCAN_SLOTS - 1))];
    SCAN_TIMES_4(0, value = scan_combine_if(
        4 * slot + i < limit, SCAN_BY_TYPE(words[i], asint(words[i]), asfloat(words[i])), value, lane.one))
    return value;
}
#else
// A lane with nothing to take reads one more slot, which holds the identity. Its address is
// loop-invariant, and a select of the value would not be.
#define SCAN_BANK (SCAN_SLOTS + 1)
groupshared Element scan_shared[2 * SCAN_BANK];

void scan_share(Element total, ScanLane lane) {
    scan_shared[lane.bank + lane.subgroup] = total;
    if (lane.first_scan) {
        if (lane.subgroup == 0) {
            scan_shared[SCAN_SLOTS] = SCAN_IDENTITY;
            scan_shared[SCAN_BANK + SCAN_SLOTS] = SCAN_IDENTITY;
        }
    }
}

Element scan_take(Element value, uint slot, uint limit, ScanLane lane) {
    Element total = scan_shared[lane.bank + SCAN_SELECT(slot < limit, slot, uint(SCAN_SLOTS))];
    return SCAN_COMBINE(value, total);
}
#endif

// Every subgroup works out its own carry, so nobody waits for one subgroup to do it for all.
// Scans alternate between the banks, so a scan needs one barrier: a subgroup can't come
// back to a bank before every other has passed the barrier of the scan in between.
Element scan_subgroups(Element subgroup_total, inout ScanLane lane) {
    if (lane.index == SUBGROUP_SIZE - 1) scan_share(subgroup_total, lane);
    GroupMemoryBarrierWithGroupSync();

#if SCAN_ACROSS == SCAN_ACROSS_NATIVE
    const uint width = SUBGROUP_SIZE;
#else
    // The tree is as wide as the slots need, and repeats across the subgroup.
    const uint width = min(uint(SUBGROUP_SIZE), 1u << firstbithigh(uint(2 * SCAN_SLOTS - 1)));
#endif
    const uint limit = SCAN_KIND == SCAN_REDUCE ? uint(SCAN_SUBGROUPS) : lane.subgroup;
    Element carry = scan_take(SCAN_IDENTITY, lane.index % width, limit, lane);
#if SCAN_ROWS > 1
    for (uint row = 1; row < SCAN_ROWS; ++row) carry = scan_take(carry, row * width + lane.index, limit, lane);
#endif
    lane.bank = SCAN_BANK - lane.bank;
    lane.first_scan = false;

#if SCAN_ACROSS == SCAN_ACROSS_NATIVE
    return scan_native_reduce(carry);
#else
    SCAN_EACH_STEP(if ((1u << i) < SCAN_SLOTS) carry = scan_exchange(carry, 1u << i, lane.index))
    return carry;
#endif
}

#else

groupshared Element scan_shared[2 * SCAN_SUBGROUPS];

// The textbook form: the first subgroup scans the totals in the first bank into the second.
Element scan_subgroups(Element subgroup_total, inout ScanLane lane) {
    if (lane.index == SUBGROUP_SIZE - 1) scan_shared[lane.subgroup] = subgroup_total;
    GroupMemoryBarrierWithGroupSync();

    if (lane.subgroup == 0) {
        const uint first = lane.index * SCAN_ROWS;
        // An inclusive scan of the previous lane's totals is an exclusive one of this lane's.
        // For lane 0 the index wraps around, past the limit.
        const uint from = SCAN_CARRY == SCAN_INCLUSIVE ? first - SCAN_ROWS : first;
        Element total = SCAN_IDENTITY;
        for (uint row = 0; row < SCAN_ROWS; ++row) {
            Element value = scan_shared[min(from + row, uint(SCAN_SUBGROUPS - 1))];
            value = SCAN_SELECT(from + row < SCAN_SUBGROUPS, value, SCAN_IDENTITY);
            total = SCAN_COMBINE(total, value);
        }
        Element carry = scan_lanes(total, lane);
        for (uint k = first; k < min(first + SCAN_ROWS, uint(SCAN_SUBGROUPS)); ++k) {
            scan_shared[SCAN_SUBGROUPS + k] = carry;
#if SCAN_KIND != SCAN_REDUCE && SCAN_ROWS > 1
            carry = SCAN_COMBINE(carry, scan_shared[k]);
#endif
        }
    }
    GroupMemoryBarrierWithGroupSync();
    return scan_shared[SCAN_SUBGROUPS + lane.subgroup];
}

#endif

// Call it from every invocation. Calls may follow each other with no barrier between them.
void workgroup_scan(inout Element items[ITEMS], inout ScanLane lane) {
    Element total;
    Element carry = scan_begin(items, lane, total);
#if SCAN_CARRY == SCAN_EXCLUSIVE
    Element others = scan_subgroups(SCAN_COMBINE(carry, total), lane);
#else
    Element others = scan_subgroups(carry, lane);
#endif
#if SCAN_KIND == SCAN_REDUCE
    scan_finish(items, others, total, lane);
#else
    scan_finish(items, SCAN_COMBINE(others, carry), total, lane);
#endif
}

#endif
