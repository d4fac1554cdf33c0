// Counts of the active lanes in which a bit is set.

uint sgb_count_all(bool bit) {
#if defined(SGB_GLSL)
    return subgroupBallotBitCount(subgroupBallot(bit));
#elif defined(SGB_WGSL)
    return sgb_count_up_to(sgb_ballot(bit), 128u);
#else
    return WaveActiveCountBits(bit);
#endif
}

// In the lanes below this one.
uint sgb_count_below(bool bit) {
#if defined(SGB_GLSL)
    return subgroupBallotExclusiveBitCount(subgroupBallot(bit));
#elif defined(SGB_WGSL)
    return sgb_count_up_to(sgb_ballot(bit), sgb_own_lane);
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
#elif defined(SGB_WGSL)
    return sgb_count_up_to(sgb_ballot(bit), sgb_own_lane + 1u);
#elif defined(__SLANG__)
    const uint4 ballot = WaveActiveBallot(bit);
    return spirv_asm { OpGroupNonUniformBallotBitCount $$uint result Subgroup InclusiveScan $ballot };
#elif defined(__spirv__)
    return sgb_op_ballot_bit_count(3u, 1u, WaveActiveBallot(bit)); // 1 is InclusiveScan
#else
    return WavePrefixCountBits(bit) + uint(bit);
#endif
}
