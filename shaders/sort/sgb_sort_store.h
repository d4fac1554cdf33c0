// Writes a tile to its places in the buffer.

// Ranks a tile by ballots, at any width, and writes each key as it goes. Subgroups take turns at one set of bins: the
// offsets, which must be where the tile's first key with each digit goes.
void sgb_move_in_turns(uint tile, sgb_dispatch sort, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    const SgbWords lanes = SGB_BALLOT_OF(true);
    const SgbWords below = sgb_lanes_below(lane);
    const uint end = min((tile + 1u) * sgb_tile_size, sort.count);
    SGB_ROLLED for (uint first = tile * sgb_tile_size; first < end; first += SGB_WORKGROUP_SIZE) {
        // Past the end, the last key is read again. Its copies come after it, and are never stored.
        const uint index = first + sgb_invocation(lane);
        const SgbKey key = sgb_read(min(index, end - 1u));
        const uint digit = sgb_digit(key, field);
        const SgbPeers peers = sgb_peers(lanes, below, digit);
        uint before = 0u;
        SGB_ROLLED for (uint turn = 0u; turn < SGB_SUBGROUPS; ++turn) {
            SGB_BARRIER();
            if (turn == lane.subgroup && lane.index == peers.last) before = sgb_add_to_offset(digit, peers.below + 1u);
        }
        const uint to = sgb_shuffle(before, peers.last) + peers.below;
        if (index < end && to < sort.count) {
            sgb_write(to, key);
#if SGB_VALUES
            uint value = index;
            if (sgb_reads_values(sort)) value = sgb_read_value(index);
            sgb_write_value(to, value);
#endif
        }
    }
}

SgbKey sgb_staged_key(uint place) {
#if SGB_KEY_WORDS == 2
    return SgbKey(sgb_room[place], sgb_room[place + sgb_tile_size]);
#else
    return sgb_room[place];
#endif
}

// A tile's values, if the sort has any.
struct SgbValues {
    uint rows[SGB_DEVICE_ROWS];
};

SgbValues sgb_values_of(uint tile, sgb_dispatch sort, SgbLane lane) {
    SgbValues values;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) values.rows[row] = 0u;
#if SGB_VALUES
    sgb_load_values(values.rows, tile, sort, lane);
#endif
    return values;
}

// Readies the room for another tile, once this one has been read from it. With that done before the last writes, a
// subgroup goes on from those to rank the next tile, and waits for no other.
void sgb_leave_room(SgbLane lane) {
#if SGB_DEVICE != SGB_DEVICE_DIRECT
    sgb_clear_bins(lane);
    SGB_BARRIER();
#endif
}

// Neighbours in the room mostly have one digit, and so are neighbours in the buffer too. Nothing is written from `end` on.
void sgb_store_staged(SgbRanked ranked, SgbValues values, uint end, sgb_dispatch sort, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    const uint own = sgb_invocation(lane);
    SgbKey keys[SGB_DEVICE_ROWS];
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) keys[row] = sgb_staged_key(row * SGB_WORKGROUP_SIZE + own);
#if SGB_VALUES
    uint targets[SGB_DEVICE_ROWS];
    SGB_UNROLL for (uint i = 0u; i < SGB_DEVICE_ROWS; ++i) {
        targets[i] = sgb_offsets[sgb_digit(keys[i], field)] + i * SGB_WORKGROUP_SIZE + own;
    }
    SGB_BARRIER();
    // The values are staged while the keys' writes drain.
    SGB_UNROLL for (uint j = 0u; j < SGB_DEVICE_ROWS; ++j) {
        if (targets[j] < end) sgb_write(targets[j], keys[j]);
        sgb_room[sgb_place(ranked, j)] = values.rows[j];
    }
    SGB_BARRIER();
    SGB_UNROLL for (uint k = 0u; k < SGB_DEVICE_ROWS; ++k) values.rows[k] = sgb_room[k * SGB_WORKGROUP_SIZE + own];
    sgb_leave_room(lane);
    SGB_UNROLL for (uint m = 0u; m < SGB_DEVICE_ROWS; ++m) {
        if (targets[m] < end) sgb_write_value(targets[m], values.rows[m]);
    }
#else
    sgb_leave_room(lane);
    SGB_UNROLL for (uint i = 0u; i < SGB_DEVICE_ROWS; ++i) {
        const uint target = sgb_offsets[sgb_digit(keys[i], field)] + i * SGB_WORKGROUP_SIZE + own;
        if (target < end) sgb_write(target, keys[i]);
    }
#endif
}

// A barrier must have followed the offsets. A tile that was ranked out of order writes nothing from the room, and is
// ranked again.
void sgb_store_tile(SgbRanked ranked, SgbValues values, uint tile, sgb_dispatch sort, SgbLane lane) {
    const bool is_in_order = SGB_UNIFORM(sgb_flags[sgb_disorder_flag]) == 0u;
    sgb_store_staged(ranked, values, SGB_SELECT(is_in_order, sort.count, 0u), sort, lane);
    SGB_BRANCH if (!is_in_order) {
        SGB_BARRIER();
        SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
            if (sgb_owns(i, lane)) sgb_offsets[sgb_own_digit(i, lane)] += ranked.starts[i];
        }
        sgb_move_in_turns(tile, sort, lane);
    }
}
