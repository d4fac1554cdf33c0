// A correct inclusive scan that crashes lavapipe on LLVM 15 at 16 lanes. It needs DXC.
[[vk::ext_capability(66)]] [[vk::ext_instruction(347)]] uint shuffle_up(uint scope, uint value, uint distance);

void custom_scan(inout Element items[ITEMS], uint lane) {
    [unroll] for (uint step = 0; step < 4; ++step) {
        items[0] += select(lane >= 1u << step, shuffle_up(3, items[0], 1u << step), 0u);
    }
    GroupMemoryBarrierWithGroupSync();
}
