// Scans of one span in each lane. A ballot tells every lane where the heads are, so only values are shuffled.

// The lanes from `start` on, as a ballot. No shift may be by a whole word.
SgbWords sgb_lanes_from(uint start) {
    const SgbWords starts = SgbWords(start, start, start, start);
    const SgbWords before = min(starts, SgbWords(32u, 64u, 96u, 128u)) - min(starts, SgbWords(0u, 32u, 64u, 96u));
    return ~SgbWords(0u, 0u, 0u, 0u) << before / 2u << (before - before / 2u);
}

// Not 0 if a ballot has any lane. A count of its bits would be slower.
uint sgb_any(SgbWords lanes) { return lanes.x | lanes.y | lanes.z | lanes.w; }

// The last lane with a head, up to and including this one; or -1.
int sgb_last_head(bool has_head, SgbLane lane) {
    const SgbWords lanes = SGB_BALLOT_OF(has_head) & ~sgb_lanes_from(lane.index + 1u);
    int last = int(SGB_HIGHEST_BIT(lanes.x));
    last = SGB_SELECT(lanes.y != 0u, 32 + int(SGB_HIGHEST_BIT(lanes.y)), last);
    last = SGB_SELECT(lanes.z != 0u, 64 + int(SGB_HIGHEST_BIT(lanes.z)), last);
    return SGB_SELECT(lanes.w != 0u, 96 + int(SGB_HIGHEST_BIT(lanes.w)), last);
}

// The first lane with a head from `start` on, or else 2^32 - 1, which is the lowest bit of no bits.
uint sgb_next_head(bool has_head, uint start) {
    const SgbWords lanes = SGB_BALLOT_OF(has_head) & sgb_lanes_from(start);
    const SgbWords firsts = SgbWords(SGB_LOWEST_BIT(lanes)) | SgbWords(0u, 32u, 64u, 96u);
    return min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
}

// Each lane's value, combined with those below it as far as the last lane that has a head.
SgbElement sgb_lanes_from_head(SgbElement value, bool has_head, SgbLane lane) {
#if SGB_NATIVE_INCLUSIVE && defined(SGB_UNDO)
    // One scan of all, less what comes before the head.
    const int start = sgb_last_head(has_head, lane);
    const SgbElement through = sgb_lanes_inclusive(value, lane);
    const SgbElement before = sgb_shuffle(through SGB_UNDO value, SGB_SELECT(start < 0, lane.index, uint(start)));
    return SGB_CHOOSE(start < 0, through, through SGB_UNDO before);
#elif SGB_NATIVE_INCLUSIVE
    // A driver has no segmented scan, so each segment takes a whole one.
    const SgbElement nothing = SGB_NOTHING;
    const uint own = sgb_count_through(has_head);
    const uint last = sgb_count_all(has_head);
    SGB_ROLLED for (uint segment = 0u; segment <= last; ++segment) {
        const SgbElement through = sgb_lanes_inclusive(SGB_CHOOSE(segment == own, value, nothing), lane);
        value = SGB_CHOOSE(segment == own, through, value);
    }
    return value;
#else
    return sgb_lanes_within(value, sgb_reach(sgb_last_head(has_head, lane), lane), lane);
#endif
}

// The value of the first lane from `start` on that has a head, or `otherwise`.
SgbElement sgb_from_next_head(SgbElement value, bool has_head, uint start, SgbElement otherwise, SgbLane lane) {
    const uint source = sgb_next_head(has_head, start);
    const SgbElement found = sgb_shuffle(value, SGB_SELECT(source < 128u, source, lane.index));
    return SGB_CHOOSE(source < 128u, found, otherwise);
}

// The sum of the counts up to and including this lane's. Every lane is active.
uint sgb_lanes_count(uint count, SgbLane lane) {
    SGB_UNROLL for (uint i = 0u; i < 7u; ++i) {
        SGB_BRANCH if ((1u << i) < sgb_most_lanes) {
            sgb_converge();
            const uint below = SGB_READ_LANE(count, lane.index - min(lane.index, 1u << i));
            count += SGB_SELECT(lane.index >= 1u << i, below, 0u);
        }
    }
    return count;
}

// Returns the tail and the heads of the lanes before this one. `whole` is the span of all the lanes, if `needs_whole`.
SgbSpan sgb_lanes_before(SgbSpan own, bool needs_whole, out SgbSpan whole, SgbLane lane) {
    const bool has_head = own.heads != 0u;
    const SgbElement through = sgb_lanes_from_head(own.tail, has_head, lane);
    SgbSpan before = own;
    before.tail = sgb_from_previous(through, lane);
    whole = own;
    if (needs_whole) whole.tail = sgb_from_last(through, lane);
#if SGB_KIND == SGB_TOTAL
    const uint heads = sgb_lanes_count(own.heads, lane);
    before.heads = heads - own.heads;
    sgb_converge();
    whole.heads = SGB_READ_LANE(heads, lane.last);
#else
    before.heads = sgb_any(SGB_BALLOT_OF(has_head) & ~sgb_lanes_from(lane.index));
    whole.heads = sgb_any(SGB_BALLOT_OF(has_head));
#endif
#if SGB_KIND == SGB_REDUCE
    if (needs_whole) whole.lead = sgb_from_next_head(sgb_combine(before.tail, own.lead), has_head, 0u, whole.tail, lane);
#endif
    return before;
}

SgbSpan sgb_lanes_reduce(SgbSpan own, SgbLane lane) {
    SgbSpan whole;
#if SGB_KIND <= SGB_EXCLUSIVE
    whole.tail = sgb_from_last(sgb_lanes_from_head(own.tail, own.heads != 0u, lane), lane);
    whole.heads = sgb_any(SGB_BALLOT_OF(own.heads != 0u));
#else
    sgb_lanes_before(own, true, whole, lane);
#endif
    return whole;
}
