// As sgb_across_tree.h, but each lane reads four subgroups' totals at once, so the tree is shorter.
#undef SGB_SUBGROUPS
#undef SGB_TAKES
#undef SGB_SLOTS
#undef SGB_BANKS
#define SGB_SUBGROUPS ((SGB_WORKGROUP_SIZE) / SGB_MOST_LANES)
#define SGB_TAKES ((SGB_SUBGROUPS + 3) / 4)
#define SGB_SLOTS (4 * SGB_TAKES)
#define SGB_BANKS 2
#include "sgb_shared.h"

void sgb_share(SgbElement total, SgbLane lane) {
    sgb_put(lane.subgroup, total);
    // The spare slots are read and multiplied by zero, which gives zero only for a defined value.
    if (SGB_SLOTS > SGB_SUBGROUPS) {
        if (!sgb_is_set_up && lane.subgroup == 0u) {
            for (uint slot = uint(SGB_SUBGROUPS); slot < uint(SGB_SLOTS); ++slot) sgb_put_for_good(slot, sgb_identity());
        }
    }
}

// `value` combined with those of the four totals in `row` that are below `limit`.
SgbElement sgb_take(SgbElement value, uint row, uint limit, SgbLane lane) {
    const SgbWords words = sgb_get_four(min(row, uint(SGB_TAKES - 1)));
    SGB_TIMES_4(0, value = sgb_combine_if(4u * row + i < limit, SGB_FROM_BITS(words[i]), value, lane.one))
    return value;
}

#include "sgb_gather.h"
