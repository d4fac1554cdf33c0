// check blelloch.toml
StructuredBuffer<uint> Input : register(t0);
RWStructuredBuffer<uint> Output : register(u0);
groupshared uint tree[256];

[numthreads(128, 1, 1)]
void main(uint own : SV_GroupIndex) {
    tree[2 * own] = Input[2 * own];
    tree[2 * own + 1] = Input[2 * own + 1];
    for (uint up = 1; up < 256; up *= 2) {
        const uint right = (2 * own + 2) * up - 1;
        if (right < 256) tree[right] = up == 128 ? 0 : tree[right] + tree[right - up];
        GroupMemoryBarrierWithGroupSync();
    }
    for (uint down = 128; down > 0; down /= 2) {
        const uint right = (2 * own + 2) * down - 1;
        if (right < 256) {
            const uint left = tree[right - down];
            tree[right - down] = tree[right];
            tree[right] += left;
        }
        GroupMemoryBarrierWithGroupSync();
    }
    Output[own] = tree[own];
    Output[own + 128] = tree[own + 128];
}
