// The lanes that take part in a scan. src/workload/tile/active.rs mirrors it, and gives the reasons.
#ifndef BENCH_ACTIVE_HLSLI
#define BENCH_ACTIVE_HLSLI

#include "bench_input.hlsli"

#define BENCH_ALL 1
#define BENCH_BRANCH 2
#define BENCH_RETURN 3
#define BENCH_TAIL 4

bool bench_takes_part(BenchPlace place) {
    const uint anchor = (place.tile + place.lanes / 2) % place.lanes;
#if BENCH_ACTIVE == BENCH_TAIL
    return place.lane <= anchor;
#else
    const uint eighths = (0x4714u >> (place.tile % 4 * 4)) & 15u;
    const uint draw = bench_hash(~(place.tile * place.lanes + place.lane)) >> 29;
    return SGB_SELECT(place.lane == anchor, 0u, draw) < eighths;
#endif
}

#endif
