// Takes back what bench_before_kernel.hlsli lent, and refuses a kernel that changed the sizes.
#undef main
#undef push_constant

#if ITEMS != BENCH_ITEMS
#error "the kernel defines ITEMS, which is provided: remove its own, and set --items"
#elif SUBGROUP_SIZE != BENCH_SUBGROUP_SIZE
#error "the kernel defines SUBGROUP_SIZE, which is provided: remove its own, and set --subgroup"
#elif WORKGROUP_SIZE != BENCH_WORKGROUP_SIZE
#error "the kernel defines WORKGROUP_SIZE, which is provided: remove its own, and set --workgroup"
#endif
