// A tile in registers. Each subgroup has a block of it, in rows, and each lane has SGB_ITEMS
// consecutive elements of every row. That is memory order and coalesced, with no shuffles.
#undef SgbValue
#undef SGB_VALUE_TYPE
#undef SGB_VALUE_BITS
#undef SGB_VALUE_OF
#undef SGB_ROW_SIZE
#undef SGB_TILE_SIZE
#undef SGB_HAS_WORDS
#undef SGB_ROW_RUN_32
#undef SGB_ROW_RUN_16
#undef SGB_ROW_RUN_8
#undef SGB_ROW_RUN_4
#undef SGB_ROW_RUN_2
#undef SGB_EACH_ROW

// SgbValue is what the buffers hold. In a compaction, SgbElement is a count.
#ifdef SGB_COMPACT
#define SGB_VALUE_TYPE SGB_COMPACT
#else
#define SGB_VALUE_TYPE SGB_TYPE
#endif
#if SGB_VALUE_TYPE == SGB_F32
#define SgbValue float
#define SGB_VALUE_BITS(value) sgb_float_bits(value)
#define SGB_VALUE_OF(bits) sgb_bits_float(bits)
#else
#if SGB_VALUE_TYPE == SGB_U64
#define SgbValue uint64_t
#elif SGB_VALUE_TYPE == SGB_I32
#define SgbValue int
#else
#define SgbValue uint
#endif
#define SGB_VALUE_BITS(value) uint(value)
#define SGB_VALUE_OF(bits) SgbValue(bits)
#endif
#if SGB_VALUE_TYPE == SGB_U64 && defined(SGB_GLSL)
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

#define SGB_ROW_SIZE uint((SGB_ITEMS) * SGB_MOST_LANES)
#define SGB_TILE_SIZE uint((SGB_WORKGROUP_SIZE) * (SGB_ITEMS) * (SGB_DEVICE_ROWS))
#define SGB_HAS_WORDS ((SGB_ITEMS) * (1 + (SGB_VALUE_TYPE == SGB_U64)) == 4)

// SGB_EACH_ROW(body): as SGB_EACH_ITEM, for the rows.
#if SGB_DEVICE_ROWS == 64
#define SGB_ROW_RUN_32(body) SGB_TIMES_32(0, body) SGB_TIMES_32(32, body)
#elif (SGB_DEVICE_ROWS) & 32
#define SGB_ROW_RUN_32(body) SGB_TIMES_32(0, body)
#else
#define SGB_ROW_RUN_32(body)
#endif
#if (SGB_DEVICE_ROWS) & 16
#define SGB_ROW_RUN_16(body) SGB_ROW_RUN_32(body) SGB_TIMES_16(((SGB_DEVICE_ROWS) & 32), body)
#else
#define SGB_ROW_RUN_16(body) SGB_ROW_RUN_32(body)
#endif
#if (SGB_DEVICE_ROWS) & 8
#define SGB_ROW_RUN_8(body) SGB_ROW_RUN_16(body) SGB_TIMES_8(((SGB_DEVICE_ROWS) & 48), body)
#else
#define SGB_ROW_RUN_8(body) SGB_ROW_RUN_16(body)
#endif
#if (SGB_DEVICE_ROWS) & 4
#define SGB_ROW_RUN_4(body) SGB_ROW_RUN_8(body) SGB_TIMES_4(((SGB_DEVICE_ROWS) & 56), body)
#else
#define SGB_ROW_RUN_4(body) SGB_ROW_RUN_8(body)
#endif
#if (SGB_DEVICE_ROWS) & 2
#define SGB_ROW_RUN_2(body) SGB_ROW_RUN_4(body) SGB_TIMES_2(((SGB_DEVICE_ROWS) & 60), body)
#else
#define SGB_ROW_RUN_2(body) SGB_ROW_RUN_4(body)
#endif
#if (SGB_DEVICE_ROWS) & 1
#define SGB_EACH_ROW(body) SGB_ROW_RUN_2(body) SGB_TIMES_1(((SGB_DEVICE_ROWS) & 62), body)
#else
#define SGB_EACH_ROW(body) SGB_ROW_RUN_2(body)
#endif

#include "sgb_device_access.h"

uint sgb_tiles(uint count) { return (count + SGB_TILE_SIZE - 1u) / SGB_TILE_SIZE; }
bool sgb_is_whole(uint tile, uint count) { return tile < count / SGB_TILE_SIZE; }
uint sgb_invocation(SgbLane lane) { return lane.subgroup * uint(SGB_MOST_LANES) + lane.index; }

// The invocation that acts for its workgroup. The last subgroup has the fewest totals to gather.
bool sgb_leads(SgbLane lane) { return sgb_invocation(lane) == uint((SGB_WORKGROUP_SIZE) - SGB_MOST_LANES); }

// The index of a lane's first element in a subgroup's block.
uint sgb_first(uint tile, uint subgroup, SgbLane lane) {
    return tile * SGB_TILE_SIZE + subgroup * SGB_ROW_SIZE * uint(SGB_DEVICE_ROWS) + lane.index * uint(SGB_ITEMS);
}

// Past the end, the last element is read again. Its copies are never stored.
void sgb_read_ragged(out SgbValue row[SGB_ITEMS], uint at, uint count) {
    SGB_EACH_ITEM(row[i] = sgb_read(min(at + i, count - 1u)))
}

void sgb_load_tile(out SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS], uint tile, uint count, SgbLane lane) {
    const uint first = sgb_first(tile, lane.subgroup, lane);
    if (sgb_is_whole(tile, count)) {
        SGB_EACH_ROW(sgb_read_row(rows[i], first / uint(SGB_ITEMS) + i * uint(SGB_MOST_LANES)))
    } else {
        SGB_EACH_ROW(sgb_read_ragged(rows[i], first + i * SGB_ROW_SIZE, count))
    }
}
