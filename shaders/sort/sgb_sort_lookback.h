// Finds how many keys with each digit the earlier tiles have. Vulkan doesn't promise that another workgroup ever gets
// on, so the wait is bounded. The workgroup then counts the late tile itself, and publishes that for those that follow.
#include "sgb_device_atomics.h"

// The state has 32 words for the passes' tickets, and then 256 for each pass's counts of the whole buffer. The host
// zeroes those before each sort. Each tile then has two banks of 256 words: a pass publishes in one, and clears the
// other.
uint sgb_count_word(uint pass_index, uint digit) { return 32u + 256u * pass_index + digit; }
uint sgb_tile_word(uint tile, uint pass_index, uint digit) {
    return sgb_count_word(sgb_most_passes + 2u * tile + pass_index % 2u, digit);
}

// A tile's word is 0, or one more than its count. With this bit, the count includes all earlier tiles. So a word shows
// by itself what it is, and only grows.
SGB_STATIC const uint sgb_prefix_bit = 0x80000000u;
// So many tiles' words are asked for at once.
SGB_STATIC const uint sgb_polls = 4u;

void sgb_publish_counts(SgbRanked ranked, uint tile, uint pass_index, SgbLane lane) {
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        if (sgb_owns(i, lane)) {
            const uint digit = sgb_own_digit(i, lane);
            if (!sgb_withholds(tile)) sgb_atomic_store(sgb_tile_word(tile, pass_index, digit), ranked.counts[i] + 1u);
            sgb_atomic_store(sgb_tile_word(tile, pass_index + 1u, digit), 0u);
        }
    }
}

// For one digit: `found` is the count in the tiles from `behind` on, and is complete when that is 0.
struct SgbLookback {
    uint behind, found;
    uint words[sgb_polls]; // those of the next few tiles, as they were last asked for
};

void sgb_ask(inout SgbLookback look, uint pass_index, uint digit) {
    SGB_UNROLL for (uint i = 0u; i < sgb_polls; ++i) {
        look.words[i] = sgb_atomic_load(sgb_tile_word(look.behind - min(look.behind, i + 1u), pass_index, digit));
    }
}

// Goes back over those tiles, as far as their words were there.
void sgb_go_back(inout SgbLookback look) {
    uint takes = 1u; // until a word is missing, or the count is complete
    SGB_UNROLL for (uint i = 0u; i < sgb_polls; ++i) {
        takes = min(takes, min(look.words[i], look.behind));
        look.found += takes * ((look.words[i] & ~sgb_prefix_bit) - 1u);
        look.behind -= takes * SGB_SELECT(look.words[i] >= sgb_prefix_bit, look.behind, 1u);
    }
}

void sgb_start_looking(out SgbLookback looks[sgb_own_digits], uint tile, SgbLane lane) {
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        looks[i].behind = SGB_SELECT(sgb_owns(i, lane), tile, 0u);
        looks[i].found = 0u;
        SGB_UNROLL for (uint j = 0u; j < sgb_polls; ++j) looks[i].words[j] = 0u;
    }
}

// Takes the last answers and asks again. It doesn't wait for these, so other work can hide their latency.
void sgb_poll(inout SgbLookback looks[sgb_own_digits], uint pass_index, SgbLane lane) {
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        if (looks[i].behind > 0u) {
            sgb_go_back(looks[i]);
            if (looks[i].behind > 0u) sgb_ask(looks[i], pass_index, sgb_own_digit(i, lane));
        }
    }
}

// Until each count is complete, or so many rounds of polls have got nowhere.
void sgb_look_back(inout SgbLookback looks[sgb_own_digits], uint patience, uint pass_index, SgbLane lane) {
    SGB_ROLLED while (patience > 0u) {
        uint furthest = 0u;
        uint moves = 0u;
        SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
            if (looks[i].behind > 0u) {
                sgb_ask(looks[i], pass_index, sgb_own_digit(i, lane));
                sgb_go_back(looks[i]);
                moves |= min(looks[i].words[0], 1u);
            }
            furthest = max(furthest, looks[i].behind);
        }
        patience = SGB_SELECT(furthest > 0u, patience - 1u + moves, 0u);
    }
}

// Counts the digits of a whole tile in the offsets, and lowers the flag that asked for it.
void sgb_count_late_tile(uint tile, sgb_dispatch sort, SgbLane lane) {
    const SgbField field = sgb_field(sort, sort.pass_index);
    for (uint digit = sgb_invocation(lane); digit < 256u; digit += SGB_WORKGROUP_SIZE) sgb_offsets[digit] = 0u;
    SGB_BARRIER();
    if (sgb_is_leader(lane)) sgb_flags[sgb_missing_flag] = 0u;
    SGB_ROLLED for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        sgb_add_to_offset(sgb_digit(sgb_read(tile * sgb_tile_size + sgb_position(row, lane)), field), 1u);
    }
    SGB_BARRIER();
}

// In a test, some tiles that withhold their counts still publish their prefixes, so that no lookback is long.
bool sgb_publishes_prefix(uint tile) { return !sgb_withholds(tile) || tile % 16u == 15u; }

// Sets the offsets, and ends with a barrier.
void sgb_find_offsets(SgbLookback looks[sgb_own_digits], SgbRanked ranked, SgbPass started, uint tile, sgb_dispatch sort,
                      SgbLane lane) {
    SGB_UNROLL for (uint i = 0u; i < sgb_own_digits; ++i) {
        if (looks[i].behind > 0u) sgb_go_back(looks[i]);
    }
    // A test's tile doesn't wait either, so that its fallback races with tiles that do publish.
    uint patience = SGB_SELECT(sgb_withholds(tile), 1u, sgb_patience());
    SGB_ROLLED while (true) {
        sgb_look_back(looks, patience, sort.pass_index, lane);
        SGB_UNROLL for (uint j = 0u; j < sgb_own_digits; ++j) {
            if (sgb_owns(j, lane)) {
                const uint digit = sgb_own_digit(j, lane);
                if (looks[j].behind > 0u) {
                    sgb_raise(sgb_missing_flag, looks[j].behind);
                } else if (sgb_publishes_prefix(tile)) {
                    const uint word = sgb_prefix_bit + looks[j].found + ranked.counts[j] + 1u;
                    sgb_atomic_store(sgb_tile_word(tile, sort.pass_index, digit), word);
                }
                sgb_offsets[digit] = started.bases[j] + looks[j].found - ranked.starts[j];
            }
        }
        SGB_BARRIER();
        const uint missing = SGB_UNIFORM(sgb_flags[sgb_missing_flag]);
        if (missing == 0u) break;

        sgb_count_late_tile(missing - 1u, sort, lane);
        SGB_UNROLL for (uint k = 0u; k < sgb_own_digits; ++k) {
            if (sgb_owns(k, lane)) {
                const uint count = sgb_offsets[sgb_own_digit(k, lane)];
                sgb_atomic_max(sgb_tile_word(missing - 1u, sort.pass_index, sgb_own_digit(k, lane)), count + 1u);
                looks[k].found += SGB_SELECT(looks[k].behind == missing, count, 0u);
                looks[k].behind -= uint(looks[k].behind == missing);
            }
        }
        patience = 1u;
    }
}
