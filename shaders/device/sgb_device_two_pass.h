// Reduce, then scan. Dispatch phase 0, a barrier and phase 1, with the same count of workgroups. With one workgroup, a
// scan needs phase 1 alone. With the same count of workgroups, floats round alike every time. A scan's output may be
// its input.
//
// The state needs no clearing: it is a word for each workgroup, or two for SGB_U64. A compaction asks its predicate
// again in phase 1, unless SGB_STATE_SIZE says that the state also has room for the answers: a word for each 32
// elements, or part of them, that each invocation has of each tile.

uint sgb_state_load(uint sgb_word) { return SGB_STATE(sgb_word); }
void sgb_state_store(uint sgb_word, uint sgb_value) { SGB_STATE(sgb_word) = sgb_value; }

#if SGB_ELEMENT_WORDS == 2
void sgb_save_total(uint group, SgbElement total) {
    sgb_state_store(2u * group, uint(total));
    sgb_state_store(2u * group + 1u, uint(total >> 32));
}
SgbElement sgb_saved_total(uint group) {
    return sgb_join_words(sgb_state_load(2u * group + 1u), sgb_state_load(2u * group));
}
#else
void sgb_save_total(uint group, SgbElement total) { sgb_state_store(group, SGB_TO_BITS(total)); }
SgbElement sgb_saved_total(uint group) { return SGB_FROM_BITS(sgb_state_load(group)); }
#endif

#ifdef SGB_COMPACT
uint sgb_state_size() {
#ifdef SGB_STATE_SIZE
    return SGB_STATE_SIZE;
#else
    return 0u;
#endif
}

// Phase 0 leaves the predicate's answers for phase 1, after the totals, as far as the state has room.
uint sgb_answers_start(uint tile, uint groups) { return groups + tile * sgb_kept_words * SGB_WORKGROUP_SIZE; }
bool sgb_saves_answers(uint tile, uint groups) { return sgb_answers_start(tile + 1u, groups) <= sgb_state_size(); }

void sgb_save_answers(SgbHeld held, uint tile, uint groups, SgbLane lane) {
    const uint first = sgb_answers_start(tile, groups) + sgb_invocation(lane);
    SGB_UNROLL for (uint i = 0u; i < sgb_kept_words; ++i) sgb_state_store(first + i * SGB_WORKGROUP_SIZE, held.kept[i]);
}

// As sgb_total_of_lane. One workgroup has no phase 0.
uint sgb_total_from_answers(inout SgbHeld held, uint tile, uint count, uint groups, SgbLane lane) {
    if (groups == 1u || !sgb_saves_answers(tile, groups)) return sgb_total_of_lane(held, tile, count, lane);
    const uint first = sgb_answers_start(tile, groups) + sgb_invocation(lane);
    SGB_UNROLL for (uint i = 0u; i < sgb_kept_words; ++i) held.kept[i] = sgb_state_load(first + i * SGB_WORKGROUP_SIZE);
    return sgb_count_kept(held);
}
#endif

void sgb_reduce_run(uint first, uint end, uint count, uint group, uint groups, SgbLane lane) {
    SgbHeld held;
    SgbElement part = SGB_NOTHING;
    for (uint tile = first; tile < end; ++tile) {
        sgb_load_tile(held, tile, count, lane);
        part = sgb_combine(part, sgb_total_of_lane(held, tile, count, lane));
#ifdef SGB_COMPACT
        if (sgb_saves_answers(tile, groups)) sgb_save_answers(held, tile, groups, lane);
#endif
    }
    sgb_share_total(sgb_tile_set, part, lane);
    SGB_BARRIER();
    const SgbElement total = sgb_total_of_all(sgb_tile_set, lane);
    if (sgb_is_leader(lane)) sgb_save_total(group, total);
}

// The total of the runs below `limit`.
SgbElement sgb_total_of_runs(uint limit, SgbLane lane) {
    SgbElement part = SGB_NOTHING;
    for (uint run = sgb_invocation(lane); run < limit; run += SGB_WORKGROUP_SIZE) {
        part = sgb_combine(part, sgb_saved_total(run));
    }
    sgb_share_total(sgb_lookback_set, part, lane);
    SGB_BARRIER();
    return sgb_total_of_all(sgb_lookback_set, lane);
}

void sgb_scan_run(uint first, uint end, uint count, uint group, uint groups, SgbLane lane) {
    SgbHeld held;
    SgbTotals totals = sgb_no_totals(lane);
#if SGB_KIND == SGB_REDUCE
    totals.earlier = sgb_total_of_runs(groups, lane);
    for (uint tile = first; tile < end; ++tile) sgb_store_tile(held, tile, count, totals, lane);
#else
    totals.earlier = sgb_total_of_runs(group, lane);
    for (uint tile = first; tile < end; ++tile) {
        const uint set = sgb_tile_set + tile % 2u;
        sgb_load_tile(held, tile, count, lane);
#ifdef SGB_COMPACT
        sgb_share_total(set, sgb_total_from_answers(held, tile, count, groups, lane), lane);
#else
        sgb_share_total(set, sgb_total_of_lane(held, tile, count, lane), lane);
#endif
        sgb_scan_block(held, lane);
        SGB_BARRIER();
        totals.before = sgb_total_below(set, lane.subgroup, lane);
        totals.own = sgb_total_of_all(set, lane);
        sgb_store_tile(held, tile, count, totals, lane);
        totals.earlier = sgb_combine(totals.earlier, totals.own);
    }
#endif
}

// Each workgroup has a run of tiles. Phase 0 totals each run, and phase 1 scans each from the totals before it. No
// workgroup waits for another, but the input is read twice.
void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_count_tiles(count);
    const uint share = (tiles + groups - 1u) / groups;
    const uint first = min(group * share, tiles);
    const uint end = min(first + share, tiles);
    if (phase != 0u) {
        sgb_scan_run(first, end, count, group, groups, lane);
#if SGB_KIND == SGB_REDUCE
    } else {
#else
    } else if (groups > 1u) {
#endif
        sgb_reduce_run(first, end, count, group, groups, lane);
    }
}
