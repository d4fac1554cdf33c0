// Puts a tile in order of one digit, in the room.

// What an invocation knows of a tile.
struct SgbRanked {
    uint places[(SGB_DEVICE_ROWS + 1) / 2]; // of its keys in the tile's new order, in 16 bits each
    uint counts[sgb_own_digits];            // the tile's keys that have each of its digits
    uint starts[sgb_own_digits];            // and the place of the first
};

uint sgb_place(SgbRanked ranked, uint row) { return (ranked.places[row / 2u] >> (row % 2u * 16u)) & 0xffffu; }

// An invocation clears only words that it alone has read from the last tile. A barrier must follow.
void sgb_clear_bins(SgbLane lane) {
    SGB_UNROLL for (uint i = 0u; i < 256u / SGB_WIDTH; ++i) sgb_room[i * SGB_WORKGROUP_SIZE + sgb_invocation(lane)] = 0u;
}

// For tests: where it is true, each block's first row is ranked last, which the check must notice.
bool sgb_misranks(uint sgb_tile) {
#ifdef SGB_MISRANKS
    return SGB_MISRANKS(sgb_tile);
#else
    return false;
#endif
}

// sgb_rank_keys counts each block's digits in its bins. A key's rank is how many were in its bin before it.

#if SGB_RANK == SGB_RANK_ATOMICS

// Nothing promises that lanes get their turns in order, or even rows. sgb_stage_keys checks that they did.
void sgb_rank_keys(inout SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], SgbField field, uint tile, SgbLane lane) {
    const uint bins = 256u * sgb_block(lane);
    const bool is_late = sgb_misranks(tile);
    if (!is_late) ranked.places[0] = sgb_add_to_room(bins + sgb_digit(keys[0], field), 1u);
    SGB_UNROLL for (uint row = 1u; row < SGB_DEVICE_ROWS; ++row) {
        ranked.places[row / 2u] += sgb_add_to_room(bins + sgb_digit(keys[row], field), 1u) << (row % 2u * 16u);
    }
    if (is_late) ranked.places[0] += sgb_add_to_room(bins + sgb_digit(keys[0], field), 1u);
}

#else

#if defined(__spirv__) && !defined(__SLANG__)
[[vk::ext_instruction(224)]] void sgb_op_barrier(uint scope, uint memory_scope, uint semantics);
#endif

// Puts a subgroup's accesses to shared memory in order.
void sgb_subgroup_barrier() {
#if defined(SGB_GLSL)
    subgroupBarrier();
#elif defined(__SLANG__)
    spirv_asm { OpControlBarrier Subgroup Subgroup AcquireRelease|WorkgroupMemory };
#elif defined(__spirv__)
    sgb_op_barrier(3u, 3u, 0x108u);
#else
    GroupMemoryBarrier(); // HLSL has none, but a shuffle comes just before
#endif
}

// The last of a key's peers adds them all to their bin.
void sgb_rank_keys(inout SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], SgbField field, uint tile, SgbLane lane) {
    const SgbWords below = sgb_lanes_below(lane);
    // A wider subgroup has several blocks.
    SgbWords block = SGB_BALLOT_OF(true);
#if SGB_STEPS < 7
    SGB_UNROLL for (uint i = SGB_STEPS; i < 7u; ++i) block = sgb_agreeing(block, (lane.index & (1u << i)) != 0u);
#endif
    const uint bins = 256u * sgb_block(lane);
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const uint digit = sgb_digit(keys[row], field);
        const SgbPeers peers = sgb_peers(block, below, digit);
        uint before = 0u;
        if (lane.index == peers.last) before = sgb_add_to_room(bins + digit, peers.below + 1u);
        ranked.places[row / 2u] += (sgb_shuffle(before, peers.last) + peers.below) << (row % 2u * 16u);
        sgb_subgroup_barrier();
    }
}

#endif

