// A lane totals its items first, and scans them from its carry afterwards. No partial sum of the
// total is kept, so a three-input add takes two items at a time.

SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement total = sgb_identity();
    SGB_EACH_ITEM(total = sgb_combine(total, items[i]))
    return total;
}

void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement total, SgbLane lane) {
    SgbElement before = carry;
    SGB_EACH_ITEM(
        SgbElement through = sgb_combine(before, items[i]);
        items[i] = SGB_RESULT(before, through);
        before = through)
    // An inclusive scan's last item cancels SGB_UNDO this way, and so costs nothing.
    items[(SGB_ITEMS) - 1] = SGB_RESULT(items[(SGB_ITEMS) - 1], sgb_combine(carry, total));
}
