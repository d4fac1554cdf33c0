// A single pass for each digit, after Onesweep (Adinets and Merrill, 2022). Zero the start of the state. Then dispatch
// phase 0 of pass 0, with any count of workgroups, and phase 1 of each pass, with a barrier before each dispatch.

// On an H200, Vulkan gives a multiprocessor 48 KiB of shared memory in all. So one workgroup runs on each, and waits
// for bins in random banks. These gain at most 5% there: keeping each key beside its value between passes, writing rows
// that start on 32 bytes, writing a tile while the next is ranked, two workgroups on each multiprocessor, workgroups of
// 384 to 1,024, a fixed order of tiles, and polling up to 16 tiles at once.

// Counts the digits of every pass, and clears the first pass's bank.
void sgb_count_digits(sgb_dispatch sort, uint group, SgbLane lane) {
    const SgbRun run = sgb_run_of(group, sort);
    for (uint at = 256u * run.first + sgb_invocation(lane); at < 256u * run.end; at += SGB_WORKGROUP_SIZE) {
        sgb_atomic_store(sgb_tile_word(at / 256u, 0u, at % 256u), 0u);
    }
    const uint passes = (sort.bits + 7u) / 8u;
    sgb_count_run(run, passes, sort, lane);
    for (uint bin = sgb_invocation(lane); bin < sgb_counted_bins; bin += SGB_WORKGROUP_SIZE) {
        const uint count = sgb_counted(bin);
        if (count > 0u) sgb_atomic_add(sgb_count_word(bin % sgb_counted_passes, bin / sgb_counted_passes), count);
    }
}

SgbPass sgb_start_counted_pass(sgb_dispatch sort, SgbLane lane) {
    uint counts[sgb_own_digits];
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        counts[i] = 0u;
        if (sgb_owns(i, lane)) counts[i] = sgb_atomic_load(sgb_count_word(sort.pass_index, sgb_own_digit(i, lane)));
    }
    return sgb_start_pass(counts, sort, lane);
}

// The look back starts between the steps, which hide its latency.
void sgb_stage_tile(inout SgbRanked ranked, out SgbLookback looks[sgb_own_digits], SgbKey keys[SGB_DEVICE_ROWS], uint tile,
                    sgb_dispatch sort, SgbLane lane) {
    sgb_start_looking(looks, tile, lane);
    sgb_place_keys(ranked, keys, sort, lane);
    sgb_poll(looks, sort.pass_index, lane);
    sgb_stage_keys(ranked, keys, tile, sort, lane);
    sgb_poll(looks, sort.pass_index, lane);
    sgb_check_staged(tile, sort, lane);
}

#if SGB_DEVICE == SGB_DEVICE_DIRECT

// Dispatch a workgroup for each tile.
void sgb_move_tiles(sgb_dispatch sort, uint tile, SgbLane lane) {
    SgbKey keys[SGB_DEVICE_ROWS];
    sgb_load_keys(keys, tile, sort, lane);
    const SgbPass started = sgb_start_counted_pass(sort, lane);
    SgbRanked ranked = sgb_rank_tile(keys, started, tile, sort, lane);
    sgb_publish_counts(ranked, tile, sort.pass_index, lane);
    sgb_start_bins(ranked, lane);
    const SgbValues values = sgb_values_of(tile, sort, lane);
    SgbLookback looks[sgb_own_digits];
    sgb_stage_tile(ranked, looks, keys, tile, sort, lane);
    sgb_find_offsets(looks, ranked, started, tile, sort, lane);
    sgb_store_tile(ranked, values, tile, sort, lane);
}

#else

SGB_GROUPSHARED uint sgb_ticket;

// Dispatch about as many workgroups as the device runs at once; any count from 1 is right. They stay resident, take
// tiles by ticket, and load the next while they write the one that they hold.
void sgb_move_tiles(sgb_dispatch sort, uint group, SgbLane lane) {
    if (sgb_is_leader(lane)) sgb_ticket = sgb_atomic_add(sort.pass_index, 1u);
    const SgbPass started = sgb_start_counted_pass(sort, lane);
    uint tile = SGB_READ_FIRST_LANE(sgb_ticket);
    SgbKey keys[SGB_DEVICE_ROWS];
    sgb_load_keys(keys, tile, sort, lane);
    SGB_ROLLED while (tile < sgb_count_tiles(sort.count)) {
        SgbRanked ranked = sgb_rank_tile(keys, started, tile, sort, lane);
        sgb_publish_counts(ranked, tile, sort.pass_index, lane);
        sgb_start_bins(ranked, lane);
        // The ticket is on its way while the keys are staged.
        uint ticket = 0u;
        if (sgb_is_leader(lane)) ticket = sgb_atomic_add(sort.pass_index, 1u);
        const SgbValues values = sgb_values_of(tile, sort, lane);
        SgbLookback looks[sgb_own_digits];
        sgb_stage_tile(ranked, looks, keys, tile, sort, lane);
        if (sgb_is_leader(lane)) sgb_ticket = ticket;
        sgb_find_offsets(looks, ranked, started, tile, sort, lane);

        // Loaded any earlier, the next keys would hold up the polls.
        const uint next = SGB_READ_FIRST_LANE(sgb_ticket);
        sgb_load_keys(keys, next, sort, lane);
        sgb_store_tile(ranked, values, tile, sort, lane);
        tile = next;
    }
}

#endif
