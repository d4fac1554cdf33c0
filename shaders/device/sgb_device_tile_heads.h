// The heads of a tile in registers.

SGB_STATIC const uint sgb_no_last = 0xffffffffu; // for a whole tile

// Whether a row's heads are whole words of the user's, so that a subgroup can load those of many rows at once.
bool sgb_shares_heads(SgbLane lane) {
#if defined(SGB_READ_HEADS) && 32 % SGB_ITEMS == 0 && SGB_WIDTH * SGB_ITEMS % 32 == 0
    return SGB_SUBGROUPS == sgb_subgroups;
#else
    return false;
#endif
}

// Starts those loads beside the tile's own. Each lane then has a word, whose heads are other lanes'.
void sgb_fetch_heads(inout SgbHeld held, uint tile, uint last, SgbLane lane) {
    const uint first = sgb_part(tile, 0u, lane) - lane.index;
    held.range = sgb_range_of_block(first, lane);
    SGB_UNROLL for (uint word = 0u; word < sgb_bit_words; ++word) {
        held.heads[word] = 0u;
#ifdef SGB_READ_HEADS
        const uint within = min(32u * (word * SGB_WIDTH + lane.index), SGB_WIDTH * SGB_ITEMS * SGB_DEVICE_ROWS - 1u);
        if (sgb_shares_heads(lane)) held.heads[word] = sgb_read_head_word(min(first * SGB_ITEMS + within, last) / 32u);
#endif
    }
}

// What some kinds need of the first element, whatever its own bit.
uint sgb_with_first_head(uint bits, uint part) {
#if SGB_KIND == SGB_TOTAL
    return bits & ~uint(part == 0u); // each head ends a segment
#elif SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    return bits | uint(part == 0u);
#else
    return bits;
#endif
}

// Gives each lane its own heads, once the tile has arrived.
void sgb_gather_heads(inout SgbHeld held, uint tile, uint count, SgbLane lane) {
    uint fetched[sgb_bit_words] = held.heads;
    SGB_UNROLL for (uint word = 0u; word < sgb_bit_words; ++word) held.heads[word] = 0u;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const uint part = sgb_part(tile, row, lane);
        uint bits;
        if (sgb_shares_heads(lane)) {
            const uint source = sgb_row_shift(row) * SGB_WIDTH / 32u + lane.index * SGB_ITEMS / 32u;
            sgb_converge();
            bits = SGB_READ_LANE(fetched[row / sgb_rows_in_word], source) >> (lane.index * SGB_ITEMS % 32u) & sgb_part_mask;
        } else {
            bits = sgb_read_heads(part, count - 1u, held.range);
        }
#if SGB_KIND >= SGB_REDUCE
        // Elements from `count` on end no segment.
        const uint left = count - min(part * SGB_ITEMS, count);
        bits &= SGB_SELECT(left < 32u, (1u << (left % 32u)) - 1u, 0xffffffffu);
#endif
        held.heads[row / sgb_rows_in_word] |= sgb_with_first_head(bits, part) << sgb_row_shift(row);
    }
}

// A lane's heads in a row, from the lowest bit on.
uint sgb_heads_of_row(SgbHeld held, uint row) {
    return held.heads[row / sgb_rows_in_word] >> sgb_row_shift(row) & sgb_part_mask;
}

void sgb_spread_heads(uint bits, out bool heads[SGB_ITEMS]) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) heads[i] = (bits & (1u << i)) != 0u;
}

SgbSpan sgb_span_of_part(inout SgbValue values[SGB_ITEMS], uint bits, SgbLane lane) {
    bool heads[SGB_ITEMS];
    sgb_spread_heads(bits, heads);
    SgbSpan span = sgb_span_of(values, heads, lane);
#if SGB_KIND != SGB_TOTAL
    span.heads = bits; // which takes no instruction
#endif
    return span;
}

// That of a part of a whole tile, from the input.
SgbSpan sgb_read_span(uint part, SgbRange range, SgbLane lane) {
    SgbValue values[SGB_ITEMS];
    sgb_read_part(values, part);
    return sgb_span_of_part(values, sgb_with_first_head(sgb_read_heads(part, sgb_no_last, range), part), lane);
}
