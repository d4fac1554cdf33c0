// No scan: what only Slang emits here, which is a switch on 64 bits and pointers as values.

typedef Ptr<uint2, Access.ReadWrite, AddressSpace.GroupShared> Pairs;
groupshared uint2 left[WORKGROUP_SIZE], right[WORKGROUP_SIZE];

void put(Pairs place, uint2 pair) { *place = pair; }

void custom_scan(inout uint items[ITEMS], uint lane) {
    switch (uint64_t(items[0] % 3) << 32 | items[1] % 2) {
    case 0x100000000ull: items[0] += 5; break;
    case 0x200000001ull: items[0] ^= 9; break;
    case 1ull: items[0] *= 3; break;
    default: items[1] = 7;
    }

    const uint first = spirv_asm { result:$$uint = OpLoad builtin(SubgroupId:uint) } * SUBGROUP_SIZE;
    Pairs from = __getAddress(left[first]), to = __getAddress(right[first]);
    put(from + lane, uint2(items[2], items[3]));
    for (uint turn = 0; turn < 3 * bench.one; ++turn) {
        GroupMemoryBarrierWithGroupSync();
        put(to + lane, from[lane ^ turn] + from[lane].yx);
        const Pairs written = to;
        to = from;
        from = written;
    }
    items[2] = from[lane].x;
    items[3] = from[lane].y;
    GroupMemoryBarrierWithGroupSync();
}
