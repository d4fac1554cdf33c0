// Loads and stores after which a scan runs in memory order. Each lane gets SGB_ITEMS consecutive elements, and each
// subgroup a block of them.
//
//   SGB_READ(index)          an element of your buffer; gives NAME_load(items, first, end, lane)
//   SGB_WRITE(index, value)  stores one; gives NAME_store(items, first, end, lane)
//   SGB_READ_HEADS(word)     a uint with the heads of 32 elements; gives NAME_load_heads(heads, first, end, lane)
//
// A lane that has left can't pass elements on, so coalescing needs them all.

#ifdef SGB_NO_SUBGROUPS
#define SGB_COALESCES 0
#else
#define SGB_COALESCES (SGB_ACTIVE == SGB_ACTIVE_ALL && SGB_ITEMS > 1)
#endif
#if SGB_COALESCES
#include "sgb_memory_coalesced.h"
#endif

#ifdef SGB_READ
SgbElement sgb_read(uint sgb_index) { return SGB_READ(sgb_index); }
// Loads the tile that starts at `first`, so that a scan runs in memory order. Nothing from `end` on is read.
void sgb_load(out SgbElement items[SGB_ITEMS], uint first, uint end, SgbLane lane) {
    const uint start = first + lane.subgroup * lane.width * SGB_ITEMS;
    SGB_UNROLL for (uint item = 0u; item < SGB_ITEMS; ++item) items[item] = SGB_NOTHING;
#if SGB_COALESCES
    if (lane.last == SGB_WIDTH - 1 && start + sgb_block <= end) {
        SGB_UNROLL for (uint row = 0u; row < SGB_ITEMS; ++row)
            items[sgb_item(row)] = sgb_read(start + sgb_place(row, lane.index));
        sgb_rotate(items, (sgb_block - lane.index) % SGB_ITEMS);
        const uint holder = lane.index * SGB_ITEMS + lane.index / sgb_owners;
        SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i)
            items[i] = sgb_shuffle(items[i], (holder + i) % SGB_WIDTH);
    } else if (start < end) {
#else
    if (start < end) {
#endif
        SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
            const uint at = start + lane.index * SGB_ITEMS + i;
            const SgbElement value = sgb_read(min(at, end - 1u));
            items[i] = SGB_CHOOSE(at < end, value, items[i]);
        }
    }
}
#endif

#if SGB_SEGMENTS && defined(SGB_READ_HEADS)
uint sgb_read_head_word(uint sgb_word) { return SGB_READ_HEADS(sgb_word); }
// Loads the heads of the same tile. Element i has bit i % 32 of word i / 32.
void sgb_load_heads(out bool heads[SGB_ITEMS], uint first, uint end, SgbLane lane) {
    const uint start = first + lane.subgroup * lane.width * SGB_ITEMS;
    SGB_UNROLL for (uint item = 0u; item < SGB_ITEMS; ++item) heads[item] = false;
    if (start < end) {
        SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
            const uint at = start + lane.index * SGB_ITEMS + i;
            heads[i] = (sgb_read_head_word(min(at, end - 1u) / 32u) >> (at % 32u) & uint(at < end)) != 0u;
        }
    }
}
#endif

#ifdef SGB_WRITE
void sgb_write(uint sgb_index, SgbElement sgb_value) { SGB_WRITE(sgb_index, sgb_value); }
// Stores a tile likewise. Nothing from `end` on is written.
void sgb_store(SgbElement items[SGB_ITEMS], uint first, uint end, SgbLane lane) {
    const uint start = first + lane.subgroup * lane.width * SGB_ITEMS;
#if SGB_COALESCES
    if (lane.last == SGB_WIDTH - 1 && start + sgb_block <= end) {
        uint inverse = sgb_rows * (2u - sgb_rows * sgb_rows); // modulo 4096, by two steps of Newton's method
        inverse *= 2u - sgb_rows * inverse;
        SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
            const uint holder = (lane.index - i) % SGB_WIDTH, within = holder / sgb_parts * inverse;
            items[i] = sgb_shuffle(items[i], holder % sgb_parts * sgb_owners + within % sgb_owners);
        }
        sgb_rotate(items, lane.index % SGB_ITEMS);
        SGB_UNROLL for (uint row = 0u; row < SGB_ITEMS; ++row)
            sgb_write(start + sgb_place(row, lane.index), items[sgb_item(row)]);
        return;
    }
#endif
    const uint own = start + lane.index * SGB_ITEMS;
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) if (own + i < end) sgb_write(own + i, items[i]);
}
#endif
