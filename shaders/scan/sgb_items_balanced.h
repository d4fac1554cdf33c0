// Total first, for 32-bit adds. NVIDIA's compiler moves nearly every two-input add to the
// multiplier, which then holds up the rest. A third input, a zero that it can't see, keeps every
// third add on the integer unit.

SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement total = SgbElement(0);
    SGB_EACH_ITEM(total += items[i])
    return total;
}

void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement total, SgbLane lane) {
    SgbElement before = carry;
    SGB_EACH_ITEM(
        SgbElement through = before + items[i] + SgbElement(SGB_SELECT(i % 3u == 2u, lane.one >> 1, 0u));
        items[i] = SGB_RESULT(before, through);
        before = through)
    items[(SGB_ITEMS) - 1] = SGB_RESULT(items[(SGB_ITEMS) - 1], carry + total);
}
