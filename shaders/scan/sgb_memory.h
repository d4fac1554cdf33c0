// Loads and stores after which a scan runs in memory order. Each lane gets SGB_ITEMS consecutive
// elements, and each subgroup a block of them.
//
//   SGB_READ(index)          an element of your buffer; gives NAME_load(items, first, end, lane)
//   SGB_WRITE(index, value)  stores one; gives NAME_store(items, first, end, lane)
//
// `first` is the index at which the subgroup's tile starts, or the workgroup's for a lane from
// sgb_workgroup_lane. Nothing at `end` or past it is read or written: those items are loaded as
// the identity.

#ifdef SGB_READ
SgbElement sgb_read(uint sgb_index) { return SGB_READ(sgb_index); }

// For a tile that has some elements before `end`. It doesn't branch by lane, since shuffles follow.
SgbElement sgb_read_before(uint end, uint index) {
    SgbElement value = sgb_read(min(index, end - 1u));
    SgbElement nothing = sgb_identity();
    return SGB_SELECT(index < end, value, nothing);
}
#endif
#ifdef SGB_WRITE
void sgb_write(uint sgb_index, SgbElement sgb_value) { SGB_WRITE(sgb_index, sgb_value); }
#endif

#if SGB_ACTIVE == SGB_ACTIVE_ALL && SGB_ITEMS > 1
#include "sgb_memory_coalesced.h"
#else
// A lane that has left can't pass elements on, so each one goes to memory for its own.

uint sgb_place(uint first, SgbLane lane) { return first + (lane.subgroup * lane.width + lane.index) * uint(SGB_ITEMS); }

#ifdef SGB_READ
void sgb_load(out SgbElement items[SGB_ITEMS], uint first, uint end, SgbLane lane) {
    const uint start = sgb_place(first, lane);
    if (first < end) {
        SGB_EACH_ITEM(items[i] = sgb_read_before(end, start + i))
    } else {
        SGB_EACH_ITEM(items[i] = sgb_identity())
    }
}
#endif

#ifdef SGB_WRITE
void sgb_store(SgbElement items[SGB_ITEMS], uint first, uint end, SgbLane lane) {
    const uint start = sgb_place(first, lane);
    SGB_EACH_ITEM(if (start + i < end) sgb_write(start + i, items[i]))
}
#endif
#endif
