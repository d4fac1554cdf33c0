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
        SGB_ROLLED for (uint turn = 0u; turn < lane.subgroups; ++turn) {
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

// Neighbours in the room mostly have one digit, and so are neighbours in the buffer too.
void sgb_store_staged(SgbRanked ranked, SgbValues values, sgb_dispatch sort, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    uint targets[SGB_DEVICE_ROWS];
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const uint place = row * SGB_WORKGROUP_SIZE + sgb_invocation(lane);
        const SgbKey key = sgb_staged_key(place);
        targets[row] = sgb_offsets[sgb_digit(key, field)] + place;
        if (targets[row] < sort.count) sgb_write(targets[row], key);
    }
#if SGB_VALUES
    SGB_BARRIER();
    SGB_UNROLL for (uint i = 0u; i < SGB_DEVICE_ROWS; ++i) sgb_room[sgb_place(ranked, i)] = values.rows[i];
    SGB_BARRIER();
    SGB_UNROLL for (uint j = 0u; j < SGB_DEVICE_ROWS; ++j) {
        const uint value = sgb_room[j * SGB_WORKGROUP_SIZE + sgb_invocation(lane)];
        if (targets[j] < sort.count) sgb_write_value(targets[j], value);
    }
#endif
}

// A barrier must have followed the offsets. A tile that was ranked out of order is ranked again.
void sgb_store_tile(SgbRanked ranked, SgbValues values, uint tile, sgb_dispatch sort, SgbLane lane) {
    SGB_BRANCH if (sgb_flags[sgb_disorder_flag] == 0u) {
        sgb_store_staged(ranked, values, sort, lane);
    } else {
        SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
            if (sgb_owns(i, lane)) sgb_offsets[sgb_own_digit(i, lane)] += ranked.starts[i];
        }
        sgb_move_in_turns(tile, sort, lane);
    }
}
