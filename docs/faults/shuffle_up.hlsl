// A correct inclusive scan that crashes lavapipe on LLVM 15 at 16 lanes. It needs DXC.
void custom_scan(inout Element items[ITEMS], uint lane) {
    SCAN_EACH_STEP(items[0] += SCAN_SELECT(lane >= 1u << i, scan_spirv_shuffle_up(3, items[0], 1u << i), 0u))
    GroupMemoryBarrierWithGroupSync();
}
