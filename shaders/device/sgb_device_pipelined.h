// A single pass for large buffers. Dispatch about as many workgroups as the device runs at once; any count from 1 is
// right. The tickets decide how totals are grouped, so floats may round differently each time.

SGB_GROUPSHARED uint sgb_ticket[2];

// From one lane, which shows the compiler that the subgroup stays together in what depends on it.
uint sgb_drawn_tile(uint turn) { return SGB_READ_FIRST_LANE(sgb_ticket[turn]) & ~sgb_bank_bit; }

// The last tile, where it is partly filled. Kept out of the loop, it leaves that short and straight.
// `totals.earlier` has the tiles below `covered`.
void sgb_scan_last_tile(uint count, uint covered, SgbTotals totals, uint bank, SgbLane lane) {
    const uint tile = count / sgb_tile_size;
    SgbHeld held;
    sgb_load_tile(held, tile, count, lane);
    SGB_BARRIER(); // the loop has finished with the subgroups' totals
    sgb_share_total(sgb_lookback_set, sgb_lookback_with_fallback(covered, tile, bank, lane), lane);
    sgb_share_total(sgb_tile_set, sgb_total_of_lane(held, tile, count, lane), lane);
    sgb_scan_block(held, lane);
    SGB_BARRIER();
    totals.earlier = sgb_combine(totals.earlier, sgb_total_of_all(sgb_lookback_set, lane));
    totals.before = sgb_total_below(sgb_tile_set, lane.subgroup, lane);
    totals.own = sgb_total_of_all(sgb_tile_set, lane);
    sgb_store_tile(held, tile, count, totals, lane);
}

// Workgroups stay resident, take tiles by ticket, and load the next while they finish the one that they hold. A tile's
// prefix is that of the workgroup's last tile and the totals in between, which were mostly published a whole turn ago.
// No prefix waits for another.
void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint whole = count / sgb_tile_size;
    // Every workgroup draws until it gets one ticket past the whole tiles.
    const uint draws = whole + groups;
    const uint used_of_first = sgb_atomic_load(sgb_used_word);
    const uint used_of_second = sgb_atomic_load(sgb_used_word + 1u);
    if (sgb_is_leader(lane)) {
        const uint ticket = sgb_draw_ticket();
        sgb_ticket[1] = ticket;
        sgb_reset_after_last(ticket, draws, whole);
    }
    SGB_BARRIER();
    const uint bank = sgb_ticket[1] >> 31;
    const uint used = bank == 0u ? used_of_second : used_of_first;

    SgbHeld held;
    SgbHeld ahead;
    uint tile = whole; // none yet
    uint next = sgb_drawn_tile(1u);
    uint covered = 0u; // the tiles that `totals.earlier` has
    SgbTotals totals = sgb_no_totals(lane);
    for (uint turn = 0u; tile < whole || next < whole; turn ^= 1u) {
        uint ticket = next;
        if (next < whole) {
            sgb_load_tile(ahead, next, count, lane);
            if (sgb_is_leader(lane)) {
                ticket = sgb_draw_ticket();
                sgb_prefetch_total(next, bank, lane);
            }
        }
        // This goes on while the loads are on their way.
        SgbElement between = SGB_NOTHING;
        if (tile < whole) {
            sgb_scan_block(held, lane);
            between = sgb_lookback_with_fallback(covered, tile, bank, lane);
            covered = tile;
        }
        sgb_share_total(sgb_lookback_set + turn, between, lane);
        if (next < whole) sgb_share_total(sgb_tile_set + turn, sgb_total_of_lane(ahead, next, count, lane), lane);
        if (sgb_is_leader(lane)) {
            sgb_ticket[turn] = ticket;
            if (next < whole) sgb_reset_after_last(ticket, draws, whole);
        }
        SGB_BARRIER();

        // Others wait for the next tile's total, so it goes out before this tile does.
        SgbTotals of_next = totals;
        if (next < whole) {
            of_next.own = sgb_total_of_all(sgb_tile_set + turn, lane);
            if (sgb_is_leader(lane)) sgb_publish_total(next, bank, of_next.own);
            of_next.before = sgb_total_below(sgb_tile_set + turn, lane.subgroup, lane);
        }
        totals.earlier = sgb_combine(totals.earlier, sgb_total_of_all(sgb_lookback_set + turn, lane));
        if (tile < whole) sgb_store_tile(held, tile, count, totals, lane);

        of_next.earlier = totals.earlier;
        totals = of_next;
        held = ahead;
        tile = next;
        next = sgb_drawn_tile(turn);
    }
    if (next == whole && count % sgb_tile_size != 0u) sgb_scan_last_tile(count, covered, totals, bank, lane);
    sgb_clear_other_bank(bank, used, group, groups, lane);
}
