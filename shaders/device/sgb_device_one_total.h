// One total, from any count of workgroups from 1. With the same count, floats round alike every time.
#include "sgb_device_runs.h"

SgbTotal sgb_total_of_share(uint count, uint group, uint groups, SgbLane lane) {
    const uint tiles = sgb_count_tiles(count);
#if SGB_KEEPS_ORDER
    const uint share = (tiles + groups - 1u) / groups;
    return sgb_total_of_run(group * share, min((group + 1u) * share, tiles), 1u, count, groups, lane);
#else
    return sgb_total_of_run(group, tiles, groups, count, groups, lane);
#endif
}

void sgb_write_one_total(SgbTotal total, uint count) {
#if SGB_ORDERS_FLOATS
    const SgbElement identity = sgb_identity();
    sgb_write(0u, SGB_CHOOSE(count == 0u, identity, total));
#else
    sgb_write(0u, total);
#endif
}

#if SGB_DEVICE == SGB_DEVICE_LAST_GROUP

// It takes one dispatch. The state has room for one total more than there are workgroups. Its first word counts those
// that have finished: it is zeroed once, and every pass leaves it so.
#include "sgb_device_atomics.h"

SGB_GROUPSHARED uint sgb_finished;

// Each workgroup saves the total of its tiles, and the last to do so combines them all. None waits for another.
void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const SgbTotal own = sgb_total_of_share(count, group, groups, lane);
    if (sgb_is_leader(lane)) {
        sgb_save_total(1u + group, own);
        SGB_BUFFER_FENCE();
        sgb_finished = sgb_atomic_add(0u, 1u) + 1u;
        SGB_BUFFER_FENCE();
    }
    SGB_BARRIER();
    if (sgb_finished != groups) return;

    SGB_BUFFER_FENCE();
    const SgbTotal total = sgb_total_of_runs(sgb_lookback_set, 1u, 1u + groups, lane);
    if (sgb_is_leader(lane)) {
        sgb_atomic_store(0u, 0u);
        sgb_write_one_total(total, count);
    }
}

#else

// In phase 0, each workgroup saves the total of its tiles. In phase 1, the first combines them all. Unlike one
// dispatch, that needs no fence between workgroups, which WGSL lacks.
void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    if (phase == 0u) {
        const SgbTotal own = sgb_total_of_share(count, group, groups, lane);
        if (sgb_is_leader(lane)) sgb_save_total(group, own);
    } else if (group == 0u) {
        const SgbTotal total = sgb_total_of_runs(sgb_lookback_set, 0u, groups, lane);
        if (sgb_is_leader(lane)) sgb_write_one_total(total, count);
    }
}

#endif
