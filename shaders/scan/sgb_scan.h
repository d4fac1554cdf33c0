// One scan, under a name of yours. Include it again, with other settings, for each further one.
// The same text compiles as HLSL, GLSL and Slang. Beside your name, it claims only names that
// start with sgb_, Sgb or SGB_.
//
//   #define SGB_NAME offsets
//   #define SGB_OP SGB_PLUS
//   #define SGB_KIND SGB_EXCLUSIVE
//   #define SGB_TYPE SGB_U32
//   #include "sgb_scan.h"
//
//   SgbLane lane = sgb_lane(WaveGetLaneIndex(), 1u);
//   uint offset = offsets_subgroup_scan(count, lane);
//
// sgb_settings.h lists the settings, and sgb_subgroup.h, sgb_workgroup.h, sgb_memory.h and
// sgb_device.h the functions. The settings are undefined again at the end.
#ifdef __SLANG__
#pragma warning(push)
#pragma warning(disable : 15401) // #undef of a name that is not defined
#endif

#include "sgb_base.h"
#include "sgb_settings.h"
#include "sgb_repeat.h"
#include "sgb_element.h"

// How lanes are combined.
#if SGB_ACTIVE == SGB_ACTIVE_ALL
#include "sgb_lanes_shuffled.h"
#endif
#include "sgb_lanes_sparse.h"
#include "sgb_lanes_native.h"
#include "sgb_carry.h"

// What a lane does with its own items.
#if SGB_ITEMS == 1 || SGB_KIND == SGB_REDUCE
#include "sgb_items_total.h"
#elif SGB_ORDER == SGB_ORDER_SCAN_FIRST
#include "sgb_items_scan_first.h"
#elif SGB_ORDER == SGB_ORDER_TOTAL_FIRST || !SGB_ADDS_WORDS
#include "sgb_items_total_first.h"
#elif SGB_ORDER == SGB_ORDER_BALANCED
#include "sgb_items_balanced.h"
#else
#include "sgb_items_pairs.h"
#endif
#include "sgb_subgroup.h"

#ifdef SGB_DEVICE
#include "sgb_device.h"
#else

// How subgroups are combined.
#ifdef SGB_WORKGROUP_SIZE
#if SGB_ACROSS == SGB_ACROSS_SERIAL
#include "sgb_across_serial.h"
#elif SGB_ACROSS == SGB_ACROSS_TEXTBOOK
#include "sgb_across_textbook.h"
#elif SGB_ACROSS == SGB_ACROSS_RAKE
#include "sgb_across_rake.h"
#else
#include "sgb_across_tree.h"
#endif
#include "sgb_workgroup.h"
#endif

#if defined(SGB_READ) || defined(SGB_WRITE)
#include "sgb_memory.h"
#endif

#endif

#undef SGB_NAME
#undef SGB_OP
#undef SGB_KIND
#undef SGB_TYPE
#undef SGB_ITEMS
#undef SGB_COMBINE
#undef SGB_IDENTITY
#undef SGB_ACTIVE
#undef SGB_SUBGROUP_SIZE
#undef SGB_WORKGROUP_SIZE
#undef SGB_SHARED
#undef SGB_READ
#undef SGB_WRITE
#undef SGB_LANES
#undef SGB_ORDER
#undef SGB_ACROSS
#undef SGB_SHUFFLE_UP
#undef SGB_CONVERGE
#undef SGB_DEVICE
#undef SGB_DEVICE_ROWS
#undef SGB_COMPACT
#undef SGB_KEEP
#undef SGB_STATE
#undef SGB_READ_WORDS
#undef SGB_WRITE_WORDS
#undef SGB_WRITE_COUNT
#undef SGB_PATIENCE
#undef SGB_WITHHOLDS
#undef SGB_OWN_ADDS_WORDS
#undef SGB_OWN_UNDO
#undef SGB_OWN_IDEMPOTENT

#ifdef __SLANG__
#pragma warning(pop)
#endif
