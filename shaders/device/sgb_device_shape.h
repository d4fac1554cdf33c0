// The tiles of a buffer, and the workgroups that share them.

SGB_STATIC const uint sgb_tile_size = SGB_WORKGROUP_SIZE * SGB_ITEMS * SGB_DEVICE_ROWS;

uint sgb_count_tiles(uint count) { return (count + sgb_tile_size - 1u) / sgb_tile_size; }
bool sgb_is_whole(uint tile, uint count) { return tile < count / sgb_tile_size; }
uint sgb_invocation(SgbLane lane) { return lane.subgroup * lane.width + lane.index; }

// The invocation that acts for its workgroup. The last subgroup has the fewest totals to look back at.
bool sgb_is_leader(SgbLane lane) { return sgb_invocation(lane) == (lane.subgroups - 1u) * lane.width; }
bool sgb_is_leaders_subgroup(SgbLane lane) { return lane.subgroup == lane.subgroups - 1u; }

#ifdef SGB_HAS_BUILT_INS
[[vk::ext_builtin_input(24)]] static const uint3 sgb_workgroups; // NumWorkgroups
#endif

// The workgroups that take part: as many as the host says, but never more than it dispatched.
uint sgb_count_groups(uint groups) {
#if defined(SGB_GLSL)
    const uvec3 grid = gl_NumWorkGroups;
#elif defined(SGB_WGSL)
    const uint3 grid = workgroup.grid;
#elif defined(__SLANG__)
    const uint3 grid = spirv_asm { result:$$uint3 = OpLoad builtin(NumWorkgroups:uint3) };
#elif defined(SGB_HAS_BUILT_INS)
    const uint3 grid = sgb_workgroups;
#else
    const uint3 grid = uint3(groups, 1u, 1u); // HLSL itself can't tell
#endif
    return min(groups, grid.x * grid.y * grid.z);
}
