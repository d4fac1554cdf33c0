// Every subgroup works out its own carry, so nobody waits for one subgroup to do it for all. Each lane reads one
// subgroup's total, and the lanes are reduced.

// On an H100, it gains nothing for every lane to read every total, or to publish partial totals before the last
// shuffles.

SGB_STATIC const uint sgb_takes = sgb_subgroups;

// A lane with nothing to take reads one more slot, which holds the identity. Its address is loop-invariant, and a
// select of the value would not be.
SGB_STATIC const uint sgb_slots = sgb_subgroups + 1u;
#include "sgb_shared.h"

void sgb_share(SgbElement total, SgbLane lane) {
    sgb_put(lane.subgroup, total);
    if (!sgb_is_set_up) {
        if (lane.subgroup == 0u) sgb_put_for_good(sgb_subgroups, SGB_NOTHING);
    }
}

// `value` combined with the total in `slot`, if that is below `limit`.
SgbElement sgb_take(SgbElement value, uint slot, uint limit, SgbLane lane) {
    return sgb_combine(value, sgb_get(SGB_SELECT(slot < limit, slot, sgb_subgroups)));
}

#include "sgb_gather.h"
