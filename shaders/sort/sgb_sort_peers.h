// A key's peers are the lanes whose keys have its digit. A driver drops the words of a ballot that it has no lanes in.

struct SgbPeers {
    uint below; // how many come before this lane
    uint last;  // the index of the last
};

// Those of these lanes that agree with this one.
SgbWords sgb_agreeing(SgbWords lanes, bool is_set) {
    return lanes & (SGB_BALLOT_OF(is_set) ^ SGB_SELECT(is_set, 0u, 0xffffffffu));
}

#if SGB_RANK == SGB_RANK_PARTITION && defined(__spirv__) && !defined(__SLANG__)
[[vk::ext_capability(5297)]] [[vk::ext_extension("SPV_NV_shader_subgroup_partitioned")]] [[vk::ext_instruction(5296)]]
uint4 sgb_op_partition(uint value);
#endif

SgbWords sgb_with_digit(SgbWords lanes, uint digit) {
#if defined(SGB_NO_SUBGROUPS)
    return lanes & sgb_lanes_with(digit, digit);
#elif SGB_RANK == SGB_RANK_PARTITION && defined(SGB_GLSL)
    return lanes & subgroupPartitionNV(digit);
#elif SGB_RANK == SGB_RANK_PARTITION && defined(__SLANG__)
    return lanes & spirv_asm {
        OpCapability GroupNonUniformPartitionedNV;
        OpExtension "SPV_NV_shader_subgroup_partitioned";
        OpGroupNonUniformPartitionNV $$uint4 result $digit
    };
#elif SGB_RANK == SGB_RANK_PARTITION && defined(__spirv__)
    return lanes & sgb_op_partition(digit);
#else
    SGB_UNROLL for (uint bit = 0u; bit < 8u; ++bit) lanes = sgb_agreeing(lanes, (digit & (1u << bit)) != 0u);
    return lanes;
#endif
}

SgbWords sgb_lanes_below(SgbLane lane) {
    SgbWords below;
    SGB_UNROLL for (uint i = 0u; i < 4u; ++i) {
        const uint part = SGB_SELECT(lane.index / 32u == i, (1u << (lane.index % 32u)) - 1u, 0u);
        below[i] = SGB_SELECT(lane.index / 32u > i, 0xffffffffu, part);
    }
    return below;
}

uint sgb_count_lanes(SgbWords lanes) {
    const SgbWords counts = SgbWords(SGB_COUNT_BITS(lanes));
    return counts.x + counts.y + counts.z + counts.w;
}

// Among these lanes. `below` is from sgb_lanes_below.
SgbPeers sgb_peers(SgbWords lanes, SgbWords below, uint digit) {
    const SgbWords alike = sgb_with_digit(lanes, digit);
    // A word with no lane gives -1.
    const SgbWords highest = SgbWords(SGB_HIGHEST_BIT(alike)) | SgbWords(0u, 32u, 64u, 96u);
    SgbPeers peers;
    peers.below = sgb_count_lanes(alike & below);
    peers.last = uint(max(max(int(highest.x), int(highest.y)), max(int(highest.z), int(highest.w))));
    return peers;
}
