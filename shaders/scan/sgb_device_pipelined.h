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

// The last tile, where it is partly filled. Kept out of the loop, it leaves that short and straight.
// `totals.earlier` has the tiles below `covered`.
void sgb_scan_rest(uint count, uint covered, SgbTotals totals, uint bank, SgbLane lane) {
    const uint tile = count / SGB_TILE_SIZE;
    SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS];
    sgb_load_tile(rows, tile, count, lane);
    sgb_barrier(); // the loop has finished with the boards
    sgb_post(2u, sgb_look(covered, tile, bank, lane), lane);
    sgb_post(0u, sgb_lane_total(rows, tile, count, lane), lane);
    sgb_ready(rows, lane);
    sgb_barrier();
    totals.earlier = sgb_combine(totals.earlier, sgb_all_posted(2u, lane));
    totals.before = sgb_posted(0u, lane.subgroup, lane);
    totals.own = sgb_all_posted(0u, lane);
    sgb_emit(rows, tile, count, totals, lane);
}

void sgb_device_scan(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint whole = count / SGB_TILE_SIZE;
    // Every workgroup draws until it gets one ticket past the whole tiles.
    const uint draws = whole + groups;
    const uint used_of_first = sgb_state_load(SGB_USED);
    const uint used_of_second = sgb_state_load(SGB_USED + 1u);
    if (sgb_leads(lane)) {
        const uint ticket = sgb_draw();
        sgb_ticket[1] = ticket;
        sgb_hand_in(ticket, draws, whole);
        if (count == 0u && group == 0u) sgb_emit_nothing();
    }
    sgb_barrier();
    const uint bank = sgb_ticket[1] >> 31;
    const uint used = bank == 0u ? used_of_second : used_of_first;

    SgbValue held[SGB_DEVICE_ROWS][SGB_ITEMS];
    SgbValue ahead[SGB_DEVICE_ROWS][SGB_ITEMS];
    uint tile = whole; // none yet
    uint next = sgb_drawn_tile(1u);
    uint covered = 0u; // the tiles that `totals.earlier` has
    SgbTotals totals = sgb_no_totals();
    for (uint turn = 0u; tile < whole || next < whole; turn ^= 1u) {
        uint ticket = next;
        if (next < whole) {
            sgb_load_tile(ahead, next, count, lane);
            if (sgb_leads(lane)) {
                ticket = sgb_draw();
                sgb_warm(next, bank, lane);
            }
        }
        // This goes on while the loads are on their way.
        SgbElement between = sgb_identity();
        if (tile < whole) {
            sgb_ready(held, lane);
            between = sgb_look(covered, tile, bank, lane);
            covered = tile;
        }
        sgb_post(2u + turn, between, lane);
        if (next < whole) sgb_post(turn, sgb_lane_total(ahead, next, count, lane), lane);
        if (sgb_leads(lane)) {
            sgb_ticket[turn] = ticket;
            if (next < whole) sgb_hand_in(ticket, draws, whole);
        }
        sgb_barrier();

        // Others wait for the next tile's total, so it goes out before this tile does.
        SgbTotals of_next = totals;
        if (next < whole) {
            of_next.own = sgb_all_posted(turn, lane);
            if (sgb_leads(lane)) sgb_publish_total(next, bank, of_next.own);
            of_next.before = sgb_posted(turn, lane.subgroup, lane);
        }
        totals.earlier = sgb_combine(totals.earlier, sgb_all_posted(2u + turn, lane));
        if (tile < whole) sgb_emit(held, tile, count, totals, lane);

        of_next.earlier = totals.earlier;
        totals = of_next;
        held = ahead;
        tile = next;
        next = sgb_drawn_tile(turn);
    }
    if (next == whole && count % SGB_TILE_SIZE != 0u) sgb_scan_rest(count, covered, totals, bank, lane);
    sgb_clear_other(bank, used, group, groups, lane);
}
