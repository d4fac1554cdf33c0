// A tile of a compaction. Each subgroup packs what it keeps into shared memory, a batch of rows at a time, and stores
// it from there when the next batch wouldn't fit. Room for a whole tile would let few workgroups run.

#if SGB_VALUE_WORDS == 2 && !SGB_INDICES
#define SGB_ROW_BYTES (8 * SGB_ITEMS * SGB_WORKGROUP_SIZE)
#else
#define SGB_ROW_BYTES (4 * SGB_ITEMS * SGB_WORKGROUP_SIZE)
#endif
#if 3 * SGB_ROW_BYTES <= 12288 && SGB_ITEMS < 8
#define SGB_BATCH_ROWS 3u
#elif 2 * SGB_ROW_BYTES <= 12288
#define SGB_BATCH_ROWS 2u
#else
#define SGB_BATCH_ROWS 1u
#endif

// The rows of a batch share one subgroup scan: one word holds a count for each, even of 128 lanes.
SGB_STATIC const uint sgb_batch_rows = SGB_BATCH_ROWS;
SGB_STATIC const uint sgb_batches = (SGB_DEVICE_ROWS + sgb_batch_rows - 1u) / sgb_batch_rows;
SGB_STATIC const uint sgb_count_bits = 30u / sgb_batch_rows;

// Kept elements are packed in shared memory. Each lane has room for as many as fit, with the totals, in the 16 KiB that
// every device has; but for at least a batch, and at most a tile.
#ifdef SGB_NO_SUBGROUPS
SGB_STATIC const uint sgb_fits = (15360u - 8u * SGB_WORKGROUP_SIZE) * SGB_ITEMS / SGB_ROW_BYTES;
#else
SGB_STATIC const uint sgb_fits = (15360u - 4u * SGB_WORKGROUP_SIZE) * SGB_ITEMS / SGB_ROW_BYTES;
#endif
SGB_STATIC const uint sgb_wants = sgb_fits > SGB_ITEMS * sgb_batch_rows ? sgb_fits : SGB_ITEMS * sgb_batch_rows;
SGB_STATIC const uint sgb_room = sgb_wants < SGB_ITEMS * SGB_DEVICE_ROWS ? sgb_wants : SGB_ITEMS * SGB_DEVICE_ROWS;
SGB_GROUPSHARED SgbKept sgb_packed[SGB_WORKGROUP_SIZE * sgb_room];

// For each batch: what the lanes below this one keep, and what all keep.
SGB_STATIC uint sgb_kept_below[sgb_batches];
SGB_STATIC uint sgb_kept_by_all[sgb_batches];

// 1 for an element that is kept, else 0.
uint sgb_keeps(SgbValue sgb_value) {
#ifdef SGB_KEEP
    return SGB_SELECT(bool(SGB_KEEP(sgb_value)), 1u, 0u);
#else
    return SGB_VALUE_TO_BITS(sgb_value) & 1u;
#endif
}

// A bit for each element that is kept, among the first `length` of a row.
uint sgb_select_in_row(SgbValue row[SGB_ITEMS], int length) {
    uint bits = 0u;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        if (int(i) < length) bits |= sgb_keeps(row[i]) << i;
    }
    return bits;
}

uint sgb_total_of_row(SgbValue row[SGB_ITEMS]) { return uint(SGB_COUNT_BITS(sgb_select_in_row(row, SGB_ITEMS))); }

uint sgb_kept_in_row(SgbHeld held, uint row) {
    return (held.kept[row / sgb_rows_in_word] >> sgb_row_shift(row)) & (0xffffffffu >> (32 - SGB_ITEMS));
}

uint sgb_count_kept(SgbHeld held) {
    uint total = 0u;
    SGB_UNROLL for (uint word = 0u; word < sgb_bit_words; ++word) total += uint(SGB_COUNT_BITS(held.kept[word]));
    return total;
}