// The bins must be clear.
SgbRanked sgb_rank_tile(SgbKey keys[SGB_DEVICE_ROWS], SgbField field, uint tile, SgbLane lane) {
    SgbRanked ranked;
    SGB_UNROLL for (uint i = 0u; i < (SGB_DEVICE_ROWS + 1) / 2; ++i) ranked.places[i] = 0u;
    sgb_rank_keys(ranked, keys, field, tile, lane);
    if (sgb_is_leader(lane)) {
#if SGB_RANK == SGB_RANK_ATOMICS
        sgb_flags[sgb_disorder_flag] = 0u;
#else
        sgb_flags[sgb_disorder_flag] = uint(lane.width < SGB_WIDTH); // narrower subgroups share bins, in no order
#endif
        sgb_flags[sgb_missing_flag] = 0u;
    }
    SGB_BARRIER();
    SGB_UNROLL for (uint j = 0u; j < sgb_own_digits; ++j) {
        ranked.counts[j] = 0u;
        ranked.starts[j] = 0u;
        if (sgb_owns(j, lane)) {
            SGB_UNROLL for (uint block = 0u; block < sgb_subgroups; ++block) {
                ranked.counts[j] += sgb_room[256u * block + sgb_own_digit(j, lane)];
            }
        }
    }
    return ranked;
}

// Turns ranks into places: a bin's keys come after those of lower digits, and of earlier blocks.
void sgb_place_keys(inout SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], SgbField field, SgbLane lane) {
    sgb_scan_digits(ranked.counts, ranked.starts, lane);
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        if (sgb_owns(i, lane)) {
            uint start = ranked.starts[i];
            SGB_UNROLL for (uint block = 0u; block < sgb_subgroups; ++block) {
                const uint count = sgb_room[256u * block + sgb_own_digit(i, lane)];
                sgb_room[256u * block + sgb_own_digit(i, lane)] = start;
                start += count;
            }
        }
    }
    SGB_BARRIER();
    const uint bins = 256u * sgb_block(lane);
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        ranked.places[row / 2u] += sgb_room[bins + sgb_digit(keys[row], field)] << (row % 2u * 16u);
    }
}

#if SGB_RANK == SGB_RANK_ATOMICS

// Whether the keys themselves can show their order, which saves staging their positions. They can if nothing tells
// equal ones apart: a pass then need only leave them in order of the bits up to its digit.
bool sgb_shows_order(uint tile, sgb_dispatch sort) {
#if SGB_VALUES || SGB_KEY_WORDS == 2
    return false;
#else
    return sort.bits == 32u && sgb_is_whole(tile, sort.count);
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
    SGB_BARRIER();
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

void sgb_check_positions(SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], sgb_dispatch sort, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        sgb_room[sgb_place(ranked, row)] = (sgb_digit(keys[row], field) << 16) | sgb_position(row, lane);
    }
    sgb_check_order(false, sort, lane);
    SGB_BARRIER();
}

#endif

// Stores the keys in the room, in place of the bins.
void sgb_stage_keys(SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], uint tile, sgb_dispatch sort, SgbLane lane) {
    SGB_BARRIER();
#if SGB_RANK == SGB_RANK_ATOMICS
    if (!sgb_shows_order(tile, sort)) sgb_check_positions(ranked, keys, sort, lane);
#endif
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
#if SGB_KEY_WORDS == 2
        sgb_room[sgb_place(ranked, row)] = keys[row].x;
        sgb_room[sgb_place(ranked, row) + sgb_tile_size] = keys[row].y;
#else
        sgb_room[sgb_place(ranked, row)] = keys[row];
#endif
    }
}

// The rest of the check, for once the next loads are on their way. The first pass has no earlier order to keep.
void sgb_check_staged(uint tile, sgb_dispatch sort, SgbLane lane) {
#if SGB_RANK == SGB_RANK_ATOMICS
    if (sgb_shows_order(tile, sort) && sort.pass_index > 0u) sgb_check_order(true, sort, lane);
#endif
}
