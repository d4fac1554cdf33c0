// A single pass for small buffers. Dispatch a workgroup for each tile, and at least one. Any more leave at once. With
// fewer, the last tiles are left undone, and the state is still ready for the next scan. Floats round alike every time.

SGB_GROUPSHARED uint sgb_ticket;

// A workgroup has one tile, and reads the totals of all the tiles before it at once. Those reads grow with the square
// of the tiles. `tiles` is how many have a workgroup.
void sgb_scan_tile(uint tile, uint tiles, uint count, SgbLane lane) {
    SgbHeld held;
    sgb_load_tile(held, tile, count, lane);
    // The ticket only tells the bank, so the loads needn't wait for it.
    uint ticket = 0u;
    if (sgb_is_leader(lane)) ticket = sgb_draw_ticket();
    sgb_share_tile(sgb_tile_set, held, tile, count, lane);
    if (sgb_is_leader(lane)) {
        sgb_ticket = ticket;
        sgb_start_lookback();
    }
    SGB_BARRIER();

    const uint bank = sgb_ticket >> 31;
    SgbTotals totals;
    totals.own = sgb_total_of_all(sgb_tile_set, lane);
    if (sgb_is_leader(lane)) {
        if (!sgb_withholds(tile)) sgb_publish_total(tile, bank, totals.own);
        sgb_reset_after_last(ticket, tiles, tiles);
    }
    if (sgb_is_leaders_subgroup(lane)) sgb_clear_other_bank(bank, sgb_lines_used(1u - bank), tile, tiles, lane);
    totals.before = sgb_total_below(sgb_tile_set, lane.subgroup, lane);
    sgb_scan_block(held, lane);
    sgb_lookback(0u, 0u, tile, bank, lane);
    SGB_BARRIER();

    // The stores come twice, so that the usual path needn't jump over the fallback to code that isn't cached yet.
    totals.earlier = sgb_total_of_all(sgb_lookback_set, lane);
    SGB_BRANCH if (!sgb_is_any_missing(0u)) {
        sgb_store_tile(held, tile, count, totals, lane);
        return;
    }
    sgb_fall_back(0u, tile, bank, lane);
    totals.earlier = sgb_total_of_all(sgb_lookback_set, lane);
    sgb_store_tile(held, tile, count, totals, lane);
}

void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_count_tiles(count);
    if (group < tiles) sgb_scan_tile(group, min(tiles, groups), count, lane);
}
