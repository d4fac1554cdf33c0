// Puts a ranked tile in order in the room, and checks that order. Call the steps in the order that they have here.

uint sgb_place(SgbRanked ranked, uint row) { return (ranked.places[row / 2u] >> (row % 2u * 16u)) & 0xffffu; }

// Gives each bin the place of its first key, which comes after those of lower digits, and of earlier blocks.
void sgb_start_bins(inout SgbRanked ranked, SgbLane lane) {
    sgb_scan_digits(ranked.counts, ranked.starts, lane);
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        if (sgb_owns(i, lane)) {
            uint starts = ranked.starts[i] + ((ranked.starts[i] + ranked.early[i]) << 16);
            SGB_UNROLL for (uint set = 0u; set < sgb_bin_sets; ++set) {
                const uint counts = sgb_room[256u * set + sgb_own_digit(i, lane)];
                sgb_room[256u * set + sgb_own_digit(i, lane)] = starts;
                starts += counts;
            }
        }
    }
    SGB_BARRIER();
}

// Turns ranks into places.
void sgb_place_keys(inout SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], sgb_dispatch sort, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const uint starts = sgb_room[sgb_bin_word(sgb_digit(keys[row], field), lane)];
        ranked.places[row / 2u] += ((starts >> sgb_bin_shift(lane)) & 0xffffu) << (row % 2u * 16u);
    }
    SGB_BARRIER();
}

#if SGB_RANK == SGB_RANK_ATOMICS

// Whether the keys themselves can show their order, which saves staging their positions. They can if nothing tells
// equal ones apart: a pass then need only leave them in order of the bits up to its digit. The last tile's filler
// must also stay last, which it does if a ballot ranks it.
bool sgb_shows_order(uint tile, sgb_dispatch sort, SgbLane lane) {
#if SGB_VALUES || SGB_KEY_WORDS == 2
    return false;
#elif defined(SGB_WGSL)
    return sort.bits == 32u && (sgb_is_whole(tile, sort.count) || (SGB_SUBGROUPS == sgb_subgroups && !sgb_misranks(tile)));
#else
    return sort.bits == 32u && (sgb_is_whole(tile, sort.count) || (lane.width == SGB_WIDTH && !sgb_misranks(tile)));
#endif
}

// What must never fall from one place of the room to the next. The room holds keys, or else digits above positions.
uint sgb_order_at(uint place, bool holds_keys, sgb_dispatch sort) {
#if SGB_KEY_WORDS == 1
    if (holds_keys) return (sgb_as_integer(sgb_room[place]) ^ sgb_flipped_bits(sort)) << (24u - 8u * sort.pass_index);
#endif
    return sgb_room[place];
}

// Each invocation looks at a stretch of the room. With an odd count of rows, lanes read from different banks.
void sgb_check_order(bool holds_keys, sgb_dispatch sort, SgbLane lane) {
    const uint first = sgb_invocation(lane) * SGB_DEVICE_ROWS;
    uint last = sgb_order_at(max(first, 1u) - 1u, holds_keys, sort);
    uint falls = 0u;
    SGB_UNROLL for (uint i = 0u; i < SGB_DEVICE_ROWS; ++i) {
        const uint next = sgb_order_at(first + i, holds_keys, sort);
        falls |= uint(last > next);
        last = next;
    }
    if (falls != 0u) sgb_raise(sgb_disorder_flag, 1u);
}

#endif

// Stores the keys in the room, in place of the bins. Keys that can't show their order have their positions checked first.
void sgb_stage_keys(SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], uint tile, sgb_dispatch sort, SgbLane lane) {
#if SGB_RANK == SGB_RANK_ATOMICS
    SGB_BRANCH if (!sgb_shows_order(tile, sort, lane)) {
        const SgbField field = sgb_field(sort, sort.pass_index);
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            sgb_room[sgb_place(ranked, row)] = (sgb_digit(keys[row], field) << 16) | sgb_position(row, lane);
        }
        SGB_BARRIER();
        sgb_check_order(false, sort, lane);
        SGB_BARRIER();
    }
#endif
    SGB_UNROLL for (uint i = 0u; i < SGB_DEVICE_ROWS; ++i) {
#if SGB_KEY_WORDS == 2
        sgb_room[sgb_place(ranked, i)] = keys[i].x;
        sgb_room[sgb_place(ranked, i) + sgb_tile_size] = keys[i].y;
#else
        sgb_room[sgb_place(ranked, i)] = keys[i];
#endif
    }
    SGB_BARRIER();
}

// The check of keys that do show their order. The first pass has no earlier order to keep.
void sgb_check_staged(uint tile, sgb_dispatch sort, SgbLane lane) {
#if SGB_RANK == SGB_RANK_ATOMICS
    if (sgb_shows_order(tile, sort, lane) && sort.pass_index > 0u) sgb_check_order(true, sort, lane);
#endif
}
