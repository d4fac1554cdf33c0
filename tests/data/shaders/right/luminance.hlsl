// check luminance.hlsl --groups 2,2 --set pushed.width=32
ByteAddressBuffer Pixels;
RWStructuredBuffer<uint> Histogram;
struct Pushed { uint width; };
[[vk::push_constant]] Pushed pushed;
groupshared uint bins[256];

[numthreads(16, 16, 1)]
void main(uint3 pixel : SV_DispatchThreadID, uint own : SV_GroupIndex) {
    bins[own] = 0u;
    GroupMemoryBarrierWithGroupSync();
    const float3 color = asfloat(Pixels.Load3(12 * (pixel.y * pushed.width + pixel.x)));
    InterlockedAdd(bins[uint(dot(color, float3(0.25, 0.5, 0.25)) * 256.0)], 1u);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(Histogram[own], bins[own]);
}
