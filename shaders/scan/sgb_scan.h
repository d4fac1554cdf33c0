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
// sgb_settings.h lists the settings, and sgb_subgroup.h, sgb_workgroup.h, sgb_segments.h,
// sgb_memory.h, sgb_device.h and sgb_sort.h the functions. The settings are undefined again at the end.

#ifdef __SLANG__
#pragma warning(push)
#pragma warning(disable : 15205 15401) // a setting that is left out is tested, and then undefined
#ifdef SGB_DEVICE
#pragma warning(disable : 41035) // a tile is copied whether or not it was loaded, and then never used
#endif
#endif

#include "sgb_base.h"
#ifdef SGB_SORT
#include "sgb_sort_settings.h"
#endif
#include "sgb_settings.h"
#include "sgb_element.h"
#include "sgb_operator.h"
#include "sgb_total.h"
#include "sgb_shuffles.h"
#include "sgb_ballots.h"
#include "sgb_native.h"
#include "sgb_lanes.h"
#if SGB_SEGMENTS
#include "sgb_lanes_segmented.h"
#include "sgb_items_segmented.h"
#elif !defined(SGB_SORT) && SGB_KIND != SGB_TOTAL
#include "sgb_subgroup.h"
#endif
#ifdef SGB_WORKGROUP_SIZE
#include "sgb_subgroups.h"
#endif

#if defined(SGB_SORT)
#include "sgb_sort.h"
#elif defined(SGB_DEVICE)
#include "sgb_device.h"
#else
#if SGB_SEGMENTS
#include "sgb_segments.h"
#elif defined(SGB_WORKGROUP_SIZE)
#include "sgb_workgroup.h"
#endif
#include "sgb_memory.h"
#endif

#include "sgb_undefine.h"

#ifdef __SLANG__
#pragma warning(pop)
#endif
