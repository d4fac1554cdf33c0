// How an element is read from another lane. DXC reaches what HLSL lacks through inline SPIR-V, where 3 is the scope
// of a subgroup.

#if defined(SGB_GLSL)
// Define SGB_CONVERGE as 1 for a subgroup barrier before each shuffle.
void sgb_converge() {
#if SGB_CONVERGE
    subgroupBarrier();
#endif
}
#elif defined(__SLANG__)
// Define SGB_CONVERGE as 1 for a subgroup barrier before each shuffle.
void sgb_converge() {
#if SGB_CONVERGE
    spirv_asm { OpControlBarrier Subgroup Subgroup None };
#endif
}
#elif defined(SGB_WGSL)
void sgb_converge() {}
#elif SGB_CONVERGE && defined(__spirv__)
[[vk::ext_instruction(224)]] void sgb_op_control_barrier(uint scope, uint memory_scope, uint semantics);
void sgb_converge() { sgb_op_control_barrier(3u, 3u, 0u); }
#else
void sgb_converge() {} // define SGB_CONVERGE as 1 for a subgroup barrier before each shuffle
#endif
#if SGB_TYPE == SGB_STRUCT || defined(SGB_NO_SUBGROUPS)
SgbElement sgb_shuffle(SgbElement value, uint source) {
    uint words[SGB_ELEMENT_WORDS];
    sgb_pack(value, words);
    sgb_converge();
    SGB_UNROLL for (uint i = 0u; i < SGB_ELEMENT_WORDS; ++i) words[i] = SGB_READ_LANE(words[i], source);
    return sgb_unpack(words);
}
#elif defined(SGB_WGSL)
SgbPiece sgb_shuffle(SgbPiece value, uint source) { return subgroupShuffle(value, source); }
#else
SgbPiece sgb_shuffle(SgbPiece value, uint source) { sgb_converge(); return SGB_READ_LANE(value, source); }
#endif
#if SGB_IS_16_BIT && !defined(SGB_NO_SUBGROUPS)
SgbElement sgb_shuffle(SgbElement value, uint source) { return SGB_FROM_BITS(sgb_shuffle(SGB_TO_BITS(value), source)); }
#elif SGB_TYPE == SGB_U64
SgbElement sgb_shuffle(SgbElement value, uint source) {
    return sgb_join_words(sgb_shuffle(uint(value >> 32), source), sgb_shuffle(uint(value), source));
}
#endif

#if SGB_ACTIVE == SGB_ACTIVE_ALL && (SGB_OP == SGB_CUSTOM || defined(SGB_NO_SUBGROUPS))

#if SGB_OP == SGB_CUSTOM
// Your operator may branch on a value or index with it, so it never gets an undefined one.
#endif
// The first `distance` lanes get the value of lane 0, and throw it away.
SgbElement sgb_shuffle_up(SgbElement value, uint distance, SgbLane lane) {
    return sgb_shuffle(value, lane.index - min(lane.index, distance));
}

SgbElement sgb_shuffle_xor(SgbElement value, uint mask, SgbLane lane) { return sgb_shuffle(value, lane.index ^ mask); }

#elif SGB_ACTIVE == SGB_ACTIVE_ALL

#if SGB_SHUFFLE_UP && defined(__spirv__) && !defined(__SLANG__)
[[vk::ext_capability(66)]] [[vk::ext_instruction(347)]] SgbPiece sgb_op_shuffle_up(uint scope, SgbPiece value, uint by);
#endif
// The value of the lane `distance` below. The first `distance` lanes must throw theirs away.
SgbPiece sgb_shuffle_up(SgbPiece value, uint distance, SgbLane lane) {
    sgb_converge();
#if SGB_SHUFFLE_UP && defined(SGB_WORKGROUP_SIZE)
    distance = min(distance, lane.width); // some versions of lavapipe crash on a constant one before a barrier
#endif
#if SGB_SHUFFLE_UP && (defined(SGB_GLSL) || defined(SGB_WGSL))
    return subgroupShuffleUp(value, distance);
#elif SGB_SHUFFLE_UP && defined(__SLANG__)
    return spirv_asm {
        OpCapability GroupNonUniformShuffleRelative;
        OpGroupNonUniformShuffleUp $$SgbPiece result Subgroup $value $distance
    };
#elif SGB_SHUFFLE_UP && defined(__spirv__)
    return sgb_op_shuffle_up(3u, value, distance);
#elif defined(SGB_WGSL)
    return sgb_shuffle(value, (lane.index - distance) & (sgb_most_lanes - 1u));
#else
    return SGB_READ_LANE(value, (lane.index - distance) & (sgb_most_lanes - 1u));
#endif
}

#if defined(__spirv__) && !defined(__SLANG__)
[[vk::ext_capability(65)]] [[vk::ext_instruction(346)]] SgbPiece sgb_op_shuffle_xor(uint scope, SgbPiece value, uint by);
#endif
SgbPiece sgb_shuffle_xor(SgbPiece value, uint mask, SgbLane lane) {
    sgb_converge();
#if defined(SGB_GLSL) || defined(SGB_WGSL)
    return subgroupShuffleXor(value, mask);
#elif defined(__SLANG__)
    return spirv_asm {
        OpCapability GroupNonUniformShuffle;
        OpGroupNonUniformShuffleXor $$SgbPiece result Subgroup $value $mask
    };
#elif defined(__spirv__)
    return sgb_op_shuffle_xor(3u, value, mask);
#else
    return SGB_READ_LANE(value, lane.index ^ mask);
#endif
}

#if !SGB_IS_PIECE
SgbElement sgb_shuffle_up(SgbElement value, uint distance, SgbLane lane) {
#if SGB_IS_WORD
    return SGB_FROM_BITS(sgb_shuffle_up(SGB_TO_BITS(value), distance, lane));
#else
    return sgb_join_words(sgb_shuffle_up(uint(value >> 32), distance, lane), sgb_shuffle_up(uint(value), distance, lane));
#endif
}

SgbElement sgb_shuffle_xor(SgbElement value, uint mask, SgbLane lane) {
#if SGB_IS_WORD
    return SGB_FROM_BITS(sgb_shuffle_xor(SGB_TO_BITS(value), mask, lane));
#else
    return sgb_join_words(sgb_shuffle_xor(uint(value >> 32), mask, lane), sgb_shuffle_xor(uint(value), mask, lane));
#endif
}
#endif

#endif

#if SGB_ACTIVE == SGB_ACTIVE_ALL
// One butterfly step: both lanes of a pair end with the pair's total.
SgbElement sgb_exchange(SgbElement value, uint mask, SgbLane lane) {
#if SGB_IN_ORDER
    const SgbElement other = sgb_shuffle_xor(value, mask, lane);
    const bool is_first = (lane.index & mask) == 0u;
    return sgb_combine(SGB_CHOOSE(is_first, value, other), SGB_CHOOSE(is_first, other, value));
#else
    return sgb_combine(value, sgb_shuffle_xor(value, mask, lane));
#endif
}
#endif
