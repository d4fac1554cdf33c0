// The kernel that is validated and timed: load or hash the items, scan them `loops` times,
// store them. Everything but the scan is the same for every variant.
#include "bench_input.hlsli"
#include "bench_memory.hlsli"
#include "scan_lane.hlsli"

#if BENCH_WORKGROUP_SCOPE
#define BENCH_LANES WORKGROUP_SIZE
#else
#define BENCH_LANES SUBGROUP_SIZE
#endif

#if BENCH_NO_SCAN
#define BENCH_SCAN
#elif BENCH_CUSTOM
#include "bench_custom.hlsl"
#define BENCH_SCAN custom_scan(items, place.lane)
#elif BENCH_WORKGROUP_SCOPE
#include "workgroup_scan.hlsli"
#define BENCH_SCAN workgroup_scan(items, lane)
#else
#include "subgroup_scan.hlsli"
#define BENCH_SCAN subgroup_scan(items, lane)
#endif

// A round after the first: turn the last result into an input, and scan it.
void bench_round(inout Element items[ITEMS], inout uint keys[ITEMS], BenchPlace place, inout ScanLane lane) {
#if !BENCH_UNSHAPED
    SCAN_EACH_ITEM(keys[i] = BENCH_NEXT_KEY(keys[i], items[i]); items[i] = bench_shape(keys[i], place, i))
#elif SCAN_OP != SCAN_PLUS || SCAN_KIND != SCAN_INCLUSIVE
    SCAN_EACH_ITEM(keys[i] = BENCH_NEXT_KEY(keys[i], items[i]); items[i] = scan_element(keys[i]))
#endif
    BENCH_SCAN;
}

// Without WORKGROUP_SIZE the host sets the size in the SPIR-V, so one compile serves them all.
#ifdef WORKGROUP_SIZE
[numthreads(WORKGROUP_SIZE, 1, 1)]
#else
[numthreads(SUBGROUP_SIZE, 1, 1)]
#endif
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint group = bench_group(group_id);
    if (group >= bench.groups) return;
    const uint index = WaveGetLaneIndex();
    if (bench.mode == BENCH_MODE_LANES) {
        // A driver may choose a width for each pipeline, so each one reports its own.
        bench_output[group_index] = (BenchAccess)index;
        return;
    }

    ScanLane lane = scan_lane(index, bench.one, scan_subgroup_index(group_index, index));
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

    Element items[ITEMS];
    uint keys[ITEMS];
#if BENCH_INLINE || !BENCH_UNSHAPED
    SCAN_EACH_ITEM(keys[i] = bench_hash(first + i * BENCH_STRIDE))
#endif
#if BENCH_INLINE
    if (bench.mode == BENCH_MODE_EDGE) {
        const uint marked_item = bench_marked_item(place);
        const Element marked = BENCH_MARKED;
        const Element background = BENCH_BACKGROUND;
        SCAN_EACH_ITEM(items[i] = SCAN_SELECT(i == marked_item, marked, background))
    } else {
        SCAN_EACH_ITEM(items[i] = bench_shape(keys[i], place, i))
    }
#else
    bench_load(items, first);
#endif
#if BENCH_UNSHAPED
    SCAN_EACH_ITEM(keys[i] = asuint(items[i]))
#endif

    BENCH_SCAN;
    uint left = bench.loops - 1;
    [loop] for (; left >= BENCH_UNROLL; left -= BENCH_UNROLL) {
        BENCH_UNROLLED(0, bench_round(items, keys, place, lane))
    }
    [loop] for (; left > 0; --left) bench_round(items, keys, place, lane);

    bench_store(items, first);
}
