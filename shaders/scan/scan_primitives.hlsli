// The compiler's subgroup primitives. A scan_native_ macro is defined where it has that instruction.
#ifndef SCAN_PRIMITIVES_HLSLI
#define SCAN_PRIMITIVES_HLSLI

#include "scan_operators.hlsli"

#define SGB_NAME scan_basic
#include "scan_instance.hlsli"

#ifdef SGB_HAS_NATIVE_REDUCE
#define scan_native_reduce(value) sgb_native_reduce_in_scan_basic(value, sgb_lane(0u, 1u))
#endif
#ifdef SGB_HAS_NATIVE_SCAN
#define scan_native_inclusive(value) sgb_native_inclusive_in_scan_basic(value, sgb_lane(0u, 1u))
#if SGB_COMPILER_EXCLUDES
#define scan_native_exclusive(value) sgb_native_exclusive_in_scan_basic(value, sgb_lane(0u, 1u))
#endif
#endif

#define scan_count_inclusive(bit) sgb_count_inclusive(bit)
#define scan_count_exclusive(bit) sgb_count_exclusive(bit)
#define scan_word_xor(word, mask, index) sgb_word_xor(word, mask, index)

#if SCAN_SHUFFLE_UP && defined(sgb_word_up)
#define scan_word_up(word, distance, index) sgb_word_up(word, distance)
#endif

// SCAN_CONVERGE: as SGB_CONVERGE in sgb_settings.h.
#if defined(SCAN_CONVERGE) && defined(sgb_converge)
#if SCAN_CONVERGE
#define scan_converge() sgb_converge()
#endif
#endif

#ifdef SGB_SUBGROUP_ID
#define SCAN_SUBGROUP_ID SGB_SUBGROUP_ID
#else
#define scan_tickets sgb_tickets
#endif

#endif
