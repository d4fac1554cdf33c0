// Scans of one value in each active lane, whichever those are, from a ballot and shuffles.
//
// It is a Sklansky scan. At each step the lanes fall into blocks twice as large as before, and
// those in a block's upper half take the total of its lower half. That total is in the lower
// half's last active lane, which the ballot names. No inactive lane is ever read.

// The last active lane below `limit`, which is a lane's index, or -1; and the last of all.
#if SGB_MOST_LANES <= 32
int sgb_last_below(SgbWords lanes, uint limit) { return sgb_highest_bit(lanes.x & ((1u << limit) - 1u)); }
uint sgb_last_active(SgbWords lanes) { return uint(sgb_highest_bit(lanes.x)); }
#else
int sgb_last_below(SgbWords lanes, uint limit) {
    int last = -1;
    SGB_TIMES_4(0,
        const uint part = SGB_SELECT(limit / 32u == i, (1u << (limit % 32u)) - 1u, 0u);
        const uint word = lanes[i] & SGB_SELECT(limit / 32u > i, 0xffffffffu, part);
        last = SGB_SELECT(word != 0u, int(32u * i) + sgb_highest_bit(word), last))
    return last;
}
uint sgb_last_active(SgbWords lanes) { return uint(sgb_last_below(lanes, 128u)); }
#endif

// `through` is the scan of the lane's half so far, and `before` the same without the lane's own value.
void sgb_sparse_step(inout SgbElement before, inout SgbElement through, SgbWords lanes, uint half_size, uint index) {
    const int source = sgb_last_below(lanes, index & ~(half_size - 1u));
    const bool take = source >= int(index & ~(2u * half_size - 1u));
    SgbElement lower = sgb_shuffle(through, SGB_SELECT(take, uint(source), index));
    SgbElement wider_before = sgb_combine(lower, before);
    SgbElement wider_through = sgb_combine(lower, through);
    before = SGB_SELECT(take, wider_before, before);
    through = SGB_SELECT(take, wider_through, through);
}

// Returns the inclusive scan, and gives the exclusive one in `before`.
#ifdef SGB_SUBGROUP_SIZE
SgbElement sgb_sparse_scan(SgbElement value, out SgbElement before, SgbLane lane) {
    const SgbWords lanes = sgb_ballot(true);
    before = sgb_identity();
    SGB_EACH_STEP(sgb_sparse_step(before, value, lanes, 1u << i, lane.index))
    return value;
}
#else
SgbElement sgb_sparse_scan(SgbElement value, out SgbElement before, SgbLane lane) {
    const SgbWords lanes = sgb_ballot(true);
    before = sgb_identity();
    SGB_TIMES_4(0, sgb_sparse_step(before, value, lanes, 1u << i, lane.index))
    sgb_sparse_step(before, value, lanes, 16u, lane.index);
    if ((lanes.y | lanes.w) != 0u) sgb_sparse_step(before, value, lanes, 32u, lane.index);
    if ((lanes.z | lanes.w) != 0u) sgb_sparse_step(before, value, lanes, 64u, lane.index);
    return value;
}
#endif

SgbElement sgb_sparse_inclusive(SgbElement value, SgbLane lane) {
    SgbElement before;
    return sgb_sparse_scan(value, before, lane);
}

#ifdef SGB_UNDO
SgbElement sgb_sparse_exclusive(SgbElement value, SgbLane lane) {
    return SGB_UNDO(sgb_sparse_inclusive(value, lane), value);
}
#else
SgbElement sgb_sparse_exclusive(SgbElement value, SgbLane lane) {
    SgbElement before;
    sgb_sparse_scan(value, before, lane);
    return before;
}
#endif

SgbElement sgb_sparse_total(SgbElement value, SgbElement through, SgbLane lane) {
    return sgb_shuffle(through, sgb_last_active(sgb_ballot(true)));
}

SgbElement sgb_sparse_reduce(SgbElement value, SgbLane lane) {
    return sgb_sparse_total(value, sgb_sparse_inclusive(value, lane), lane);
}
