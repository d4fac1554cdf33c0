// Every subgroup works out its own carry, so nobody waits for one subgroup to do it for all. Each
// lane reads one subgroup's total, and the lanes are reduced.
#undef SGB_SUBGROUPS
#undef SGB_SLOTS
#undef SGB_BANKS
#define SGB_SUBGROUPS ((SGB_WORKGROUP_SIZE) / SGB_MOST_LANES)
// A lane with nothing to take reads one more slot, which holds the identity. Its address is
// loop-invariant, and a select of the value would not be.
#define SGB_SLOTS (SGB_SUBGROUPS + 1)
#define SGB_BANKS 2
#include "sgb_shared.h"

void sgb_share(SgbElement total, SgbLane lane) {
    sgb_put(lane.subgroup, total);
    if (!sgb_is_set_up) {
        if (lane.subgroup == 0u) sgb_put_for_good(uint(SGB_SUBGROUPS), sgb_identity());
    }
}

// `value` combined with the total in `slot`, if that is below `limit`.
SgbElement sgb_take(SgbElement value, uint slot, uint limit, SgbLane lane) {
    return sgb_combine(value, sgb_get(SGB_SELECT(slot < limit, slot, uint(SGB_SUBGROUPS))));
}

#undef SGB_TAKES
#define SGB_TAKES SGB_SUBGROUPS
#include "sgb_gather.h"
