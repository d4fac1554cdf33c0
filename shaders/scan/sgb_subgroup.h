// The scans over one subgroup: the first active lane's items in order, then the next one's.

// Readies the items for sgb_finish. Returns the lane's carry, and gives its own total.
#if SGB_LANES == SGB_LANES_BALLOT_EACH
SgbElement sgb_begin(inout SgbElement items[SGB_ITEMS], SgbLane lane, out SgbElement own) {
    SgbElement carry = sgb_identity();
    SGB_EACH_ITEM(items[i] &= sgb_from_word(1u))
    SGB_EACH_ITEM(carry += sgb_from_word(sgb_count(items[i] != sgb_from_word(0u))))
    own = sgb_prepare(items, lane);
    return carry;
}
#elif SGB_LANES == SGB_LANES_BALLOTS
SgbElement sgb_begin(inout SgbElement items[SGB_ITEMS], SgbLane lane, out SgbElement own) {
    SGB_EACH_ITEM(items[i] &= sgb_from_word(1u))
    own = sgb_prepare(items, lane);
    SgbElement carry = sgb_identity();
    SGB_TIMES_8(0, if ((1u << i) <= uint(SGB_ITEMS)) carry += sgb_from_word(sgb_count((uint(own) & (1u << i)) != 0u) << i))
    return carry;
}
#elif SGB_OP == SGB_BALLOT
SgbElement sgb_begin(inout SgbElement items[SGB_ITEMS], SgbLane lane, out SgbElement own) {
    SGB_EACH_ITEM(items[i] &= sgb_from_word(1u))
    own = sgb_prepare(items, lane);
    return sgb_lanes(own, lane);
}
#else
SgbElement sgb_begin(inout SgbElement items[SGB_ITEMS], SgbLane lane, out SgbElement own) {
    own = sgb_prepare(items, lane);
    return sgb_lanes(own, lane);
}
#endif

void sgb_subgroup_scan(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement own;
    SgbElement carry = sgb_begin(items, lane, own);
    sgb_finish(items, carry, own, lane);
}

// The same, as if `prefix` came before the first item. `total` is that of the items alone.
void sgb_subgroup_scan_from(inout SgbElement items[SGB_ITEMS], SgbElement prefix, out SgbElement total, SgbLane lane) {
    SgbElement own;
    SgbElement carry = sgb_begin(items, lane, own);
    total = SGB_KIND == SGB_REDUCE ? carry : sgb_lanes_total(own, SGB_THROUGH(carry, own), lane);
    sgb_finish(items, sgb_combine(prefix, carry), own, lane);
}

// With one item, both also take and return a plain value.
#if SGB_ITEMS == 1
SgbElement sgb_subgroup_scan(SgbElement value, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_subgroup_scan(items, lane);
    return items[0];
}

SgbElement sgb_subgroup_scan_from(SgbElement value, SgbElement prefix, out SgbElement total, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_subgroup_scan_from(items, prefix, total, lane);
    return items[0];
}
#endif
