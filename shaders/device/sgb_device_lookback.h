// Gathers the totals of earlier tiles.

// How often an invocation asks again for the totals that it lacks before a tile.
uint sgb_patience() {
#ifdef SGB_PATIENCE
    return SGB_PATIENCE;
#else
    return 256u;
#endif
}

// A whole tile's total from the input, by one subgroup alone. It combines in the same order as the tile's own
// workgroup, so that floats round alike. Unrolled, it would set the whole kernel's register count.
SgbElement sgb_total_of_tile(uint tile, SgbLane lane) {
    const uint lanes = lane.last + 1u;
    SgbElement part = SGB_NOTHING;
    SGB_ROLLED for (uint subgroup = 0u; subgroup < lane.subgroups; ++subgroup) {
        const uint first = (tile * SGB_WORKGROUP_SIZE + subgroup * lane.width) * SGB_DEVICE_ROWS;
        const uint parts = min(lane.width, SGB_WORKGROUP_SIZE - subgroup * lane.width) * SGB_DEVICE_ROWS;
        SgbElement total = SGB_NOTHING;
        SGB_ROLLED for (uint at = lane.index; at < parts; at += lanes) {
            SgbValue row[SGB_ITEMS];
            sgb_read_part(row, first + at);
            total = sgb_combine(total, sgb_total_of_row(row));
        }
        const SgbElement more = sgb_combine(part, sgb_lanes_reduce(total, lane));
        part = SGB_SELECT(lane.index == subgroup % lanes, more, part);
    }
    return sgb_lanes_reduce(part, lane);
}

// Gives each lane that is missing the total of tile `first + lane.index` that total.
SgbElement sgb_fall_back(SgbElement total, bool is_missing, uint first, SgbLane lane) {
    SGB_ROLLED for (uint index = 0u; index <= lane.last; ++index) {
        if (SGB_READ_LANE(uint(is_missing), index) != 0u) {
            const SgbElement found = sgb_total_of_tile(first + index, lane);
            total = SGB_SELECT(lane.index == index, found, total);
        }
    }
    return total;
}

// This invocation's part of the total of the tiles from `first` up to `end`, which are whole. Vulkan doesn't promise
// that another workgroup ever gets on, so the wait is bounded, and a total that is still missing is worked out again.
SgbElement sgb_lookback_with_fallback(uint first, uint end, uint bank, SgbLane lane) {
    SgbElement part = SGB_NOTHING;
    uint patience = sgb_patience();
    // The whole workgroup goes round this loop together, so the lanes reconverge after their waits.
    for (uint start = first; start < end; start += SGB_WORKGROUP_SIZE) {
        const uint tile = start + sgb_invocation(lane);
        SgbElement total = SGB_NOTHING;
        bool is_missing = false;
        if (tile < end) is_missing = sgb_poll_total(tile, bank, total);
        for (; is_missing && patience > 0u; --patience) is_missing = sgb_poll_total(tile, bank, total);
        if (sgb_count_all(is_missing) != 0u) total = sgb_fall_back(total, is_missing, tile - lane.index, lane);
        part = sgb_combine(part, total);
    }
    return part;
}
