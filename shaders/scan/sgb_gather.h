// What the tree and the rake have in common: the lanes make sgb_takes calls of sgb_take between them, and are then
// reduced.

void sgb_publish(SgbElement through, SgbLane lane) {
    if (lane.index == lane.last) sgb_share(through, lane);
    SGB_BARRIER();
}

// This lane's part of the totals below `limit`, where `sharers` lanes share them.
SgbElement sgb_take_part(uint sharers, uint limit, SgbLane lane) {
    SgbElement part = sgb_take(SGB_NOTHING, lane.index % sharers, limit, lane);
#if SGB_WORKGROUP_SIZE > SGB_WIDTH * SGB_WIDTH
    for (uint first = sharers; first < sgb_takes; first += sharers) part = sgb_take(part, first + lane.index, limit, lane);
#endif
    return part;
}

// A predicated scan keeps a predicate alive for each step. With so many, NVIDIA's driver 580 can guard its own sum with
// the wrong one, and so add up only some lanes. Such a scan shuffles, whatever SGB_ACROSS says.

// The total of the subgroups below `limit`. Each subgroup works it out for itself, so none waits for another.
SgbElement sgb_gather(uint limit, SgbLane lane) {
#if SGB_ACROSS == SGB_ACROSS_NATIVE && SGB_HAS_NATIVE_REDUCE && SGB_LANES != SGB_LANES_PREDICATED
    return sgb_native_reduce(sgb_take_part(SGB_WIDTH, limit, lane));
#elif SGB_IN_ORDER && SGB_WORKGROUP_SIZE > SGB_WIDTH * SGB_WIDTH
    SgbElement total = SGB_NOTHING;
    for (uint first = 0u; first < sgb_takes; first += SGB_WIDTH) {
        total = sgb_combine(total, sgb_lanes_reduce(sgb_take(SGB_NOTHING, first + lane.index, limit, lane), lane));
    }
    return total;
#else
    // The butterfly is as wide as the takes need, and repeats across the subgroup.
    const uint sharers = min(uint(SGB_WIDTH), 1u << uint(SGB_HIGHEST_BIT(2u * sgb_takes - 1u)));
    SgbElement total = sgb_take_part(sharers, limit, lane);
    SGB_UNROLL for (uint i = 0u; i < SGB_STEPS; ++i) {
        if ((1u << i) < sgb_takes) total = sgb_exchange(total, 1u << i, lane);
    }
    return total;
#endif
}

SgbElement sgb_all(SgbLane lane) { return sgb_gather(sgb_subgroups, lane); }
#if SGB_KIND == SGB_REDUCE
SgbElement sgb_others(SgbLane lane) { return sgb_all(lane); }
#else
SgbElement sgb_others(SgbLane lane) { return sgb_gather(lane.subgroup, lane); }
#endif
