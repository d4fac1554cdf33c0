// A single pass for large buffers. Workgroups stay resident, take tiles by ticket, and load the next
// while they finish the one that they hold. A tile's prefix is that of the workgroup's last tile
// and the totals in between, which were mostly published a whole turn ago. No prefix waits for
// another.
//
// Dispatch about as many workgroups as the device runs at once; any count from 1 is right. The
// tickets decide how totals are grouped, so floats may round differently each time.

SGB_GROUPSHARED uint sgb_ticket[2];

// From one lane, which shows the compiler that the subgroup stays together in what depends on it.
uint sgb_drawn_tile(uint turn) { return sgb_word_of_first(sgb_ticket[turn]) & ~SGB_BANK_BIT; }

void sgb_device_scan(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_tiles(count);
    // Every workgroup draws until it gets one ticket past the last tile.
    const uint draws = tiles + groups;
    const uint used_of_first = sgb_state_load(SGB_USED);
    const uint used_of_second = sgb_state_load(SGB_USED + 1u);
    if (sgb_leads(lane)) {
        const uint ticket = sgb_draw();
        sgb_ticket[1] = ticket;
        sgb_hand_in(ticket, draws, tiles);
        if (count == 0u && group == 0u) sgb_emit_nothing();
    }
    sgb_barrier();
    const uint bank = sgb_ticket[1] >> 31;
    const uint used = bank == 0u ? used_of_second : used_of_first;

    SgbValue held[SGB_DEVICE_ROWS][SGB_ITEMS];
    SgbValue ahead[SGB_DEVICE_ROWS][SGB_ITEMS];
    uint tile = tiles; // none yet
    uint next = sgb_drawn_tile(1u);
    uint covered = 0u; // the tiles that `totals.earlier` has
    SgbTotals totals = sgb_no_totals();
    for (uint turn = 0u; tile < tiles || next < tiles; turn ^= 1u) {
        uint ticket = tiles;
        if (next < tiles) {
            sgb_load_tile(ahead, next, count, lane);
            if (sgb_leads(lane)) {
                ticket = sgb_draw();
                sgb_warm(next, bank, lane);
            }
        }
        SgbElement between = sgb_identity();
        if (tile < tiles) {
            sgb_ready(held, lane);
            between = sgb_look(covered, tile, bank, lane);
            covered = tile;
        }
        sgb_post(2u + turn, between, lane);
        if (next < tiles) sgb_post(turn, sgb_lane_total(ahead, next, count, lane), lane);
        if (sgb_leads(lane)) {
            sgb_ticket[turn] = ticket;
            if (next < tiles) sgb_hand_in(ticket, draws, tiles);
        }
        sgb_barrier();

        SgbTotals of_next = totals;
        if (next < tiles) {
            of_next.own = sgb_all_posted(turn, lane);
            if (sgb_leads(lane)) sgb_publish_total(next, bank, of_next.own);
            of_next.before = sgb_posted(turn, lane.subgroup, lane);
        }
        totals.earlier = sgb_combine(totals.earlier, sgb_all_posted(2u + turn, lane));
        if (tile < tiles) sgb_emit(held, tile, count, totals, lane);

        of_next.earlier = totals.earlier;
        totals = of_next;
        held = ahead;
        tile = next;
        next = sgb_drawn_tile(turn);
    }
    sgb_clear_other(bank, used, group, groups, lane);
}
