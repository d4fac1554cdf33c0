// One total in one dispatch, of any count of workgroups from 1. With the same count, floats round alike every time.
//
// The state has room for one total more than there are workgroups. Its first word counts those that have finished: it
// is zeroed once, and every pass leaves it so.
#include "sgb_device_atomics.h"
#include "sgb_device_runs.h"

SGB_GROUPSHARED uint sgb_finished;

// Each workgroup saves the total of its tiles, and the last to do so combines them all. None waits for another.
void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_count_tiles(count);
#if SGB_KEEPS_ORDER
    const uint share = (tiles + groups - 1u) / groups;
    const SgbTotal own = sgb_total_of_run(group * share, min((group + 1u) * share, tiles), 1u, count, groups, lane);
#else
    const SgbTotal own = sgb_total_of_run(group, tiles, groups, count, groups, lane);
#endif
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
#if SGB_ORDERS_FLOATS
        const SgbElement identity = sgb_identity();
        sgb_write(0u, SGB_CHOOSE(count == 0u, identity, total));
#else
        sgb_write(0u, total);
#endif
    }
}
