// The reference kernel, whose time shows the device's speed. `compare` sets one run's readings
// against another's, so its work must stay the same in every release.
//
// A longer reading has more workgroups, not longer ones. The time goes in steps of one workgroup
// on the busiest multiprocessor, and which one gets an extra depends on what ran before.
#include "bench_constants.hlsli"

[[vk::binding(3)]] RWStructuredBuffer<uint4> bench_sums;

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint group = bench_group(group_id);
    if (group >= bench.groups) return;
    // The seed is 0, which a compiler can't know. Adding zeros draws little power, so the
    // reference shows the clock without pulling it down.
    uint4 a = (group + group_index) * bench.seed * uint4(3, 5, 7, 11);
    uint4 b = a * a;
    // 512 adds. Each sum is used twice, so none can be folded into the next.
    BENCH_TIMES_32(0, b += a; a += b; b += a; a += b)
    // This never stores, and keeps the work alive.
    if (((a.x ^ a.y ^ a.z ^ a.w) | bench.one) == bench.seed) bench_sums[0] = a;
}
