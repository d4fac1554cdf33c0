// Where the segments of a whole buffer start. One always starts at element 0, and one of these macros gives the rest:
//
//   SGB_READ_HEADS(word)      a uint with the heads of 32 elements. Element i has bit i % 32 of word i / 32.
//   SGB_READ_OFFSET(segment)  where each of SGB_SEGMENT_COUNT segments starts. Offsets never fall, and an empty
//                             segment has that of the next.
//   SGB_READ_KEY(index)       a uint for each element. A segment starts wherever it changes.
//   SGB_ROW_LENGTH            the length of every segment

SGB_STATIC const uint sgb_part_mask = 0xffffffffu >> (32 - SGB_ITEMS);

// With offsets: the first and the last segment that a subgroup's block may have a part of, or may end.
struct SgbRange {
    uint low, high;
};

#if defined(SGB_READ_OFFSET)
uint sgb_read_offset(uint sgb_segment) { return SGB_READ_OFFSET(sgb_segment); }
uint sgb_segment_count() { return SGB_SEGMENT_COUNT; }

#ifdef SGB_NO_SUBGROUPS
// The segment of an element: the last that starts at or before it.
uint sgb_find_segment(uint index, SgbLane lane) { return sgb_segment_among(index, 0u, max(sgb_segment_count(), 1u) - 1u); }
#else
// The segment of an element: the last that starts at or before it. The lanes of a subgroup search together.
uint sgb_find_segment(uint index, SgbLane lane) {
    uint low = 0u;
    SGB_ROLLED for (uint size = sgb_segment_count(); size > 1u;) {
        const uint spacing = (size - 1u) / (lane.last + 2u) + 1u;
        const uint probe = (lane.index + 1u) * spacing;
        const uint offset = sgb_read_offset(low + min(probe, size - 1u));
        const uint passed = sgb_count_all(SGB_SELECT(probe < size, offset <= index, false)) * spacing;
        low += passed;
        size = min(spacing, size - passed);
    }
    return low;
}
#endif

// The same for one lane, from `low` to `high`. It is often the first of those, which is tried first.
uint sgb_segment_among(uint index, uint low, uint high) {
    SGB_ROLLED for (uint middle = low + 1u; low < high; middle = high - (high - low) / 2u) {
        const bool has_started = sgb_read_offset(middle) <= index;
        low = SGB_SELECT(has_started, middle, low);
        high = SGB_SELECT(has_started, high, middle - 1u);
    }
    return low;
}
#elif defined(SGB_READ_KEY)
uint sgb_read_key(uint sgb_index) { return SGB_READ_KEY(sgb_index); }
#elif defined(SGB_ROW_LENGTH)
uint sgb_row_length() { return max(uint(SGB_ROW_LENGTH), 1u); }
#else
uint sgb_read_head_word(uint sgb_word) { return SGB_READ_HEADS(sgb_word); }
#endif

// For a whole subgroup, whose block starts at this part.
SgbRange sgb_range_of_block(uint part, SgbLane lane) {
    SgbRange range = { 0u, 0u };
#ifdef SGB_READ_OFFSET
    range.low = sgb_find_segment(max(part * SGB_ITEMS, 1u) - 1u, lane);
    range.high = sgb_find_segment((part + (lane.last + 1u) * SGB_DEVICE_ROWS) * SGB_ITEMS - 1u, lane);
#endif
    return range;
}

// A bit for each head of a part, from the lowest on. Nothing is read for an element past `last`, whose bit is any.
uint sgb_read_heads(uint part, uint last, SgbRange range) {
    const uint first = part * SGB_ITEMS;
    uint bits = 0u;
#if defined(SGB_READ_OFFSET)
    uint segment = sgb_segment_among(max(first, 1u) - 1u, range.low, range.high);
    SGB_ROLLED while (segment < range.high) {
        const uint next = sgb_read_offset(segment + 1u);
        if (next - first >= SGB_ITEMS) break;
        bits |= 1u << (next - first);
        segment = sgb_segment_among(next, segment + 1u, range.high);
    }
#elif defined(SGB_READ_KEY)
    uint before = sgb_read_key(min(max(first, 1u) - 1u, last));
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        const uint key = sgb_read_key(min(first + i, last));
        bits |= uint(key != before) << i;
        before = key;
    }
#elif defined(SGB_ROW_LENGTH)
    uint column = first % sgb_row_length();
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        bits |= uint(column == 0u) << i;
        column = SGB_SELECT(column + 1u == sgb_row_length(), 0u, column + 1u);
    }
#elif 32 % SGB_ITEMS == 0
    bits = sgb_read_head_word(min(first, last) / 32u) >> (first % 32u) & sgb_part_mask;
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        bits |= (sgb_read_head_word(min(first + i, last) / 32u) >> ((first + i) % 32u) & 1u) << i;
    }
#endif
    return bits;
}
