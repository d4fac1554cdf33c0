// The kernel that is validated and timed: load or hash the items, scan them `loops` times,
// store them. Everything but the scan is the same for every variant.
#include "bench_active.hlsli"
#include "bench_input.hlsli"
#include "bench_memory.hlsli"

// The host sets the other SGB_ defines, to those that an export of the case has.
#ifdef SGB_OP
#define SGB_NAME bench_library
#if BENCH_LAYOUT == BENCH_ORDERED
#define SGB_READ(index) bench_read(index)
#define SGB_WRITE(index, value) bench_write(index, value)
#endif
#include "sgb_scan.h"
#endif

#if BENCH_WORKGROUP_SCOPE
#define BENCH_LANES ((WORKGROUP_SIZE + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE * SUBGROUP_SIZE)
#else
#define BENCH_LANES SUBGROUP_SIZE
#endif

#if BENCH_NO_SCAN
#define BENCH_CALL
#elif BENCH_CUSTOM
#include "bench_before_kernel.hlsli"
#include "bench_custom.hlsl"
#include "bench_after_kernel.hlsli"
#define BENCH_CALL custom_scan(items, place.lane)
#elif BENCH_WORKGROUP_SCOPE
#define BENCH_CALL bench_library_workgroup_scan(items, lane)
#else
#define BENCH_CALL bench_library_subgroup_scan(items, lane)
#endif

// An exclusive min or max of floats may start from the largest finite value, as the library's
// does. The output always has an infinity there, whose bits are one more.
#if BENCH_TYPE == SGB_F32 && BENCH_KIND == SGB_EXCLUSIVE && (BENCH_OP == SGB_MIN || BENCH_OP == SGB_MAX)
#if BENCH_ACTIVE == BENCH_ALL
#define BENCH_IS_FIRST (place.lane == 0)
#else
#define BENCH_IS_FIRST SGB_IS_FIRST_LANE()
#endif
BenchElement bench_to_infinity(BenchElement value, bool is_first) {
    const uint largest = BENCH_OP == SGB_MIN ? 0x7f7fffffu : 0xff7fffffu;
    return asfloat(asuint(value) + SGB_SELECT(asuint(value) == largest, uint(is_first), 0u));
}
#define BENCH_SCAN BENCH_CALL; items[0] = bench_to_infinity(items[0], BENCH_IS_FIRST)
#else
#define BENCH_SCAN BENCH_CALL
#endif

// A round after the first: turn the last result into an input, and scan it.
void bench_round(inout BenchElement items[ITEMS], inout uint keys[ITEMS], BenchPlace place, SgbLane lane) {
#if !BENCH_UNSHAPED
    BENCH_EACH_ITEM(keys[i] = BENCH_NEXT_KEY(keys[i], items[i]); items[i] = bench_shape(keys[i], place, i))
#elif BENCH_OP != SGB_PLUS || BENCH_KIND != SGB_INCLUSIVE
    BENCH_EACH_ITEM(keys[i] = BENCH_NEXT_KEY(keys[i], items[i]); items[i] = bench_element(keys[i]))
#endif
    BENCH_SCAN;
}

#if BENCH_ACTIVE == BENCH_BRANCH
#define BENCH_IF_ACTIVE if (takes_part)
#else
#define BENCH_IF_ACTIVE
#endif

#if BENCH_LAYOUT == BENCH_ORDERED
#define BENCH_LOAD bench_library_load(items, start, end, lane)
#else
#define BENCH_LOAD bench_load(items, first)
#endif

// Without WORKGROUP_SIZE the host sets the size in the SPIR-V, so one compile serves them all.
#ifdef WORKGROUP_SIZE
#define BENCH_INVOCATIONS WORKGROUP_SIZE
#else
#define BENCH_INVOCATIONS SUBGROUP_SIZE
#endif

#ifdef SGB_GLSL
#if !BENCH_CUSTOM // a kernel may declare its own, and the host replaces either
layout(local_size_x = BENCH_INVOCATIONS) in;
#endif
void main() {
    const uint3 group_id = gl_WorkGroupID;
    const uint group_index = gl_LocalInvocationIndex;
#else
[numthreads(BENCH_INVOCATIONS, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
#endif
    const uint group = bench_group(group_id);
    if (group >= bench.groups) return;
    const uint index = WaveGetLaneIndex();
    if (bench.mode == BENCH_MODE_LANES) {
        // A driver may choose a width for each pipeline, so each one reports its own.
        BENCH_AT(bench_output, group_index) = BENCH_CAST(BenchAccess, index);
        return;
    }

    const SgbLane lane = sgb_workgroup_lane(index, bench.one, group_index);
#if !BENCH_WORKGROUP_SCOPE
    if (bench.mode == BENCH_MODE_ALONE && lane.subgroup != 0) return;
#endif
    const uint block = group * (bench.workgroup / SUBGROUP_SIZE) + lane.subgroup;
    const uint first = block * (SUBGROUP_SIZE * ITEMS) + index * BENCH_LANE_STRIDE;
    BenchPlace place;
    place.tile = BENCH_WORKGROUP_SCOPE != 0 ? group : block;
    place.lane = BENCH_WORKGROUP_SCOPE != 0 ? lane.subgroup * SUBGROUP_SIZE + index : index;
    place.lanes = BENCH_LANES;
    place.items = ITEMS;
#if BENCH_LAYOUT == BENCH_ORDERED
    const uint start = group * bench.workgroup * ITEMS;
    const uint end = bench.groups * bench.workgroup * ITEMS;
#endif
#if BENCH_ACTIVE == BENCH_BRANCH
    const bool takes_part = bench_takes_part(place);
#elif BENCH_ACTIVE != BENCH_ALL
    if (!bench_takes_part(place)) return;
#endif

    BenchElement items[ITEMS];
    uint keys[ITEMS];
#if BENCH_INLINE || !BENCH_UNSHAPED
    BENCH_EACH_ITEM(keys[i] = bench_hash(first + i * BENCH_STRIDE))
#endif
#if BENCH_INLINE
    if (bench.mode == BENCH_MODE_EDGE) {
        const uint marked_item = bench_marked_item(place);
        const BenchElement marked = BENCH_MARKED;
        const BenchElement background = BENCH_BACKGROUND;
        BENCH_EACH_ITEM(items[i] = SGB_SELECT(i == marked_item, marked, background))
    } else if (bench.mode == BENCH_MODE_LOADED) {
        BENCH_LOAD;
    } else {
        BENCH_EACH_ITEM(items[i] = bench_shape(keys[i], place, i))
    }
#else
    BENCH_LOAD;
#endif
#if BENCH_UNSHAPED
    BENCH_EACH_ITEM(keys[i] = asuint(items[i]))
#endif

    BENCH_IF_ACTIVE { BENCH_SCAN; }
    uint left = bench.loops - 1;
    SGB_ROLLED for (; left >= BENCH_UNROLL; left -= BENCH_UNROLL) {
        BENCH_UNROLLED(0, BENCH_IF_ACTIVE bench_round(items, keys, place, lane))
    }
    SGB_ROLLED for (; left > 0; --left) {
        BENCH_IF_ACTIVE bench_round(items, keys, place, lane);
    }

#if BENCH_LAYOUT == BENCH_ORDERED
    bench_library_store(items, start, end, lane);
#else
    bench_store(items, first);
#endif
}
