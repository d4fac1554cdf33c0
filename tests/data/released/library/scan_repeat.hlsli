// Loops that the preprocessor unrolls. `[unroll]` is only a hint, and a loop left rolled
// moves the items from registers to memory.
#ifndef SCAN_REPEAT_HLSLI
#define SCAN_REPEAT_HLSLI

#include "scan_config.hlsli"

// SCAN_TIMES_n(first, body): n copies of `body`, with `i` counting up from `first`.
#define SCAN_TIMES_1(first, body) { const uint i = first; body; }
#define SCAN_TIMES_2(first, body) SCAN_TIMES_1(first, body) SCAN_TIMES_1(first + 1, body)
#define SCAN_TIMES_4(first, body) SCAN_TIMES_2(first, body) SCAN_TIMES_2(first + 2, body)
#define SCAN_TIMES_8(first, body) SCAN_TIMES_4(first, body) SCAN_TIMES_4(first + 4, body)
#define SCAN_TIMES_16(first, body) SCAN_TIMES_8(first, body) SCAN_TIMES_8(first + 8, body)
#define SCAN_TIMES_32(first, body) SCAN_TIMES_16(first, body) SCAN_TIMES_16(first + 16, body)

// SCAN_EACH_ITEM(body): `body` for i = 0 to ITEMS - 1, as one run for each bit of ITEMS.
#if ITEMS < 1 || ITEMS > 64
#error "ITEMS must be 1 to 64"
#elif ITEMS == 64
#define SCAN_RUN_32(body) SCAN_TIMES_32(0, body) SCAN_TIMES_32(32, body)
#elif ITEMS & 32
#define SCAN_RUN_32(body) SCAN_TIMES_32(0, body)
#else
#define SCAN_RUN_32(body)
#endif
#if ITEMS & 16
#define SCAN_RUN_16(body) SCAN_RUN_32(body) SCAN_TIMES_16((ITEMS & 32), body)
#else
#define SCAN_RUN_16(body) SCAN_RUN_32(body)
#endif
#if ITEMS & 8
#define SCAN_RUN_8(body) SCAN_RUN_16(body) SCAN_TIMES_8((ITEMS & 48), body)
#else
#define SCAN_RUN_8(body) SCAN_RUN_16(body)
#endif
#if ITEMS & 4
#define SCAN_RUN_4(body) SCAN_RUN_8(body) SCAN_TIMES_4((ITEMS & 56), body)
#else
#define SCAN_RUN_4(body) SCAN_RUN_8(body)
#endif
#if ITEMS & 2
#define SCAN_RUN_2(body) SCAN_RUN_4(body) SCAN_TIMES_2((ITEMS & 60), body)
#else
#define SCAN_RUN_2(body) SCAN_RUN_4(body)
#endif
#if ITEMS & 1
#define SCAN_EACH_ITEM(body) SCAN_RUN_2(body) SCAN_TIMES_1((ITEMS & 62), body)
#else
#define SCAN_EACH_ITEM(body) SCAN_RUN_2(body)
#endif

// SCAN_EACH_HALF_STEP(body): `body` for each i with 2^i below half the subgroup size.
#if SUBGROUP_SIZE == 4
#define SCAN_STEPS 2
#define SCAN_EACH_HALF_STEP(body) SCAN_TIMES_1(0, body)
#elif SUBGROUP_SIZE == 8
#define SCAN_STEPS 3
#define SCAN_EACH_HALF_STEP(body) SCAN_TIMES_2(0, body)
#elif SUBGROUP_SIZE == 16
#define SCAN_STEPS 4
#define SCAN_EACH_HALF_STEP(body) SCAN_TIMES_2(0, body) SCAN_TIMES_1(2, body)
#elif SUBGROUP_SIZE == 32
#define SCAN_STEPS 5
#define SCAN_EACH_HALF_STEP(body) SCAN_TIMES_4(0, body)
#elif SUBGROUP_SIZE == 64
#define SCAN_STEPS 6
#define SCAN_EACH_HALF_STEP(body) SCAN_TIMES_4(0, body) SCAN_TIMES_1(4, body)
#elif SUBGROUP_SIZE == 128
#define SCAN_STEPS 7
#define SCAN_EACH_HALF_STEP(body) SCAN_TIMES_4(0, body) SCAN_TIMES_2(4, body)
#else
#error "SUBGROUP_SIZE must be 4, 8, 16, 32, 64 or 128"
#endif

// SCAN_EACH_STEP(body): `body` for each i with 2^i below the subgroup size.
#define SCAN_EACH_STEP(body) SCAN_EACH_HALF_STEP(body) SCAN_TIMES_1(SCAN_STEPS - 1, body)

#endif
