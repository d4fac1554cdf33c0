// A kernel that fills the input buffer with what bench_make(index, component) gives, one element an invocation.

[[vk::binding(0)]] RWStructuredBuffer<uint> bench_input;

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint index = bench_group(group_id) * 128 + group_index;
    if (index >= bench.loops) return; // `loops` carries the element count
#if BENCH_TYPE == SGB_F16
    if (index % 2 == 0) bench_input[index / 2] = f32tof16(bench_make(index, 0)) | f32tof16(bench_make(index + 1, 0)) << 16;
#elif BENCH_TYPE == SGB_U16
    if (index % 2 == 0) bench_input[index / 2] = bench_make(index, 0) & 0xffffu | bench_make(index + 1, 0) << 16;
#elif BENCH_SCALAR_BYTES == 8
    const BenchScalar value = bench_make(index, 0);
    bench_input[2 * index] = BENCH_LOW(value);
    bench_input[2 * index + 1] = BENCH_HIGH(value);
#else
    BENCH_EACH_COMPONENT(bench_input[index * BENCH_COMPONENTS + c] = asuint(bench_make(index, c)))
#endif
}
