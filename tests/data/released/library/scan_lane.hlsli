// Where an invocation stands in a scan, and how it reads values from other lanes.
#ifndef SCAN_LANE_HLSLI
#define SCAN_LANE_HLSLI

#include "scan_repeat.hlsli"
#ifdef __hlsl_dx_compiler
#include "scan_dxc.hlsli"
#else
#include "scan_shaderc.hlsli"
#endif

#ifndef scan_word_up
#define scan_word_up(word, distance, index) WaveReadLaneAt(word, ((index) - (distance)) & (SUBGROUP_SIZE - 1))
#endif
#ifndef scan_converge
#define scan_converge()
#endif

// Make one at the top of the shader, and pass it to every scan.
struct ScanLane {
    uint index; // within the subgroup
    uint one;   // 1, from somewhere that the compiler can't see
    // For workgroup scans only:
    uint subgroup;   // within the workgroup
    uint bank;       // where the half of shared memory that the next scan uses starts
    bool first_scan; // shared memory is still to be set up
};

// `index` is WaveGetLaneIndex(), which shaderc allows in one function only. Take `one` from
// a push constant: given a literal, the compiler turns the masks back into selects.
ScanLane scan_lane(uint index, uint one, uint subgroup) {
    ScanLane lane;
    lane.index = index;
    lane.one = one;
    lane.subgroup = subgroup;
    lane.bank = 0;
    lane.first_scan = true;
    return lane;
}

// Gives each subgroup of a workgroup its own index, from 0. Call it once, from every
// invocation. Vulkan promises no relation between SV_GroupIndex and subgroups, so without
// the SubgroupId built-in each subgroup draws a ticket.
#ifdef SCAN_SUBGROUP_ID
uint scan_subgroup_index(uint group_index, uint lane_index) { return SCAN_SUBGROUP_ID; }
#else
groupshared uint scan_tickets;
uint scan_subgroup_index(uint group_index, uint lane_index) {
    if (group_index == 0) scan_tickets = 0;
    GroupMemoryBarrierWithGroupSync();
    uint ticket = 0;
    if (lane_index == 0) InterlockedAdd(scan_tickets, 1u, ticket);
    GroupMemoryBarrierWithGroupSync(); // the lanes have reconverged after this
    return WaveReadLaneAt(ticket, 0);
}
#endif

// Shuffles move 32-bit words, so 64-bit elements need no extended subgroup types.
#if SCAN_TYPE == SCAN_U64
#define SCAN_BY_WORDS(value, shuffle) \
    uint word = uint(value >> 32); \
    Element high = scan_element(shuffle); \
    word = uint(value); \
    return (high << 32) | scan_element(shuffle)
#else
#define SCAN_BY_WORDS(value, shuffle) \
    uint word = asuint(value); \
    return SCAN_BY_TYPE(shuffle, asint(shuffle), asfloat(shuffle))
#endif

// The value of the lane `distance` below. The first `distance` lanes get an undefined one.
Element scan_shuffle_up(Element value, uint distance, uint index) {
    scan_converge();
    SCAN_BY_WORDS(value, scan_word_up(word, distance, index));
}

Element scan_shuffle_xor(Element value, uint mask, uint index) {
    scan_converge();
    SCAN_BY_WORDS(value, scan_word_xor(word, mask, index));
}

Element scan_shuffle(Element value, uint source) {
    scan_converge();
    SCAN_BY_WORDS(value, WaveReadLaneAt(word, source));
}

#endif
