// The segmented scans over one subgroup and one workgroup. A segment starts at each item whose head is set, and at the
// first. An exclusive scan gives those the identity, and a reduction gives every item the total of its segment.

// Scans the first active lane's items in order, then the next one's, and starts again at each head.
void sgb_subgroup_scan(inout SgbElement items[SGB_ITEMS], bool heads[SGB_ITEMS], SgbLane lane) {
#if SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    heads[0] = SGB_SELECT(SGB_IS_FIRST_LANE(), true, heads[0]);
#endif
    const SgbSpan own = sgb_span_of(items, heads, lane);
#if SGB_KIND == SGB_INCLUSIVE && SGB_ITEMS == 1
    items[0] = sgb_lanes_from_head(own.tail, heads[0], lane);
#elif SGB_KIND == SGB_REDUCE
    const SgbElement through = sgb_lanes_from_head(own.tail, own.heads != 0u, lane);
    sgb_reduce_items(items, heads, sgb_from_previous(through, lane), sgb_from_last(through, lane), lane);
#else
    sgb_scan_items(items, heads, sgb_from_previous(sgb_lanes_from_head(own.tail, own.heads != 0u, lane), lane));
#endif
}

#if SGB_ITEMS == 1
// It also takes and returns a plain value.
SgbElement sgb_subgroup_scan(SgbElement value, bool head, SgbLane lane) {
    SgbElement items[1] = { value };
    bool heads[1] = { head };
    sgb_subgroup_scan(items, heads, lane);
    return items[0];
}
#endif

#ifdef SGB_WORKGROUP_SIZE
SGB_STATIC const uint sgb_slots = sgb_subgroups;
#include "sgb_shared.h"

// What the subgroups before this one come to, and those after it. It is right at any width: as many subgroups as there
// is room for share their spans at a time, and every lane goes through them in order.
void sgb_spans_in_turns(SgbSpan own, inout SgbSpan before, inout SgbSpan after, SgbLane lane) {
    for (uint first = 0u; first < SGB_SUBGROUPS; first += sgb_subgroups) {
        if (lane.index == 0u && lane.subgroup - first < sgb_subgroups) sgb_put(lane.subgroup - first, own);
        SGB_BARRIER();
        for (uint slot = 0u; slot < min(sgb_subgroups, SGB_SUBGROUPS - first); ++slot) {
            const SgbSpan span = sgb_get(slot);
            before = sgb_choose_span(first + slot < lane.subgroup, sgb_combine(before, span), before);
            after = sgb_choose_span(first + slot > lane.subgroup, sgb_combine(after, span), after);
        }
        SGB_BARRIER();
    }
}

// The same at the width that this scan is for, with a lane for each subgroup's span.
void sgb_spans_at_once(SgbSpan own, inout SgbSpan before, inout SgbSpan after, SgbLane lane) {
    if (lane.index == 0u) sgb_put(lane.subgroup, own);
    SGB_BARRIER();
    for (uint first = 0u; first < sgb_subgroups; first += SGB_WIDTH) {
        const uint slot = first + lane.index;
        const SgbSpan span = sgb_get(min(slot, sgb_subgroups - 1u));
        before = sgb_combine(before, sgb_lanes_reduce(sgb_choose_span(slot < lane.subgroup, span, SGB_NO_TOTAL), lane));
#if SGB_KIND == SGB_REDUCE
        const bool is_later = slot - lane.subgroup - 1u < sgb_subgroups - lane.subgroup - 1u;
        after = sgb_combine(after, sgb_lanes_reduce(sgb_choose_span(is_later, span, SGB_NO_TOTAL), lane));
#endif
    }
}

// Scans subgroup 0's lanes in order, then subgroup 1's, and starts again at each head. Call it from every invocation,
// with a lane from sgb_workgroup_lane. Calls need no barrier between them.
void sgb_workgroup_scan(inout SgbElement items[SGB_ITEMS], bool heads[SGB_ITEMS], SgbLane lane) {
    lane = sgb_with_constants(lane);
#if SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    heads[0] = SGB_SELECT((lane.subgroup | lane.index) == 0u, true, heads[0]);
#endif
    SgbSpan own;
    const SgbSpan carry = sgb_lanes_before(sgb_span_of(items, heads, lane), true, own, lane);
    SgbSpan before = SGB_NO_TOTAL;
    SgbSpan after = before;
    sgb_claim();
#if SGB_ACROSS == SGB_ACROSS_SERIAL
    sgb_spans_in_turns(own, before, after, lane);
#else
    if (SGB_SUBGROUPS == sgb_subgroups) {
        sgb_spans_at_once(own, before, after, lane);
    } else {
        sgb_spans_in_turns(own, before, after, lane);
    }
#endif
    sgb_release();
#if SGB_KIND == SGB_REDUCE
    const SgbElement last_total = sgb_combine(sgb_combine(before, own).tail, after.lead);
    sgb_reduce_items(items, heads, sgb_combine(before, carry).tail, last_total, lane);
#else
    sgb_scan_items(items, heads, sgb_combine(before, carry).tail);
#endif
}

#if SGB_ITEMS == 1
// It also takes and returns a plain value.
SgbElement sgb_workgroup_scan(SgbElement value, bool head, SgbLane lane) {
    SgbElement items[1] = { value };
    bool heads[1] = { head };
    sgb_workgroup_scan(items, heads, lane);
    return items[0];
}
#endif
#endif
