// The unrolled loops whose length depends on one scan's settings.
#undef SGB_RUN_32
#undef SGB_RUN_16
#undef SGB_RUN_8
#undef SGB_RUN_4
#undef SGB_RUN_2
#undef SGB_EACH_ITEM
#undef SGB_MOST_LANES
#undef SGB_EACH_LATER_STEP
#undef SGB_EACH_STEP

// SGB_EACH_ITEM(body): `body` for i = 0 to SGB_ITEMS - 1, as one run for each bit of SGB_ITEMS.
#if SGB_ITEMS == 64
#define SGB_RUN_32(body) SGB_TIMES_32(0, body) SGB_TIMES_32(32, body)
#elif (SGB_ITEMS) & 32
#define SGB_RUN_32(body) SGB_TIMES_32(0, body)
#else
#define SGB_RUN_32(body)
#endif
#if (SGB_ITEMS) & 16
#define SGB_RUN_16(body) SGB_RUN_32(body) SGB_TIMES_16(((SGB_ITEMS) & 32), body)
#else
#define SGB_RUN_16(body) SGB_RUN_32(body)
#endif
#if (SGB_ITEMS) & 8
#define SGB_RUN_8(body) SGB_RUN_16(body) SGB_TIMES_8(((SGB_ITEMS) & 48), body)
#else
#define SGB_RUN_8(body) SGB_RUN_16(body)
#endif
#if (SGB_ITEMS) & 4
#define SGB_RUN_4(body) SGB_RUN_8(body) SGB_TIMES_4(((SGB_ITEMS) & 56), body)
#else
#define SGB_RUN_4(body) SGB_RUN_8(body)
#endif
#if (SGB_ITEMS) & 2
#define SGB_RUN_2(body) SGB_RUN_4(body) SGB_TIMES_2(((SGB_ITEMS) & 60), body)
#else
#define SGB_RUN_2(body) SGB_RUN_4(body)
#endif
#if (SGB_ITEMS) & 1
#define SGB_EACH_ITEM(body) SGB_RUN_2(body) SGB_TIMES_1(((SGB_ITEMS) & 62), body)
#else
#define SGB_EACH_ITEM(body) SGB_RUN_2(body)
#endif

#ifdef SGB_SUBGROUP_SIZE
#define SGB_MOST_LANES (SGB_SUBGROUP_SIZE)
#else
#define SGB_MOST_LANES 128
#endif

// SGB_EACH_STEP(body): `body` for each i with 2^i below the subgroup size. The later steps are
// all but the first.
#if SGB_MOST_LANES == 4
#define SGB_EACH_LATER_STEP(body) SGB_TIMES_1(1, body)
#elif SGB_MOST_LANES == 8
#define SGB_EACH_LATER_STEP(body) SGB_TIMES_2(1, body)
#elif SGB_MOST_LANES == 16
#define SGB_EACH_LATER_STEP(body) SGB_TIMES_2(1, body) SGB_TIMES_1(3, body)
#elif SGB_MOST_LANES == 32
#define SGB_EACH_LATER_STEP(body) SGB_TIMES_4(1, body)
#elif SGB_MOST_LANES == 64
#define SGB_EACH_LATER_STEP(body) SGB_TIMES_4(1, body) SGB_TIMES_1(5, body)
#else
#define SGB_EACH_LATER_STEP(body) SGB_TIMES_4(1, body) SGB_TIMES_2(5, body)
#endif
#define SGB_EACH_STEP(body) SGB_TIMES_1(0, body) SGB_EACH_LATER_STEP(body)
