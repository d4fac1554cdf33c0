// A tile in registers.

#ifdef SGB_COMPACT
SGB_STATIC const uint sgb_rows_in_word = 32u / SGB_ITEMS;
SGB_STATIC const uint sgb_kept_words = (SGB_DEVICE_ROWS + sgb_rows_in_word - 1u) / sgb_rows_in_word;
#endif

// What a lane holds of a tile. Each subgroup has a block of the tile, in rows, and each lane has a few consecutive
// elements of every row. That is memory order and coalesced at any width, with no shuffles.
struct SgbHeld {
    SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS];
#ifdef SGB_COMPACT
    uint kept[sgb_kept_words]; // a bit for each element
#endif
};

// Which part of the buffer a lane has in a row of a tile.
uint sgb_part(uint tile, uint row, SgbLane lane) {
    const uint block = (tile * SGB_WORKGROUP_SIZE + lane.subgroup * lane.width) * SGB_DEVICE_ROWS;
    return block + lane.index + row * (lane.last + 1u);
}

// Past the end, the last element is read again. Its copies are never stored.
void sgb_read_ragged(out SgbValue row[SGB_ITEMS], uint part, uint count) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = sgb_read(min(part * SGB_ITEMS + i, count - 1u));
}

void sgb_load_whole_tile(inout SgbHeld held, uint tile, SgbLane lane) {
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        sgb_read_part(held.rows[row], sgb_part(tile, row, lane));
    }
}

void sgb_load_tile(inout SgbHeld held, uint tile, uint count, SgbLane lane) {
    if (sgb_is_whole(tile, count)) {
        sgb_load_whole_tile(held, tile, lane);
    } else {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            sgb_read_ragged(held.rows[row], sgb_part(tile, row, lane), count);
        }
    }
}
