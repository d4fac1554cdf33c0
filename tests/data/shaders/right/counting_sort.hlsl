// check counting_sort.toml
StructuredBuffer<uint> Keys;
RWStructuredBuffer<uint> Counts;
RWStructuredBuffer<uint> Sorted;
cbuffer Constants { uint KeyCount; };

[numthreads(64, 1, 1)]
void Count(uint3 id : SV_DispatchThreadID) {
    if (id.x >= KeyCount) return;
    InterlockedAdd(Counts[Keys[id.x]], 1u);
}

groupshared uint counts[32];

[numthreads(32, 1, 1)]
void Scan(uint own : SV_GroupIndex) {
    counts[own] = Counts[own];
    GroupMemoryBarrierWithGroupSync();
    uint before = 0;
    for (uint i = 0; i < own; i++) before += counts[i];
    Counts[own] = before;
}

[numthreads(64, 1, 1)]
void Scatter(uint3 id : SV_DispatchThreadID) {
    if (id.x >= KeyCount) return;
    uint slot;
    InterlockedAdd(Counts[Keys[id.x]], 1u, slot);
    Sorted[slot] = Keys[id.x];
}
