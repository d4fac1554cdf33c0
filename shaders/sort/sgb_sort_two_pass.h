// Count, then move: no workgroup ever waits for another. For each pass, dispatch phase 0, a barrier and phase 1, with
// the same count of workgroups. The state needs no clearing: it is 256 words for each workgroup.
#include "sgb_device_plain_state.h"

void sgb_count_digits(sgb_dispatch sort, uint group, SgbLane lane) {
    sgb_count_run(sgb_run_of(group, sort), 1u, sort, lane);
    for (uint digit = sgb_invocation(lane); digit < 256u; digit += SGB_WORKGROUP_SIZE) {
        sgb_state_store(256u * group + digit, sgb_counted(digit));
    }
}

// Its bases are where this workgroup's first key with each digit goes.
SgbPass sgb_start_run(sgb_dispatch sort, uint group, SgbLane lane) {
    const uint groups = min(sort.groups, sgb_count_tiles(sort.count));
    uint totals[sgb_own_digits];
    uint earlier[sgb_own_digits];
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        totals[i] = 0u;
        earlier[i] = 0u;
    }
    for (uint other = 0u; other < SGB_SELECT(sgb_owns(0u, lane), groups, 0u); ++other) {
        SGB_UNROLL for (uint k = 0u; k < sgb_own_digits; ++k) {
            const uint count = sgb_state_load(256u * other + min(sgb_own_digit(k, lane), 255u));
            totals[k] += SGB_SELECT(sgb_owns(k, lane), count, 0u);
            earlier[k] += SGB_SELECT(other < group, count, 0u);
        }
    }
    SgbPass started = sgb_start_pass(totals, sort, lane);
    SGB_UNROLL for (uint j = 0u; j < sgb_own_digits; ++j) started.bases[j] += earlier[j];
    return started;
}

void sgb_move_tiles(sgb_dispatch sort, uint group, SgbLane lane) {
    const SgbRun run = sgb_run_of(group, sort);
    SgbPass started = sgb_start_run(sort, group, lane);
    SGB_ROLLED for (uint tile = run.first; tile < run.end; ++tile) {
        SgbKey keys[SGB_DEVICE_ROWS];
        sgb_load_keys(keys, tile, sort, lane);
        SgbRanked ranked = sgb_rank_tile(keys, started, tile, sort, lane);
        sgb_start_bins(ranked, lane);
        const SgbValues values = sgb_values_of(tile, sort, lane);
        sgb_place_keys(ranked, keys, sort, lane);
        sgb_stage_keys(ranked, keys, tile, sort, lane);
        sgb_check_staged(tile, sort, lane);
        SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
            if (sgb_owns(i, lane)) sgb_offsets[sgb_own_digit(i, lane)] = started.bases[i] - ranked.starts[i];
            started.bases[i] += ranked.counts[i];
        }
        SGB_BARRIER();
        sgb_store_tile(ranked, values, tile, sort, lane);
    }
}
