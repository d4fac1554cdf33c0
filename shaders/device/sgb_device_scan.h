// A tile of a scan: each subgroup's block is scanned by itself, and gets its prefix as it is stored.

#if SGB_KIND == SGB_REDUCE
// `left` is how many elements the buffer has from the row's first on.
SgbElement sgb_total_of_row(SgbValue row[SGB_ITEMS], int left, SgbLane lane) {
    const SgbElement nothing = SGB_NOTHING;
    SgbElement total = nothing;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
#if SGB_OP == SGB_BALLOT
        row[i] &= SGB_ONE;
#endif
        total = sgb_combine(total, SGB_SELECT(int(i) < left, row[i], nothing));
    }
    return total;
}

SgbElement sgb_total_of_lane(SgbHeld held, uint tile, uint count, SgbLane lane) {
    SgbElement total = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const int left = int(count - sgb_part(tile, row, lane) * SGB_ITEMS);
        total = sgb_combine(total, sgb_total_of_row(held.rows[row], left, lane));
    }
    return total;
}

// The prefix is the whole buffer's total, and so the result.
void sgb_add_prefix(inout SgbValue row[SGB_ITEMS], SgbElement prefix) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = prefix;
}
#else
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

// That of a last tile which is partly filled is too great, and nothing uses it.
SgbElement sgb_total_of_lane(SgbHeld held, uint tile, uint count, SgbLane lane) {
    SgbElement total = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        total = sgb_combine(total, sgb_total_of_row(held.rows[row]));
    }
    return total;
}

// Scans the subgroup's block by itself, a row at a time.
void sgb_scan_block(inout SgbHeld held, SgbLane lane) {
    SgbElement before = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        SgbElement total;
        sgb_subgroup_scan_from(held.rows[row], before, total, lane);
        before = sgb_combine(before, total);
    }
}

void sgb_add_prefix(inout SgbValue row[SGB_ITEMS], SgbElement prefix) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = sgb_combine(prefix, row[i]);
}
#endif

void sgb_write_ragged(SgbValue row[SGB_ITEMS], uint part, uint count) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        if (part * SGB_ITEMS + i < count) sgb_write(part * SGB_ITEMS + i, row[i]);
    }
}

void sgb_store_tile(inout SgbHeld held, uint tile, uint count, SgbTotals totals, SgbLane lane) {
    const SgbElement prefix = sgb_combine(totals.earlier, totals.before);
    SGB_UNROLL for (uint i = 0u; i < SGB_DEVICE_ROWS; ++i) sgb_add_prefix(held.rows[i], prefix);
#if SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    const SgbElement identity = sgb_identity();
    held.rows[0][0] = SGB_SELECT(sgb_part(tile, 0u, lane) == 0u, identity, held.rows[0][0]);
#endif
    if (sgb_is_whole(tile, count)) {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            sgb_write_part(held.rows[row], sgb_part(tile, row, lane));
        }
    } else {
        SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
            sgb_write_ragged(held.rows[row], sgb_part(tile, row, lane), count);
        }
    }
}
