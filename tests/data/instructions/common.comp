// No scan: it mixes the results of as many instructions as it can, for the simulator and a device to agree on.
#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_quad : require

layout(constant_id = 3) const uint three = 3u;
const uint six = 2u * three;

struct Pair { uvec2 words; float weight; };

uint folded(uvec4 words) { return words.x + 3u * words.y + 5u * words.z + 7u * words.w; }

uint by_case(uint word) {
    switch (word % 5u) {
    case 0u: return word >> 3;
    case 1u: word ^= 77u;
    case 2u: word += 5u; break;
    default: for (uint step = 0u; ; ++step) { if (step == (word & 3u)) return word * step; }
    }
    return ~word;
}

void custom_scan(inout uint items[ITEMS], uint lane) {
    const uint a = items[0], b = items[1], shift = b & 31u, odd = b | 1u;
    const int i = int(a), j = int(b >> 20) + 1;
    const float x = float(i >> 12) / 64.0, y = float(b >> 22) - 500.0;

    uint carry, borrow, high, low;
    const uint sum = uaddCarry(a, b, carry), difference = usubBorrow(a, b, borrow);
    umulExtended(a, b, high, low);
    items[0] = folded(uvec4(sum + carry, difference + borrow, high, low)) + a / odd + a % odd + uint(i / j) + uint(abs(i >> 1) % j);

    items[1] = folded(uvec4(bitCount(a), findLSB(a << shift), findMSB(a >> shift), findMSB(i >> shift))) + bitfieldReverse(a) +
        folded(uvec4(bitfieldExtract(a, int(b & 15u), 9), bitfieldExtract(i, int(b & 15u), 9), bitfieldInsert(a, b, int(a & 15u), 7), sign(i))) +
        folded(uvec4(clamp(a, 1u << 30, 3u << 30), clamp(i, -1 << 30, 1 << 30), min(i, j), max(a, b)));

    const vec4 rounded = vec4(floor(x), ceil(x), trunc(x), roundEven(x + 0.001)) + vec4(fract(x), abs(y), sign(y), step(x, y));
    items[2] = folded(floatBitsToUint(rounded + 0.25)) + uint(int(x * y / 1024.0)) + uint(abs(x)) + uint(x < y) + uint(x >= 0.5 * y) +
        floatBitsToUint(dot(vec2(y, 2.0), vec2(3.0, y)) + clamp(x, -9.0, 9.0)) + packHalf2x16(vec2(y, 0.5)) + uint(unpackHalf2x16(a & 0x4fff4fffu).y);

    const uint64_t wide = (uint64_t(a) << 32 | uint64_t(b)) * uint64_t(odd) + uint64_t(int64_t(i));
    items[3] = uint(wide >> shift) + uint(wide >> 32) + uint(wide < uint64_t(b) << 31) + by_case(a) + six +
        uint(round(log2(float(1u << shift)))) + uint(round(exp2(float(b & 7u)) + sqrt(y * y))) + uint(ldexp(3.0, int(b & 7u)));

    const bool vote = (a & 4u) != 0u;
    const uvec4 ballot = subgroupBallot(vote || lane == 2u);
    items[4] = folded(ballot) + folded(uvec4(subgroupBallotBitCount(ballot), subgroupBallotInclusiveBitCount(ballot), subgroupBallotExclusiveBitCount(ballot), subgroupBallotFindLSB(ballot))) +
        folded(uvec4(subgroupBallotFindMSB(ballot), subgroupBallotBitExtract(ballot, b % SUBGROUP_SIZE), subgroupAll(a > 1u << 28), subgroupAny(a < 1u << 28))) +
        folded(uvec4(gl_SubgroupLtMask.x, gl_SubgroupLeMask.x, gl_SubgroupEqMask.x, subgroupAllEqual(a >> 31)));

    items[5] = folded(uvec4(subgroupShuffle(a, b % SUBGROUP_SIZE), subgroupShuffleXor(a, 3u), subgroupBroadcast(a, 1u), subgroupQuadBroadcast(a, 2u))) +
        folded(uvec4(subgroupQuadSwapHorizontal(a), subgroupQuadSwapVertical(a), subgroupQuadSwapDiagonal(a), gl_SubgroupID + gl_NumSubgroups));

    if (vote) {
        items[6] = folded(uvec4(subgroupExclusiveAdd(a), subgroupInclusiveMul(odd), subgroupMin(i), subgroupInclusiveMax(a))) +
            folded(uvec4(subgroupExclusiveAnd(a), subgroupOr(a & b), subgroupInclusiveXor(a), subgroupBroadcastFirst(a))) + uint(subgroupElect());
    } else {
        items[6] = floatBitsToUint(subgroupInclusiveAdd(y) + subgroupMax(y) + 0.5);
    }

    Pair pairs[3] = Pair[3](Pair(uvec2(a, b), x), Pair(uvec2(b, 1u), y), Pair(uvec2(2u, a), 1.0));
    pairs[a % 3u].words[b & 1u] += 9u;
    uvec4 words = uvec4(pairs[b % 3u].words.yx, pairs[0].words);
    words[a & 3u] ^= floatBitsToUint(pairs[(a >> 8) % 3u].weight);
    items[7] = folded(words) + words[b & 3u] + uint(any(lessThan(words, uvec4(1u << 29)))) + uint(all(notEqual(words, uvec4(a))));
}
