// Each workgroup totals a run of tiles, and saves that in the state for others to combine.
#include "sgb_device_plain_state.h"

#if SGB_TOTAL_IS_WORD
void sgb_save_total(uint slot, SgbTotal total) { sgb_state_store(slot, SGB_TO_BITS(total)); }
SgbTotal sgb_saved_total(uint slot) { return SGB_FROM_BITS(sgb_state_load(slot)); }
#else
void sgb_save_total(uint slot, SgbTotal total) {
    uint words[SGB_TOTAL_WORDS];
    SGB_PACK_TOTAL(total, words);
    SGB_UNROLL for (uint i = 0u; i < SGB_TOTAL_WORDS; ++i) sgb_state_store(slot * SGB_TOTAL_WORDS + i, words[i]);
}
SgbTotal sgb_saved_total(uint slot) {
    uint words[SGB_TOTAL_WORDS];
    SGB_UNROLL for (uint i = 0u; i < SGB_TOTAL_WORDS; ++i) words[i] = sgb_state_load(slot * SGB_TOTAL_WORDS + i);
    return SGB_UNPACK_TOTAL(words);
}
#endif

#ifdef SGB_COMPACT
#include "sgb_device_answers.h"
#endif

// The total of every `spacing`th tile from `first` up to `end`.
SgbTotal sgb_total_of_run(uint first, uint end, uint spacing, uint count, uint groups, SgbLane lane) {
    SgbHeld held;
    SgbTotal part = SGB_NO_TOTAL;
    for (uint tile = first; tile < end; tile += spacing) {
        sgb_load_tile(held, tile, count, lane);
#if SGB_KEEPS_ORDER
        sgb_share_tile(sgb_tile_set + tile % 2u, held, tile, count, lane);
        SGB_BARRIER();
        part = sgb_combine(part, sgb_total_of_all(sgb_tile_set + tile % 2u, lane));
    }
    return part;
#else
        part = sgb_combine(part, sgb_total_of_lane(held, tile, count, lane));
#ifdef SGB_COMPACT
        if (sgb_saves_answers(tile, groups)) sgb_save_answers(held, tile, groups, lane);
#endif
    }
    sgb_share_total(sgb_tile_set, part, lane);
    SGB_BARRIER();
    return sgb_total_of_all(sgb_tile_set, lane);
#endif
}

// The total of those that are saved in the slots from `first` up to `end`.
SgbTotal sgb_total_of_runs(uint set, uint first, uint end, SgbLane lane) {
    SgbTotal part = SGB_NO_TOTAL;
#if SGB_KEEPS_ORDER
    for (uint start = first; start < end; start += SGB_WORKGROUP_SIZE) {
        const uint slot = sgb_taken(first, end, start, lane);
        if (slot < end) part = sgb_combine(part, sgb_saved_total(slot));
    }
#else
    for (uint slot = first + sgb_invocation(lane); slot < end; slot += SGB_WORKGROUP_SIZE) {
        part = sgb_combine(part, sgb_saved_total(slot));
    }
#endif
    sgb_share_total(set, part, lane);
    SGB_BARRIER();
    return sgb_total_of_all(set, lane);
}
