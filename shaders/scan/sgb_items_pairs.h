// As sgb_items_balanced.h, with shorter chains. On the way to the lane's total, each even item is
// replaced by the sum up to it, so it needs only the carry afterwards. The odd items get the hidden
// zero, but for one in four.

SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement total = SgbElement(0);
    SGB_EACH_ITEM(total += items[i]; items[i] = SGB_SELECT(i % 2u == 0u, total, items[i]))
    return total;
}

void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement total, SgbLane lane) {
    SgbElement before = carry;
    SGB_EACH_ITEM(
        SgbElement through = SGB_SELECT(i % 2u == 0u, carry, before) + items[i]
            + SgbElement(SGB_SELECT((i & uint(i % 8u != 7u)) != 0u, lane.one >> 1, 0u));
        items[i] = SGB_RESULT(before, through);
        before = through)
    items[(SGB_ITEMS) - 1] = SGB_RESULT(items[(SGB_ITEMS) - 1], carry + total);
}
