// The library's scan for a kernel file's case, under the name `mine`.
#define SGB_NAME mine
#define SGB_OP (SGB_PLUS + SCAN_OP - SCAN_PLUS)
#define SGB_KIND (SGB_INCLUSIVE + SCAN_KIND - SCAN_INCLUSIVE)
#define SGB_TYPE (SGB_U32 + SCAN_TYPE - SCAN_U32)
#define SGB_ITEMS ITEMS
#define SGB_SUBGROUP_SIZE SUBGROUP_SIZE
#define SGB_SHUFFLE_UP SCAN_SHUFFLE_UP
#define SGB_ACTIVE SGB_ACTIVE_ALL
#define SGB_LANES SGB_LANES_PREDICATED
#include "sgb_scan.h"
