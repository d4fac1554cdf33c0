// The first subgroup scans the subgroups' totals for the others, from the first half of the slots
// into the second.
#undef SGB_SUBGROUPS
#undef SGB_ROWS
#undef SGB_SLOTS
#undef SGB_BANKS
#define SGB_SUBGROUPS ((SGB_WORKGROUP_SIZE) / SGB_MOST_LANES)
#define SGB_ROWS ((SGB_SUBGROUPS + SGB_MOST_LANES - 1) / SGB_MOST_LANES) // totals for each lane
#define SGB_SLOTS (2 * SGB_SUBGROUPS)
#define SGB_BANKS 1
#include "sgb_shared.h"

void sgb_publish(SgbElement through, SgbLane lane) {
    const uint subgroups = uint(SGB_SUBGROUPS);
    const uint rows = uint(SGB_ROWS);
    if (lane.index == uint(SGB_MOST_LANES - 1)) sgb_put(lane.subgroup, through);
    sgb_barrier();

    if (lane.subgroup == 0u) {
        const uint first = lane.index * rows;
        // An inclusive scan of the previous lane's totals is an exclusive one of this lane's.
        // For lane 0 the index wraps around, past the limit.
        const uint from = first - uint(SGB_CARRY == SGB_INCLUSIVE) * rows;
        SgbElement nothing = sgb_identity();
        SgbElement total = nothing;
        for (uint row = 0u; row < rows; ++row) {
            SgbElement value = sgb_get(min(from + row, subgroups - 1u));
            total = sgb_combine(total, SGB_SELECT(from + row < subgroups, value, nothing));
        }
        SgbElement carry = sgb_lanes(total, lane);
        for (uint slot = first; slot < min(first + rows, subgroups); ++slot) {
            sgb_put(subgroups + slot, carry);
            if (SGB_KIND != SGB_REDUCE && SGB_ROWS > 1) carry = sgb_combine(carry, sgb_get(slot));
        }
    }
    sgb_barrier();
}

SgbElement sgb_others(SgbLane lane) { return sgb_get(uint(SGB_SUBGROUPS) + lane.subgroup); }

SgbElement sgb_all(SgbLane lane) {
    SgbElement total = sgb_combine(sgb_get(uint(SGB_SLOTS - 1)), sgb_get(uint(SGB_SUBGROUPS - 1)));
    sgb_barrier(); // the next scan writes to the first half at once
    return total;
}
