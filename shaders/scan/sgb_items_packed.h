// As sgb_items.h, for 16-bit types. A word holds an item from each half of a lane's, and one instruction serves both.

#if defined(SGB_GLSL) && SGB_TYPE == SGB_F16
#define SgbPair f16vec2
#elif defined(SGB_GLSL)
#define SgbPair u16vec2
#elif defined(SGB_WGSL)
#define SgbPair half2
#else
#define SgbPair vector<SgbElement, 2>
#endif

SGB_STATIC const uint sgb_pairs = SGB_ITEMS / 2;
SgbPair sgb_combine_pairs(SgbPair a, SgbPair b) { return SGB_OPERATION; }

// The totals of both halves.
SgbPair sgb_total_halves(SgbElement items[SGB_ITEMS]) {
    SgbPair total = SgbPair(items[0], items[sgb_pairs]);
#if SGB_ITEMS > 2
    SGB_UNROLL for (uint i = 1u; i < sgb_pairs; ++i) total = sgb_combine_pairs(total, SgbPair(items[i], items[sgb_pairs + i]));
#endif
    return total;
}

// The total of a lane's items.
SgbElement sgb_prepare(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    const SgbPair total = sgb_total_halves(items);
    return sgb_combine(total.x, total.y);
}

// Gives the items their results, from the lane's carry.
void sgb_finish(inout SgbElement items[SGB_ITEMS], SgbElement carry, SgbElement own, SgbLane lane) {
#if SGB_CARRY_IS_RESULT
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) items[i] = carry;
#else
    SgbPair before = SgbPair(carry, sgb_combine(carry, sgb_total_halves(items).x));
    SGB_UNROLL for (uint i = 0u; i < sgb_pairs; ++i) {
        const SgbPair through = sgb_combine_pairs(before, SgbPair(items[i], items[sgb_pairs + i]));
        items[i] = SGB_RESULT.x;
        items[sgb_pairs + i] = SGB_RESULT.y;
        before = through;
    }
#endif
}
