// The way to combine subgroups that is right at any width, and for an operator that doesn't commute.

// For any width, in no more shared memory: as many subgroups as it has room for share their totals at a time, and
// every lane goes through them in order. Returns the total of the subgroups before this one.
SgbElement sgb_across_in_turns(SgbElement through, out SgbElement total, SgbLane lane) {
    total = SGB_NOTHING;
    SgbElement before = total;
    for (uint first = 0u; first < SGB_SUBGROUPS; first += sgb_subgroups) {
        const uint own_slot = lane.subgroup - first;
        if (lane.index == lane.last && own_slot < sgb_subgroups) sgb_put(own_slot, through);
        SGB_BARRIER();
        for (uint slot = 0u; slot < min(sgb_subgroups, SGB_SUBGROUPS - first); ++slot) {
            before = SGB_CHOOSE(slot == own_slot, total, before);
            total = sgb_combine(total, sgb_get(slot));
        }
        SGB_BARRIER();
    }
    return before;
}
