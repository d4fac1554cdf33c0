// The settings of one scan, their defaults and their checks. sgb_base.h lists the values.

// What is computed. These four have no default, so that a misspelt one can't select another scan.
#ifndef SGB_NAME
#error "define SGB_NAME, which starts the names of this scan's functions"
#endif
#if !defined(SGB_OP) || !defined(SGB_KIND) || !defined(SGB_TYPE)
#error "define SGB_OP, SGB_KIND and SGB_TYPE"
#elif SGB_OP < SGB_PLUS || SGB_OP > SGB_AFFINE
#error "SGB_OP must be SGB_PLUS, SGB_BALLOT, SGB_MUL, SGB_MIN, SGB_MAX, SGB_AND, SGB_OR, SGB_XOR, SGB_AFFINE or SGB_CUSTOM"
#elif SGB_KIND < SGB_INCLUSIVE || SGB_KIND > SGB_TOTAL
#error "SGB_KIND must be SGB_INCLUSIVE, SGB_EXCLUSIVE, SGB_REDUCE or SGB_TOTAL"
#elif SGB_TYPE < SGB_U32 || SGB_TYPE > SGB_STRUCT
#error "SGB_TYPE must be one of the types in sgb_base.h, such as SGB_U32"
#endif

#define SGB_IS_16_BIT (SGB_TYPE == SGB_U16 || SGB_TYPE == SGB_F16)
#define SGB_IS_VECTOR (SGB_TYPE >= SGB_U32X2 && SGB_TYPE <= SGB_F32X4)
#define SGB_IS_FLOAT (SGB_TYPE == SGB_F32 || SGB_TYPE == SGB_F16 || (SGB_TYPE >= SGB_F32X2 && SGB_TYPE <= SGB_F32X4))

#if SGB_IS_FLOAT && (SGB_OP == SGB_BALLOT || (SGB_OP >= SGB_AND && SGB_OP <= SGB_XOR))
#error "SGB_BALLOT, SGB_AND, SGB_OR and SGB_XOR need an integer SGB_TYPE"
#elif SGB_IS_VECTOR && SGB_OP == SGB_BALLOT
#error "SGB_BALLOT counts one bit of each element, and so takes no vector"
#elif SGB_OP == SGB_AFFINE && SGB_TYPE != SGB_U32X2
#error "SGB_AFFINE needs SGB_TYPE to be SGB_U32X2"
#elif SGB_KIND == SGB_TOTAL && !defined(SGB_DEVICE)
#error "SGB_TOTAL needs SGB_DEVICE; SGB_REDUCE gives the total of a subgroup or a workgroup"
#endif

// SGB_COMBINE(a, b) and SGB_IDENTITY: your own operator. It must be associative; `a` comes first.
#if SGB_OP == SGB_CUSTOM && !(defined(SGB_COMBINE) && defined(SGB_IDENTITY))
#error "SGB_CUSTOM needs SGB_COMBINE(a, b) and SGB_IDENTITY"
#elif SGB_OP != SGB_CUSTOM && defined(SGB_COMBINE)
#error "SGB_COMBINE needs SGB_OP to be SGB_CUSTOM"
#endif

// SGB_COMMUTES: set to 1 if your operator commutes. A whole buffer is then totalled with fewer shuffles.
#define SGB_IN_ORDER (SGB_OP == SGB_AFFINE || (SGB_OP == SGB_CUSTOM && !SGB_COMMUTES))

// SGB_STRUCT_TYPE and SGB_STRUCT_WORDS: your own element, and how many words hold it.
// SGB_PACK(value, words) fills in that array of uints, and SGB_UNPACK(words) gives the element again.
#if SGB_TYPE == SGB_STRUCT
#if SGB_OP != SGB_CUSTOM
#error "SGB_STRUCT needs SGB_OP to be SGB_CUSTOM"
#elif SGB_STRUCT_WORDS < 1 || SGB_STRUCT_WORDS > 8
#error "SGB_STRUCT_WORDS must be a number from 1 to 8 that the preprocessor can see"
#endif
#if !defined(SGB_STRUCT_TYPE) || !defined(SGB_PACK) || !defined(SGB_UNPACK)
#error "SGB_STRUCT needs SGB_STRUCT_TYPE, SGB_PACK(value, words) and SGB_UNPACK(words)"
#endif
#endif

// SGB_SEGMENTS: set to 1 for a scan that starts again at each head; see sgb_segments.h.

// SGB_ITEMS: consecutive elements of the scan that each invocation holds.
#ifndef SGB_ITEMS
#define SGB_ITEMS 1
#elif SGB_ITEMS < 1 || SGB_ITEMS > 64
#error "SGB_ITEMS must be a number from 1 to 64 that the preprocessor can see"
#endif

// SGB_SUBGROUP_SIZE: the width that the scan is fastest at. It is right at every other too.
// SGB_WIDTH is that width, and SGB_STEPS its logarithm.
#ifdef SGB_SUBGROUP_SIZE
#define SGB_WIDTH SGB_SUBGROUP_SIZE
#else
#define SGB_WIDTH 4
#endif
#if SGB_WIDTH == 4
#define SGB_STEPS 2
#elif SGB_WIDTH == 8
#define SGB_STEPS 3
#elif SGB_WIDTH == 16
#define SGB_STEPS 4
#elif SGB_WIDTH == 32
#define SGB_STEPS 5
#elif SGB_WIDTH == 64
#define SGB_STEPS 6
#elif SGB_WIDTH == 128
#define SGB_STEPS 7
#else
#error "SGB_SUBGROUP_SIZE must be 4, 8, 16, 32, 64 or 128"
#endif

