// Scans of one value for each lane of a subgroup, in the form that SCAN_LANES selects.
#ifndef SCAN_ACROSS_LANES_HLSLI
#define SCAN_ACROSS_LANES_HLSLI

#include "scan_lane.hlsli"

#define SCAN_AVOIDS_SELECTS (SCAN_LANES <= SCAN_LANES_MASKED)

// `other` combined with `value` where `take` holds, else `value`.
Element scan_combine_if(bool take, Element other, Element value, uint one) {
#if SCAN_AVOIDS_SELECTS && SCAN_ADDS_WORDS
    // One multiply-add in place of a select and an add. The mask is loop-invariant.
    return other * scan_element(SCAN_SELECT(take, one, 0u)) + value;
#else
    Element both = SCAN_COMBINE(other, value);
    return SCAN_SELECT(take, both, value);
#endif
}

// One Kogge-Stone step.
Element scan_step(Element value, uint distance, ScanLane lane) {
    const bool take = lane.index >= distance;
#if SCAN_AVOIDS_SELECTS && defined(SCAN_IDEMPOTENT)
    // A lane with nothing to take reads itself.
    Element other = scan_shuffle(value, lane.index - SCAN_SELECT(take, distance, 0u));
    return SCAN_COMBINE(other, value);
#else
    return scan_combine_if(take, scan_shuffle_up(value, distance, lane.index), value, lane.one);
#endif
}

// A compiler turns a conditional add into a select and an add, but leaves a conditional
// multiply-add as one predicated instruction. That reads two registers; a masked one, three.
Element scan_step_predicated(Element value, uint distance, ScanLane lane) {
    Element both = scan_shuffle_up(value, distance, lane.index) * scan_element(lane.one) + value;
    return SCAN_SELECT(lane.index >= distance, both, value);
}

// One butterfly step: both lanes of a pair end with the pair's total.
Element scan_exchange(Element value, uint mask, uint index) {
    Element other = scan_shuffle_xor(value, mask, index);
    return SCAN_COMBINE(value, other);
}

// A native ballot scan needs none of these, so it builds even where they can't be native.
#if SCAN_LANES != SCAN_LANES_NATIVE || defined(scan_native_reduce)

Element scan_lanes_inclusive(Element value, ScanLane lane) {
#if SCAN_LANES == SCAN_LANES_NATIVE && SCAN_KIND != SCAN_REDUCE
    return scan_native_inclusive(value);
#elif SCAN_LANES == SCAN_LANES_PREDICATED && SCAN_ADDS_WORDS
    // A predicated step overwrites its input, and the first step's is needed again.
    value = scan_step(value, 1, lane);
    SCAN_EACH_HALF_STEP(value = scan_step_predicated(value, 2u << i, lane))
    return value;
#else
    SCAN_EACH_STEP(value = scan_step(value, 1u << i, lane))
    return value;
#endif
}

Element scan_lanes_exclusive(Element value, ScanLane lane) {
#if SCAN_LANES == SCAN_LANES_NATIVE && defined(scan_native_exclusive)
    return scan_native_exclusive(value);
#elif SCAN_VARIANT != SCAN_EMULATED && defined(SCAN_UNDO)
    return SCAN_UNDO(scan_lanes_inclusive(value, lane), value);
#else
    Element below = scan_shuffle_up(scan_lanes_inclusive(value, lane), 1, lane.index);
    return SCAN_SELECT(lane.index == 0, SCAN_IDENTITY, below);
#endif
}

Element scan_lanes_reduce(Element value, ScanLane lane) {
#if SCAN_LANES == SCAN_LANES_NATIVE
    return scan_native_reduce(value);
#else
    SCAN_EACH_STEP(value = scan_exchange(value, 1u << i, lane.index))
    return value;
#endif
}

#endif

#endif
