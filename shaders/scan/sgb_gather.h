// What the tree and the rake have in common: the lanes make SGB_TAKES calls of sgb_take between
// them, and are then reduced.

void sgb_publish(SgbElement through, SgbLane lane) {
    if (lane.index == uint(SGB_MOST_LANES - 1)) sgb_share(through, lane);
    sgb_barrier();
}

// This lane's part of the totals below `limit`, where `width` lanes share them.
SgbElement sgb_take_part(uint width, uint limit, SgbLane lane) {
    SgbElement part = sgb_take(sgb_identity(), lane.index % width, limit, lane);
    if (SGB_TAKES > SGB_MOST_LANES) {
        for (uint first = width; first < uint(SGB_TAKES); first += width) {
            part = sgb_take(part, first + lane.index, limit, lane);
        }
    }
    return part;
}

// The total of the subgroups below `limit`.
#if SGB_ACROSS == SGB_ACROSS_NATIVE && defined(SGB_HAS_NATIVE_REDUCE)
SgbElement sgb_gather(uint limit, SgbLane lane) {
    return sgb_native_reduce(sgb_take_part(uint(SGB_MOST_LANES), limit, lane), lane);
}
#else
// The tree is as wide as the takes need, and repeats across the subgroup.
SgbElement sgb_gather(uint limit, SgbLane lane) {
    const uint width = min(uint(SGB_MOST_LANES), 1u << uint(sgb_highest_bit(uint(2 * SGB_TAKES - 1))));
    SgbElement total = sgb_take_part(width, limit, lane);
    SGB_EACH_STEP(if ((1u << i) < uint(SGB_TAKES)) total = sgb_exchange(total, 1u << i, lane.index))
    return total;
}
#endif

SgbElement sgb_all(SgbLane lane) { return sgb_gather(uint(SGB_SUBGROUPS), lane); }

SgbElement sgb_others(SgbLane lane) {
    return sgb_gather(SGB_SELECT(SGB_KIND == SGB_REDUCE, uint(SGB_SUBGROUPS), lane.subgroup), lane);
}
