// Gathers the totals of earlier tiles. Vulkan doesn't promise that another workgroup ever gets on,
// so the wait is bounded, and a total that is still missing is then worked out from the input.

uint sgb_patience() { return SGB_PATIENCE; }

// Gives each lane that is missing the total of tile `first + lane.index` that total.
SgbElement sgb_fall_back(SgbElement total, bool is_missing, uint first, SgbLane lane) {
    SGB_ROLLED for (uint index = 0u; index < uint(SGB_MOST_LANES); ++index) {
        if (sgb_word_at(uint(is_missing), index) != 0u) {
            SgbElement found = sgb_total_again(first + index, lane);
            total = SGB_SELECT(lane.index == index, found, total);
        }
    }
    return total;
}

// This invocation's part of the total of the tiles from `first` up to `end`, which are whole.
SgbElement sgb_look(uint first, uint end, uint bank, SgbLane lane) {
    SgbElement part = sgb_identity();
    uint patience = sgb_patience();
    // The whole workgroup goes round this loop together, so the lanes reconverge after their waits.
    for (uint start = first; start < end; start += uint(SGB_WORKGROUP_SIZE)) {
        const uint tile = start + sgb_invocation(lane);
        SgbElement total = sgb_identity();
        bool is_missing = false;
        if (tile < end) is_missing = sgb_poll(tile, bank, total);
        for (; is_missing && patience > 0u; --patience) is_missing = sgb_poll(tile, bank, total);
        if (sgb_count_reduce(is_missing) != 0u) total = sgb_fall_back(total, is_missing, tile - lane.index, lane);
        part = sgb_combine(part, total);
    }
    return part;
}