#ifndef SGB_ACTIVE
#define SGB_ACTIVE SGB_ACTIVE_ANY
#elif SGB_ACTIVE != SGB_ACTIVE_ANY && SGB_ACTIVE != SGB_ACTIVE_ALL
#error "SGB_ACTIVE must be SGB_ACTIVE_ANY or SGB_ACTIVE_ALL"
#elif SGB_ACTIVE == SGB_ACTIVE_ALL && !defined(SGB_SUBGROUP_SIZE)
#error "SGB_ACTIVE_ALL needs SGB_SUBGROUP_SIZE"
#endif

// SGB_WORKGROUP_SIZE: gives the workgroup scans.
#ifdef SGB_WORKGROUP_SIZE
#if SGB_WORKGROUP_SIZE < 4 || SGB_WORKGROUP_SIZE % SGB_WIDTH != 0
#error "SGB_WORKGROUP_SIZE must be a multiple of SGB_SUBGROUP_SIZE, or without that of 4"
#endif
#endif

// SGB_SHARED(word): a uint of your own shared memory, for workgroup scans; see sgb_shared.h.
// SGB_READ(index) and SGB_WRITE(index, value): give the loads and stores; see sgb_memory.h.

// How it is computed. The defaults are right for any lanes, and leave the tuning to
// the driver. A run of subgroup-bench finds what is faster on one GPU.
#if !defined(SGB_LANES) && SGB_OP == SGB_BALLOT && SGB_ITEMS < 4 && !SGB_SEGMENTS
#define SGB_LANES SGB_LANES_BALLOTS
#elif !defined(SGB_LANES)
#define SGB_LANES SGB_LANES_NATIVE
#elif SGB_LANES < SGB_LANES_PREDICATED || SGB_LANES > SGB_LANES_BALLOT_EACH
#error "SGB_LANES must be one of the SGB_LANES_ values in sgb_base.h"
#elif SGB_LANES <= SGB_LANES_TEXTBOOK && SGB_ACTIVE != SGB_ACTIVE_ALL
#error "this SGB_LANES needs every lane: promise that with SGB_ACTIVE_ALL"
#elif SGB_LANES >= SGB_LANES_BALLOTS && (SGB_OP != SGB_BALLOT || SGB_SEGMENTS)
#error "this SGB_LANES needs SGB_OP to be SGB_BALLOT, with no segments"
#endif

#ifndef SGB_ORDER
#define SGB_ORDER SGB_ORDER_TOTAL_FIRST
#elif SGB_ORDER < SGB_ORDER_SCAN_FIRST || SGB_ORDER > SGB_ORDER_PACKED
#error "SGB_ORDER must be one of the SGB_ORDER_ values in sgb_base.h"
#endif

#ifndef SGB_ACROSS
#define SGB_ACROSS SGB_ACROSS_SERIAL
#elif SGB_ACROSS < SGB_ACROSS_TREE || SGB_ACROSS > SGB_ACROSS_SERIAL
#error "SGB_ACROSS must be one of the SGB_ACROSS_ values in sgb_base.h"
#elif SGB_ACROSS != SGB_ACROSS_SERIAL && SGB_ACTIVE != SGB_ACTIVE_ALL
#error "this SGB_ACROSS needs every lane: promise that with SGB_ACTIVE_ALL"
#elif SGB_SEGMENTS && SGB_ACROSS != SGB_ACROSS_TREE && SGB_ACROSS != SGB_ACROSS_SERIAL
#error "SGB_SEGMENTS needs SGB_ACROSS_TREE or SGB_ACROSS_SERIAL"
#elif SGB_IN_ORDER && (SGB_ACROSS == SGB_ACROSS_NATIVE || SGB_ACROSS == SGB_ACROSS_RAKE)
#error "this SGB_ACROSS combines totals out of order, and so needs an operator that commutes"
#elif SGB_ACROSS == SGB_ACROSS_RAKE && SGB_TYPE > SGB_F32
#error "SGB_ACROSS_RAKE needs SGB_U32, SGB_I32 or SGB_F32"
#endif

// SGB_SHUFFLE_UP: set to 0 for a device without relative shuffles.
#ifndef SGB_SHUFFLE_UP
#define SGB_SHUFFLE_UP 1
#endif

// SGB_CONVERGE: set to 1 for a subgroup barrier before each shuffle; see sgb_shuffles.h.

#ifdef SGB_DEVICE
#include "sgb_device_settings.h"
#endif

#ifdef SGB_GLSL
#if SGB_SHUFFLE_UP && SGB_ACTIVE == SGB_ACTIVE_ALL
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#endif
#if SGB_LANES == SGB_LANES_NATIVE || SGB_LANES == SGB_LANES_BALLOT_EACH || SGB_ACROSS == SGB_ACROSS_NATIVE
#extension GL_KHR_shader_subgroup_arithmetic : require
#if SGB_TYPE == SGB_U64
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#elif SGB_TYPE == SGB_U16
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#elif SGB_TYPE == SGB_F16
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#endif
#endif
#if SGB_IS_16_BIT
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#endif
#if SGB_TYPE == SGB_F16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif
#if SGB_TYPE == SGB_U64 || SGB_COMPACT == SGB_U64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif
#ifdef SGB_DEVICE
#extension GL_KHR_memory_scope_semantics : require
#endif
#endif
