// What all the scans of a shader share: the settings' values, the compiler's primitives, and
// where an invocation stands.
#ifndef SGB_BASE_H
#define SGB_BASE_H

// Each setting has a range of its own, so that a misspelt or misplaced value is an error.

// SGB_OP. A ballot scan counts the elements whose lowest bit is set.
#define SGB_PLUS 101
#define SGB_BALLOT 102
#define SGB_MUL 103
#define SGB_MIN 104
#define SGB_MAX 105
#define SGB_AND 106
#define SGB_OR 107
#define SGB_XOR 108
#define SGB_CUSTOM 109

// SGB_KIND. A reduction leaves the total in every element.
#define SGB_INCLUSIVE 201
#define SGB_EXCLUSIVE 202
#define SGB_REDUCE 203

// SGB_TYPE.
#define SGB_U32 301
#define SGB_I32 302
#define SGB_F32 303
#define SGB_U64 304

// SGB_ACTIVE: the lanes that reach a scan.
#define SGB_ACTIVE_ANY 401 // any of them: the scan covers their items alone
#define SGB_ACTIVE_ALL 402 // you promise that all do, in full subgroups of SGB_SUBGROUP_SIZE

// SGB_LANES: how the lanes of a subgroup are combined. The first four need SGB_ACTIVE_ALL.
#define SGB_LANES_PREDICATED 501  // shuffles, each followed by a multiply-add under a predicate
#define SGB_LANES_MASKED 502      // shuffles, with no select where the operator allows
#define SGB_LANES_SELECT 503      // shuffles, each followed by a select
#define SGB_LANES_TEXTBOOK 504    // the same, and one more shuffle for any exclusive scan
#define SGB_LANES_NATIVE 505      // the driver's subgroup arithmetic, where the compiler has it
#define SGB_LANES_SPARSE 506      // shuffles, between the lanes that a ballot finds active
#define SGB_LANES_BALLOTS 507     // SGB_BALLOT only: one ballot for each bit of a lane's count
#define SGB_LANES_BALLOT_EACH 508 // SGB_BALLOT only: one ballot for each item

// SGB_ORDER: what a lane does with its items before it knows what comes before them.
#define SGB_ORDER_SCAN_FIRST 601  // scan them; apply the carry to each afterwards
#define SGB_ORDER_TOTAL_FIRST 602 // total them; scan them afterwards, starting from the carry
#define SGB_ORDER_BALANCED 603    // total first, with the adds spread over two kinds of unit
#define SGB_ORDER_PAIRS 604       // balanced, and keeping every other sum for shorter chains

// SGB_ACROSS: how the totals of subgroups are combined. The first four need SGB_ACTIVE_ALL.
#define SGB_ACROSS_TREE 701     // a lane for each total, then a tree of shuffles
#define SGB_ACROSS_NATIVE 702   // a lane for each total, then a native reduction
#define SGB_ACROSS_RAKE 703     // a lane for each four totals, then a shorter tree; 32-bit types
#define SGB_ACROSS_TEXTBOOK 704 // the first subgroup scans them for the others
#define SGB_ACROSS_SERIAL 705   // every lane goes through them in turn

// SGB_DEVICE: makes it a scan over a whole buffer, by this algorithm; see sgb_device.h.
#define SGB_DEVICE_TWO_PASS 801  // reduce, then scan
#define SGB_DEVICE_DIRECT 802    // one pass, with a workgroup for each tile
#define SGB_DEVICE_PIPELINED 803 // one pass, with resident workgroups that take tile after tile

// glslang defines GLSL's macros for HLSL too, and gives that the version 500.
#if defined(__SLANG__)
#include "sgb_for_slang.h"
#elif defined(__hlsl_dx_compiler) && defined(__spirv__)
#include "sgb_for_dxc_spirv.h"
#elif defined(__hlsl_dx_compiler)
#include "sgb_for_dxc_dxil.h"
#elif !defined(GL_KHR_shader_subgroup_basic) || !defined(GL_core_profile)
#error "unknown compiler: the scan library needs DXC, Slang, or glslang (shaderc) for HLSL or desktop GLSL"
#elif __VERSION__ == 500
#include "sgb_for_shaderc.h"
#else
#include "sgb_for_glsl.h"
#endif

#include "sgb_names.h"

// SGB_TIMES_n(first, body): n copies of `body`, with `i` counting up from `first`. `[unroll]` is
// only a hint, and a loop left rolled moves the items from registers to memory.
#define SGB_TIMES_1(first, body) { const uint i = uint(first); body; }
#define SGB_TIMES_2(first, body) SGB_TIMES_1(first, body) SGB_TIMES_1(first + 1, body)
#define SGB_TIMES_4(first, body) SGB_TIMES_2(first, body) SGB_TIMES_2(first + 2, body)
#define SGB_TIMES_8(first, body) SGB_TIMES_4(first, body) SGB_TIMES_4(first + 4, body)
#define SGB_TIMES_16(first, body) SGB_TIMES_8(first, body) SGB_TIMES_8(first + 8, body)
#define SGB_TIMES_32(first, body) SGB_TIMES_16(first, body) SGB_TIMES_16(first + 16, body)

// Make one at the top of the shader, and pass it to every scan.
struct SgbLane {
    uint index;    // within the subgroup
    uint one;      // 1, from somewhere that the compiler can't see
    uint subgroup; // within the workgroup
    uint width;    // the lanes of a subgroup
};

SgbLane sgb_lane_in(uint index, uint one, uint subgroup, uint width) {
    SgbLane lane;
    lane.index = index;
    lane.one = one;
    lane.subgroup = subgroup;
    lane.width = width;
    return lane;
}

// For subgroup scans. `index` is WaveGetLaneIndex() or gl_SubgroupInvocationID. A literal `one`
// is right too, but the tuned forms are fast only with one from a push constant.
SgbLane sgb_lane(uint index, uint one) { return sgb_lane_in(index, one, 0u, 0u); }

// sgb_workgroup_lane(index, one, group_index): for workgroup scans, and for loads that share a tile
// out among subgroups. Call it once, from every invocation. `group_index` is SV_GroupIndex or
// gl_LocalInvocationIndex. It counts the lanes, since a driver may report another width than it runs.
#ifdef SGB_SUBGROUP_ID

// These are macros so that a stage without the built-in can include this file.
#define sgb_subgroup_index(group_index, lane_index) SGB_SUBGROUP_ID
#define sgb_workgroup_lane(index, one, group_index) sgb_lane_in(index, one, SGB_SUBGROUP_ID, sgb_count_reduce(true))

#else

// No API promises a relation between `group_index` and subgroups, so without the SubgroupId
// built-in each subgroup draws a ticket for its index.
SGB_GROUPSHARED uint sgb_tickets;
uint sgb_subgroup_index(uint group_index, uint lane_index) {
    if (group_index == 0u) sgb_tickets = 0u;
    sgb_barrier();
    uint ticket = 0u;
    if (lane_index == 0u) InterlockedAdd(sgb_tickets, 1u, ticket);
    sgb_barrier(); // the lanes have reconverged after this
    return sgb_word_at(ticket, 0u);
}

SgbLane sgb_workgroup_lane(uint index, uint one, uint group_index) {
    const uint width = sgb_count_reduce(true);
    return sgb_lane_in(index, one, sgb_subgroup_index(group_index, index), width);
}

#endif

#endif
