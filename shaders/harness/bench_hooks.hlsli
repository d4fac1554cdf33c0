// The hooks of a kernel over a whole buffer. Its push constants must have a `phase`: in the low two bits, and in the
// rest the share of tiles that withhold their totals, out of 2^32.

// Whether it can tell its lanes and withhold totals. See src/context/twin.rs.
#ifdef SGB_GLSL
layout(constant_id = 0) const bool bench_has_hooks = true;
#else
[[vk::constant_id(0)]] const bool bench_has_hooks = true;
#endif

#define BENCH_PHASE_LANES 2 // no work: each invocation stores its lane index

// True each time that the tiles' shares add up to a whole.
bool bench_withholds(uint tile) {
    return bench_has_hooks && (tile + 2u) * (bench.phase & ~3u) < (bench.phase & ~3u);
}
#define SGB_WITHHOLDS(tile) bench_withholds(tile)
