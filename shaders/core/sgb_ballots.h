// Counts of the active lanes in which a bit is set, and searches among them.

uint sgb_count_all(bool bit) {
#ifdef SGB_GLSL
    return subgroupBallotBitCount(subgroupBallot(bit));
#else
    return WaveActiveCountBits(bit);
#endif
}

// In the lanes below this one.
uint sgb_count_below(bool bit) {
#ifdef SGB_GLSL
    return subgroupBallotExclusiveBitCount(subgroupBallot(bit));
#else
    return WavePrefixCountBits(bit);
#endif
}

#if defined(__spirv__) && !defined(__SLANG__)
[[vk::ext_capability(64)]] [[vk::ext_instruction(342)]]
uint sgb_op_ballot_bit_count(uint scope, [[vk::ext_literal]] uint operation, uint4 ballot);
#endif

// In the lanes up to and including this one.
uint sgb_count_through(bool bit) {
#if defined(SGB_GLSL)
    return subgroupBallotInclusiveBitCount(subgroupBallot(bit));
#elif defined(__SLANG__)
    const uint4 ballot = WaveActiveBallot(bit);
    return spirv_asm { OpGroupNonUniformBallotBitCount $$uint result Subgroup InclusiveScan $ballot };
#elif defined(__spirv__)
    return sgb_op_ballot_bit_count(3u, 1u, WaveActiveBallot(bit)); // 1 is InclusiveScan
#else
    return WavePrefixCountBits(bit) + uint(bit);
#endif
}

// The last lane of a ballot below `limit`, or -1.
int sgb_last_below(SgbWords lanes, uint limit) {
    int last = -1;
    SGB_UNROLL for (uint i = 0u; i < 4u; ++i) {
        const uint part = SGB_SELECT(limit / 32u == i, (1u << (limit % 32u)) - 1u, 0u);
        const uint word = lanes[i] & SGB_SELECT(limit / 32u > i, 0xffffffffu, part);
        const int highest = int(32u * i) + int(SGB_HIGHEST_BIT(word));
        last = SGB_SELECT(word != 0u, highest, last);
    }
    return last;
}

// The last lane of a ballot up to and including this one, or -1. One word holds the ballot of up to 32 lanes.
int sgb_last_through(SgbWords lanes, uint index) {
    const int in_one_word = int(SGB_HIGHEST_BIT(lanes.x & ((2u << (index % 32u)) - 1u)));
    const int in_any = sgb_last_below(lanes, index + 1u);
    return SGB_SELECT(sgb_most_lanes <= 32u, in_one_word, in_any);
}

// These two are 0 unless a ballot has any lane, or any below this one. A count of bits would be slower.
uint sgb_any(SgbWords lanes) { return lanes.x | lanes.y | lanes.z | lanes.w; }
uint sgb_any_below(SgbWords lanes, uint index) {
    const uint in_any = uint(sgb_last_below(lanes, index) + 1);
    return SGB_SELECT(sgb_most_lanes <= 32u, lanes.x & ((1u << (index % 32u)) - 1u), in_any);
}

// The first lane of a ballot from `start` on, or -1.
int sgb_first_from(SgbWords lanes, uint start) {
    int first = -1;
    SGB_UNROLL for (uint i = 0u; i < 4u; ++i) {
        const uint at = 3u - i;
        const uint part = SGB_SELECT(start / 32u == at, 0xffffffffu << (start % 32u), 0u);
        const uint word = lanes[at] & SGB_SELECT(start / 32u < at, 0xffffffffu, part);
        const int lowest = int(32u * at) + int(SGB_LOWEST_BIT(word));
        first = SGB_SELECT(SGB_SELECT(32u * at < sgb_most_lanes, word, 0u) != 0u, lowest, first);
    }
    return first;
}
