// A tile with segments. Each subgroup works out what comes before each part within its block, and the items are scanned
// as they are stored.

// These gain nothing on an H200: rows of 64 bytes, scanning a lane's items before its heads are known, and branching
// around a subgroup that has no head.

SgbSpan sgb_total_of_block(inout SgbHeld held, uint tile, uint count, SgbLane lane) {
    sgb_gather_heads(held, tile, count, lane);
    SgbSpan before = SGB_NO_TOTAL;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const SgbSpan own = sgb_span_of_part(held.rows[row], sgb_heads_of_row(held, row), lane);
        SgbSpan whole;
        const SgbSpan carry = sgb_lanes_before(own, true, whole, lane);
        held.carries[row] = sgb_combine(before, carry);
        before = sgb_combine(before, whole);
    }
    return before;
}

// The same total from the input, for the fallback.
SgbSpan sgb_total_from_input(uint tile, SgbLane lane) {
    const SgbRange range = sgb_range_of_block(sgb_part(tile, 0u, lane) - lane.index, lane);
    SgbSpan before = SGB_NO_TOTAL;
    SGB_ROLLED for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        before = sgb_combine(before, sgb_lanes_reduce(sgb_read_span(sgb_part(tile, row, lane), range, lane), lane));
    }
    return before;
}

#if SGB_KIND == SGB_TOTAL
// Stores the total of the segment that ends with this element, and has so many heads before its end.
void sgb_write_total(SgbElement total, uint index, uint heads, SgbRange range) {
#ifdef SGB_READ_OFFSET
    if (sgb_segment_count() > 0u) sgb_write(sgb_segment_among(index, range.low, range.high), total);
#else
    // Even a state that was never zeroed makes no more totals than there are elements.
    sgb_write(min(heads, index), total);
#endif
}

// Each head ends the segment before it, and the last element ends the last.
void sgb_store_tile(inout SgbHeld held, uint tile, uint count, SgbTotals totals, SgbLane lane) {
    const SgbSpan prefix = sgb_combine(totals.earlier, totals.before);
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        bool heads[SGB_ITEMS];
        sgb_spread_heads(sgb_heads_of_row(held, row), heads);
        const uint first = sgb_part(tile, row, lane) * SGB_ITEMS;
        SgbSpan before = sgb_combine(prefix, held.carries[row]);
        sgb_scan_items(held.rows[row], heads, before.tail);
        SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
            if (heads[i]) sgb_write_total(before.tail, first + i - 1u, before.heads, held.range);
            before.heads += uint(heads[i]);
            before.tail = held.rows[row][i];
        }
        if (count - 1u - first < SGB_ITEMS) {
            sgb_write_total(before.tail, count - 1u, before.heads, held.range);
#ifndef SGB_READ_OFFSET
            sgb_write_count(before.heads + 1u);
#endif
        }
    }
}

// A segment with no element has the identity as its total.
void sgb_store_empty_totals(uint count, uint group, uint groups, SgbLane lane) {
#ifdef SGB_READ_OFFSET
    const uint segments = sgb_segment_count();
    for (uint at = group * SGB_WORKGROUP_SIZE + sgb_invocation(lane); at < segments; at += groups * SGB_WORKGROUP_SIZE) {
        const uint start = SGB_SELECT(at == 0u, 0u, sgb_read_offset(at));
        const uint end = SGB_SELECT(at + 1u == segments, count, sgb_read_offset(min(at + 1u, segments - 1u)));
        if (start >= min(end, count)) sgb_write(at, sgb_identity());
    }
    if (group == 0u && sgb_is_leader(lane)) sgb_write_count(segments);
#else
    if (count == 0u && group == 0u && sgb_is_leader(lane)) sgb_write_count(0u);
#endif
}
#else
#include "sgb_device_store.h"

void sgb_store_tile(inout SgbHeld held, uint tile, uint count, SgbTotals totals, SgbLane lane) {
    const SgbSpan prefix = sgb_combine(totals.earlier, totals.before);
    SGB_UNROLL for (uint i = 1u; i <= SGB_DEVICE_ROWS; ++i) {
#if SGB_KIND == SGB_REDUCE
        const uint row = SGB_DEVICE_ROWS - i; // a total goes back from where its segment ends
#else
        const uint row = i - 1u;
#endif
        bool heads[SGB_ITEMS];
        sgb_spread_heads(sgb_heads_of_row(held, row), heads);
        const SgbElement before = sgb_combine(prefix, held.carries[row]).tail;
#if SGB_KIND == SGB_REDUCE
        totals.last = sgb_shuffle(sgb_reduce_items(held.rows[row], heads, before, totals.last, lane), 0u);
#else
        sgb_scan_items(held.rows[row], heads, before);
#endif
    }
    sgb_write_tile(held, tile, count, lane);
}
#endif
