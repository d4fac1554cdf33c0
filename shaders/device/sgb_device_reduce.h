// A tile of a reduction, or of a total.

// `left` is how many elements the buffer has from the row's first on.
SgbElement sgb_total_of_row(SgbValue row[SGB_ITEMS], int left, SgbLane lane) {
    const SgbElement nothing = SGB_NOTHING;
    SgbElement total = nothing;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
#if SGB_OP == SGB_BALLOT
        row[i] &= SGB_ONE;
#endif
        total = sgb_combine(total, SGB_CHOOSE(int(i) < left, row[i], nothing));
    }
    return total;
}

#if SGB_KEEPS_ORDER
SgbElement sgb_total_of_block(SgbHeld held, uint tile, uint count, SgbLane lane) {
    SgbElement total = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const int left = int(count - sgb_part(tile, row, lane) * SGB_ITEMS);
        total = sgb_combine(total, sgb_lanes_reduce(sgb_total_of_row(held.rows[row], left, lane), lane));
    }
    return total;
}
#else
SgbElement sgb_total_of_lane(SgbHeld held, uint tile, uint count, SgbLane lane) {
    SgbElement total = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const int left = int(count - sgb_part(tile, row, lane) * SGB_ITEMS);
        total = sgb_combine(total, sgb_total_of_row(held.rows[row], left, lane));
    }
    return total;
}
#endif

#if SGB_KIND == SGB_REDUCE
#include "sgb_device_store.h"

// What comes earlier is the whole buffer's total, and so the result.
void sgb_store_tile(inout SgbHeld held, uint tile, uint count, SgbTotals totals, SgbLane lane) {
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) held.rows[row][i] = totals.earlier;
    }
    sgb_write_tile(held, tile, count, lane);
}
#endif
