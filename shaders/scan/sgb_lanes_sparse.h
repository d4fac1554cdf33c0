// Scans of one value in each active lane, whichever those are, from a ballot and shuffles.
//
// It is a Kogge-Stone scan of the active lanes alone. The ballot names the one before each lane.
// Each later step reaches twice as far, by asking that lane which one it read. No inactive lane
// is ever read: the first active lane reads itself.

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

// The active lane before this one, or itself.
uint sgb_previous(SgbWords lanes, uint index) {
    const int last = sgb_last_below(lanes, index);
    return SGB_SELECT(last < 0, index, uint(last));
}

// That lane's value, or the identity.
SgbElement sgb_from_previous(SgbElement value, SgbLane lane) {
    const uint source = sgb_previous(sgb_ballot(true), lane.index);
    SgbElement below = sgb_shuffle(value, source);
    SgbElement nothing = sgb_identity();
    return SGB_SELECT(source == lane.index, nothing, below);
}

// One step. `take` is whether enough lanes come before this one for `source` to be a new one.
#ifdef SGB_IDEMPOTENT
SgbElement sgb_sparse_step(SgbElement value, uint source, bool take, uint one) {
    return sgb_combine(sgb_shuffle(value, source), value);
}
#elif SGB_ADDS_WORDS
// A conditional multiply-add stays one instruction, where a conditional add would be two.
SgbElement sgb_sparse_step(SgbElement value, uint source, bool take, uint one) {
    SgbElement both = sgb_shuffle(value, source) * sgb_from_word(one) + value;
    return SGB_SELECT(take, both, value);
}
#else
SgbElement sgb_sparse_step(SgbElement value, uint source, bool take, uint one) {
    SgbElement both = sgb_combine(sgb_shuffle(value, source), value);
    return SGB_SELECT(take, both, value);
}
#endif

// Whether a step that reaches `distance` lanes back can find any. A driver knows the width, and
// so drops the steps that are too wide for it.
#undef SGB_REACHES
#ifdef SGB_SUBGROUP_SIZE
#define SGB_REACHES(distance)
#else
#define SGB_REACHES(distance) if ((distance) < 32u || (lanes.y * uint((distance) == 32u) | lanes.z | lanes.w) != 0u)
#endif

SgbElement sgb_sparse_inclusive(SgbElement value, SgbLane lane) {
    const SgbWords lanes = sgb_ballot(true);
    const uint before = sgb_count_exclusive(true);
    uint source = sgb_previous(lanes, lane.index);
    value = sgb_sparse_step(value, source, before >= 1u, lane.one);
    SGB_EACH_LATER_STEP(SGB_REACHES(1u << i) {
        SGB_BEFORE_SHUFFLE
        source = sgb_word_at(source, source);
        value = sgb_sparse_step(value, source, before >= 1u << i, lane.one);
    })
    return value;
}

#ifdef SGB_UNDO
SgbElement sgb_sparse_exclusive(SgbElement value, SgbLane lane) {
    return SGB_UNDO(sgb_sparse_inclusive(value, lane), value);
}
#else
SgbElement sgb_sparse_exclusive(SgbElement value, SgbLane lane) {
    return sgb_from_previous(sgb_sparse_inclusive(value, lane), lane);
}
#endif

SgbElement sgb_sparse_total(SgbElement value, SgbElement through, SgbLane lane) {
    return sgb_shuffle(through, sgb_last_active(sgb_ballot(true)));
}

SgbElement sgb_sparse_reduce(SgbElement value, SgbLane lane) {
    return sgb_sparse_total(value, sgb_sparse_inclusive(value, lane), lane);
}
