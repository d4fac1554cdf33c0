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
    const uint used_of_first = sgb_atomic_load(sgb_used_word);
    const uint used_of_second = sgb_atomic_load(sgb_used_word + 1u);
    sgb_share_total(sgb_tile_set, sgb_total_of_lane(held, tile, count, lane), lane);
    if (sgb_is_leader(lane)) sgb_ticket = ticket;
    SGB_BARRIER();

    const uint bank = sgb_ticket >> 31;
    SgbTotals totals;
    totals.own = sgb_total_of_all(sgb_tile_set, lane);
    if (sgb_is_leader(lane)) {
        sgb_publish_total(tile, bank, totals.own);
        sgb_reset_after_last(ticket, tiles, tiles);
    }
    sgb_clear_other_bank(bank, bank == 0u ? used_of_second : used_of_first, tile, tiles, lane);
    totals.before = sgb_total_below(sgb_tile_set, lane.subgroup, lane);
    sgb_scan_block(held, lane);
    sgb_share_total(sgb_lookback_set, sgb_lookback_with_fallback(0u, tile, bank, lane), lane);
    SGB_BARRIER();

    totals.earlier = sgb_total_of_all(sgb_lookback_set, lane);
    sgb_store_tile(held, tile, count, totals, lane);
}

void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_count_tiles(count);
    if (group < tiles) sgb_scan_tile(group, min(tiles, groups), count, lane);
}
