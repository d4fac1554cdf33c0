// A single pass for large buffers. Dispatch about as many workgroups as the device runs at once; any count from 1 is
// right. The tickets decide how totals are grouped, so floats may round differently each time.

// These gain nothing on an H100: non-temporal hints, a fixed order of tiles, prefetching, polling several words at
// once, storing early, staging whole tiles in shared memory, and ten other shapes of tile at 2^24 elements. With
// segments or wide types, nor do prefetching, drawing the next ticket early and staging the loads, on an H200.

// Whether a lookback starts before the next tile has arrived. That gains a compaction, or a tile of 64 KiB, up to 13% on
// an H200. It costs a scan of smaller tiles up to 28%.
#if defined(SGB_COMPACT) || SGB_WORKGROUP_SIZE * SGB_ITEMS * SGB_DEVICE_ROWS * SGB_VALUE_BYTES >= 65536
#define SGB_LOOKS_BACK_EARLY 1
#else
#define SGB_LOOKS_BACK_EARLY 0
#endif

SGB_GROUPSHARED uint sgb_ticket[2];
SGB_GROUPSHARED uint sgb_used;
SGB_STATIC const uint sgb_no_tile = 0xffffffffu;

// From one lane, which shows the compiler that the subgroup stays together in what depends on it.
uint sgb_drawn_tile(uint turn) { return SGB_READ_FIRST_LANE(sgb_ticket[turn]) & ~sgb_bank_bit; }

// One tile from start to end, with no other in flight. `earlier` has the tiles below `covered`. Returns the total of
// those below this one.
SgbTotal sgb_scan_tile(uint tile, uint count, uint covered, SgbTotal earlier, uint bank, SgbLane lane) {
    SgbHeld held;
    sgb_load_tile(held, tile, count, lane);
    SGB_BARRIER(); // the last tile has finished with the subgroups' totals
    sgb_share_tile(sgb_tile_set, held, tile, count, lane);
    SGB_BARRIER();
    SgbTotals totals;
    totals.own = sgb_total_of_all(sgb_tile_set, lane);
    if (sgb_is_leader(lane) && sgb_is_whole(tile, count) && !sgb_withholds(tile)) {
        sgb_publish_total(tile, bank, totals.own);
    }
    totals.before = sgb_total_below(sgb_tile_set, lane.subgroup, lane);
    sgb_scan_block(held, lane);
    sgb_lookback(0u, covered, tile, bank, lane);
    SGB_BARRIER();
    SGB_BRANCH if (sgb_is_any_missing(0u)) sgb_fall_back(covered, tile, bank, lane);
    totals.earlier = sgb_combine(earlier, sgb_total_of_all(sgb_lookback_set, lane));
    sgb_store_tile(held, tile, count, totals, lane);
    return totals.earlier;
}

// Workgroups stay resident, take tiles by ticket, and load the next while they finish the one that they hold. A tile's
// prefix is that of the workgroup's last tile and the totals in between, which were mostly published a whole turn ago.
// No prefix waits for another.
void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint whole = count / sgb_tile_size;
    // Every workgroup draws until it gets one ticket past the whole tiles.
    const uint draws = whole + groups;
    if (sgb_is_leader(lane)) {
        const uint ticket = sgb_draw_ticket();
        const uint used_of_first = sgb_lines_used(0u);
        const uint used_of_second = sgb_lines_used(1u);
        sgb_ticket[1] = ticket;
        sgb_used = ticket < sgb_bank_bit ? used_of_second : used_of_first;
        sgb_start_lookback();
        sgb_reset_after_last(ticket, draws, whole);
    }
    SGB_BARRIER();
    const uint bank = sgb_ticket[1] >> 31;

    SgbHeld held;
    SgbHeld ahead;
    uint next = sgb_drawn_tile(1u);
    uint after_next = next;
    uint tile = max(next, whole); // none yet, unless the first ticket is already past the whole tiles
    uint covered = 0u; // the tiles that `totals.earlier` has
    SgbTotals totals = sgb_no_totals(lane);
    for (uint turn = 0u; tile < whole || next < whole; turn ^= 1u) {
        // The last turn loads its own tile again. With a branch around the loads, a compiler may copy their registers
        // where it ends, and so wait for them there.
        sgb_load_whole_tile(ahead, SGB_SELECT(next < whole, next, tile), lane);
        uint ticket = next;
        if (sgb_is_leader(lane) && next < whole) {
            ticket = sgb_draw_ticket();
            sgb_prefetch_total(next, bank, lane);
        }
        // This goes on while the loads are on their way.
        if (tile < whole) {
            sgb_scan_block(held, lane);
#if SGB_LOOKS_BACK_EARLY
            sgb_lookback(turn, covered, tile, bank, lane);
#endif
        }
        if (next < whole) sgb_share_tile(sgb_tile_set + turn, ahead, next, count, lane);
#if !SGB_LOOKS_BACK_EARLY
        // Any sooner, it would ask for totals that are still to come.
        if (tile < whole) sgb_lookback(turn, covered, tile, bank, lane);
#endif
        if (sgb_is_leader(lane)) {
            sgb_ticket[turn] = ticket;
            if (next < whole) sgb_reset_after_last(ticket, draws, whole);
        }
        SGB_BARRIER();

        // Others wait for the next tile's total, so it goes out before this tile does.
        SgbTotals of_next = totals;
        if (next < whole) {
            of_next.own = sgb_total_of_all(sgb_tile_set + turn, lane);
            if (sgb_is_leader(lane) && !sgb_withholds(next)) sgb_publish_total(next, bank, of_next.own);
            of_next.before = sgb_total_below(sgb_tile_set + turn, lane.subgroup, lane);
        }
        after_next = sgb_drawn_tile(turn);
        if (sgb_is_any_missing(turn)) break;
        if (tile < whole) {
            totals.earlier = sgb_combine(totals.earlier, sgb_total_of_all(sgb_lookback_set + turn, lane));
            covered = tile;
            sgb_store_tile(held, tile, count, totals, lane);
        }

        of_next.earlier = totals.earlier;
        totals = of_next;
        held = ahead;
        tile = next;
        next = after_next;
    }

    // What is left goes a tile at a time: the last one if it is partly filled, and all from one that needs the
    // fallback. Kept out of the loop above, they leave that short and straight, and take none of its registers.
    SGB_ROLLED while (tile < sgb_count_tiles(count)) {
        totals.earlier = sgb_scan_tile(tile, count, covered, totals.earlier, bank, lane);
        if (tile == whole) break;
        covered = tile;
        tile = next;
        next = after_next;
        after_next = sgb_no_tile;
        if (tile == sgb_no_tile) {
            if (sgb_is_leader(lane)) {
                const uint ticket = sgb_draw_ticket();
                sgb_ticket[0] = ticket;
                sgb_reset_after_last(ticket, draws, whole);
            }
            SGB_BARRIER();
            tile = sgb_drawn_tile(0u);
        }
    }
    if (sgb_is_leaders_subgroup(lane)) sgb_clear_other_bank(bank, sgb_used, group, groups, lane);
}
