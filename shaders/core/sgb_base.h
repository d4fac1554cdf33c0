// What all the scans of a shader share: the settings' values, and each language's words.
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
#define SGB_AFFINE 110 // composes maps x -> ax + b, held as (a, b) in SGB_U32X2. The earlier map is applied first.

// SGB_KIND. A reduction leaves the total in every element.
#define SGB_INCLUSIVE 201
#define SGB_EXCLUSIVE 202
#define SGB_REDUCE 203
#define SGB_TOTAL 204 // for a whole buffer: writes the total once, or one for each segment

// SGB_TYPE. An operator works on each component of a vector.
#define SGB_U32 301
#define SGB_I32 302
#define SGB_F32 303
#define SGB_U64 304
#define SGB_U16 305
#define SGB_F16 306
#define SGB_U32X2 307
#define SGB_F32X2 308
#define SGB_F32X3 309
#define SGB_F32X4 310
#define SGB_STRUCT 311 // your own, for SGB_CUSTOM

// SGB_ACTIVE: the lanes that reach a scan.
#define SGB_ACTIVE_ANY 401 // any of them: the scan covers their items alone
#define SGB_ACTIVE_ALL 402 // you promise that all do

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
#define SGB_ORDER_PACKED 605      // 16-bit types: scan both halves of them at once, two to a word

// SGB_ACROSS: how the totals of subgroups are combined. The first four need SGB_ACTIVE_ALL.
#define SGB_ACROSS_TREE 701     // a lane for each total, then a tree of shuffles
#define SGB_ACROSS_NATIVE 702   // a lane for each total, then a native reduction; beside PREDICATED, the same as TREE
#define SGB_ACROSS_RAKE 703     // a lane for each four totals, then a shorter tree; 32-bit types
#define SGB_ACROSS_TEXTBOOK 704 // the first subgroup scans them for the others
#define SGB_ACROSS_SERIAL 705   // every lane goes through them in turn, as all forms do at other widths

// SGB_DEVICE: makes it a scan over a whole buffer, by this algorithm; see sgb_device.h.
#define SGB_DEVICE_TWO_PASS 801   // reduce, then scan
#define SGB_DEVICE_DIRECT 802     // one pass, with a workgroup for each tile
#define SGB_DEVICE_PIPELINED 803  // one pass, with resident workgroups that take tile after tile
#define SGB_DEVICE_LAST_GROUP 804 // for one total: the last workgroup to finish combines those of all

// SGB_RANK: how a sort finds each key's place among those with its digit; see sgb_sort.h.
#define SGB_RANK_ATOMICS 901   // one shared atomic add, and a check of the order that lanes had
#define SGB_RANK_BALLOTS 902   // a ballot for each bit of the digit
#define SGB_RANK_PARTITION 903 // NVIDIA's partition instruction, where the compiler has it

// glslang defines GLSL's macros for HLSL too, and gives that the version 500.
#if defined(BENCH_AS_WGSL)
#define SGB_WGSL
#elif !defined(__SLANG__) && !defined(__hlsl_dx_compiler)
#if !defined(GL_KHR_shader_subgroup_basic) || !defined(GL_core_profile)
#error "unknown compiler: the scan library needs DXC, Slang, or glslang (shaderc) for HLSL or desktop GLSL"
#elif __VERSION__ != 500
#define SGB_GLSL
#endif
#endif

