// The way to combine subgroups that textbooks give.

SGB_STATIC const uint sgb_slots = 2u * sgb_subgroups;
#include "sgb_shared.h"

// The first subgroup scans the subgroups' totals for the others, from the first half of the slots into the second.
void sgb_publish(SgbElement through, SgbLane lane) {
    if (lane.index == lane.last) sgb_put(lane.subgroup, through);
    SGB_BARRIER();

    if (lane.subgroup == 0u) {
        const uint each = (sgb_subgroups + SGB_WIDTH - 1u) / SGB_WIDTH; // totals for each lane
        const uint first = lane.index * each;
#if SGB_KIND == SGB_INCLUSIVE && SGB_ITEMS == 1
        // An inclusive scan of the previous lane's totals is an exclusive one of this lane's. For lane 0 the index
        // wraps around, past the limit.
        const uint from = first - each;
#else
        const uint from = first;
#endif
        const SgbElement nothing = SGB_NOTHING;
        SgbElement total = nothing;
        for (uint i = 0u; i < each; ++i) {
            const SgbElement value = sgb_get(min(from + i, sgb_subgroups - 1u));
            total = sgb_combine(total, SGB_CHOOSE(from + i < sgb_subgroups, value, nothing));
        }
        SgbElement carry = SGB_SCAN_LANES(total, lane);
        for (uint slot = first; slot < min(first + each, sgb_subgroups); ++slot) {
            sgb_put(sgb_subgroups + slot, carry);
#if SGB_KIND != SGB_REDUCE && SGB_WORKGROUP_SIZE > SGB_WIDTH * SGB_WIDTH
            carry = sgb_combine(carry, sgb_get(slot));
#endif
        }
    }
    SGB_BARRIER();
}

SgbElement sgb_others(SgbLane lane) { return sgb_get(sgb_subgroups + lane.subgroup); }

SgbElement sgb_all(SgbLane lane) {
    const SgbElement total = sgb_combine(sgb_get(sgb_slots - 1u), sgb_get(sgb_subgroups - 1u));
    SGB_BARRIER(); // the next scan writes to the first half at once
    return total;
}
