// No scan: what only Slang emits here, a switch on 64 bits and pointers as values.

groupshared uint left[WORKGROUP_SIZE], right[WORKGROUP_SIZE];

void custom_scan(inout uint items[ITEMS], uint lane) {
    switch (uint64_t(items[0] % 3) << 32 | items[1] % 2) {
    case 0x100000000ull: items[0] += 5; break;
    case 0x200000001ull: items[0] ^= 9; break;
    case 1ull: items[0] *= 3; break;
    default: items[1] = 7;
    }
}
