// One scan over a whole buffer, in memory order; or a compaction of one. Each algorithm's file says how to dispatch
// it. These macros reach your buffers:
//
//   SGB_READ(index), SGB_WRITE(index, value)  one element
//   SGB_STATE(word)                           a uint of a coherent buffer that only this scan uses
//   SGB_STATE_SIZE                            optional: how many words that has
//   SGB_READ_WORDS(index)                     optional, for speed: the input as an array of four-word
//   SGB_WRITE_WORDS(index, words)             vectors, and the output likewise
//   SGB_WRITE_COUNT(kept)                     for a compaction: stores how many elements were kept. Optional for
//                                             the totals of segments: how many those are.

#include "sgb_device_shape.h"
#include "sgb_device_access.h"
#if defined(SGB_COMPACT) || SGB_PART_VECTORS > 1
#include "sgb_device_barrier.h"
#endif
#if SGB_SEGMENTS
#include "sgb_device_heads.h"
#endif
#include "sgb_device_tile.h"
#include "sgb_device_totals.h"

// What becomes of a tile. Where totals may be combined in any order, each file gives:
//
//   sgb_total_of_lane(held, tile, count, lane)       a lane's part of the tile's total
//   sgb_total_of_row(row)                            the same for a whole row, for the fallback
//   sgb_scan_block(held, lane)                       all that a subgroup can then do by itself
//   sgb_store_tile(held, tile, count, totals, lane)  the rest
//
// In order, a total costs as much as a scan. So these stand in for the first three:
//
//   sgb_total_of_block(held, tile, count, lane)      all that a subgroup can do by itself, and its total
//   sgb_total_from_input(tile, lane)                 that total for a whole tile, for the fallback

#if defined(SGB_COMPACT)
#include "sgb_device_compact.h"
#elif SGB_SEGMENTS
#include "sgb_device_segments.h"
#elif SGB_KIND >= SGB_REDUCE
#include "sgb_device_reduce.h"
#elif SGB_HOLDS_PAIRS
#include "sgb_device_scan_pairs.h"
#else
#include "sgb_device_scan.h"
#endif

// Shares the subgroup's part of a tile's total.
void sgb_share_tile(uint set, inout SgbHeld held, uint tile, uint count, SgbLane lane) {
#if SGB_KEEPS_ORDER
    sgb_share_block(set, sgb_total_of_block(held, tile, count, lane), lane);
#else
    sgb_share_total(set, sgb_total_of_lane(held, tile, count, lane), lane);
#endif
}

#if SGB_KEEPS_ORDER
// Working out its total has done that already.
void sgb_scan_block(SgbHeld held, SgbLane lane) {}
#endif

// Each algorithm gives sgb_scan_tiles.

#if SGB_KIND == SGB_TOTAL && !SGB_SEGMENTS
#include "sgb_device_one_total.h"
#elif SGB_DEVICE == SGB_DEVICE_TWO_PASS
#include "sgb_device_two_pass.h"
#else
#include "sgb_device_waits.h"
#include "sgb_device_state.h"
#include "sgb_device_lookback.h"
#if SGB_DEVICE == SGB_DEVICE_DIRECT
#include "sgb_device_direct.h"
#else
#include "sgb_device_pipelined.h"
#endif
#endif

// Call it once, from every invocation, with a lane from sgb_workgroup_lane. `count` is the elements, below 2^31, and
// nothing from there on is read or written. `group` is the workgroup's index, and `groups` how many were dispatched.
void sgb_device_scan(uint count, uint group, uint groups, uint phase, SgbLane lane) {
    lane = sgb_with_constants(lane);
#ifdef SGB_COMPACT
    if (count == 0u && group == 0u && sgb_is_leader(lane)) sgb_write_count(0u);
#elif SGB_SEGMENTS && SGB_KIND == SGB_TOTAL && SGB_DEVICE == SGB_DEVICE_TWO_PASS
    if (group < groups && phase != 0u) sgb_store_empty_totals(count, group, sgb_count_groups(groups), lane);
#elif SGB_SEGMENTS && SGB_KIND == SGB_TOTAL
    if (group < groups) sgb_store_empty_totals(count, group, sgb_count_groups(groups), lane);
#endif
    if (group < groups) sgb_scan_tiles(count, group, sgb_count_groups(groups), phase, lane);
}
