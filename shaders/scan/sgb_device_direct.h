// A single pass for small buffers. Each workgroup has one tile, and reads the totals of all the
// tiles before it at once. Those reads grow with the square of the tiles.
//
// Dispatch a workgroup for each tile, and at least one; any more leave at once. Floats round alike every time.

SGB_GROUPSHARED uint sgb_ticket;

void sgb_device_scan(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_tiles(count);
    if (count == 0u && group == 0u && sgb_leads(lane)) sgb_emit_nothing();
    if (group >= tiles) return;

    SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS];
    sgb_load_tile(rows, group, count, lane);
    // The ticket only tells the bank, so the loads needn't wait for it.
    uint ticket = 0u;
    if (sgb_leads(lane)) ticket = sgb_draw();
    const uint used_of_first = sgb_state_load(SGB_USED);
    const uint used_of_second = sgb_state_load(SGB_USED + 1u);
    sgb_post(0u, sgb_lane_total(rows, group, count, lane), lane);
    if (sgb_leads(lane)) sgb_ticket = ticket;
    sgb_barrier();

    const uint bank = sgb_ticket >> 31;
    SgbTotals totals;
    totals.own = sgb_all_posted(0u, lane);
    if (sgb_leads(lane)) {
        sgb_publish_total(group, bank, totals.own);
        sgb_hand_in(ticket, tiles, tiles);
    }
    sgb_clear_other(bank, bank == 0u ? used_of_second : used_of_first, group, tiles, lane);
    totals.before = sgb_posted(0u, lane.subgroup, lane);
    sgb_ready(rows, lane);
    sgb_post(1u, sgb_look(0u, group, bank, lane), lane);
    sgb_barrier();

    totals.earlier = sgb_all_posted(1u, lane);
    sgb_emit(rows, group, count, totals, lane);
}
