// A tile of a compaction. Each subgroup packs what it keeps of a few rows into shared memory, and
// stores it from there. A whole tile would take so much shared memory that few workgroups ran.
#undef SGB_COUNT_BITS
#undef SGB_BATCH_ROWS
#undef SGB_BATCH_SIZE

// One word holds a count for each row of a batch, so one subgroup scan serves them all.
#if (SGB_ITEMS) * SGB_MOST_LANES < 256
#define SGB_COUNT_BITS 8u
#else
#define SGB_COUNT_BITS 16u
#endif
#define SGB_BATCH_ROWS (32u / SGB_COUNT_BITS)
#define SGB_BATCH_SIZE (SGB_BATCH_ROWS * SGB_ROW_SIZE)

SGB_GROUPSHARED SgbValue sgb_packed[uint(SGB_SUBGROUPS) * SGB_BATCH_SIZE];
// For each batch: what the lanes below this one keep, and what all keep.
SGB_PRIVATE uint sgb_kept_below[SGB_DEVICE_ROWS];
SGB_PRIVATE uint sgb_kept_by_all[SGB_DEVICE_ROWS];

bool sgb_ends_batch(uint row) { return (row + 1u) % SGB_BATCH_ROWS == 0u || row + 1u == uint(SGB_DEVICE_ROWS); }
uint sgb_count_shift(uint row) { return row % SGB_BATCH_ROWS * SGB_COUNT_BITS; }
uint sgb_count_of(uint counts, uint row) { return (counts >> sgb_count_shift(row)) & ((1u << SGB_COUNT_BITS) - 1u); }

void sgb_ready(inout SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS], SgbLane lane) {
    uint counts = 0u;
    SGB_EACH_ROW(
        counts += sgb_row_total(rows[i], SGB_ITEMS) << sgb_count_shift(i);
        if (sgb_ends_batch(i)) {
            const uint below = sgb_lanes_exclusive(counts, lane);
            sgb_kept_below[i / SGB_BATCH_ROWS] = below;
            sgb_kept_by_all[i / SGB_BATCH_ROWS] = sgb_lanes_total(counts, below + counts, lane);
            counts = 0u;
        })
}

void sgb_pack_row(SgbValue row[SGB_ITEMS], uint at) {
    SGB_EACH_ITEM(const uint kept = sgb_kept(row[i]); if (kept != 0u) sgb_packed[at] = row[i]; at += kept)
}

// Stores the subgroup's packed elements, from `from` on, between `to` and `end` in the output.
void sgb_unpack(uint from, uint to, uint end, SgbLane lane) {
    sgb_subgroup_barrier();
    const uint stored = end - min(to, end);
    for (uint at = lane.index; at < stored; at += uint(SGB_MOST_LANES)) sgb_write(to + at, sgb_packed[from + at]);
    sgb_subgroup_barrier();
}

void sgb_write_count(uint sgb_length) { SGB_WRITE_COUNT(sgb_length); }

void sgb_emit(inout SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS], uint tile, uint count, SgbTotals totals, SgbLane lane) {
    uint end = totals.earlier + totals.own;
    // The last tile was filled up with copies of the last element, which come last if they are kept.
    if (!sgb_is_whole(tile, count)) {
        end -= sgb_kept(sgb_read(count - 1u)) * ((tile + 1u) * SGB_TILE_SIZE - count);
    }
    const uint from = lane.subgroup * SGB_BATCH_SIZE;
    uint to = totals.earlier + totals.before;
    uint held = 0u;
    SGB_EACH_ROW(
        sgb_pack_row(rows[i], from + held + sgb_count_of(sgb_kept_below[i / SGB_BATCH_ROWS], i));
        held += sgb_count_of(sgb_kept_by_all[i / SGB_BATCH_ROWS], i);
        if (sgb_ends_batch(i)) {
            sgb_unpack(from, to, min(to + held, min(end, count)), lane);
            to += held;
            held = 0u;
        })
    if (sgb_leads(lane) && tile == sgb_tiles(count) - 1u) sgb_write_count(end);
}

void sgb_emit_nothing() { sgb_write_count(0u); }
