// As sgb_device_scan.h, for a tile that is held in pairs. Each subgroup works out what comes before each part within its
// block, and the pairs are scanned as they are stored.
#include "sgb_device_store.h"

#if SGB_TYPE == SGB_U16 && SGB_OP == SGB_PLUS
// The low half of a 32-bit sum is right whatever the high halves hold, and a 16-bit one may cost a mask at each step.
SgbElement sgb_total_of_row(uint row[sgb_pairs]) {
    uint total = 0u;
    SGB_UNROLL for (uint i = 0u; i < sgb_pairs; ++i) total += row[i] + (row[i] >> 16);
    return SGB_FROM_BITS(total);
}

void sgb_scan_pairs(inout uint row[sgb_pairs], SgbElement carry) {
    uint before = SGB_TO_BITS(carry);
    SGB_UNROLL for (uint i = 0u; i < sgb_pairs; ++i) {
        const uint between = before + row[i];
        const uint through = between + (row[i] >> 16);
#if SGB_KIND == SGB_EXCLUSIVE
        row[i] = before & 0xffffu | between << 16;
#else
        row[i] = between & 0xffffu | through << 16;
#endif
        before = through;
    }
}
#else
SgbElement sgb_total_of_row(uint row[sgb_pairs]) {
    SgbPair total = sgb_pair_of_word(row[0]);
#if SGB_ITEMS > 2
    SGB_UNROLL for (uint i = 1u; i < sgb_pairs; ++i) total = sgb_combine_pairs(total, sgb_pair_of_word(row[i]));
#endif
    return sgb_combine(total.x, total.y);
}

void sgb_scan_pairs(inout uint row[sgb_pairs], SgbElement before) {
    SGB_UNROLL for (uint i = 0u; i < sgb_pairs; ++i) {
        const SgbPair pair = sgb_pair_of_word(row[i]);
        const SgbElement between = sgb_combine(before, pair.x);
        const SgbElement through = sgb_combine(between, pair.y);
#if SGB_KIND == SGB_EXCLUSIVE
        row[i] = sgb_word_of_pair(SgbPair(before, between));
#else
        row[i] = sgb_word_of_pair(SgbPair(between, through));
#endif
        before = through;
    }
}
#endif

// The same for the fallback.
SgbElement sgb_total_of_row(SgbElement items[SGB_ITEMS]) {
    uint row[sgb_pairs];
    sgb_pack_items(items, row);
    return sgb_total_of_row(row);
}

// That of a last tile which is partly filled is too great, and nothing uses it.
SgbElement sgb_total_of_lane(inout SgbHeld held, uint tile, uint count, SgbLane lane) {
    SgbElement total = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        held.carries[row] = sgb_total_of_row(held.rows[row]);
        total = sgb_combine(total, held.carries[row]);
    }
    return total;
}

// Turns each part's total into what comes before it.
void sgb_scan_block(inout SgbHeld held, SgbLane lane) {
    SgbElement before = SGB_NOTHING;
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        const SgbElement own = held.carries[row];
        const SgbElement carry = sgb_lanes_exclusive(own, lane);
        held.carries[row] = sgb_combine(before, carry);
        before = sgb_combine(before, sgb_lanes_total(own, sgb_combine(carry, own), lane));
    }
}

void sgb_store_tile(inout SgbHeld held, uint tile, uint count, SgbTotals totals, SgbLane lane) {
    const SgbElement prefix = sgb_combine(totals.earlier, totals.before);
    SGB_UNROLL for (uint row = 0u; row < SGB_DEVICE_ROWS; ++row) {
        sgb_scan_pairs(held.rows[row], sgb_combine(prefix, held.carries[row]));
    }
#if SGB_ORDERS_FLOATS && SGB_KIND == SGB_EXCLUSIVE
    const uint first = held.rows[0][0] & 0xffff0000u | SGB_TO_BITS(sgb_identity());
    held.rows[0][0] = SGB_SELECT(sgb_part(tile, 0u, lane) == 0u, first, held.rows[0][0]);
#endif
    sgb_write_tile(held, tile, count, lane);
}
