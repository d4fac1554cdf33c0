// Reductions over a workgroup.

// Two reductions go on at a time: of a tile's elements, and of earlier tiles' totals. Each has two sets of slots, so
// that a workgroup which takes turns between them needs one barrier for each use. A set has room for subgroups of 4.
SGB_STATIC const uint sgb_set_size = SGB_WORKGROUP_SIZE / 4u;
SGB_STATIC const uint sgb_tile_set = 0u;
SGB_STATIC const uint sgb_lookback_set = 2u;
SGB_GROUPSHARED SgbTotal sgb_subgroup_totals[4u * sgb_set_size];

// Shares a total that every lane of the subgroup has.
void sgb_share_block(uint set, SgbTotal total, SgbLane lane) {
    if (lane.index == 0u) sgb_subgroup_totals[set * sgb_set_size + lane.subgroup] = total;
}

// Shares the total of the subgroup's values.
void sgb_share_total(uint set, SgbTotal value, SgbLane lane) { sgb_share_block(set, sgb_lanes_reduce(value, lane), lane); }

// After a barrier: the total of what the subgroups from `start` up to `limit` shared.
SgbTotal sgb_total_between(uint set, uint start, uint limit, SgbLane lane) {
    const SgbTotal nothing = SGB_NO_TOTAL;
    SgbTotal part = nothing;
#if !SGB_TOTAL_IS_WORD && SGB_WORKGROUP_SIZE <= 8 * SGB_WIDTH
    // To read a few wide totals in turn takes less than to shuffle them.
    if (SGB_SUBGROUPS == sgb_subgroups) {
        SGB_UNROLL for (uint slot = 0u; slot < sgb_subgroups; ++slot) {
            const SgbTotal both = sgb_combine(part, sgb_subgroup_totals[set * sgb_set_size + slot]);
            part = SGB_CHOOSE_TOTAL(slot - start < limit - start, both, part);
        }
        return part;
    }
#endif
    SGB_MOSTLY_ONCE for (uint first = 0u; first < SGB_SUBGROUPS; first += SGB_OWN_LANES) {
        const uint slot = start + first + lane.index;
        const SgbTotal total = sgb_subgroup_totals[set * sgb_set_size + min(slot, lane.subgroups - 1u)];
#if SGB_KEEPS_ORDER
        part = sgb_combine(part, sgb_lanes_reduce(SGB_CHOOSE_TOTAL(slot < limit, total, nothing), lane));
    }
    return part;
#else
        part = sgb_combine(part, SGB_CHOOSE_TOTAL(slot < limit, total, nothing));
    }
    return sgb_lanes_reduce(part, lane);
#endif
}

SgbTotal sgb_total_below(uint set, uint limit, SgbLane lane) { return sgb_total_between(set, 0u, limit, lane); }
SgbTotal sgb_total_of_all(uint set, SgbLane lane) { return sgb_total_below(set, lane.subgroups, lane); }

#if SGB_KEEPS_ORDER
// The total that an invocation takes, as the workgroup goes from `first` up to `end` and has come to `start`. Each gets
// consecutive ones, so that they stay in order.
uint sgb_taken(uint first, uint end, uint start, SgbLane lane) {
    const uint turns = (end - first + SGB_WORKGROUP_SIZE - 1u) / SGB_WORKGROUP_SIZE;
    return first + sgb_invocation(lane) * turns + (start - first) / SGB_WORKGROUP_SIZE;
}
#else
// The total that an invocation takes, as the workgroup goes from `first` up to `end` and has come to `start`.
uint sgb_taken(uint first, uint end, uint start, SgbLane lane) { return start + sgb_invocation(lane); }
#endif

// What a subgroup needs to know of the rest of the buffer.
struct SgbTotals {
    SgbTotal earlier; // of the tiles before its own
    SgbTotal before;  // of the subgroups before it in its tile
    SgbTotal own;     // of its tile
#if SGB_SEGMENTS && SGB_KIND == SGB_REDUCE
    SgbElement last; // of the segment that its block leaves open
#endif
};

SgbTotals sgb_no_totals(SgbLane lane) {
    SgbTotals totals;
    totals.earlier = SGB_NO_TOTAL;
    totals.before = totals.earlier;
    totals.own = totals.earlier;
#if SGB_SEGMENTS && SGB_KIND == SGB_REDUCE
    totals.last = totals.earlier.tail;
#endif
    return totals;
}
