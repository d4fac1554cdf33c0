// Counts each block's digits in its bins. A key's rank is how many were in its bin before it.

// What an invocation knows of a tile.
struct SgbRanked {
    uint places[(SGB_DEVICE_ROWS + 1) / 2]; // its keys' ranks, and then their places in the tile, in 16 bits each
    uint counts[sgb_own_digits];            // the tile's keys that have each of its digits
    uint early[sgb_own_digits];             // those of them in the first half of the blocks
    uint starts[sgb_own_digits];            // and the place of the first
};

uint sgb_bin_word(uint digit, SgbLane lane) { return 256u * (sgb_block(lane) % sgb_bin_sets) + digit; }
uint sgb_bin_shift(SgbLane lane) { return sgb_block(lane) / sgb_bin_sets * 16u; }

// Returns what the bin held.
uint sgb_add_to_bin(uint digit, uint amount, SgbLane lane) {
    return (sgb_add_to_room(sgb_bin_word(digit, lane), amount << sgb_bin_shift(lane)) >> sgb_bin_shift(lane)) & 0xffffu;
}

// An invocation clears only words that it alone has read from the last tile. A barrier must follow.
void sgb_clear_bins(SgbLane lane) {
    SGB_UNROLL for (uint first = 0u; first < sgb_bin_words; first += SGB_WORKGROUP_SIZE) {
        if (first + sgb_invocation(lane) < sgb_bin_words) sgb_room[first + sgb_invocation(lane)] = 0u;
    }
}

// What holds for a whole pass.
struct SgbPass {
    uint bases[sgb_own_digits]; // where the buffer's first key with each digit goes
    uint common_digit;          // one that many keys have, or else sgb_no_digit
};
SGB_STATIC const uint sgb_no_digit = 256u;

// From the whole buffer's counts. It clears the bins, and has barriers in it.
SgbPass sgb_start_pass(uint counts[sgb_own_digits], sgb_dispatch sort, SgbLane lane) {
    sgb_clear_bins(lane);
    if (sgb_is_leader(lane)) sgb_flags[sgb_common_flag] = 0u;
    SGB_BARRIER();
    // A common digit has an eighth of the keys, besides the last tile's filler. The flag is its count, with the digit
    // in place of the low byte.
    const uint many = sort.count / 8u + sgb_count_tiles(sort.count) * sgb_tile_size - sort.count;
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        if (counts[i] > many) sgb_raise(sgb_common_flag, (counts[i] & ~0xffu) | sgb_own_digit(i, lane));
    }
    SgbPass started;
    sgb_scan_digits(counts, started.bases, lane);
    const uint flag = SGB_READ_FIRST_LANE(sgb_flags[sgb_common_flag]);
    started.common_digit = SGB_SELECT(flag == 0u, sgb_no_digit, flag % 256u);
    return started;
}

#if SGB_RANK == SGB_RANK_ATOMICS

// For tests: where it is true, each block's first row is ranked last, which the check must notice.
bool sgb_misranks(uint sgb_tile) {
#ifdef SGB_MISRANKS
    return SGB_MISRANKS(sgb_tile);
#else
    return false;
#endif
}

// Nothing promises that lanes get their turns in order, or even rows. sgb_sort_stage.h checks that they did.
// Lanes with one digit wait for each other, so a digit that many keys have is ranked by a ballot.
void sgb_rank_keys(inout SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], uint common_digit, uint tile, sgb_dispatch sort,
                   SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    const bool is_late = sgb_misranks(tile);
    // In the last tile, that is the filler's.
    const uint voted = SGB_SELECT(sgb_is_whole(tile, sort.count), common_digit, field.mask);
    SGB_BRANCH if (voted == sgb_no_digit || lane.width != SGB_WIDTH || is_late) {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            if (row > 0u || !is_late) {
                ranked.places[row / 2u] += sgb_add_to_bin(sgb_digit(keys[row], field), 1u, lane) << (row % 2u * 16u);
            }
        }
        if (is_late) ranked.places[0] += sgb_add_to_bin(sgb_digit(keys[0], field), 1u, lane);
    } else {
        const SgbWords below = sgb_lanes_below(lane);
        uint votes = 0u;
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            const uint digit = sgb_digit(keys[row], field);
            const SgbWords voters = SGB_BALLOT_OF(digit == voted);
            uint rank = votes + sgb_count_lanes(voters & below);
            votes += sgb_count_lanes(voters);
            if (digit != voted) rank = sgb_add_to_bin(digit, 1u, lane);
            ranked.places[row / 2u] += rank << (row % 2u * 16u);
        }
        if (lane.index == 0u) sgb_add_to_bin(voted, votes, lane);
    }
}

#else

#if defined(__spirv__) && !defined(__SLANG__)
[[vk::ext_instruction(224)]] void sgb_op_barrier(uint scope, uint memory_scope, uint semantics);
#endif

// Puts a subgroup's accesses to shared memory in order.
void sgb_subgroup_barrier() {
#if defined(SGB_GLSL)
    subgroupBarrier();
#elif defined(SGB_WGSL)
    SGB_BARRIER(); // WGSL has none for a subgroup alone
#elif defined(__SLANG__)
    spirv_asm { OpControlBarrier Subgroup Subgroup AcquireRelease|WorkgroupMemory };
#elif defined(__spirv__)
    sgb_op_barrier(3u, 3u, 0x108u);
#else
    GroupMemoryBarrier(); // HLSL has none, but a shuffle comes just before
#endif
}

// The last of a key's peers adds them all to their bin.
void sgb_rank_keys(inout SgbRanked ranked, SgbKey keys[SGB_DEVICE_ROWS], uint common_digit, uint tile, sgb_dispatch sort,
                   SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    const SgbWords below = sgb_lanes_below(lane);
    // A wider subgroup has several blocks.
    SgbWords block = SGB_BALLOT_OF(true);
#if SGB_STEPS < 7 && !defined(SGB_NO_SUBGROUPS)
    SGB_UNROLL for (uint i = SGB_STEPS; i < 7u; ++i) block = sgb_agreeing(block, (lane.index & (1u << i)) != 0u);
#endif
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const uint digit = sgb_digit(keys[row], field);
        const SgbPeers peers = sgb_peers(block, below, digit);
        uint before = 0u;
        if (lane.index == peers.last) before = sgb_add_to_bin(digit, peers.below + 1u, lane);
        ranked.places[row / 2u] += (sgb_shuffle(before, peers.last) + peers.below) << (row % 2u * 16u);
        sgb_subgroup_barrier();
    }
}

#endif

// The bins must be clear.
SgbRanked sgb_rank_tile(SgbKey keys[SGB_DEVICE_ROWS], SgbPass started, uint tile, sgb_dispatch sort, SgbLane lane) {
    SgbRanked ranked;
    SGB_UNROLL for (uint i = 0u; i < (SGB_DEVICE_ROWS + 1) / 2; ++i) ranked.places[i] = 0u;
    sgb_rank_keys(ranked, keys, started.common_digit, tile, sort, lane);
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
        uint halves = 0u;
        if (sgb_owns(j, lane)) {
            SGB_UNROLL for (uint set = 0u; set < sgb_bin_sets; ++set) {
                halves += sgb_room[256u * set + sgb_own_digit(j, lane)];
            }
        }
        ranked.early[j] = halves & 0xffffu;
        ranked.counts[j] = ranked.early[j] + (halves >> 16);
        ranked.starts[j] = 0u;
    }
    return ranked;
}
