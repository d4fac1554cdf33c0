// Scans of one value in each active lane, whichever those are, from a ballot and shuffles. Nothing here branches by
// lane, so nothing counts on lanes that parted meeting again.

// The last lane of a ballot below `limit`, or -1.
int sgb_last_below(SgbWords lanes, uint limit) {
    int last = -1;
    SGB_UNROLL for (uint i = 0u; i < 4u; ++i) {
        const uint part = SGB_SELECT(limit / 32u == i, (1u << (limit % 32u)) - 1u, 0u);
        const uint word = lanes[i] & SGB_SELECT(limit / 32u > i, 0xffffffffu, part);
        const int highest = int(32u * i) + int(SGB_HIGHEST_BIT(word));
        last = SGB_SELECT(word != 0u, highest, last);
    }
    return last;
}

// The active lane before this one, or itself. One word holds the ballot of up to 32 lanes.
uint sgb_previous_lane(SgbLane lane) {
    const SgbWords lanes = SGB_BALLOT_OF(true);
    const int in_one_word = int(SGB_HIGHEST_BIT(lanes.x & ((1u << (lane.index % 32u)) - 1u)));
    const int in_any = sgb_last_below(lanes, lane.index);
    const int last = SGB_SELECT(sgb_most_lanes <= 32u, in_one_word, in_any);
    return SGB_SELECT(last < 0, lane.index, uint(last));
}

SgbElement sgb_from_previous(SgbElement value, SgbLane lane) {
    const uint source = sgb_previous_lane(lane);
    const SgbElement below = sgb_shuffle(value, source);
    const SgbElement nothing = SGB_NOTHING;
    return SGB_CHOOSE(source == lane.index, nothing, below);
}

SgbElement sgb_from_last(SgbElement value, SgbLane lane) {
    const SgbWords lanes = SGB_BALLOT_OF(true);
    const int in_one_word = int(SGB_HIGHEST_BIT(lanes.x));
    const int in_any = sgb_last_below(lanes, 128u);
    return sgb_shuffle(value, uint(SGB_SELECT(sgb_most_lanes <= 32u, in_one_word, in_any)));
}

#if !SGB_NATIVE_INCLUSIVE

// `takes` is whether enough lanes come before this one for `source` to be a new one.
SgbElement sgb_sparse_step(SgbElement value, uint source, bool takes, SgbLane lane) {
#if SGB_IS_IDEMPOTENT
    return sgb_combine(sgb_shuffle(value, source), value);
#else
#if SGB_ADDS_WORDS
    // A compiler splits a conditional add in two, but keeps a conditional multiply-add as one instruction.
    const SgbElement both = sgb_shuffle(value, source) * SGB_FROM_WORD(lane.one) + value;
#else
    const SgbElement both = sgb_combine(sgb_shuffle(value, source), value);
#endif
    return SGB_CHOOSE(takes, both, value);
#endif
}

// A Kogge-Stone scan of the active lanes alone. The ballot names the one before each lane. Each later step reaches
// twice as far, by asking that lane which one it read. No inactive lane is read: the first active one reads itself.
// A lane takes the values of the `reach` active ones before it.
SgbElement sgb_lanes_within(SgbElement value, uint reach, SgbLane lane) {
    uint source = sgb_previous_lane(lane);
#if SGB_SEGMENTS
    source = SGB_SELECT(reach == 0u, lane.index, source);
#endif
    value = sgb_sparse_step(value, source, reach >= 1u, lane);
    SGB_UNROLL for (uint i = 1u; i < 7u; ++i) {
        SGB_BRANCH if ((1u << i) < sgb_most_lanes) {
            sgb_converge();
            source = SGB_READ_LANE(source, source);
            value = sgb_sparse_step(value, source, reach >= 1u << i, lane);
        }
    }
    return value;
}

SgbElement sgb_lanes_inclusive(SgbElement value, SgbLane lane) {
    return sgb_lanes_within(value, sgb_count_below(true), lane);
}

// How many active lanes there are from lane `start` up to this one. -1 stands for the first.
uint sgb_reach(int start, SgbLane lane) {
    const uint before = sgb_count_below(true);
    sgb_converge();
    const uint before_start = SGB_READ_LANE(before, SGB_SELECT(start < 0, lane.index, uint(start)));
    return before - SGB_SELECT(start < 0, 0u, before_start);
}

#endif

#if !SGB_NATIVE_REDUCE
SgbElement sgb_lanes_reduce(SgbElement value, SgbLane lane) {
    return sgb_from_last(sgb_lanes_inclusive(value, lane), lane);
}
#endif
