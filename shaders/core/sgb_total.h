// What a run of elements comes to: SgbTotal, with SGB_NO_TOTAL for an empty run. It is what subgroups and workgroups
// share. Without segments it is an element.

#if SGB_SEGMENTS
#define SgbTotal SgbSpan
#define SGB_NO_TOTAL sgb_empty_span(lane)
#define SGB_CHOOSE_TOTAL sgb_choose_span
#define SGB_PACK_TOTAL sgb_pack_span
#define SGB_UNPACK_TOTAL sgb_unpack_span
#if SGB_KIND == SGB_REDUCE
#define SGB_TOTAL_WORDS (2 * SGB_ELEMENT_WORDS + 1)
#else
#define SGB_TOTAL_WORDS (SGB_ELEMENT_WORDS + 1)
#endif

// What a run of elements comes to.
struct SgbSpan {
    SgbElement tail; // the total from its last head on, or of all if it has none
#if SGB_KIND == SGB_TOTAL
    uint heads; // how many it has
#else
    uint heads; // not 0 if it has any
#endif
#if SGB_KIND == SGB_REDUCE
    SgbElement lead; // the total before its first head, or of all if it has none
#endif
};

SgbSpan sgb_empty_span(SgbLane lane) {
    SgbSpan span;
    span.tail = SGB_NOTHING;
    span.heads = 0u;
#if SGB_KIND == SGB_REDUCE
    span.lead = span.tail;
#endif
    return span;
}

SgbSpan sgb_combine(SgbSpan a, SgbSpan b) {
    const SgbElement tails = sgb_combine(a.tail, b.tail);
    a.tail = SGB_CHOOSE(b.heads != 0u, b.tail, tails);
#if SGB_KIND == SGB_REDUCE
    const SgbElement leads = sgb_combine(a.lead, b.lead);
    a.lead = SGB_CHOOSE(a.heads != 0u, a.lead, leads);
#endif
#if SGB_KIND == SGB_TOTAL
    a.heads += b.heads;
#else
    a.heads |= b.heads;
#endif
    return a;
}

SgbSpan sgb_choose_span(bool condition, SgbSpan a, SgbSpan b) {
    a.tail = SGB_CHOOSE(condition, a.tail, b.tail);
    a.heads = SGB_SELECT(condition, a.heads, b.heads);
#if SGB_KIND == SGB_REDUCE
    a.lead = SGB_CHOOSE(condition, a.lead, b.lead);
#endif
    return a;
}

void sgb_pack_span(SgbSpan span, out uint words[SGB_TOTAL_WORDS]) {
    uint part[SGB_ELEMENT_WORDS];
    sgb_pack(span.tail, part);
    SGB_UNROLL for (uint i = 0u; i < SGB_ELEMENT_WORDS; ++i) words[i] = part[i];
    words[SGB_ELEMENT_WORDS] = span.heads;
#if SGB_KIND == SGB_REDUCE
    sgb_pack(span.lead, part);
    SGB_UNROLL for (uint j = 0u; j < SGB_ELEMENT_WORDS; ++j) words[SGB_ELEMENT_WORDS + 1 + j] = part[j];
#endif
}

SgbSpan sgb_unpack_span(uint words[SGB_TOTAL_WORDS]) {
    SgbSpan span;
    uint part[SGB_ELEMENT_WORDS];
    SGB_UNROLL for (uint i = 0u; i < SGB_ELEMENT_WORDS; ++i) part[i] = words[i];
    span.tail = sgb_unpack(part);
    span.heads = words[SGB_ELEMENT_WORDS];
#if SGB_KIND == SGB_REDUCE
    SGB_UNROLL for (uint j = 0u; j < SGB_ELEMENT_WORDS; ++j) part[j] = words[SGB_ELEMENT_WORDS + 1 + j];
    span.lead = sgb_unpack(part);
#endif
    return span;
}
#else
#define SgbTotal SgbElement
#define SGB_NO_TOTAL SGB_NOTHING
#define SGB_CHOOSE_TOTAL SGB_CHOOSE
#define SGB_PACK_TOTAL sgb_pack
#define SGB_UNPACK_TOTAL sgb_unpack
#define SGB_TOTAL_WORDS SGB_ELEMENT_WORDS
#endif

#define SGB_TOTAL_IS_WORD (SGB_IS_WORD && !SGB_SEGMENTS)
// Whether totals have to be combined in the order of their elements.
#define SGB_KEEPS_ORDER (SGB_IN_ORDER || SGB_SEGMENTS)
