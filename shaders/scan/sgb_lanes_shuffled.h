// Scans of one value in each lane, where all are active: Kogge-Stone for scans, and a butterfly for reductions.

// A first step that shuffles by exclusive-or with half the width would be as fast as one that reads an undefined value.
// But it is defined only in a full subgroup, and a test for that costs up to 15% on an H100. These gain nothing there:
// a native reduction in place of the last shuffle, and a Sklansky network, over all lanes or over the active ones.

#if !SGB_NATIVE_INCLUSIVE

// One Kogge-Stone step: each lane takes the value from `distance` lanes below, if that is within its reach.
SgbElement sgb_step(SgbElement value, uint distance, uint reach, SgbLane lane) {
    const SgbElement below = sgb_shuffle_up(value, distance, lane);
#if SGB_LANES == SGB_LANES_PREDICATED && SGB_ADDS_WORDS
    // A compiler splits a conditional add in two, but keeps a conditional multiply-add as one instruction.
    const SgbElement both = below * SGB_FROM_WORD(lane.one) + value;
#else
    const SgbElement both = sgb_combine(below, value);
#endif
    return SGB_CHOOSE(reach >= distance, both, value);
}

// A step with no condition on its result. A lane with nothing to take reads itself, so every value is defined.
SgbElement sgb_masked_step(SgbElement value, uint distance, uint reach, SgbLane lane) {
    const SgbElement below = sgb_shuffle(value, lane.index - SGB_SELECT(reach >= distance, distance, 0u));
#if SGB_ADDS_WORDS
    return below * SGB_FROM_WORD(SGB_SELECT(reach >= distance, lane.one, 0u)) + value;
#else
    return sgb_combine(below, value);
#endif
}

#ifdef SGB_WORKGROUP_SIZE
#define SGB_MASKS_FIRST_STEP (SGB_ORDER == SGB_ORDER_PAIRS)
#else
#define SGB_MASKS_FIRST_STEP (SGB_ORDER == SGB_ORDER_SCAN_FIRST || SGB_ORDER == SGB_ORDER_PAIRS)
#endif

// Combines each lane's value with those of the `reach` lanes below it. Steps that are too wide for a subgroup change
// nothing, and those under a condition are for wider ones.
SgbElement sgb_lanes_within(SgbElement value, uint reach, SgbLane lane) {
#if SGB_LANES == SGB_LANES_PREDICATED && SGB_ADDS_WORDS && SGB_MASKS_FIRST_STEP
    value = sgb_masked_step(value, 1u, reach, lane); // the other kind would overwrite a value that is needed again
    SGB_UNROLL for (uint i = 1u; i < SGB_STEPS; ++i) value = sgb_step(value, 1u << i, reach, lane);
#elif (SGB_LANES == SGB_LANES_MASKED && SGB_ADDS_WORDS) || (SGB_LANES <= SGB_LANES_MASKED && SGB_IS_IDEMPOTENT)
    SGB_UNROLL for (uint i = 0u; i < SGB_STEPS; ++i) value = sgb_masked_step(value, 1u << i, reach, lane);
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_STEPS; ++i) value = sgb_step(value, 1u << i, reach, lane);
#endif
#if SGB_STEPS < 7
    SGB_UNROLL for (uint j = SGB_STEPS; j < 7u; ++j) {
        SGB_BRANCH if ((1u << j) < sgb_most_lanes) value = sgb_step(value, 1u << j, reach, lane);
    }
#endif
    return value;
}

SgbElement sgb_lanes_inclusive(SgbElement value, SgbLane lane) { return sgb_lanes_within(value, lane.index, lane); }

// How many lanes there are from lane `start` up to this one. -1 stands for the first.
uint sgb_reach(int start, SgbLane lane) { return lane.index - uint(max(start, 0)); }

#endif

SgbElement sgb_from_previous(SgbElement value, SgbLane lane) {
    const SgbElement below = sgb_shuffle_up(value, 1u, lane);
    const SgbElement nothing = SGB_NOTHING;
    return SGB_CHOOSE(lane.index == 0u, nothing, below);
}

SgbElement sgb_from_last(SgbElement value, SgbLane lane) { return sgb_shuffle(value, lane.last); }

#if !SGB_NATIVE_REDUCE && (SGB_IN_ORDER || defined(SGB_NO_SUBGROUPS))
#if SGB_IN_ORDER
// A butterfly would swap the operands.
#endif
SgbElement sgb_lanes_reduce(SgbElement value, SgbLane lane) {
    return sgb_from_last(sgb_lanes_inclusive(value, lane), lane);
}
#elif !SGB_NATIVE_REDUCE
SgbElement sgb_lanes_reduce(SgbElement value, SgbLane lane) {
    if (lane.last == SGB_WIDTH - 1) {
        SGB_UNROLL for (uint i = 0u; i < SGB_STEPS; ++i) value = sgb_exchange(value, 1u << i, lane);
    } else {
        // Any count of lanes: runs of `size` have their totals, and each takes that of the run that it pairs with.
        for (uint size = 1u; size <= lane.last; size *= 2u) {
            const uint other = (lane.index ^ size) & ~(size - 1u);
            const SgbElement both = sgb_combine(value, sgb_shuffle(value, min(other, lane.last)));
            value = SGB_CHOOSE(other <= lane.last, both, value);
        }
    }
    return value;
}
#endif
