// BENCH_EACH_ITEM(body): `body` for i = 0 to ITEMS - 1, as one run for each bit of ITEMS.
#if ITEMS == 64
#define BENCH_RUN_32(body) BENCH_TIMES_32(0, body) BENCH_TIMES_32(32, body)
#elif ITEMS & 32
#define BENCH_RUN_32(body) BENCH_TIMES_32(0, body)
#else
#define BENCH_RUN_32(body)
#endif
#if ITEMS & 16
#define BENCH_RUN_16(body) BENCH_RUN_32(body) BENCH_TIMES_16((ITEMS & 32), body)
#else
#define BENCH_RUN_16(body) BENCH_RUN_32(body)
#endif
#if ITEMS & 8
#define BENCH_RUN_8(body) BENCH_RUN_16(body) BENCH_TIMES_8((ITEMS & 48), body)
#else
#define BENCH_RUN_8(body) BENCH_RUN_16(body)
#endif
#if ITEMS & 4
#define BENCH_RUN_4(body) BENCH_RUN_8(body) BENCH_TIMES_4((ITEMS & 56), body)
#else
#define BENCH_RUN_4(body) BENCH_RUN_8(body)
#endif
#if ITEMS & 2
#define BENCH_RUN_2(body) BENCH_RUN_4(body) BENCH_TIMES_2((ITEMS & 60), body)
#else
#define BENCH_RUN_2(body) BENCH_RUN_4(body)
#endif
#if ITEMS & 1
#define BENCH_EACH_ITEM(body) BENCH_RUN_2(body) BENCH_TIMES_1((ITEMS & 62), body)
#else
#define BENCH_EACH_ITEM(body) BENCH_RUN_2(body)
#endif
