// A kernel file that scans any lanes from shuffles, and is not told the width.
#define SGB_NAME any
#define SGB_OP SGB_PLUS
#define SGB_KIND SGB_INCLUSIVE
#define SGB_TYPE SGB_U32
#define SGB_ITEMS ITEMS
#define SGB_LANES SGB_LANES_SPARSE
#include "sgb_scan.h"

void custom_scan(inout Element items[ITEMS], uint lane) { any_subgroup_scan(items, sgb_lane(lane, bench.one)); }
