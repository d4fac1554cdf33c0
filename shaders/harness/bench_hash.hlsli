// The keys that every input is made from. `hash` in src/workload/scan/input.rs mirrors it.
#ifndef BENCH_HASH_HLSLI
#define BENCH_HASH_HLSLI

#include "bench_constants.hlsli"

uint bench_key(uint index, uint component) {
    uint key = index * 0x9e3779b9u + bench.seed + (component << 30);
    key = (key ^ (key >> 16)) * 0x85ebca6bu;
    key = (key ^ (key >> 13)) * 0xc2b2ae35u;
    return key ^ (key >> 16);
}

uint bench_hash(uint index) { return bench_key(index, 0u); }

#endif
