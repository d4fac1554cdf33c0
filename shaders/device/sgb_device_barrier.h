// What lets the lanes of a subgroup pass elements through shared memory.

#if defined(__spirv__) && !defined(__SLANG__)
[[vk::ext_instruction(224)]] void sgb_op_barrier(uint scope, uint memory_scope, uint semantics);
#endif

// Among the lanes of a subgroup, on shared memory.
void sgb_subgroup_barrier() {
#if defined(SGB_GLSL)
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
#elif defined(__SLANG__)
    spirv_asm { OpControlBarrier Subgroup Subgroup AcquireRelease|WorkgroupMemory };
#elif defined(__spirv__)
    sgb_op_barrier(3u, 3u, 0x108u); // Subgroup, Subgroup, and AcquireRelease with WorkgroupMemory
#else
    SGB_BARRIER(); // this language has none for a subgroup alone
#endif
}