// Asks the predicate once about each element of the lane, and returns how many are kept.
uint sgb_total_of_lane(inout SgbHeld held, uint tile, uint count, SgbLane lane) {
    SGB_UNROLL for (uint word = 0u; word < sgb_bit_words; ++word) held.kept[word] = 0u;
#if SGB_DEVICE != SGB_DEVICE_DIRECT // a workgroup that has one tile is faster with no second path
    if (sgb_is_whole(tile, count)) {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            held.kept[row / sgb_rows_in_word] |= sgb_select_in_row(held.rows[row], SGB_ITEMS) << sgb_row_shift(row);
        }
        return sgb_count_kept(held);
    }
#endif
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const int left = int(count - sgb_part(tile, row, lane) * SGB_ITEMS);
        held.kept[row / sgb_rows_in_word] |= sgb_select_in_row(held.rows[row], left) << sgb_row_shift(row);
    }
    return sgb_count_kept(held);
}

bool sgb_ends_batch(uint row) { return (row + 1u) % sgb_batch_rows == 0u || row + 1u == SGB_DEVICE_ROWS; }
uint sgb_count_shift(uint row) { return row % sgb_batch_rows * sgb_count_bits; }
uint sgb_count_of(uint counts, uint row) { return (counts >> sgb_count_shift(row)) & ((1u << sgb_count_bits) - 1u); }

void sgb_scan_block(SgbHeld held, SgbLane lane) {
    uint own = 0u;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        own += uint(SGB_COUNT_BITS(sgb_kept_in_row(held, row))) << sgb_count_shift(row);
        if (sgb_ends_batch(row)) {
            const uint carry = sgb_lanes_exclusive(own, lane);
            sgb_kept_below[row / sgb_batch_rows] = carry;
            sgb_kept_by_all[row / sgb_batch_rows] = sgb_lanes_total(own, carry + own, lane);
            own = 0u;
        }
    }
}

void sgb_pack_row(SgbValue row[SGB_ITEMS], uint kept, uint part, uint at) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
#if SGB_INDICES
        if ((kept & (1u << i)) != 0u) sgb_packed[at++] = part * SGB_ITEMS + i;
#else
        if ((kept & (1u << i)) != 0u) sgb_packed[at++] = row[i];
#endif
    }
}

// Stores `length` of the subgroup's packed elements.
void sgb_store_packed(uint from, uint to, uint length, SgbLane lane) {
    sgb_subgroup_barrier();
    for (uint at = lane.index; at < length; at += lane.last + 1u) sgb_write(to + at, sgb_packed[from + at]);
    sgb_subgroup_barrier();
}

void sgb_store_tile(SgbHeld held, uint tile, uint count, SgbTotals totals, SgbLane lane) {
    const uint from = lane.subgroup * lane.width * sgb_room;
    uint to = totals.earlier + totals.before;
    uint length = 0u;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const uint at = from + length + sgb_count_of(sgb_kept_below[row / sgb_batch_rows], row);
        sgb_pack_row(held.rows[row], sgb_kept_in_row(held, row), sgb_part(tile, row, lane), at);
        length += sgb_count_of(sgb_kept_by_all[row / sgb_batch_rows], row);
        if (sgb_ends_batch(row)) {
            const uint next_counts = sgb_kept_by_all[min(row + 1u, SGB_DEVICE_ROWS - 1u) / sgb_batch_rows];
            uint more = 0u;
            SGB_UNROLL for (uint i = 0u; i < sgb_batch_rows; ++i) more += sgb_count_of(next_counts, i);
            // A length of 0, and not a branch: some compilers have only a workgroup's barriers.
            const uint if_full = SGB_SELECT(length + more > (lane.last + 1u) * sgb_room, length, 0u);
            const uint stored = SGB_SELECT(row + 1u == SGB_DEVICE_ROWS, length, if_full);
            // Even a state that was never zeroed makes nothing be written past the end.
            sgb_store_packed(from, to, min(stored, count - min(to, count)), lane);
            to += stored;
            length -= stored;
        }
    }
    if (sgb_is_leader(lane) && tile == sgb_count_tiles(count) - 1u) sgb_write_count(totals.earlier + totals.own);
}
