// No scan: ARB's and AMD's subgroup operations. Lavapipe lacks AMD's, which EMULATED writes with others.
#version 450
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require

uint folded(uvec4 words) { return words.x + 3u * words.y + 5u * words.z + 7u * words.w; }

#if EMULATED
#define min3(a, b, c) min(min(a, b), c)
#define max3(a, b, c) max(max(a, b), c)
#define mid3(a, b, c) clamp(c, min(a, b), max(a, b))
#define addInvocationsExclusiveScanAMD subgroupExclusiveAdd
#define addInvocationsNonUniformAMD subgroupAdd
#define minInvocationsAMD subgroupMin
#define maxInvocationsInclusiveScanNonUniformAMD subgroupInclusiveMax
#define mbcntAMD(mask) subgroupBallotExclusiveBitCount(uvec4(uint(mask), 0u, 0u, 0u))
#define writeInvocationAMD(value, written, where) (lane == where ? written : value)
uint read_or_zero(uint value, uint from) {
    const uint read = subgroupShuffle(value, from);
    return subgroupBallotBitExtract(subgroupBallot(true), from) ? read : 0u;
}
#define swizzleInvocationsAMD(value, offsets) read_or_zero(value, lane / 4u * 4u + offsets[lane % 4u])
#define swizzleInvocationsMaskedAMD(value, masks) read_or_zero(value, (lane & masks.x | masks.y) ^ masks.z)
#else
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#endif

void custom_scan(inout uint items[ITEMS], uint lane) {
    const uint a = items[0], b = items[1], c = items[2];
    const ivec3 i = ivec3(a, b, c);
    const vec3 x = vec3(i >> 8);
    items[0] = folded(uvec4(ballotARB(a % 2u == 0u), readFirstInvocationARB(a), readInvocationARB(b, 2u), 0u)) +
        folded(uvec4(anyInvocationARB(a < 1u << 28), allInvocationsARB(a > 1u << 28), allInvocationsEqualARB(a > 1u << 28), 0u));
    items[1] = folded(uvec4(min3(a, b, c), max3(a, b, c), mid3(a, b, c), 0u));
    items[2] = folded(uvec4(min3(i.x, i.y, i.z), max3(i.x, i.y, i.z), mid3(i.x, i.y, i.z), 0));
    items[3] = folded(uvec4(ivec3(min3(x.x, x.y, x.z), max3(x.x, x.y, x.z), mid3(x.x, x.y, x.z)), 0));
    items[4] = folded(uvec4(addInvocationsExclusiveScanAMD(a), minInvocationsAMD(i.x), mbcntAMD(uint64_t(b)), writeInvocationAMD(a, 9u, 1u)));
    if (c % 4u != 0u) {
        items[5] = folded(uvec4(addInvocationsNonUniformAMD(a), maxInvocationsInclusiveScanNonUniformAMD(b),
            swizzleInvocationsAMD(a, uvec4(2u, 0u, 3u, 1u)), swizzleInvocationsMaskedAMD(b, uvec3(30u, 1u, 2u))));
    }
}
