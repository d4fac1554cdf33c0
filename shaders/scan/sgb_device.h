// One scan over a whole buffer, in memory order; or a compaction of one. It gives
//
//   NAME_device_scan(count, group, groups, phase, lane)
//
// Call it once, from every invocation, with a lane from sgb_workgroup_lane. `count` is the
// elements, below 2^31; `group` is the workgroup's index, and `groups` how many were dispatched.
// Each algorithm's file says how to dispatch it. These macros reach your buffers:
//
//   SGB_READ(index), SGB_WRITE(index, value)  one element. The output must not overlap the input.
//   SGB_STATE(word)                           a uint of a coherent buffer that only this scan uses
//   SGB_READ_WORDS(index)                     optional, for speed: the input as an array of four-word
//   SGB_WRITE_WORDS(index, words)             vectors, and the output likewise
//   SGB_WRITE_COUNT(kept)                     for a compaction: stores how many elements were kept
//
// Nothing at `count` or past it is read or written.
#include "sgb_device_settings.h"
#include "sgb_device_rows.h"
#include "sgb_device_totals.h"

// What becomes of a tile. Each file gives:
//
//   sgb_ready(rows, lane)                      all that a subgroup can do by itself
//   sgb_emit(rows, tile, count, totals, lane)  the rest
//   sgb_emit_nothing()                         the result where `count` is 0
#ifdef SGB_COMPACT
#include "sgb_device_emit_kept.h"
#else
#include "sgb_device_emit_scan.h"
#endif

#if SGB_DEVICE == SGB_DEVICE_TWO_PASS
#include "sgb_device_two_pass.h"
#else
#include "sgb_device_state.h"
#include "sgb_device_look.h"
#if SGB_DEVICE == SGB_DEVICE_DIRECT
#include "sgb_device_direct.h"
#else
#include "sgb_device_pipelined.h"
#endif
#endif
