// check reduce.slang --set count=1000
interface IOperator { static uint apply(uint a, uint b); }
struct Larger : IOperator { static uint apply(uint a, uint b) { return max(a, b); } }

StructuredBuffer<uint> values;
RWStructuredBuffer<uint> largest;
groupshared uint parts[128];

uint reduce<Operator : IOperator>(uint value, uint own) {
    parts[own] = value;
    for (uint rest = 64; rest > 0; rest /= 2) {
        GroupMemoryBarrierWithGroupSync();
        if (own < rest) parts[own] = Operator.apply(parts[own], parts[own + rest]);
    }
    return own == 0 ? parts[0] : 0;
}

[shader("compute")]
[numthreads(128, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint own : SV_GroupIndex, uniform uint count) {
    const uint all = reduce<Larger>(id.x < count ? values[id.x] : 0, own);
    if (own == 0) largest[group.x] = all;
}
