// Each invocation stores how many lanes its subgroup has, as a ballot counts them.
// On a device without ballots it stores its lane index plus one, whose maximum is the same.
[[vk::binding(1)]] RWStructuredBuffer<uint> bench_output;

[numthreads(128, 1, 1)]
void main(uint group_index : SV_GroupIndex) {
#if WIDTH_BY_BALLOT
    uint4 lanes = countbits(WaveActiveBallot(true));
    bench_output[group_index] = lanes.x + lanes.y + lanes.z + lanes.w;
#else
    bench_output[group_index] = WaveGetLaneIndex() + 1;
#endif
}
