// A compaction in two passes asks its predicate once, where the state has room for the answers.

uint sgb_state_size() {
#ifdef SGB_STATE_SIZE
    return SGB_STATE_SIZE;
#else
    return 0u;
#endif
}

// Phase 0 leaves the predicate's answers for phase 1, after the totals, as far as the state has room.
uint sgb_answers_start(uint tile, uint groups) { return groups + tile * sgb_bit_words * SGB_WORKGROUP_SIZE; }
bool sgb_saves_answers(uint tile, uint groups) { return sgb_answers_start(tile + 1u, groups) <= sgb_state_size(); }

void sgb_save_answers(SgbHeld held, uint tile, uint groups, SgbLane lane) {
    const uint first = sgb_answers_start(tile, groups) + sgb_invocation(lane);
    SGB_UNROLL for (uint i = 0u; i < sgb_bit_words; ++i) sgb_state_store(first + i * SGB_WORKGROUP_SIZE, held.kept[i]);
}

// As sgb_total_of_lane. One workgroup has no phase 0.
uint sgb_total_from_answers(inout SgbHeld held, uint tile, uint count, uint groups, SgbLane lane) {
    if (groups == 1u || !sgb_saves_answers(tile, groups)) return sgb_total_of_lane(held, tile, count, lane);
    const uint first = sgb_answers_start(tile, groups) + sgb_invocation(lane);
    SGB_UNROLL for (uint i = 0u; i < sgb_bit_words; ++i) held.kept[i] = sgb_state_load(first + i * SGB_WORKGROUP_SIZE);
    return sgb_count_kept(held);
}