#ifdef SGB_GLSL
#define SgbWords uvec4
#define SGB_GROUPSHARED shared
#define SGB_STATIC
#define SGB_UNROLL [[unroll]]
#define SGB_ROLLED [[dont_unroll]]
#define SGB_BRANCH [[dont_flatten]]
#define SGB_BARRIER barrier
#define SGB_BUFFER_FENCE memoryBarrierBuffer
#define SGB_FLOAT_BITS floatBitsToUint
#define SGB_BITS_FLOAT uintBitsToFloat
#define SGB_COUNT_BITS bitCount
#define SGB_HIGHEST_BIT findMSB
#define SGB_LOWEST_BIT findLSB
#define SGB_BALLOT_OF subgroupBallot
#define SGB_IS_FIRST_LANE subgroupElect
#define SGB_READ_LANE subgroupShuffle
#define SGB_READ_FIRST_LANE subgroupBroadcastFirst
#else
#define SgbWords uint4
#define SGB_GROUPSHARED groupshared
#define SGB_STATIC static
#ifdef __SLANG__
#define SGB_UNROLL [ForceUnroll]
#else
#define SGB_UNROLL [unroll]
#endif
#define SGB_ROLLED [loop]
#define SGB_BRANCH [branch]
#define SGB_FLOAT_BITS asuint
#define SGB_BITS_FLOAT asfloat
#endif

#if defined(SGB_WGSL)
#define SGB_BARRIER workgroupBarrier
#define SGB_COUNT_BITS countOneBits
#define SGB_HIGHEST_BIT firstLeadingBit
#define SGB_LOWEST_BIT firstTrailingBit
#define SGB_BALLOT_OF sgb_ballot
#define SGB_IS_FIRST_LANE sgb_is_first_lane
#define SGB_READ_LANE sgb_read_lane
#define SGB_READ_FIRST_LANE sgb_uniform
#elif !defined(SGB_GLSL)
#define SGB_BARRIER GroupMemoryBarrierWithGroupSync
#define SGB_BUFFER_FENCE DeviceMemoryBarrier
#define SGB_COUNT_BITS countbits
#define SGB_HIGHEST_BIT firstbithigh
#define SGB_LOWEST_BIT firstbitlow
#define SGB_BALLOT_OF WaveActiveBallot
#define SGB_IS_FIRST_LANE WaveIsFirstLane
#define SGB_READ_LANE WaveReadLaneAt
#define SGB_READ_FIRST_LANE WaveReadLaneFirst
#endif

// WGSL takes a barrier only where it can prove that the whole workgroup gets there, and it can't for anything from
// shared memory or from a lane. These give what it can. With no subgroups, a shuffle has barriers too.
#if !defined(SGB_WGSL)
#define SGB_UNIFORM uint
#define SGB_SUBGROUPS lane.subgroups
#define SGB_OWN_LANES lane.last + 1u
#elif defined(SGB_NO_SUBGROUPS)
#define SGB_UNIFORM sgb_uniform
#define SGB_SUBGROUPS (true ? sgb_subgroups : workgroup.grid.x) // so that a function has the same parameters either way
#define SGB_OWN_LANES sgb_most_lanes
#else
#define SGB_UNIFORM sgb_uniform
#define SGB_SUBGROUPS workgroup.subgroups
#define SGB_OWN_LANES lane.last + 1u
#endif

// For a loop that has one pass at the width that a scan is for. Behind wgpu's limit on loops, a driver can't see that.
#ifdef SGB_WGSL
#define SGB_MOSTLY_ONCE [peel(1)]
#else
#define SGB_MOSTLY_ONCE
#endif

// DXC has vk::ext_builtin_input from 1.8.2403. A build between releases has release 0, and a count of commits.
#if defined(SGB_GLSL) || defined(__SLANG__) || defined(SGB_WGSL)
#define SGB_DXC_HAS_BUILT_INS 0
#else
#define SGB_DXC_HAS_BUILT_INS (__DXC_VERSION_MAJOR * 100 + __DXC_VERSION_MINOR > 108 || (__DXC_VERSION_MINOR == 8 && (__DXC_VERSION_RELEASE >= 2403 || __DXC_VERSION_COMMITS >= 4597)))
#endif

#ifdef SGB_WGSL
#include "sgb_wgsl.h"
#else
#include "sgb_lane.h"
#endif
#include "sgb_names.h"

#endif
