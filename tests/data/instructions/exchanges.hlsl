// No scan: instructions that lavapipe lacks. With EMULATED, each is written with those that it has.

uint folded(uint4 words) { return words.x + 3 * words.y + 5 * words.z + 7 * words.w; }

#if EMULATED
#define OVER_LANES(start, is_in, combined) \
    uint total = start; \
    for (uint from = 0; from < SUBGROUP_SIZE; ++from) { \
        const uint other = WaveReadLaneAt(value, from), other_key = WaveReadLaneAt(key, from); \
        total = select(other_key == key && is_in, combined, total); \
    } \
    return total;
uint set_sum(uint value, uint key, uint lane) { OVER_LANES(0, true, total + other) }
uint set_max_through(uint value, uint key, uint lane) { OVER_LANES(0, from <= lane, max(total, other)) }
uint set_sum_below(uint value, uint key, uint lane) { OVER_LANES(0, from < lane, total + other) }
uint set_lanes(uint value, uint key, uint lane) { OVER_LANES(0, true, total | 1u << from) }
#define CLUSTER_SUM(value, size) set_sum(value, lane / size, lane)
#define ROTATE(value, by) WaveReadLaneAt(value, (lane + by) % SUBGROUP_SIZE)
#define ROTATE_IN_FOURS(value, by) WaveReadLaneAt(value, lane / 4 * 4 + (lane + by) % 4)
int4 signed_bytes(uint word) { return int4(word << uint4(24, 16, 8, 0)) >> 24; }
int4 bytes(uint word) { return word >> uint4(0, 8, 16, 24) & 255; }
#define UNSIGNED_DOT(a, b) dot(bytes(a), bytes(b))
#define SIGNED_DOT(a, b) dot(signed_bytes(a), signed_bytes(b))
#define MIXED_DOT(a, b) dot(signed_bytes(a), bytes(b))
#define UNSIGNED_DOT_ONTO(a, b, c) (c + min(uint(UNSIGNED_DOT(a, b)), ~c))
#define SIGNED_DOT_ONTO(a, b, c) uint(clamp(int64_t(int(c)) + SIGNED_DOT(a, b), -2147483648ll, 2147483647ll))
#else
#define PARTITIONED [[vk::ext_capability(5297)]] [[vk::ext_extension("SPV_NV_shader_subgroup_partitioned")]]
#define ROTATED [[vk::ext_capability(6026)]] [[vk::ext_extension("SPV_KHR_subgroup_rotate")]]
#define DOTTED [[vk::ext_capability(6019)]] [[vk::ext_capability(6018)]] [[vk::ext_extension("SPV_KHR_integer_dot_product")]]
PARTITIONED [[vk::ext_instruction(5296)]] uint4 partition(uint key);
PARTITIONED [[vk::ext_instruction(349)]] uint add_sets(uint scope, [[vk::ext_literal]] uint kind, uint value, uint4 sets);
PARTITIONED [[vk::ext_instruction(357)]] uint max_of_sets(uint scope, [[vk::ext_literal]] uint kind, uint value, uint4 sets);
[[vk::ext_capability(67)]] [[vk::ext_instruction(349)]] uint add_clusters(uint scope, [[vk::ext_literal]] uint kind, uint value, uint size);
ROTATED [[vk::ext_instruction(4431)]] uint rotate(uint scope, uint value, uint by);
ROTATED [[vk::ext_instruction(4431)]] uint rotate_clusters(uint scope, uint value, uint by, uint size);
DOTTED [[vk::ext_instruction(4450)]] uint signed_dot(uint a, uint b, [[vk::ext_literal]] uint format);
DOTTED [[vk::ext_instruction(4451)]] uint unsigned_dot(uint a, uint b, [[vk::ext_literal]] uint format);
DOTTED [[vk::ext_instruction(4452)]] uint mixed_dot(uint a, uint b, [[vk::ext_literal]] uint format);
DOTTED [[vk::ext_instruction(4453)]] uint signed_dot_onto(uint a, uint b, uint c, [[vk::ext_literal]] uint format);
DOTTED [[vk::ext_instruction(4454)]] uint unsigned_dot_onto(uint a, uint b, uint c, [[vk::ext_literal]] uint format);
#define set_sum(value, key, lane) add_sets(3u, 6, value, partition(key))
#define set_max_through(value, key, lane) max_of_sets(3u, 7, value, partition(key))
#define set_sum_below(value, key, lane) add_sets(3u, 8, value, partition(key))
#define set_lanes(value, key, lane) partition(key).x
#define CLUSTER_SUM(value, size) add_clusters(3u, 3, value, size)
#define ROTATE(value, by) rotate(3u, value, by)
#define ROTATE_IN_FOURS(value, by) rotate_clusters(3u, value, by, 4u)
#define UNSIGNED_DOT(a, b) unsigned_dot(a, b, 0)
#define SIGNED_DOT(a, b) signed_dot(a, b, 0)
#define MIXED_DOT(a, b) mixed_dot(a, b, 0)
#define UNSIGNED_DOT_ONTO(a, b, c) unsigned_dot_onto(a, b, c, 0)
#define SIGNED_DOT_ONTO(a, b, c) signed_dot_onto(a, b, c, 0)
#endif

void custom_scan(inout uint items[ITEMS], uint lane) {
    const uint a = items[0], b = items[1], key = b % 3;
    items[0] = folded(uint4(set_sum(a, key, lane), set_max_through(a, key, lane), set_sum_below(a, key, lane), set_lanes(a, key, lane)));
    items[1] = folded(uint4(CLUSTER_SUM(a, 1u), CLUSTER_SUM(a, 2u), CLUSTER_SUM(b, 4u), 0));
    items[2] = folded(uint4(ROTATE(a, 3u), ROTATE(b, WaveReadLaneFirst(b) % 4), ROTATE_IN_FOURS(a, 1u), ROTATE_IN_FOURS(b, 3u)));
    items[3] = folded(uint4(UNSIGNED_DOT(a, b), SIGNED_DOT(a, b), MIXED_DOT(a, b), 0));
    const uint near_a_limit = (b & 1u << 31) + (a & 0xffff) - 0x8000;
    items[4] = UNSIGNED_DOT_ONTO(a, b, near_a_limit) + 3 * SIGNED_DOT_ONTO(a, b, near_a_limit);
}
