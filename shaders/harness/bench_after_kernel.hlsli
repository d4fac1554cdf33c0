// Takes back what bench_before_kernel.hlsli lent, and what the kernel changed.
#undef main
#undef push_constant

#if ITEMS != BENCH_ITEMS
#error "the kernel defines ITEMS, which is provided: remove its own, and set --items"
#elif SUBGROUP_SIZE != BENCH_SUBGROUP_SIZE
#error "the kernel defines SUBGROUP_SIZE, which is provided: remove its own, and set --subgroup"
#elif WORKGROUP_SIZE != BENCH_WORKGROUP_SIZE
#error "the kernel defines WORKGROUP_SIZE, which is provided: remove its own, and set --workgroup"
#endif

// It may have built its scan from another of the library's.
#undef SCAN_OP
#undef SCAN_KIND
#undef SCAN_TYPE
#define SCAN_OP BENCH_OP
#define SCAN_KIND BENCH_KIND
#define SCAN_TYPE BENCH_TYPE
