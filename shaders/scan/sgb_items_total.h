// A lane's items where its carry is their result: in a reduction, or with one item.

#if SGB_ITEMS == 1
SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) { return items[0]; }
#else
SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    SgbElement total = sgb_identity();
    SGB_EACH_ITEM(total = sgb_combine(total, items[i]))
    return total;
}
#endif

void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement total, SgbLane lane) {
    SGB_EACH_ITEM(items[i] = carry)
}
