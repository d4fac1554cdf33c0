// Every lane goes through the subgroups' totals in turn. That keeps their order, and needs to know
// no width beforehand.
#undef SGB_SLOTS
#undef SGB_BANKS
#ifdef SGB_SUBGROUP_SIZE
#define SGB_SLOTS ((SGB_WORKGROUP_SIZE) / (SGB_SUBGROUP_SIZE))
#else
#define SGB_SLOTS ((SGB_WORKGROUP_SIZE) / 4)
#endif
#define SGB_BANKS 2
#include "sgb_shared.h"

void sgb_publish(SgbElement through, SgbLane lane) {
    if (lane.index == lane.width - 1u) sgb_put(lane.subgroup, through);
    sgb_barrier();
}

// The total of the subgroups below `limit`.
SgbElement sgb_gather(uint limit, SgbLane lane) {
    SgbElement total = sgb_identity();
    for (uint subgroup = 0u; subgroup < limit; ++subgroup) total = sgb_combine(total, sgb_get(subgroup));
    return total;
}

SgbElement sgb_all(SgbLane lane) { return sgb_gather(uint(SGB_WORKGROUP_SIZE) / lane.width, lane); }

SgbElement sgb_others(SgbLane lane) {
    return SGB_KIND == SGB_REDUCE ? sgb_all(lane) : sgb_gather(lane.subgroup, lane);
}
