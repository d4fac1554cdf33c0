// The subgroup scan that wins the `peak` preset, but for its first step, which is FIRST_STEP. That
// starts from the lane's own total in `value`. What it leaves in `own` is taken off the scan.
#define SGB_NAME peak
#define SGB_OP SGB_PLUS
#define SGB_KIND SGB_INCLUSIVE
#define SGB_TYPE SGB_U32
#define SGB_ITEMS ITEMS
#define SGB_ACTIVE SGB_ACTIVE_ALL
#define SGB_SUBGROUP_SIZE SUBGROUP_SIZE
#define SGB_LANES SGB_LANES_PREDICATED
#if ITEMS == 8
#define SGB_ORDER SGB_ORDER_SCAN_FIRST
#elif ITEMS == 16
#define SGB_ORDER SGB_ORDER_BALANCED
#elif ITEMS == 32
#define SGB_ORDER SGB_ORDER_PAIRS
#elif ITEMS == 1
#error "this needs several items"
#endif
#include "sgb_scan.h"

#define MASK(condition) SGB_SELECT(condition, bench.one, 0u)

void custom_scan(inout Element items[ITEMS], uint index) {
    const SgbLane lane = sgb_lane(index, bench.one);
    const uint total = sgb_prepare_in_peak(items, lane);
    uint value = total;
    uint own = total;
    FIRST_STEP;
    SGB_EACH_LATER_STEP(value = sgb_step_predicated_in_peak(value, 1u << i, lane))
    sgb_finish_in_peak(items, value - own, total, lane);
}
