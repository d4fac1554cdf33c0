// Where an invocation stands. Every scan of a shader shares this part, so an export holds it whole.

#ifndef SGB_LANE_H
#define SGB_LANE_H

#ifdef SGB_GLSL
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_control_flow_attributes : require
#endif

// A choice with no branch, so that lanes never part.
#if defined(SGB_GLSL)
#define SGB_SELECT(condition, a, b) mix(b, a, condition)
#elif defined(__SLANG__)
#define SGB_SELECT(condition, a, b) select(condition, a, b)
#elif __HLSL_VERSION >= 2021
#define SGB_SELECT(condition, a, b) select(condition, a, b)
#else
#define SGB_SELECT(condition, a, b) ((condition) ? (a) : (b))
#endif

// The width that the driver reports. Its compiler folds tests of it, but it may run fewer lanes.
#if defined(SGB_GLSL)
#define sgb_most_lanes gl_SubgroupSize
#elif defined(__SLANG__)
#define sgb_most_lanes WaveGetLaneCount()
#else
static const uint sgb_most_lanes = WaveGetLaneCount();
#endif

// Where an invocation stands. Make one at the top of the shader, and pass it to every scan.
struct SgbLane {
    uint index, last;         // of this lane, and of the last one in its subgroup
    uint one;                 // 1, from a push constant; a literal is right too, but slower
    uint subgroup, subgroups; // its subgroup's index, and how many the workgroup has
    uint width;               // the lanes of each subgroup, but for a last one that is partly filled
};

SgbLane sgb_lane(uint index, uint one) {
#if defined(SGB_LANE_COUNT)
    const uint lanes = SGB_LANE_COUNT; // from a host that has counted them
#elif defined(SGB_GLSL)
    const uint lanes = subgroupBallotBitCount(subgroupBallot(true));
#else
    const uint lanes = WaveActiveCountBits(true);
#endif
    const SgbLane lane = { index, lanes - 1u, one, 0u, 1u, lanes };
    return lane;
}

// sgb_workgroup_lane(index, one, group_index) makes one for workgroup scans too. Every invocation must call it.
#if defined(SGB_GLSL) || defined(__SLANG__) || (defined(__spirv__) && SGB_DXC_HAS_BUILT_INS)
#if defined(SGB_GLSL)
#define sgb_workgroup_lane(index, one, group_index) sgb_lane_in(index, one, group_index, gl_SubgroupID, gl_NumSubgroups)
#elif defined(__SLANG__)
uint sgb_subgroup_id() { return spirv_asm { result:$$uint = OpLoad builtin(SubgroupId:uint) }; }
uint sgb_subgroup_count() { return spirv_asm { result:$$uint = OpLoad builtin(NumSubgroups:uint) }; }
#define sgb_workgroup_lane(index, one, group_index) sgb_lane_in(index, one, group_index, sgb_subgroup_id(), sgb_subgroup_count())
#else
#define SGB_HAS_BUILT_INS
[[vk::ext_builtin_input(40)]] static const uint sgb_subgroup_id;
[[vk::ext_builtin_input(38)]] static const uint sgb_subgroup_count;
#define sgb_workgroup_lane(index, one, group_index) sgb_lane_in(index, one, group_index, sgb_subgroup_id, sgb_subgroup_count)
#endif
SgbLane sgb_lane_in(uint index, uint one, uint group_index, uint subgroup, uint subgroups) {
    SgbLane lane = sgb_lane(index, one);
    lane.subgroup = subgroup;
    lane.subgroups = subgroups;
    if (lane.width != sgb_most_lanes && subgroup > 0u) lane.width = (group_index - index) / subgroup;
    return lane;
}
#else
// With no built-in for it, each full subgroup draws a ticket for its index, and a partly filled one comes last.
groupshared uint sgb_tickets, sgb_width;
SgbLane sgb_workgroup_lane(uint index, uint one, uint group_index) {
    const uint lanes = sgb_lane(index, one).width;
    if (group_index == 0u) { sgb_tickets = 0u; sgb_width = lanes; }
    GroupMemoryBarrierWithGroupSync();
    uint ticket = 0u;
    if (index == 0u) InterlockedAdd(sgb_tickets, SGB_SELECT(lanes == sgb_width, 0x10001u, 1u), ticket);
    GroupMemoryBarrierWithGroupSync();
    const uint subgroup = WaveReadLaneAt(SGB_SELECT(lanes == sgb_width, ticket, sgb_tickets) >> 16, 0u);
    const SgbLane lane = { index, lanes - 1u, one, subgroup, sgb_tickets & 0xffffu, sgb_width };
    return lane;
}
#endif

#endif
