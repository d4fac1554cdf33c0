// As sgb_across_tree.h, but each lane reads four subgroups' totals at once, so the tree is shorter.

// With eight subgroups on an H100, it is slower to leave out the last shuffle and have every lane read the totals
// below it, whether by fours or by twos, and with branches or without.

SGB_STATIC const uint sgb_takes = (sgb_subgroups + 3u) / 4u;
SGB_STATIC const uint sgb_slots = 4u * sgb_takes;
#include "sgb_shared.h"

void sgb_share(SgbElement total, SgbLane lane) {
    sgb_put(lane.subgroup, total);
#if SGB_WORKGROUP_SIZE % (4 * SGB_WIDTH) != 0
    // The spare slots are read too, so they must hold something.
    if (!sgb_is_set_up && lane.subgroup == 0u) {
        for (uint slot = sgb_subgroups; slot < sgb_slots; ++slot) sgb_put_for_good(slot, SGB_NOTHING);
    }
#endif
}

// `value` combined with those of the four totals in `row` that are below `limit`.
SgbElement sgb_take(SgbElement value, uint row, uint limit, SgbLane lane) {
    const SgbWords words = sgb_get_four(min(row, sgb_takes - 1u));
    SGB_UNROLL for (uint i = 0u; i < 4u; ++i) {
#if SGB_LANES <= SGB_LANES_MASKED && SGB_ADDS_WORDS
        value += SGB_FROM_BITS(words[i]) * SGB_FROM_WORD(SGB_SELECT(4u * row + i < limit, lane.one, 0u));
#else
        const SgbElement both = sgb_combine(SGB_FROM_BITS(words[i]), value);
        value = SGB_SELECT(4u * row + i < limit, both, value);
#endif
    }
    return value;
}

#include "sgb_gather.h"
