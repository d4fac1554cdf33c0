// Rows of 16-bit elements, held two to a word as they lie in memory. A tile then takes half the registers.

uint sgb_word_of_pair(SgbPair pair) { return SGB_TO_BITS(pair.x) | SGB_TO_BITS(pair.y) << 16; }
SgbPair sgb_pair_of_word(uint word) { return SgbPair(SGB_FROM_BITS(word), SGB_FROM_BITS(word >> 16)); }

void sgb_pack_items(SgbElement items[SGB_ITEMS], out uint row[sgb_pairs]) {
    SGB_UNROLL for (uint i = 0u; i < sgb_pairs; ++i) row[i] = sgb_word_of_pair(SgbPair(items[2u * i], items[2u * i + 1u]));
}

void sgb_unpack_items(uint row[sgb_pairs], out SgbElement items[SGB_ITEMS]) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) items[i] = SGB_FROM_BITS(row[i / 2u] >> (i % 2u * 16u));
}

void sgb_read_part(out uint row[sgb_pairs], uint part) {
#if SGB_PART_VECTORS && defined(SGB_READ_WORDS)
    SGB_UNROLL for (uint at = 0u; at < SGB_PART_VECTORS; ++at) {
        const SgbWords four = sgb_read_words(part * SGB_PART_VECTORS + at);
        SGB_UNROLL for (uint i = 0u; i < 4u; ++i) row[4u * at + i] = four[i];
    }
#else
    SgbElement items[SGB_ITEMS];
    sgb_read_part(items, part);
    sgb_pack_items(items, row);
#endif
}

void sgb_read_ragged(out uint row[sgb_pairs], uint part, uint count, SgbLane lane) {
    SgbElement items[SGB_ITEMS];
    sgb_read_ragged(items, part, count, lane);
    sgb_pack_items(items, row);
}
