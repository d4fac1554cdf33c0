// Reduce, then scan. Dispatch phase 0, a barrier and phase 1, with the same count of workgroups. With one workgroup, a
// scan needs phase 1 alone. With the same count of workgroups, floats round alike every time. A scan's output may be
// its input.
//
// The state needs no clearing: it is the words of a total for each workgroup. A compaction asks its predicate
// again in phase 1, unless SGB_STATE_SIZE says that the state also has room for the answers: a word for each 32
// elements, or part of them, that each invocation has of each tile.
#include "sgb_device_runs.h"

#if SGB_SEGMENTS && SGB_KIND == SGB_REDUCE
// The total of a segment that has come to `total` where this tile starts. `later` is what follows tile `end` - 1.
SgbElement sgb_close_segment(SgbElement total, uint tile, uint end, SgbSpan later, uint count, SgbLane lane) {
    SGB_ROLLED for (; tile < end; ++tile) {
        SgbHeld held;
        sgb_load_tile(held, tile, count, lane);
        SGB_BARRIER(); // the last tile has finished with the subgroups' totals
        sgb_share_tile(sgb_lookback_set, held, tile, count, lane);
        SGB_BARRIER();
        const SgbSpan span = sgb_total_of_all(sgb_lookback_set, lane);
        if (SGB_UNIFORM(span.heads) != 0u) {
            later = span;
            break;
        }
        total = sgb_combine(total, span.lead);
    }
    return sgb_combine(total, later.lead);
}
#endif

void sgb_scan_run(uint first, uint end, uint count, uint group, uint groups, SgbLane lane) {
    SgbHeld held;
    SgbTotals totals = sgb_no_totals(lane);
#if SGB_KIND == SGB_REDUCE && !SGB_SEGMENTS
    totals.earlier = sgb_total_of_runs(sgb_lookback_set, 0u, groups, lane);
    for (uint tile = first; tile < end; ++tile) sgb_store_tile(held, tile, count, totals, lane);
#else
    totals.earlier = sgb_total_of_runs(sgb_lookback_set, 0u, group, lane);
#if SGB_KIND == SGB_REDUCE
    const SgbSpan later = sgb_total_of_runs(sgb_lookback_set + 1u, group + 1u, groups, lane);
    SgbElement last_of_tile = totals.last;
#endif
    for (uint tile = first; tile < end; ++tile) {
        const uint set = sgb_tile_set + tile % 2u;
        sgb_load_tile(held, tile, count, lane);
#ifdef SGB_COMPACT
        sgb_share_total(set, sgb_total_from_answers(held, tile, count, groups, lane), lane);
#else
        sgb_share_tile(set, held, tile, count, lane);
#endif
        sgb_scan_block(held, lane);
        SGB_BARRIER();
        totals.before = sgb_total_below(set, lane.subgroup, lane);
        totals.own = sgb_total_of_all(set, lane);
#if SGB_KIND == SGB_REDUCE
        // A segment that a tile leaves open is followed to its end once, so no tile is read more than twice.
        if (tile == first || SGB_UNIFORM(totals.own.heads) != 0u) {
            last_of_tile = sgb_close_segment(sgb_combine(totals.earlier, totals.own).tail, tile + 1u, end, later, count, lane);
        }
        const SgbSpan through = sgb_combine(totals.earlier, sgb_total_below(set, lane.subgroup + 1u, lane));
        const SgbSpan after = sgb_total_between(set, lane.subgroup + 1u, lane.subgroups, lane);
        totals.last = SGB_CHOOSE(after.heads != 0u, sgb_combine(through.tail, after.lead), last_of_tile);
#endif
        sgb_store_tile(held, tile, count, totals, lane);
        totals.earlier = sgb_combine(totals.earlier, totals.own);
    }
#endif
}

// Each workgroup has a run of tiles. Phase 0 totals each run, and phase 1 scans each from the totals before it. No
// workgroup waits for another, but the input is read twice.
void sgb_scan_tiles(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    const uint tiles = sgb_count_tiles(count);
    const uint share = (tiles + groups - 1u) / groups;
    const uint first = min(group * share, tiles);
    const uint end = min(first + share, tiles);
    if (phase != 0u) {
        sgb_scan_run(first, end, count, group, groups, lane);
#if SGB_KIND == SGB_REDUCE && !SGB_SEGMENTS
    } else {
#else
    } else if (groups > 1u) {
#endif
        const SgbTotal total = sgb_total_of_run(first, end, 1u, count, groups, lane);
        if (sgb_is_leader(lane)) sgb_save_total(group, total);
    }
}
