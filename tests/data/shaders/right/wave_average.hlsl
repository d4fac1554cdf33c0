// check wave_average.hlsl
// Its floats round another way at each width.
StructuredBuffer<float> Samples;
RWByteAddressBuffer Averages;
groupshared float sums[64];
groupshared uint waves;

[numthreads(256, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint own : SV_GroupIndex) {
    if (own == 0) waves = 0u;
    GroupMemoryBarrierWithGroupSync();
    const float sum = WaveActiveSum(sqrt(Samples[id.x]));
    if (WaveIsFirstLane()) {
        uint slot;
        InterlockedAdd(waves, 1u, slot);
        sums[slot] = sum;
    }
    GroupMemoryBarrierWithGroupSync();
    if (own != 0) return;
    float all = 0.0;
    for (uint i = 0; i < 256 / WaveGetLaneCount(); i++) all += sums[i];
    Averages.Store(4 * group.x, asuint(all / 256.0));
}
