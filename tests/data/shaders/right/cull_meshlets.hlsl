// check cull_meshlets.hlsl --set MeshletCount=230 --set Eye=0.5,0.5,-1 --any-order Visible
struct Meshlet { float3 Center; float Cutoff; float3 Axis; uint Triangles; };
cbuffer View : register(b0) { float4x4 Unused; float3 Eye; uint MeshletCount; };
StructuredBuffer<Meshlet> Meshlets : register(t0);
RWStructuredBuffer<uint2> Visible : register(u0);
RWByteAddressBuffer Arguments : register(u1, space2);

[numthreads(64, 1, 1)]
void CullMeshlets(uint3 id : SV_DispatchThreadID) {
    const Meshlet own = Meshlets[min(id.x, MeshletCount - 1)];
    const bool is_visible = id.x < MeshletCount && dot(own.Center - Eye, own.Axis) < own.Cutoff;
    const uint kept = WaveActiveCountBits(is_visible), triangles = WaveActiveSum(is_visible ? own.Triangles : 0);
    uint base = 0;
    if (WaveIsFirstLane()) {
        Arguments.InterlockedAdd(0, kept, base);
        Arguments.InterlockedAdd(4, triangles);
    }
    const uint slot = WaveReadLaneFirst(base) + WavePrefixCountBits(is_visible);
    if (is_visible) Visible[slot] = uint2(id.x, own.Triangles);
}
