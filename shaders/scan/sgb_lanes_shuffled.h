// Scans of one value in each lane of a full subgroup, from shuffles: Kogge-Stone for scans, and
// a butterfly for reductions.

// `other` combined with `value` where `take` holds, else `value`.
#if SGB_LANES <= SGB_LANES_MASKED && SGB_ADDS_WORDS
// One multiply-add in place of a select and an add. The mask is loop-invariant.
// In a step, `other` is undefined where the mask is zero, and SPIR-V doesn't promise that the
// product is then zero. Every way round that is slower; SGB_LANES_SELECT needs no such promise.
SgbElement sgb_combine_if(bool take, SgbElement other, SgbElement value, uint one) {
    return other * sgb_from_word(SGB_SELECT(take, one, 0u)) + value;
}
#else
SgbElement sgb_combine_if(bool take, SgbElement other, SgbElement value, uint one) {
    SgbElement both = sgb_combine(other, value);
    return SGB_SELECT(take, both, value);
}
#endif

// One Kogge-Stone step.
#if SGB_LANES <= SGB_LANES_MASKED && defined(SGB_IDEMPOTENT)
// A lane with nothing to take reads itself.
SgbElement sgb_step(SgbElement value, uint distance, SgbLane lane) {
    const uint source = lane.index - SGB_SELECT(lane.index >= distance, distance, 0u);
    return sgb_combine(sgb_shuffle(value, source), value);
}
#else
SgbElement sgb_step(SgbElement value, uint distance, SgbLane lane) {
    return sgb_combine_if(lane.index >= distance, sgb_shuffle_up(value, distance, lane.index), value, lane.one);
}
#endif

// A compiler turns a conditional add into a select and an add, but leaves a conditional
// multiply-add as one predicated instruction. That reads two registers; a masked one, three.
SgbElement sgb_step_predicated(SgbElement value, uint distance, SgbLane lane) {
    SgbElement both = sgb_shuffle_up(value, distance, lane.index) * sgb_from_word(lane.one) + value;
    return SGB_SELECT(lane.index >= distance, both, value);
}

#if SGB_LANES == SGB_LANES_PREDICATED && SGB_ADDS_WORDS
SgbElement sgb_shuffled_inclusive(SgbElement value, SgbLane lane) {
    // A predicated step overwrites its input, and the first step's is needed again.
    value = sgb_step(value, 1u, lane);
    SGB_EACH_LATER_STEP(value = sgb_step_predicated(value, 1u << i, lane))
    return value;
}
#else
SgbElement sgb_shuffled_inclusive(SgbElement value, SgbLane lane) {
    SGB_EACH_STEP(value = sgb_step(value, 1u << i, lane))
    return value;
}
#endif

#if SGB_LANES != SGB_LANES_TEXTBOOK && defined(SGB_UNDO)
SgbElement sgb_shuffled_exclusive(SgbElement value, SgbLane lane) {
    return SGB_UNDO(sgb_shuffled_inclusive(value, lane), value);
}
#else
SgbElement sgb_shuffled_exclusive(SgbElement value, SgbLane lane) {
    SgbElement below = sgb_shuffle_up(sgb_shuffled_inclusive(value, lane), 1u, lane.index);
    SgbElement nothing = sgb_identity();
    return SGB_SELECT(lane.index == 0u, nothing, below);
}
#endif

// The subgroup's total, given each lane's own value and its inclusive scan.
SgbElement sgb_shuffled_total(SgbElement value, SgbElement through, SgbLane lane) {
    return sgb_shuffle(through, uint(SGB_MOST_LANES - 1));
}

// One butterfly step: both lanes of a pair end with the pair's total.
SgbElement sgb_exchange(SgbElement value, uint mask, uint index) {
    return sgb_combine(value, sgb_shuffle_xor(value, mask, index));
}

#if SGB_OP == SGB_CUSTOM
// A butterfly would swap the operands.
SgbElement sgb_shuffled_reduce(SgbElement value, SgbLane lane) {
    return sgb_shuffled_total(value, sgb_shuffled_inclusive(value, lane), lane);
}
#else
SgbElement sgb_shuffled_reduce(SgbElement value, SgbLane lane) {
    SGB_EACH_STEP(value = sgb_exchange(value, 1u << i, lane.index))
    return value;
}
#endif
