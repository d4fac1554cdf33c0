// A tile of a scan: each subgroup's block is scanned by itself, and gets its prefix as it is stored.
#include "sgb_device_store.h"

SgbElement sgb_total_of_row(SgbValue row[SGB_ITEMS]) {
#if SGB_OP == SGB_BALLOT
    SGB_UNROLL for (uint j = 0u; j < SGB_ITEMS; ++j) row[j] &= SGB_ONE;
#endif
    SgbElement total = row[0];
#if SGB_ITEMS > 1
    SGB_UNROLL for (uint i = 1u; i < SGB_ITEMS; ++i) total = sgb_combine(total, row[i]);
#endif
    return total;
}

// Scans the subgroup's block by itself, a row at a time, and returns its total.
SgbElement sgb_scan_rows(inout SgbHeld held, SgbLane lane) {
    SgbElement before = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        SgbElement total;
        sgb_subgroup_scan_from(held.rows[row], before, total, lane);
        before = sgb_combine(before, total);
    }
    return before;
}

#if SGB_KEEPS_ORDER
// That of a last tile which is partly filled is wrong, and nothing uses it.
SgbElement sgb_total_of_block(inout SgbHeld held, uint tile, uint count, SgbLane lane) { return sgb_scan_rows(held, lane); }

// The same total from the input, for the fallback.
SgbElement sgb_total_from_input(uint tile, SgbLane lane) {
    SgbElement before = SGB_NOTHING;
    SGB_ROLLED for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        SgbValue values[SGB_ITEMS];
        sgb_read_part(values, sgb_part(tile, row, lane));
        SgbElement total;
        sgb_subgroup_scan_from(values, before, total, lane);
        before = sgb_combine(before, total);
    }
    return before;
}
#else
// That of a last tile which is partly filled is too great, and nothing uses it.
SgbElement sgb_total_of_lane(SgbHeld held, uint tile, uint count, SgbLane lane) {
    SgbElement total = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        total = sgb_combine(total, sgb_total_of_row(held.rows[row]));
    }
    return total;
}

void sgb_scan_block(inout SgbHeld held, SgbLane lane) { sgb_scan_rows(held, lane); }
#endif

void sgb_add_prefix(inout SgbValue row[SGB_ITEMS], SgbElement prefix) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = sgb_combine(prefix, row[i]);
}

void sgb_store_tile(inout SgbHeld held, uint tile, uint count, SgbTotals totals, SgbLane lane) {
    const SgbElement prefix = sgb_combine(totals.earlier, totals.before);
    SGB_UNROLL for (uint i = 0u; i < SGB_DEVICE_ROWS; ++i) sgb_add_prefix(held.rows[i], prefix);
#if SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    const SgbElement identity = sgb_identity();
    held.rows[0][0] = SGB_CHOOSE(sgb_part(tile, 0u, lane) == 0u, identity, held.rows[0][0]);
#endif
    sgb_write_tile(held, tile, count, lane);
}
