// What the workgroups of a single pass share: tickets, and the totals of tiles.
//
// The state is zeroed once, and every pass leaves it ready for the next, of any length. It has two
// banks of totals, and a pass publishes in one while it clears the other. It takes 128 bytes, and
// 256 more for every 32 tiles or part of them; 512 more for SGB_U64.
//
// Every access is a relaxed 32-bit atomic at device scope. Each word of a total shows by itself
// whether it has been published, so nothing depends on the order in which two become visible.
#undef SGB_TICKETS
#undef SGB_USED
#undef SGB_BANK_BIT
#undef SGB_PIECES

#define SGB_TICKETS 0u // the word that counts tickets. Its top bit is the bank in use.
#define SGB_USED 1u    // two words: how many lines each bank's last pass used
#define SGB_BANK_BIT 0x80000000u
#define SGB_PIECES uint(1 + int(SGB_TYPE == SGB_U64)) // the words of a total

// A line of 32 words has one piece of 32 tiles. The banks' lines alternate, after the first.
uint sgb_line_start(uint line_index, uint bank) { return 32u * (1u + 2u * line_index + bank); }
uint sgb_piece_word(uint tile, uint piece, uint bank) {
    return sgb_line_start(tile / 32u * SGB_PIECES + piece, bank) + tile % 32u;
}

// Zero stands for "not yet", which leaves no bit for a flag. So a word is published exclusive-or its
// tile's salt. The one total in 2^32 that then comes out as zero only costs the others their wait.
uint sgb_salt(uint tile) { return (tile + 1u) * 0x9e3779b9u; }

bool sgb_withholds(uint sgb_tile) { return SGB_WITHHOLDS(sgb_tile); }

// sgb_publish_total is for one invocation. sgb_poll returns whether the total is still missing.
#if SGB_TYPE == SGB_U64
void sgb_publish_total(uint tile, uint bank, SgbElement total) {
    if (sgb_withholds(tile)) return;
    sgb_state_store(sgb_piece_word(tile, 0u, bank), uint(total) ^ sgb_salt(tile));
    sgb_state_store(sgb_piece_word(tile, 1u, bank), uint(total >> 32) ^ sgb_salt(tile));
}

bool sgb_poll(uint tile, uint bank, out SgbElement total) {
    const uint low = sgb_state_load(sgb_piece_word(tile, 0u, bank));
    const uint high = sgb_state_load(sgb_piece_word(tile, 1u, bank));
    total = (sgb_from_word(high ^ sgb_salt(tile)) << 32) | sgb_from_word(low ^ sgb_salt(tile));
    return min(low, high) == 0u;
}
#else
void sgb_publish_total(uint tile, uint bank, SgbElement total) {
    if (sgb_withholds(tile)) return;
    sgb_state_store(sgb_piece_word(tile, 0u, bank), SGB_TO_BITS(total) ^ sgb_salt(tile));
}

bool sgb_poll(uint tile, uint bank, out SgbElement total) {
    const uint word = sgb_state_load(sgb_piece_word(tile, 0u, bank));
    total = SGB_FROM_BITS((word ^ sgb_salt(tile)));
    return word == 0u;
}
#endif

// Brings a tile's place into the cache while the tile loads, so that no poll waits for memory.
// It adds a zero that the compiler can't see.
void sgb_warm(uint tile, uint bank, SgbLane lane) { sgb_state_add(sgb_piece_word(tile, 0u, bank), lane.one - 1u); }

// For one invocation. A ticket holds the bank, and how many were drawn before it in this pass.
uint sgb_draw() { return sgb_state_add(SGB_TICKETS, 1u); }

// For the invocation that drew the ticket. The last of a pass's `draws` starts the count again, in
// the other bank. `tiles` is how many totals the pass publishes.
void sgb_hand_in(uint ticket, uint draws, uint tiles) {
    if ((ticket & ~SGB_BANK_BIT) == draws - 1u) {
        sgb_state_store(SGB_TICKETS, ~ticket & SGB_BANK_BIT);
        sgb_state_store(SGB_USED + (ticket >> 31), (tiles + 31u) / 32u * SGB_PIECES);
    }
}

// The workgroups share out what the last pass used of the other bank.
void sgb_clear_other(uint bank, uint used, uint group, uint groups, SgbLane lane) {
    const uint stride = groups * uint(SGB_WORKGROUP_SIZE);
    for (uint at = group * uint(SGB_WORKGROUP_SIZE) + sgb_invocation(lane); at < 32u * used; at += stride) {
        sgb_state_store(sgb_line_start(at / 32u, 1u - bank) + at % 32u, 0u);
    }
}
