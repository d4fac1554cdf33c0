// A single pass for each digit, after Onesweep (Adinets and Merrill, 2022). Zero the start of the state. Then dispatch
// phase 0 of pass 0, with any count of workgroups, and phase 1 of each pass, with a barrier before each dispatch.

// Counts the digits of every pass, and clears the first pass's bank.
void sgb_count_digits(sgb_dispatch sort, uint group, SgbLane lane) {
    const SgbRun run = sgb_run_of(group, sort);
    for (uint at = 256u * run.first + sgb_invocation(lane); at < 256u * run.end; at += SGB_WORKGROUP_SIZE) {
        sgb_atomic_store(sgb_tile_word(at / 256u, 0u, at % 256u), 0u);
    }
    const uint passes = (sort.bits + 7u) / 8u;
    sgb_count_run(run, passes, sort, lane);
    for (uint bin = sgb_invocation(lane); bin < 256u * passes; bin += SGB_WORKGROUP_SIZE) {
        const uint count = sgb_counted(bin);
        if (count > 0u) sgb_atomic_add(sgb_count_word(0u, bin), count);
    }
}

// Where the buffer's first key with each digit goes. It clears the bins, and has a barrier in it.
void sgb_start_pass(out uint bases[sgb_own_digits], uint pass_index, SgbLane lane) {
    uint counts[sgb_own_digits];
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        counts[i] = 0u;
        if (sgb_owns(i, lane)) counts[i] = sgb_atomic_load(sgb_count_word(pass_index, sgb_own_digit(i, lane)));
    }
    sgb_clear_bins(lane);
    sgb_scan_digits(counts, bases, lane);
}

#if SGB_DEVICE == SGB_DEVICE_DIRECT

// Dispatch a workgroup for each tile.
void sgb_move_tiles(sgb_dispatch sort, uint tile, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    SgbKey keys[SGB_DEVICE_ROWS];
    sgb_load_keys(keys, tile, sort, lane);
    uint bases[sgb_own_digits];
    sgb_start_pass(bases, sort.pass_index, lane);
    SgbRanked ranked = sgb_rank_tile(keys, field, tile, lane);
    sgb_publish_counts(ranked, tile, sort.pass_index, lane);
    sgb_place_keys(ranked, keys, field, lane);
    sgb_stage_keys(ranked, keys, tile, sort, lane);
    const SgbValues values = sgb_values_of(tile, sort, lane);
    sgb_check_staged(tile, sort, lane);
    sgb_find_offsets(ranked, bases, tile, sort, lane);
    sgb_store_tile(ranked, values, tile, sort, lane);
}

#else

SGB_GROUPSHARED uint sgb_ticket;

// Dispatch about as many workgroups as the device runs at once; any count from 1 is right. They stay resident, take
// tiles by ticket, and load the next while they write the one that they hold.
void sgb_move_tiles(sgb_dispatch sort, uint group, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    const uint whole = sort.count / sgb_tile_size;
    if (sgb_is_leader(lane)) sgb_ticket = sgb_atomic_add(sort.pass_index, 1u);
    uint bases[sgb_own_digits];
    sgb_start_pass(bases, sort.pass_index, lane);
    uint tile = SGB_READ_FIRST_LANE(sgb_ticket);
    // The loads below need a whole tile. With less, this is the only workgroup.
    SGB_BRANCH if (whole == 0u) {
        SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
            if (sgb_owns(i, lane)) sgb_offsets[sgb_own_digit(i, lane)] = bases[i];
        }
        sgb_move_in_turns(0u, sort, lane);
        return;
    }

    SgbKey keys[SGB_DEVICE_ROWS];
    sgb_load_whole_keys(keys, min(tile, whole - 1u), lane);
    SGB_ROLLED while (tile < sgb_count_tiles(sort.count)) {
        SGB_BRANCH if (tile == whole) sgb_load_last_keys(keys, tile, sort, lane);
        SgbRanked ranked = sgb_rank_tile(keys, field, tile, lane);
        sgb_publish_counts(ranked, tile, sort.pass_index, lane);
        // The ticket is on its way while the keys are placed.
        uint ticket = 0u;
        if (sgb_is_leader(lane)) ticket = sgb_atomic_add(sort.pass_index, 1u);
        sgb_place_keys(ranked, keys, field, lane);
        if (sgb_is_leader(lane)) sgb_ticket = ticket;
        sgb_stage_keys(ranked, keys, tile, sort, lane);

        const uint next = SGB_READ_FIRST_LANE(sgb_ticket);
        const SgbValues values = sgb_values_of(tile, sort, lane);
        // With a branch around these loads, a compiler may wait for them where it ends.
        sgb_load_whole_keys(keys, min(next, whole - 1u), lane);
        sgb_check_staged(tile, sort, lane);
        sgb_find_offsets(ranked, bases, tile, sort, lane);
        sgb_store_tile(ranked, values, tile, sort, lane);
        sgb_clear_bins(lane);
        SGB_BARRIER();
        tile = next;
    }
}

#endif
