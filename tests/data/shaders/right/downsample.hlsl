// check downsample.hlsl --groups 16
// Two levels of a pyramid in one pass. The workgroup that finishes last makes the second.
StructuredBuffer<float> Source;
globallycoherent RWStructuredBuffer<float> First;
RWStructuredBuffer<float> Second;
RWStructuredBuffer<uint> Finished;
groupshared uint ticket;

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint own : SV_GroupIndex) {
    First[id.x] = max(Source[2 * id.x], Source[2 * id.x + 1]);
    DeviceMemoryBarrierWithGroupSync();
    if (own == 0) InterlockedAdd(Finished[0], 1u, ticket);
    AllMemoryBarrierWithGroupSync();
    if (ticket != 15) return;
    for (uint i = own; i < 256; i += 32) Second[i] = max(First[2 * i], First[2 * i + 1]);
}
