// A tile in registers.

#define SGB_HOLDS_PAIRS (SGB_PACKS && SGB_KIND <= SGB_EXCLUSIVE)

#if defined(SGB_COMPACT) || SGB_SEGMENTS
// A lane has a bit for each of its elements, in so many words.
SGB_STATIC const uint sgb_rows_in_word = 32u / SGB_ITEMS;
SGB_STATIC const uint sgb_bit_words = (SGB_DEVICE_ROWS + sgb_rows_in_word - 1u) / sgb_rows_in_word;
uint sgb_row_shift(uint row) { return row % sgb_rows_in_word * SGB_ITEMS; }
#endif

// What a lane holds of a tile. Each subgroup has a block of the tile, in rows, and each lane has a few consecutive
// elements of every row. That is memory order and coalesced at any width, with no shuffles.
struct SgbHeld {
#if SGB_HOLDS_PAIRS
    uint rows[SGB_DEVICE_ROWS][sgb_pairs];
    SgbElement carries[SGB_DEVICE_ROWS];
#else
    SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS];
#endif
#ifdef SGB_COMPACT
    uint kept[sgb_bit_words];
#elif SGB_SEGMENTS
    uint heads[sgb_bit_words];
    SgbRange range;
    SgbSpan carries[SGB_DEVICE_ROWS]; // what the block has before each row's part
#endif
};

// Which part of the buffer a lane has in a row of a tile.
uint sgb_part(uint tile, uint row, SgbLane lane) {
    const uint block = (tile * SGB_WORKGROUP_SIZE + lane.subgroup * lane.width) * SGB_DEVICE_ROWS;
    return block + lane.index + row * (lane.last + 1u);
}

// Past the end, the last element is read again. Its copies are never stored.
void sgb_read_ragged(out SgbValue row[SGB_ITEMS], uint part, uint count, SgbLane lane) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = sgb_read(min(part * SGB_ITEMS + i, count - 1u));
#if SGB_SEGMENTS && SGB_KIND >= SGB_REDUCE
    // Nor may they count towards the last segment's total.
    const SgbElement nothing = SGB_NOTHING;
    SGB_UNROLL for (uint j = 0u; j < SGB_ITEMS; ++j) row[j] = SGB_CHOOSE(part * SGB_ITEMS + j < count, row[j], nothing);
#endif
}

#if SGB_HOLDS_PAIRS
#include "sgb_device_pairs.h"
#endif

#if SGB_SEGMENTS
#include "sgb_device_tile_heads.h"
#endif

void sgb_load_whole_tile(inout SgbHeld held, uint tile, SgbLane lane) {
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        sgb_read_part(held.rows[row], sgb_part(tile, row, lane));
    }
#if SGB_SEGMENTS
    sgb_fetch_heads(held, tile, sgb_no_last, lane);
#endif
}

void sgb_load_tile(inout SgbHeld held, uint tile, uint count, SgbLane lane) {
    if (sgb_is_whole(tile, count)) {
        sgb_load_whole_tile(held, tile, lane);
    } else {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            sgb_read_ragged(held.rows[row], sgb_part(tile, row, lane), count, lane);
        }
#if SGB_SEGMENTS
        sgb_fetch_heads(held, tile, count - 1u, lane);
#endif
    }
}
