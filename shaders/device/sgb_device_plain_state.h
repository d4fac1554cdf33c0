// The state, where a barrier or a fence comes between a write and any read of it.

#ifdef SGB_WGSL
uint sgb_state_load(uint sgb_word) { return SGB_STATE[sgb_word]; }
void sgb_state_store(uint sgb_word, uint sgb_value) { SGB_STATE[sgb_word] = sgb_value; }
#else
uint sgb_state_load(uint sgb_word) { return SGB_STATE(sgb_word); }
void sgb_state_store(uint sgb_word, uint sgb_value) { SGB_STATE(sgb_word) = sgb_value; }
#endif
