// Stores a tile's results where its elements came from.

#if SGB_PART_VECTORS && defined(SGB_WRITE_WORDS)
void sgb_write_words(uint sgb_index, SgbWords sgb_words) { SGB_WRITE_WORDS(sgb_index, sgb_words); }
#endif

#if SGB_PART_VECTORS > 1 && defined(SGB_WRITE_WORDS)
SGB_GROUPSHARED SgbWords sgb_staged[SGB_WORKGROUP_SIZE * SGB_PART_VECTORS];

// Where a subgroup stages a vector of its row. Parts of two are swapped in turn, so that lanes get different banks.
uint sgb_staging_place(uint at, SgbLane lane) {
    return lane.subgroup * lane.width * SGB_PART_VECTORS + (SGB_PART_VECTORS == 2 ? at ^ (at / 8u % 2u) : at);
}

// A part of several vectors goes through shared memory, so that each store is coalesced. Its loads gain nothing by that.
void sgb_write_staged(uint words[4 * SGB_PART_VECTORS], uint part, SgbLane lane) {
    SGB_UNROLL for (uint at = 0u; at < SGB_PART_VECTORS; ++at) {
        const SgbWords four = SgbWords(words[4u * at], words[4u * at + 1u], words[4u * at + 2u], words[4u * at + 3u]);
        sgb_staged[sgb_staging_place(lane.index * SGB_PART_VECTORS + at, lane)] = four;
    }
    sgb_subgroup_barrier();
    SGB_UNROLL for (uint i = 0u; i < SGB_PART_VECTORS; ++i) {
        const uint place = i * (lane.last + 1u) + lane.index;
        sgb_write_words((part - lane.index) * SGB_PART_VECTORS + place, sgb_staged[sgb_staging_place(place, lane)]);
    }
    sgb_subgroup_barrier();
}
#endif

void sgb_write_part(SgbValue row[SGB_ITEMS], uint part, SgbLane lane) {
#if SGB_PART_VECTORS && defined(SGB_WRITE_WORDS)
#if SGB_IS_WORD && SGB_ITEMS == 4
    sgb_write_words(part, SgbWords(SGB_TO_BITS(row[0]), SGB_TO_BITS(row[1]), SGB_TO_BITS(row[2]), SGB_TO_BITS(row[3])));
#else
    uint words[4 * SGB_PART_VECTORS];
#if SGB_IS_16_BIT
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS / 2; ++i) {
        words[i] = SGB_TO_BITS(row[2u * i]) | SGB_TO_BITS(row[2u * i + 1u]) << 16;
    }
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        uint own[SGB_ELEMENT_WORDS];
        sgb_pack(row[i], own);
        SGB_UNROLL for (uint j = 0u; j < SGB_ELEMENT_WORDS; ++j) words[i * SGB_ELEMENT_WORDS + j] = own[j];
    }
#endif
#if SGB_PART_VECTORS == 1
    sgb_write_words(part, SgbWords(words[0], words[1], words[2], words[3]));
#else
    sgb_write_staged(words, part, lane);
#endif
#endif
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) sgb_write(part * SGB_ITEMS + i, row[i]);
#endif
}

void sgb_write_ragged(SgbValue row[SGB_ITEMS], uint part, uint count) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        if (part * SGB_ITEMS + i < count) sgb_write(part * SGB_ITEMS + i, row[i]);
    }
}

#if SGB_HOLDS_PAIRS
void sgb_write_part(uint row[sgb_pairs], uint part, SgbLane lane) {
#if SGB_PART_VECTORS && defined(SGB_WRITE_WORDS)
    SGB_UNROLL for (uint at = 0u; at < SGB_PART_VECTORS; ++at) {
        const SgbWords four = SgbWords(row[4u * at], row[4u * at + 1u], row[4u * at + 2u], row[4u * at + 3u]);
        sgb_write_words(part * SGB_PART_VECTORS + at, four);
    }
#else
    SgbElement items[SGB_ITEMS];
    sgb_unpack_items(row, items);
    sgb_write_part(items, part, lane);
#endif
}

void sgb_write_ragged(uint row[sgb_pairs], uint part, uint count) {
    SgbElement items[SGB_ITEMS];
    sgb_unpack_items(row, items);
    sgb_write_ragged(items, part, count);
}
#endif

void sgb_write_tile(SgbHeld held, uint tile, uint count, SgbLane lane) {
    if (sgb_is_whole(tile, count)) {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            sgb_write_part(held.rows[row], sgb_part(tile, row, lane), lane);
        }
    } else {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            sgb_write_ragged(held.rows[row], sgb_part(tile, row, lane), count);
        }
    }
}
