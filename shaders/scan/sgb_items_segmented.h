// What a lane does with its own items, where a segment starts at each one whose head is set.

SgbSpan sgb_span_of(inout SgbElement items[SGB_ITEMS], bool heads[SGB_ITEMS], SgbLane lane) {
#if SGB_OP == SGB_BALLOT
    SGB_UNROLL for (uint j = 0u; j < SGB_ITEMS; ++j) items[j] &= SGB_ONE;
#endif
    SgbSpan span;
    span.tail = items[0];
    span.heads = uint(heads[0]);
#if SGB_KIND == SGB_REDUCE
    span.lead = SGB_NOTHING;
#endif
#if SGB_ITEMS > 1
    SGB_UNROLL for (uint i = 1u; i < SGB_ITEMS; ++i) {
#if SGB_KIND == SGB_REDUCE
        span.lead = SGB_CHOOSE(span.heads != 0u, span.lead, span.tail);
#endif
        const SgbElement through = sgb_combine(span.tail, items[i]);
        span.tail = SGB_CHOOSE(heads[i], items[i], through);
#if SGB_KIND == SGB_TOTAL
        span.heads += uint(heads[i]);
#else
        span.heads |= uint(heads[i]);
#endif
    }
#endif
#if SGB_KIND == SGB_REDUCE
    span.lead = SGB_CHOOSE(span.heads != 0u, span.lead, span.tail);
#endif
    return span;
}

// Scans the items, where the segment that is open before them has come to `before`.
void sgb_scan_items(inout SgbElement items[SGB_ITEMS], bool heads[SGB_ITEMS], SgbElement before) {
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        const SgbElement both = sgb_combine(before, items[i]);
        const SgbElement through = SGB_CHOOSE(heads[i], items[i], both);
#if SGB_KIND == SGB_EXCLUSIVE
        const SgbElement identity = sgb_identity();
        items[i] = SGB_CHOOSE(heads[i], identity, before);
#else
        items[i] = through;
#endif
        before = through;
    }
}

#if SGB_KIND == SGB_REDUCE
// For a whole subgroup: gives each item the total of its segment. `last_total` is that of the segment which the last
// lane leaves open. Returns that of the segment which was open before this lane.
SgbElement sgb_reduce_items(inout SgbElement items[SGB_ITEMS], bool heads[SGB_ITEMS], SgbElement before,
                            SgbElement last_total, SgbLane lane) {
    sgb_scan_items(items, heads, before);
    // A head ends the segment before it, and so has that one's total beside it.
    SgbElement ended[SGB_ITEMS];
    SgbElement first_ended = before;
    bool has_head = false;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        ended[i] = before;
        first_ended = SGB_CHOOSE(has_head, first_ended, before);
        has_head = SGB_SELECT(heads[i], true, has_head);
        before = items[i];
    }
    SgbElement total = sgb_from_next_head(first_ended, has_head, lane.index + 1u, last_total, lane);
    SGB_UNROLL for (uint j = 1u; j <= SGB_ITEMS; ++j) {
        items[SGB_ITEMS - j] = total;
        total = SGB_CHOOSE(heads[SGB_ITEMS - j], ended[SGB_ITEMS - j], total);
    }
    return total;
}
#endif
