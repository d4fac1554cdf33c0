// The shared memory of one workgroup scan: sgb_slots totals, behind sgb_put and sgb_get. A scan uses them between
// sgb_claim and sgb_release.

// Once it is true, a slot that was given to sgb_put_for_good still holds that value.
SGB_STATIC bool sgb_is_set_up = false;

#ifdef SGB_SHARED

// Your memory, from SGB_SHARED(0) on. A barrier on either side of the scan lets you use it for anything else.
void sgb_claim() { SGB_BARRIER(); }
void sgb_release() { SGB_BARRIER(); }
#if !SGB_TOTAL_IS_WORD
void sgb_put_word(uint sgb_at, uint sgb_word) { SGB_SHARED(sgb_at) = sgb_word; }
uint sgb_get_word(uint sgb_at) { return SGB_SHARED(sgb_at); }
void sgb_put(uint slot, SgbTotal value) {
    uint words[SGB_TOTAL_WORDS];
    SGB_PACK_TOTAL(value, words);
    SGB_UNROLL for (uint i = 0u; i < SGB_TOTAL_WORDS; ++i) sgb_put_word(slot * SGB_TOTAL_WORDS + i, words[i]);
}
SgbTotal sgb_get(uint slot) {
    uint words[SGB_TOTAL_WORDS];
    SGB_UNROLL for (uint i = 0u; i < SGB_TOTAL_WORDS; ++i) words[i] = sgb_get_word(slot * SGB_TOTAL_WORDS + i);
    return SGB_UNPACK_TOTAL(words);
}
#else
void sgb_put(uint sgb_at, SgbTotal sgb_value) { SGB_SHARED(sgb_at) = SGB_TO_BITS(sgb_value); }
SgbTotal sgb_get(uint sgb_at) { return SGB_FROM_BITS(SGB_SHARED(sgb_at)); }
SgbWords sgb_get_four(uint sgb_row) {
    const uint sgb_at = 4u * sgb_row;
    return SgbWords(SGB_SHARED(sgb_at), SGB_SHARED((sgb_at + 1u)), SGB_SHARED((sgb_at + 2u)), SGB_SHARED((sgb_at + 3u)));
}
#endif
void sgb_put_for_good(uint slot, SgbTotal value) { sgb_put(slot, value); }

#elif SGB_ACROSS >= SGB_ACROSS_TEXTBOOK

SGB_GROUPSHARED SgbTotal sgb_shared[sgb_slots];
void sgb_put(uint slot, SgbTotal value) { sgb_shared[slot] = value; }
SgbTotal sgb_get(uint slot) { return sgb_shared[slot]; }
void sgb_claim() {}
void sgb_release() {}

#else

// Scans alternate between two banks, and so need one barrier each: a subgroup can't come back to a bank before every
// other has passed the barrier of the scan in between. This is where the bank in use starts.
SGB_STATIC uint sgb_bank = 0u;
#if SGB_ACROSS == SGB_ACROSS_RAKE
SGB_STATIC const uint sgb_bank_size = sgb_slots / 4u;
SGB_GROUPSHARED SgbWords sgb_shared[2u * sgb_bank_size];
void sgb_put_in(uint bank, uint slot, SgbTotal value) { sgb_shared[bank + slot / 4u][slot % 4u] = SGB_TO_BITS(value); }
SgbTotal sgb_get(uint slot) { return SGB_FROM_BITS(sgb_shared[sgb_bank + slot / 4u][slot % 4u]); }
SgbWords sgb_get_four(uint row) { return sgb_shared[sgb_bank + row]; }
#else
SGB_STATIC const uint sgb_bank_size = sgb_slots;
SGB_GROUPSHARED SgbTotal sgb_shared[2u * sgb_bank_size];
void sgb_put_in(uint bank, uint slot, SgbTotal value) { sgb_shared[bank + slot] = value; }
SgbTotal sgb_get(uint slot) { return sgb_shared[sgb_bank + slot]; }
#endif
void sgb_put(uint slot, SgbTotal value) { sgb_put_in(sgb_bank, slot, value); }
void sgb_put_for_good(uint slot, SgbTotal value) {
    sgb_put_in(0u, slot, value);
    sgb_put_in(sgb_bank_size, slot, value);
}
void sgb_claim() {}
void sgb_release() {
    sgb_bank = sgb_bank_size - sgb_bank;
    sgb_is_set_up = true;
}

#endif
