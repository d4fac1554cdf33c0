// The scans over one workgroup: subgroup 0's lanes in order, then subgroup 1's.
//
// Each way to combine subgroups has sgb_slots elements of shared memory, and gives three functions:
//
//   sgb_publish(through, lane)  shares the subgroup's total, which is its last lane's `through`
//   sgb_others(lane)            the total of the subgroups before this one; of all, for a reduction
//   sgb_all(lane)               the total of all
//
// They are for one width. At any other, the way of sgb_across_serial.h stands in.

#if SGB_ACROSS == SGB_ACROSS_SERIAL
SGB_STATIC const uint sgb_slots = sgb_subgroups;
#include "sgb_shared.h"
#elif SGB_ACROSS == SGB_ACROSS_TEXTBOOK
#include "sgb_across_textbook.h"
#elif SGB_ACROSS == SGB_ACROSS_RAKE
#include "sgb_across_rake.h"
#else
#include "sgb_across_tree.h"
#endif
#include "sgb_across_serial.h"

// Widens a lane's carry from its subgroup to the workgroup. `total` is the workgroup's, if `needs_total`.
SgbElement sgb_across(SgbElement carry, SgbElement own, bool needs_total, out SgbElement total, SgbLane lane) {
    SgbElement others;
    sgb_claim();
#if SGB_ACROSS == SGB_ACROSS_SERIAL
    others = sgb_across_in_turns(SGB_THROUGH, total, lane);
#else
    if (SGB_SUBGROUPS == sgb_subgroups) {
        sgb_publish(SGB_THROUGH, lane);
        others = sgb_others(lane);
        total = others;
#if SGB_KIND != SGB_REDUCE
        if (needs_total) total = sgb_all(lane);
#endif
    } else {
        others = sgb_across_in_turns(SGB_THROUGH, total, lane);
    }
#endif
    sgb_release();
#if SGB_KIND == SGB_REDUCE
    return total;
#else
    return sgb_combine(others, carry);
#endif
}

// Scans subgroup 0's lanes in order, then subgroup 1's. Call it from every invocation, with a lane from
// sgb_workgroup_lane. Calls need no barrier between them.
void sgb_workgroup_scan(inout SgbElement items[SGB_ITEMS], SgbLane lane) {
    lane = sgb_with_constants(lane);
    SgbElement own, total;
    const SgbElement carry = sgb_begin(items, lane, own);
    sgb_finish(items, sgb_across(carry, own, false, total, lane), own, lane);
#if SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    const SgbElement identity = sgb_identity();
    items[0] = SGB_CHOOSE((lane.subgroup | lane.index) == 0u, identity, items[0]);
#endif
}

// The same, as if `prefix` came before the first item. `total` is that of the items alone.
void sgb_workgroup_scan_from(inout SgbElement items[SGB_ITEMS], SgbElement prefix, out SgbElement total, SgbLane lane) {
    lane = sgb_with_constants(lane);
    SgbElement own;
    const SgbElement carry = sgb_begin(items, lane, own);
    sgb_finish(items, sgb_combine(prefix, sgb_across(carry, own, true, total, lane)), own, lane);
}

#if SGB_ITEMS == 1
// Both also take and return a plain value.
SgbElement sgb_workgroup_scan(SgbElement value, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_workgroup_scan(items, lane);
    return items[0];
}

SgbElement sgb_workgroup_scan_from(SgbElement value, SgbElement prefix, out SgbElement total, SgbLane lane) {
    SgbElement items[1] = { value };
    sgb_workgroup_scan_from(items, prefix, total, lane);
    return items[0];
}
#endif
