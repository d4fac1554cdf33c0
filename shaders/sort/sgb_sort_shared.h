// A sort's shared memory, and the scan over the 256 digits. src/library/sort.rs adds up its size.

// A block has a bin of 16 bits for each digit. The first half of the blocks have the low bits of a set of 256 words.
SGB_STATIC const uint sgb_bin_sets = (sgb_subgroups + 1u) / 2u;
SGB_STATIC const uint sgb_bin_words = 256u * sgb_bin_sets;
SGB_STATIC const uint sgb_tile_words = sgb_tile_size * SGB_KEY_WORDS;
SGB_STATIC const uint sgb_least_room = sgb_bin_words > 256u * sgb_most_passes ? sgb_bin_words : 256u * sgb_most_passes;
SGB_STATIC const uint sgb_room_words = sgb_tile_words > sgb_least_room ? sgb_tile_words : sgb_least_room;

// It holds first the bins, and then the tile in its new order.
SGB_GROUPSHARED uint sgb_room[sgb_room_words];
// For each digit: what takes a key from its place in the tile to its place in the buffer.
SGB_GROUPSHARED uint sgb_offsets[256];
// Those of the subgroups that have digits.
SGB_GROUPSHARED uint sgb_digit_totals[64];
// Any invocation may raise these. The first two are cleared for each tile.
SGB_GROUPSHARED uint sgb_flags[3];
SGB_STATIC const uint sgb_disorder_flag = 0u; // 1 if some keys with one digit are out of order
SGB_STATIC const uint sgb_missing_flag = 1u;  // one more than the last tile whose counts some invocation lacks
SGB_STATIC const uint sgb_common_flag = 2u;   // see sgb_start_pass

// Each returns what the word held.
uint sgb_add_to_room(uint at, uint amount) {
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    return atomicAdd(sgb_room[at], amount);
#else
    uint old;
    InterlockedAdd(sgb_room[at], amount, old);
    return old;
#endif
}
uint sgb_add_to_offset(uint digit, uint amount) {
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    return atomicAdd(sgb_offsets[digit], amount);
#else
    uint old;
    InterlockedAdd(sgb_offsets[digit], amount, old);
    return old;
#endif
}

void sgb_raise(uint flag, uint value) {
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    atomicMax(sgb_flags[flag], value);
#else
    InterlockedMax(sgb_flags[flag], value);
#endif
}

// The first invocations each look after so many consecutive digits.
SGB_STATIC const uint sgb_own_digits = (256u + SGB_WORKGROUP_SIZE - 1u) / SGB_WORKGROUP_SIZE;
uint sgb_own_digit(uint which, SgbLane lane) { return sgb_invocation(lane) * sgb_own_digits + which; }
bool sgb_owns(uint which, SgbLane lane) { return sgb_own_digit(which, lane) < 256u; }

// Gives each digit the count of the keys with a lower one. It has a barrier in it, and needs one before the next call.
void sgb_scan_digits(uint counts[sgb_own_digits], out uint lower[sgb_own_digits], SgbLane lane) {
    uint own = 0u;
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) own += counts[i];
    const uint subgroups = min(lane.subgroups, (256u + lane.width - 1u) / lane.width);
    uint before = 0u;
#ifdef SGB_NO_SUBGROUPS
    if (true) {
#else
    if (lane.subgroup < subgroups) {
#endif
        const uint through = sgb_lanes_inclusive(own, lane);
        if (lane.index == lane.last) sgb_digit_totals[lane.subgroup] = through;
        before = through - own;
    }
    SGB_BARRIER();
    if (lane.subgroup < subgroups) {
#ifdef SGB_WGSL
        [peel(7)]
#endif
        for (uint other = 0u; other + 1u < subgroups; ++other) {
            before += SGB_SELECT(other < lane.subgroup, sgb_digit_totals[other], 0u);
        }
    }
    SGB_UNROLL for (uint j = 0u; j < sgb_own_digits; ++j) {
        lower[j] = before;
        before += counts[j];
    }
}
