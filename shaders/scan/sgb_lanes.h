// Scans of one value in each lane: sgb_lanes_inclusive, sgb_lanes_exclusive and sgb_lanes_reduce. Those that
// sgb_native.h hasn't given are made from shuffles.

#if SGB_ACTIVE == SGB_ACTIVE_ALL && SGB_LANES != SGB_LANES_SPARSE
#include "sgb_lanes_shuffled.h"
#else
#include "sgb_lanes_sparse.h"
#endif

#if !SGB_NATIVE_EXCLUSIVE && defined(SGB_UNDO) && SGB_LANES != SGB_LANES_TEXTBOOK
SgbElement sgb_lanes_exclusive(SgbElement value, SgbLane lane) { return sgb_lanes_inclusive(value, lane) SGB_UNDO value; }
#elif !SGB_NATIVE_EXCLUSIVE
SgbElement sgb_lanes_exclusive(SgbElement value, SgbLane lane) {
    return sgb_from_previous(sgb_lanes_inclusive(value, lane), lane);
}
#endif
#if SGB_NATIVE_REDUCE
SgbElement sgb_lanes_total(SgbElement own, SgbElement through, SgbLane lane) { return sgb_lanes_reduce(own, lane); }
#else
SgbElement sgb_lanes_total(SgbElement own, SgbElement through, SgbLane lane) { return sgb_from_last(through, lane); }
#endif
