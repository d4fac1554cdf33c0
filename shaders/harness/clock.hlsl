// The reference kernel, whose time shows the device's speed. `compare` sets one run's readings
// against another's, so its work must stay the same in every release.
#define SUBGROUP_SIZE 32 // Unused, but the headers insist on one.
#include "bench_constants.hlsli"
#include "scan_repeat.hlsli"

[[vk::binding(2)]] RWStructuredBuffer<uint4> bench_sums;

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    uint4 a = (bench_group(group_id) * 128 + group_index) * uint4(3, 5, 7, 11) + bench.one;
    uint4 b = a * a;
    // 256 adds a loop. Each sum is used twice, so none can be folded into the next.
    [loop] for (uint left = bench.loops; left > 0; --left) {
        SCAN_TIMES_32(0, b += a; a += b)
    }
    // The seed is 0, so nothing is stored, but a compiler can't know that.
    if (((a.x ^ a.y ^ a.z ^ a.w) | bench.one) == bench.seed) bench_sums[0] = a;
}
