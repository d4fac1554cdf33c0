// Relaxed atomics on the state, at device scope, which is 1 in SPIR-V. HLSL has no atomic load or store of its own.
// In WGSL, SGB_STATE is the name of an array.

#if defined(__SLANG__)
[ForceInline] uint sgb_op_atomic_load(__ref uint place) {
    return spirv_asm { OpAtomicLoad $$uint result &place Device None };
}
[ForceInline] void sgb_op_atomic_store(__ref uint place, uint word) {
    spirv_asm { OpAtomicStore &place Device None $word };
}
#elif defined(__spirv__)
[[vk::ext_instruction(227)]]
uint sgb_op_atomic_load([[vk::ext_reference]] uint place, uint scope, uint semantics);
[[vk::ext_instruction(228)]]
void sgb_op_atomic_store([[vk::ext_reference]] uint place, uint scope, uint semantics, uint word);
#endif

uint sgb_atomic_load(uint sgb_word) {
#if defined(SGB_GLSL)
    return atomicLoad(SGB_STATE(sgb_word), gl_ScopeDevice, 0, 0);
#elif defined(SGB_WGSL)
    return atomicLoad(SGB_STATE[sgb_word]);
#elif defined(__SLANG__)
    return sgb_op_atomic_load(SGB_STATE(sgb_word));
#elif defined(__spirv__)
    return sgb_op_atomic_load(SGB_STATE(sgb_word), 1u, 0u);
#else
    uint sgb_old;
    InterlockedOr(SGB_STATE(sgb_word), 0u, sgb_old);
    return sgb_old;
#endif
}

void sgb_atomic_store(uint sgb_word, uint sgb_value) {
#if defined(SGB_GLSL)
    atomicStore(SGB_STATE(sgb_word), sgb_value, gl_ScopeDevice, 0, 0);
#elif defined(SGB_WGSL)
    atomicStore(SGB_STATE[sgb_word], sgb_value);
#elif defined(__SLANG__)
    sgb_op_atomic_store(SGB_STATE(sgb_word), sgb_value);
#elif defined(__spirv__)
    sgb_op_atomic_store(SGB_STATE(sgb_word), 1u, 0u, sgb_value);
#else
    uint sgb_old;
    InterlockedExchange(SGB_STATE(sgb_word), sgb_value, sgb_old);
#endif
}

// Returns what the word held.
uint sgb_atomic_add(uint sgb_word, uint sgb_value) {
#if defined(SGB_GLSL)
    return atomicAdd(SGB_STATE(sgb_word), sgb_value);
#elif defined(SGB_WGSL)
    return atomicAdd(SGB_STATE[sgb_word], sgb_value);
#else
    uint sgb_old;
    InterlockedAdd(SGB_STATE(sgb_word), sgb_value, sgb_old);
    return sgb_old;
#endif
}

void sgb_atomic_max(uint sgb_word, uint sgb_value) {
#if defined(SGB_GLSL)
    atomicMax(SGB_STATE(sgb_word), sgb_value);
#elif defined(SGB_WGSL)
    atomicMax(SGB_STATE[sgb_word], sgb_value);
#else
    InterlockedMax(SGB_STATE(sgb_word), sgb_value);
#endif
}
