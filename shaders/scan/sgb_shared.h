// The shared memory of one scan: SGB_SLOTS elements, behind sgb_put and sgb_get. A scan uses them
// between sgb_claim and sgb_release.
//
// Once sgb_is_set_up, a slot that was given to sgb_put_for_good still holds that value.
SGB_PRIVATE bool sgb_is_set_up = false;

#ifdef SGB_SHARED

// Your memory, from SGB_SHARED(0) on: 2 * subgroups + 2 words, or twice that for SGB_U64. Without
// SGB_SUBGROUP_SIZE, count subgroups of 4 lanes. A barrier on either side of the scan lets you use
// it for anything else, right before and right after.
#if SGB_TYPE == SGB_U64
void sgb_put(uint sgb_at, SgbElement sgb_value) {
    SGB_SHARED((2u * sgb_at)) = uint(sgb_value);
    SGB_SHARED((2u * sgb_at + 1u)) = uint(sgb_value >> 32);
}
SgbElement sgb_get(uint sgb_at) {
    return (sgb_from_word(SGB_SHARED((2u * sgb_at + 1u))) << 32) | sgb_from_word(SGB_SHARED((2u * sgb_at)));
}
#else
void sgb_put(uint sgb_at, SgbElement sgb_value) { SGB_SHARED(sgb_at) = SGB_TO_BITS(sgb_value); }
SgbElement sgb_get(uint sgb_at) { return SGB_FROM_BITS(SGB_SHARED(sgb_at)); }
SgbWords sgb_get_four(uint sgb_row) {
    const uint sgb_at = 4u * sgb_row;
    return SgbWords(SGB_SHARED(sgb_at), SGB_SHARED((sgb_at + 1u)), SGB_SHARED((sgb_at + 2u)), SGB_SHARED((sgb_at + 3u)));
}
#endif

void sgb_put_for_good(uint slot, SgbElement value) { sgb_put(slot, value); }
void sgb_claim() { sgb_barrier(); }
void sgb_release() { sgb_barrier(); }

#else

// The scan's own memory has SGB_BANKS banks. With two, scans alternate between them, and need one
// barrier each: a subgroup can't come back to a bank before every other has passed the barrier of
// the scan in between.
SGB_PRIVATE uint sgb_bank = 0u;

#undef SGB_BANK_SIZE
#if SGB_ACROSS == SGB_ACROSS_RAKE
#define SGB_BANK_SIZE uint(SGB_SLOTS / 4)
SGB_GROUPSHARED SgbWords sgb_shared[SGB_BANKS * SGB_SLOTS / 4];
void sgb_put_in(uint bank, uint slot, SgbElement value) { sgb_shared[bank + slot / 4u][slot % 4u] = SGB_TO_BITS(value); }
SgbWords sgb_get_four(uint row) { return sgb_shared[sgb_bank + row]; }
#else
#define SGB_BANK_SIZE uint(SGB_SLOTS)
SGB_GROUPSHARED SgbElement sgb_shared[SGB_BANKS * SGB_SLOTS];
void sgb_put_in(uint bank, uint slot, SgbElement value) { sgb_shared[bank + slot] = value; }
SgbElement sgb_get(uint slot) { return sgb_shared[sgb_bank + slot]; }
#endif

void sgb_put(uint slot, SgbElement value) { sgb_put_in(sgb_bank, slot, value); }
void sgb_claim() {}

#if SGB_BANKS == 2
void sgb_put_for_good(uint slot, SgbElement value) {
    sgb_put_in(0u, slot, value);
    sgb_put_in(SGB_BANK_SIZE, slot, value);
}
void sgb_release() {
    sgb_bank = SGB_BANK_SIZE - sgb_bank;
    sgb_is_set_up = true;
}
#else
void sgb_release() {}
#endif

#endif
