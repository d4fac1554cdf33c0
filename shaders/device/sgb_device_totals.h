// Reductions over a workgroup.

// Two reductions go on at a time: of a tile's elements, and of earlier tiles' totals. Each has two sets of slots, so
// that a workgroup which takes turns between them needs one barrier for each use. A set has room for subgroups of 4.
SGB_STATIC const uint sgb_set_size = SGB_WORKGROUP_SIZE / 4u;
SGB_STATIC const uint sgb_tile_set = 0u;
SGB_STATIC const uint sgb_lookback_set = 2u;
SGB_GROUPSHARED SgbElement sgb_subgroup_totals[4u * sgb_set_size];

// Shares the total of the subgroup's values.
void sgb_share_total(uint set, SgbElement value, SgbLane lane) {
    const SgbElement total = sgb_lanes_reduce(value, lane);
    if (lane.index == 0u) sgb_subgroup_totals[set * sgb_set_size + lane.subgroup] = total;
}

// After a barrier: the total of what the subgroups below `limit` shared.
SgbElement sgb_total_below(uint set, uint limit, SgbLane lane) {
    const SgbElement nothing = SGB_NOTHING;
    SgbElement part = nothing;
    for (uint first = 0u; first < lane.subgroups; first += lane.last + 1u) {
        const uint slot = first + lane.index;
        const SgbElement total = sgb_subgroup_totals[set * sgb_set_size + min(slot, lane.subgroups - 1u)];
        part = sgb_combine(part, SGB_SELECT(slot < limit, total, nothing));
    }
    return sgb_lanes_reduce(part, lane);
}

SgbElement sgb_total_of_all(uint set, SgbLane lane) { return sgb_total_below(set, lane.subgroups, lane); }

// What a subgroup needs to know of the rest of the buffer.
struct SgbTotals {
    SgbElement earlier; // of the tiles before its own
    SgbElement before;  // of the subgroups before it in its tile
    SgbElement own;     // of its tile
};

SgbTotals sgb_no_totals(SgbLane lane) {
    SgbTotals totals;
    totals.earlier = SGB_NOTHING;
    totals.before = totals.earlier;
    totals.own = totals.earlier;
    return totals;
}
