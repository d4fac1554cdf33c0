// A lane scans its items first, and applies its carry to each afterwards.

SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement before = sgb_identity();
    SGB_EACH_ITEM(
        SgbElement through = sgb_combine(before, items[i]);
        items[i] = SGB_RESULT(before, through);
        before = through)
    return before;
}

void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement total, SgbLane lane) {
    SGB_EACH_ITEM(items[i] = sgb_combine(carry, items[i]))
}
