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

#if BENCH_SEGMENTS
#define BENCH_SCANNED items, heads
#else
#define BENCH_SCANNED items
#endif

#if BENCH_NO_SCAN
#define BENCH_CALL
#elif BENCH_CUSTOM
#if !defined(SGB_WGSL)
#include "bench_before_kernel.hlsli"
#include "bench_custom.hlsl"
#include "bench_after_kernel.hlsli"
#elif BENCH_SEGMENTS
void custom_scan(inout BenchElement items[ITEMS], bool heads[ITEMS], uint lane);
#else
void custom_scan(inout BenchElement items[ITEMS], uint lane);
#endif
#define BENCH_CALL custom_scan(BENCH_SCANNED, place.lane)
#elif BENCH_WORKGROUP_SCOPE
#define BENCH_CALL bench_library_workgroup_scan(BENCH_SCANNED, lane)
#else
#define BENCH_CALL bench_library_subgroup_scan(BENCH_SCANNED, lane)
#endif

#if BENCH_ACTIVE == BENCH_ALL
#define BENCH_IS_FIRST (place.lane == 0)
#else
#define BENCH_IS_FIRST SGB_IS_FIRST_LANE()
#endif

void bench_scan(inout BenchElement items[ITEMS], inout uint2 head_bits, BenchPlace place, SgbLane lane) {
#if BENCH_SEGMENTS
    // The heads are the same in every round, and a compiler that saw so would find the segments only once.
    head_bits *= lane.one;
    bool heads[ITEMS];
    BENCH_EACH_ITEM(heads[i] = (head_bits[i / 32] & (1u << (i % 32))) != 0u)
#endif
    BENCH_CALL;
#if BENCH_STARTS_FINITE
    items[0] = bench_with_infinity(items[0], BENCH_IS_FIRST);
#if BENCH_SEGMENTS
    BENCH_EACH_ITEM(items[i] = bench_with_infinity(items[i], (head_bits[i / 32] & (1u << (i % 32))) != 0u))
#endif
#endif
}

// BENCH_EACH_PART(body): `body` for each component of each item, which is BENCH_ITEM, and whose key is BENCH_KEY.
#define BENCH_EACH_PART(body) BENCH_EACH_ITEM(BENCH_EACH_COMPONENT(body))
#define BENCH_ITEM BENCH_PART(items[i], c)
#if BENCH_COMPONENTS == 1
// With a computed index the optimizer orders the loop's values otherwise, which moves NVIDIA's rates by up to 1.6%.
#define BENCH_KEY keys[i]
#else
#define BENCH_KEY keys[i * BENCH_COMPONENTS + c]
#endif

// The rule that feeds one round to the next. src/workload/scan/input.rs mirrors it.
#if BENCH_SCALAR_BYTES == 8
#define BENCH_FOLD(value) (BENCH_LOW(value) ^ BENCH_HIGH(value))
#elif BENCH_IS_FLOAT && BENCH_OP != SGB_MUL
// Vulkan doesn't promise the sign of a zero. No product here is one.
#define BENCH_FOLD(value) SGB_SELECT(BENCH_BITS(value) == 1u << (8 * BENCH_SCALAR_BYTES - 1), 0u, BENCH_BITS(value))
#else
#define BENCH_FOLD(value) BENCH_BITS(value)
#endif
#define BENCH_NEXT_KEY(key, result) (((key >> 1) | (key << 31)) + BENCH_FOLD(result))

// A round after the first: turn the last result into an input, and scan it.
void bench_round(inout BenchElement items[ITEMS], inout uint keys[ITEMS * BENCH_COMPONENTS], inout uint2 head_bits,
                 BenchPlace place, SgbLane lane) {
#if !BENCH_UNSHAPED
    BENCH_EACH_PART(BENCH_KEY = BENCH_NEXT_KEY(BENCH_KEY, BENCH_ITEM);
                    BENCH_ITEM = BENCH_NARROW(bench_shape(BENCH_KEY, place, i)))
#elif BENCH_OP != SGB_PLUS || BENCH_KIND != SGB_INCLUSIVE
    BENCH_EACH_PART(BENCH_KEY = BENCH_NEXT_KEY(BENCH_KEY, BENCH_ITEM); BENCH_ITEM = bench_scalar(BENCH_KEY))
#endif
    bench_scan(items, head_bits, place, lane);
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
#elif defined(SGB_WGSL)
[[compute]] [[workgroup_size(BENCH_INVOCATIONS)]]
void bench_main([[builtin(workgroup_id)]] uint3 group_id, SgbInvocation invocation, SgbWorkgroup workgroup) {
    const uint group_index = invocation.index;
#else
[numthreads(BENCH_INVOCATIONS, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
#endif
    const uint group = bench_group(group_id);
    if (group >= bench.groups) return;
    const uint index = WaveGetLaneIndex();
    if (bench.mode == BENCH_MODE_LANES) {
        // A driver may choose a width for each pipeline, so each one reports its own.
#if BENCH_ACCESS_BYTES == 2
        BENCH_AT(bench_output, 2 * group_index) = bench_chunk_of(index);
        BENCH_AT(bench_output, 2 * group_index + 1) = bench_chunk_of(0u);
#else
        BENCH_AT(bench_output, group_index) = bench_chunk_of(index);
#endif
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
    uint keys[ITEMS * BENCH_COMPONENTS];
#if BENCH_SEGMENTS
    uint2 head_bits = bench_load_heads(first);
#else
    uint2 head_bits = uint2(0u, 0u);
#endif
#if BENCH_INLINE || !BENCH_UNSHAPED
    BENCH_EACH_PART(BENCH_KEY = bench_key(first + i * BENCH_STRIDE, c))
#endif
#if BENCH_INLINE
    if (bench.mode == BENCH_MODE_EDGE) {
        const uint marked_item = bench_marked_item(place);
        const BenchScalar marked = BENCH_MARKED;
        const BenchScalar background = BENCH_BACKGROUND;
#if BENCH_OP == SGB_AFFINE
        BENCH_EACH_ITEM(items[i] = background + (marked - background) * uint(i == marked_item))
#else
        BENCH_EACH_PART(BENCH_ITEM = BENCH_NARROW(SGB_SELECT(i == marked_item, marked, background)))
#endif
    } else if (bench.mode == BENCH_MODE_LOADED) {
        BENCH_LOAD;
    } else {
        BENCH_EACH_PART(BENCH_ITEM = BENCH_NARROW(bench_shape(BENCH_KEY, place, i)))
    }
#else
    BENCH_LOAD;
#endif
#if BENCH_UNSHAPED
    BENCH_EACH_PART(BENCH_KEY = asuint(BENCH_ITEM))
#endif

    BENCH_IF_ACTIVE bench_scan(items, head_bits, place, lane);
    uint left = bench.loops - 1;
    SGB_ROLLED for (; left >= BENCH_UNROLL; left -= BENCH_UNROLL) {
        BENCH_UNROLLED(0, BENCH_IF_ACTIVE bench_round(items, keys, head_bits, place, lane))
    }
    SGB_ROLLED for (; left > 0; --left) {
        BENCH_IF_ACTIVE bench_round(items, keys, head_bits, place, lane);
    }

#if BENCH_LAYOUT == BENCH_ORDERED
    bench_library_store(items, start, end, lane);
#else
    bench_store(items, first);
#endif
}
