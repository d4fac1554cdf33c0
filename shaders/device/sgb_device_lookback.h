// Gathers the totals of earlier tiles. Vulkan doesn't promise that another workgroup ever gets on, so the wait is
// bounded. The workgroup then works out what is missing from the input, and publishes it for the tiles that follow.

// For each turn: one more than the last tile whose total some invocation lacks, or 0.
SGB_GROUPSHARED uint sgb_missing[2];

// For one invocation, a barrier ahead of the first lookback.
void sgb_start_lookback() {
    sgb_missing[0] = 0u;
    sgb_missing[1] = 0u;
}

void sgb_report_missing(uint turn, uint tile) {
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    atomicMax(sgb_missing[turn], tile + 1u);
#else
    InterlockedMax(sgb_missing[turn], tile + 1u);
#endif
}

// Shares the totals of the tiles from `first` up to `end`, which are whole. After a barrier, they are either
// all there or some are missing.
void sgb_lookback(uint turn, uint first, uint end, uint bank, SgbLane lane) {
    SgbTotal part = SGB_NO_TOTAL;
    uint patience = sgb_patience();
    // The whole workgroup goes round this loop together, so the lanes reconverge after their waits.
    for (uint start = first; start < end; start += SGB_WORKGROUP_SIZE) {
        const uint tile = sgb_taken(first, end, start, lane);
        SgbTotal total = SGB_NO_TOTAL;
        bool is_missing = false;
        if (tile < end) is_missing = sgb_poll_total(tile, bank, total);
        SGB_ROLLED for (; is_missing && patience > 0u; --patience) is_missing = sgb_poll_total(tile, bank, total);
        if (is_missing) sgb_report_missing(turn, tile);
        part = sgb_combine(part, total);
    }
    sgb_share_total(sgb_lookback_set + turn, part, lane);
}

bool sgb_is_any_missing(uint turn) { return SGB_UNIFORM(sgb_missing[turn]) != 0u; }

// A whole tile's total from the input. It combines in the same order as the tile's own workgroup, so that floats round
// alike. Unrolled, it would set the whole kernel's register count.
SgbTotal sgb_total_of_tile(uint tile, SgbLane lane) {
#if SGB_KEEPS_ORDER
    sgb_share_block(sgb_lookback_set, sgb_total_from_input(tile, lane), lane);
#else
    SgbTotal part = SGB_NO_TOTAL;
    SGB_ROLLED for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        SgbValue values[SGB_ITEMS];
        sgb_read_part(values, sgb_part(tile, row, lane));
        part = sgb_combine(part, sgb_total_of_row(values));
    }
    sgb_share_total(sgb_lookback_set, part, lane);
#endif
    SGB_BARRIER();
    return sgb_total_of_all(sgb_lookback_set, lane);
}

// The total of this invocation's tile, or nothing from `end` on. The nearest missing one is worked out first: other
// workgroups start with theirs, and have mostly published those by the next look.
SgbTotal sgb_total_with_fallback(uint tile, uint end, uint bank, SgbLane lane) {
    SgbTotal total = SGB_NO_TOTAL;
    bool is_missing = tile < end;
    SGB_ROLLED while (true) {
        SGB_BARRIER();
        if (sgb_is_leader(lane)) sgb_missing[0] = 0u;
        SGB_BARRIER();
        if (is_missing) is_missing = sgb_poll_total(tile, bank, total);
        if (is_missing) sgb_report_missing(0u, tile);
        SGB_BARRIER();
        const uint missing = SGB_UNIFORM(sgb_missing[0]);
        if (missing == 0u) break;
        const SgbTotal found = sgb_total_of_tile(missing - 1u, lane);
        if (tile == missing - 1u) {
            sgb_publish_total(tile, bank, found);
            total = found;
            is_missing = false;
        }
    }
    return total;
}

// Shares the same totals as a lookback in turn 0, with none missing, and ends with a barrier. Every invocation must
// call it.
void sgb_fall_back(uint first, uint end, uint bank, SgbLane lane) {
    SgbTotal part = SGB_NO_TOTAL;
#ifdef SGB_WGSL
    // Unless `start` is marked so, NVIDIA's compiler doubts that lanes stay together, and guards every shuffle of the scan.
#endif
    SGB_ROLLED for (uint start = first; SGB_UNIFORM(start) < end; start += SGB_WORKGROUP_SIZE) {
        part = sgb_combine(part, sgb_total_with_fallback(sgb_taken(first, end, start, lane), end, bank, lane));
    }
    sgb_share_total(sgb_lookback_set, part, lane);
    SGB_BARRIER();
}
