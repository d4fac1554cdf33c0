// What the workgroups of a single pass share: tickets, and the totals of tiles. It takes 128 bytes, and 256 more for
// each word of a total and every 32 tiles or part of them.
#include "sgb_device_atomics.h"

// The state is zeroed once, and every pass leaves it ready for the next, of any length. It has two banks of totals,
// and a pass publishes in one while it clears the other. Each word of a total shows by itself whether it has been
// published, so nothing depends on the order in which two become visible.
SGB_STATIC const uint sgb_tickets_word = 0u; // counts the tickets; its top bit is the bank in use
SGB_STATIC const uint sgb_used_word = 1u;    // and the next: how many lines each bank's last pass used
SGB_STATIC const uint sgb_bank_bit = 0x80000000u;
SGB_STATIC const uint sgb_words_in_total = SGB_TOTAL_WORDS;

// A line has one word of the totals of 32 tiles. The banks' lines alternate, after the first.
uint sgb_line_start(uint line_index, uint bank) { return 32u * (1u + 2u * line_index + bank); }
uint sgb_total_word(uint tile, uint word, uint bank) {
    return sgb_line_start(tile / 32u * sgb_words_in_total + word, bank) + tile % 32u;
}

// Zero stands for "not yet", which leaves no bit for a flag. So a word is published exclusive-or its tile's salt. The
// one total in 2^32 that then comes out as zero only costs the others their wait.
uint sgb_salt(uint tile) { return (tile + 1u) * 0x9e3779b9u; }

// For one invocation. Whoever publishes a tile's total writes the same bits.
void sgb_publish_total(uint tile, uint bank, SgbTotal total) {
#if !SGB_TOTAL_IS_WORD
    uint words[SGB_TOTAL_WORDS];
    SGB_PACK_TOTAL(total, words);
    SGB_UNROLL for (uint i = 0u; i < sgb_words_in_total; ++i) {
        sgb_atomic_store(sgb_total_word(tile, i, bank), words[i] ^ sgb_salt(tile));
    }
#else
    sgb_atomic_store(sgb_total_word(tile, 0u, bank), SGB_TO_BITS(total) ^ sgb_salt(tile));
#endif
}

// Returns whether the total is still missing. Its words are then noise, which an operator of yours must not be given.
bool sgb_poll_total(uint tile, uint bank, inout SgbTotal total) {
#if !SGB_TOTAL_IS_WORD || SGB_OP == SGB_CUSTOM
    uint words[SGB_TOTAL_WORDS];
    uint least = 0xffffffffu;
    SGB_UNROLL for (uint i = 0u; i < sgb_words_in_total; ++i) words[i] = sgb_atomic_load(sgb_total_word(tile, i, bank));
    SGB_UNROLL for (uint j = 0u; j < sgb_words_in_total; ++j) {
        least = min(least, words[j]);
        words[j] ^= sgb_salt(tile);
    }
#if SGB_OP == SGB_CUSTOM
    if (least != 0u) total = SGB_UNPACK_TOTAL(words);
#else
    total = SGB_UNPACK_TOTAL(words);
#endif
    return least == 0u;
#else
    const uint word = sgb_atomic_load(sgb_total_word(tile, 0u, bank));
    total = SGB_FROM_BITS(word ^ sgb_salt(tile));
    return word == 0u;
#endif
}

// Brings a tile's word into the cache while the tile loads, so that no poll waits for memory. It adds a zero that the
// compiler can't see.
void sgb_prefetch_total(uint tile, uint bank, SgbLane lane) {
#if !SGB_TOTAL_IS_WORD
    SGB_UNROLL for (uint i = 0u; i < sgb_words_in_total; ++i) sgb_atomic_add(sgb_total_word(tile, i, bank), lane.one - 1u);
#else
    sgb_atomic_add(sgb_total_word(tile, 0u, bank), lane.one - 1u);
#endif
}

// For one invocation. A ticket holds the bank, and how many were drawn before it in this pass.
uint sgb_draw_ticket() { return sgb_atomic_add(sgb_tickets_word, 1u); }

// The last of a pass's `draws` tickets starts the count again, in the other bank. The pass publishes `tiles` totals.
void sgb_reset_after_last(uint ticket, uint draws, uint tiles) {
    if ((ticket & ~sgb_bank_bit) == draws - 1u) {
        sgb_atomic_store(sgb_tickets_word, ~ticket & sgb_bank_bit);
        sgb_atomic_store(sgb_used_word + (ticket >> 31), (tiles + 31u) / 32u * sgb_words_in_total);
    }
}

// How many lines a bank's last pass used. Every read of this delays the tickets beside it, so few invocations ask.
uint sgb_lines_used(uint bank) { return sgb_atomic_load(sgb_used_word + bank); }

// For one subgroup. Clears share `share` of `shares` of the lines that the last pass used in the other bank.
void sgb_clear_other_bank(uint bank, uint used, uint share, uint shares, SgbLane lane) {
    const uint lanes = lane.last + 1u;
    for (uint at = share * lanes + lane.index; at < 32u * used; at += shares * lanes) {
        sgb_atomic_store(sgb_line_start(at / 32u, 1u - bank) + at % 32u, 0u);
    }
}
