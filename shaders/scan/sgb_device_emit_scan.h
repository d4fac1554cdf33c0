// A tile of a scan: each subgroup's block is scanned by itself, and gets its prefix as it is stored.

#if SGB_KIND == SGB_REDUCE
// The prefix is the whole buffer's total, and so the result.
void sgb_add_prefix(inout SgbValue row[SGB_ITEMS], SgbElement prefix) { SGB_EACH_ITEM(row[i] = prefix) }
#else
void sgb_ready(inout SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS], SgbLane lane) {
    SgbElement before = sgb_identity();
    SgbElement total;
    SGB_EACH_ROW(sgb_subgroup_scan_from(rows[i], before, total, lane); before = sgb_combine(before, total))
}
void sgb_add_prefix(inout SgbValue row[SGB_ITEMS], SgbElement prefix) { SGB_EACH_ITEM(row[i] = sgb_combine(prefix, row[i])) }
#endif

void sgb_write_ragged(SgbValue row[SGB_ITEMS], uint at, uint count) {
    SGB_EACH_ITEM(if (at + i < count) sgb_write(at + i, row[i]))
}

void sgb_emit(inout SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS], uint tile, uint count, SgbTotals totals, SgbLane lane) {
    const uint first = sgb_first(tile, lane.subgroup, lane);
    SgbElement prefix = sgb_combine(totals.earlier, totals.before);
    SGB_EACH_ROW(sgb_add_prefix(rows[i], prefix))
    if (sgb_is_whole(tile, count)) {
        SGB_EACH_ROW(sgb_write_row(rows[i], first / uint(SGB_ITEMS) + i * uint(SGB_MOST_LANES)))
    } else {
        SGB_EACH_ROW(sgb_write_ragged(rows[i], first + i * SGB_ROW_SIZE, count))
    }
}

void sgb_emit_nothing() {}
