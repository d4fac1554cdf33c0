// Your buffers, an element or a lane's part of a row at a time. `sgb_at` counts those parts.

SgbValue sgb_read(uint sgb_index) { return SGB_READ(sgb_index); }
void sgb_write(uint sgb_index, SgbValue sgb_value) { SGB_WRITE(sgb_index, sgb_value); }

#if !SGB_HAS_WORDS || !defined(SGB_READ_WORDS)
void sgb_read_row(out SgbValue row[SGB_ITEMS], uint at) { SGB_EACH_ITEM(row[i] = sgb_read(at * uint(SGB_ITEMS) + i)) }
#elif SGB_VALUE_TYPE == SGB_U64
void sgb_read_row(out SgbValue sgb_row[SGB_ITEMS], uint sgb_at) {
    const SgbWords sgb_words = SGB_READ_WORDS(sgb_at);
    // shaderc converts to 64 bits only by assignment.
    SGB_EACH_ITEM(
        SgbValue sgb_low = sgb_words[2u * i];
        SgbValue sgb_high = sgb_words[2u * i + 1u];
        sgb_row[i] = (sgb_high << 32) | sgb_low)
}
#else
void sgb_read_row(out SgbValue sgb_row[SGB_ITEMS], uint sgb_at) {
    const SgbWords sgb_words = SGB_READ_WORDS(sgb_at);
    SGB_EACH_ITEM(sgb_row[i] = SGB_VALUE_OF(sgb_words[i]))
}
#endif

#if !SGB_HAS_WORDS || !defined(SGB_WRITE_WORDS)
void sgb_write_row(SgbValue row[SGB_ITEMS], uint at) { SGB_EACH_ITEM(sgb_write(at * uint(SGB_ITEMS) + i, row[i])) }
#elif SGB_VALUE_TYPE == SGB_U64
void sgb_write_row(SgbValue sgb_row[SGB_ITEMS], uint sgb_at) {
    const SgbWords sgb_words = SgbWords(uint(sgb_row[0]), uint(sgb_row[0] >> 32), uint(sgb_row[1]), uint(sgb_row[1] >> 32));
    SGB_WRITE_WORDS(sgb_at, sgb_words);
}
#else
void sgb_write_row(SgbValue sgb_row[SGB_ITEMS], uint sgb_at) {
    const SgbWords sgb_words = SgbWords(
        SGB_VALUE_BITS(sgb_row[0]), SGB_VALUE_BITS(sgb_row[1]), SGB_VALUE_BITS(sgb_row[2]), SGB_VALUE_BITS(sgb_row[3]));
    SGB_WRITE_WORDS(sgb_at, sgb_words);
}
#endif

uint sgb_state_load(uint sgb_word) {
    uint sgb_found;
    SGB_ATOMIC_LOAD(SGB_STATE(sgb_word), sgb_found);
    return sgb_found;
}

void sgb_state_store(uint sgb_word, uint sgb_value) { SGB_ATOMIC_STORE(SGB_STATE(sgb_word), sgb_value); }

// Returns what the word held.
uint sgb_state_add(uint sgb_word, uint sgb_value) {
    uint sgb_found;
    SGB_ATOMIC_ADD(SGB_STATE(sgb_word), sgb_value, sgb_found);
    return sgb_found;
}
