// check append_alive.hlsl --any-order Alive
struct Particle { float3 Position; float Life; };
StructuredBuffer<Particle> Particles;
AppendStructuredBuffer<Particle> Alive;

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Particle own = Particles[id.x];
    own.Life -= 0.25;
    if (own.Life > 0.0) Alive.Append(own);
}
