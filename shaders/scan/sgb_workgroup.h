// The scans over one workgroup: subgroup 0's lanes in order, then subgroup 1's. Call them from
// every invocation, with a lane from sgb_workgroup_lane. They may follow each other with no
// barrier between them.
//
// Each way to combine subgroups gives three functions:
//
//   sgb_publish(through, lane)  shares the subgroup's total, which is its last lane's `through`
//   sgb_others(lane)            the total of the subgroups before this one; of all, for a reduction
//   sgb_all(lane)               the total of all

#undef SGB_WIDEN
#if SGB_KIND == SGB_REDUCE
#define SGB_WIDEN(others, carry) others
#else
#define SGB_WIDEN(others, carry) sgb_combine(others, carry)
#endif

void sgb_workgroup_scan(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement own;
    SgbElement carry = sgb_begin(items, lane, own);
    sgb_claim();
    sgb_publish(SGB_THROUGH(carry, own), lane);
    SgbElement others = sgb_others(lane);
    sgb_release();
    sgb_finish(items, SGB_WIDEN(others, carry), own, lane);
}

// The same, as if `prefix` came before the first item. `total` is that of the items alone.
void sgb_workgroup_scan_from(inout SgbElement items[SGB_ITEMS], SgbElement prefix, out SgbElement total, SgbLane lane) {
    SgbElement own;
    SgbElement carry = sgb_begin(items, lane, own);
    sgb_claim();
    sgb_publish(SGB_THROUGH(carry, own), lane);
    SgbElement others = sgb_others(lane);
    total = SGB_KIND == SGB_REDUCE ? others : sgb_all(lane);
    sgb_release();
    sgb_finish(items, sgb_combine(prefix, SGB_WIDEN(others, carry)), own, lane);
}

// With one item, both also take and return a plain value.
#if SGB_ITEMS == 1
SgbElement sgb_workgroup_scan(SgbElement value, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_workgroup_scan(items, lane);
    return items[0];
}

SgbElement sgb_workgroup_scan_from(SgbElement value, SgbElement prefix, out SgbElement total, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_workgroup_scan_from(items, prefix, total, lane);
    return items[0];
}
#endif
