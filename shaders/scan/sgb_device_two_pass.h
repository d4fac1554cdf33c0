// Reduce, then scan. Each workgroup has a run of tiles. Phase 0 totals each run, and phase 1 scans
// each from the totals before it. No workgroup waits for another, but the input is read twice.
//
// Dispatch phase 0, a barrier and phase 1, with the same count of workgroups. With one workgroup, a
// scan needs phase 1 alone. The state needs no clearing: it is a word for each workgroup, or two
// for SGB_U64. With the same count of workgroups, floats round alike every time.

#if SGB_TYPE == SGB_U64
void sgb_save_total(uint group, SgbElement total) {
    sgb_state_store(2u * group, uint(total));
    sgb_state_store(2u * group + 1u, uint(total >> 32));
}
SgbElement sgb_saved_total(uint group) {
    return (sgb_from_word(sgb_state_load(2u * group + 1u)) << 32) | sgb_from_word(sgb_state_load(2u * group));
}
#else
void sgb_save_total(uint group, SgbElement total) { sgb_state_store(group, SGB_TO_BITS(total)); }
SgbElement sgb_saved_total(uint group) { return SGB_FROM_BITS(sgb_state_load(group)); }
#endif

void sgb_total_run(uint first, uint end, uint count, uint group, SgbLane lane) {
    SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS];
    SgbElement part = sgb_identity();
    for (uint tile = first; tile < end; ++tile) {
        sgb_load_tile(rows, tile, count, lane);
        part = sgb_combine(part, sgb_lane_total(rows, tile, count, lane));
    }
    sgb_post(0u, part, lane);
    sgb_barrier();
    SgbElement total = sgb_all_posted(0u, lane);
    if (sgb_leads(lane)) sgb_save_total(group, total);
}

// The total of the runs below `limit`.
SgbElement sgb_runs_total(uint limit, SgbLane lane) {
    SgbElement part = sgb_identity();
    for (uint run = sgb_invocation(lane); run < limit; run += uint(SGB_WORKGROUP_SIZE)) {
        part = sgb_combine(part, sgb_saved_total(run));
    }
    sgb_post(2u, part, lane);
    sgb_barrier();
    return sgb_all_posted(2u, lane);
}

void sgb_scan_run(uint first, uint end, uint count, SgbElement earlier, SgbLane lane) {
    SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS];
    SgbTotals totals = sgb_no_totals();
    totals.earlier = earlier;
    for (uint tile = first; tile < end; ++tile) {
#if SGB_KIND != SGB_REDUCE
        const uint board = tile & 1u;
        sgb_load_tile(rows, tile, count, lane);
        sgb_post(board, sgb_lane_total(rows, tile, count, lane), lane);
        sgb_ready(rows, lane);
        sgb_barrier();
        totals.before = sgb_posted(board, lane.subgroup, lane);
        totals.own = sgb_all_posted(board, lane);
#endif
        sgb_emit(rows, tile, count, totals, lane);
        totals.earlier = sgb_combine(totals.earlier, totals.own);
    }
}

void sgb_device_scan(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_tiles(count);
    const uint share = (tiles + groups - 1u) / groups;
    const uint first = min(group * share, tiles);
    const uint end = min(first + share, tiles);
    if (phase == 0u) {
        sgb_total_run(first, end, count, group, lane);
    } else {
        sgb_scan_run(first, end, count, sgb_runs_total(SGB_KIND == SGB_REDUCE ? groups : group, lane), lane);
        if (count == 0u && group == 0u && sgb_leads(lane)) sgb_emit_nothing();
    }
}
