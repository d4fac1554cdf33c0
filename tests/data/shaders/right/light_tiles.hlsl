// check light_tiles.hlsl --groups 3,3 --set LightCount=200
// For each tile of the screen, a bit for each light that reaches it.
StructuredBuffer<float4> Lights : register(t0);
StructuredBuffer<float> Depths : register(t1);
RWStructuredBuffer<uint> Masks : register(u0);
uint LightCount;
groupshared uint nearest;
groupshared uint mask[8];

[numthreads(8, 8, 1)]
void main(uint3 tile : SV_GroupID, uint3 pixel : SV_DispatchThreadID, uint own : SV_GroupIndex) {
    if (own == 0) nearest = 0x7f7fffff;
    if (own < 8) mask[own] = 0u;
    GroupMemoryBarrierWithGroupSync();
    InterlockedMin(nearest, asuint(Depths[pixel.y * 24 + pixel.x]));
    GroupMemoryBarrierWithGroupSync();
    for (uint light = own; light < LightCount; light += 64) {
        const float3 to = Lights[light].xyz - float3(tile.xy / 4.0, asfloat(nearest));
        if (dot(to, to) < Lights[light].w) {
            InterlockedOr(mask[light / 32], 1u << light % 32);
        }
    }
    GroupMemoryBarrierWithGroupSync();
    if (own < 8) Masks[(tile.y * 3 + tile.x) * 8 + own] = mask[own];
}
