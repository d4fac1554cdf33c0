// check skinning.hlsl --set Model=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16
struct Vertex { float3 Position; uint Bones; float2 Weights; };
struct Bone { row_major float3x4 Skin; column_major float3x3 Turn; };
StructuredBuffer<Vertex> Vertices;
StructuredBuffer<Bone> Bones;
RWStructuredBuffer<float4> Skinned;
cbuffer Object { float4x4 Model; };

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const Vertex own = Vertices[id.x];
    const float3 first = mul(Bones[own.Bones & 15].Skin, float4(own.Position, 1.0));
    const float3 second = mul(Bones[own.Bones >> 4].Turn, own.Position) + Bones[id.x].Skin[1].yzw;
    Skinned[id.x] = mul(Model, float4(own.Weights.x * first + own.Weights.y * second, 1.0));
}
