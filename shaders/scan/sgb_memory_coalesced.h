// Memory order from coalesced accesses, at the width that the scan is for. It needs no shared memory.

#if SGB_ITEMS <= 2
#define SGB_ITEM_BITS 1u
#elif SGB_ITEMS <= 4
#define SGB_ITEM_BITS 2u
#elif SGB_ITEMS <= 8
#define SGB_ITEM_BITS 3u
#elif SGB_ITEMS <= 16
#define SGB_ITEM_BITS 4u
#elif SGB_ITEMS <= 32
#define SGB_ITEM_BITS 5u
#else
#define SGB_ITEM_BITS 6u
#endif

// To coalesce, a subgroup accesses its block in rows, and shuffles pass each element to the lane that scans it. Item i
// of each lane must then come from another lane, so the block is split into parts, and part p is turned round by p.
SGB_STATIC const uint sgb_block = SGB_ITEMS * SGB_WIDTH;
SGB_STATIC const uint sgb_parts = (SGB_ITEMS | SGB_WIDTH) & -(SGB_ITEMS | SGB_WIDTH);
SGB_STATIC const uint sgb_rows = SGB_ITEMS / sgb_parts;  // of a part
SGB_STATIC const uint sgb_owners = SGB_WIDTH / sgb_parts; // that scan a part

// The element of the block that a lane accesses in `row`, and which item that is for lane 0.
uint sgb_place(uint row, uint index) {
    const uint part = row / sgb_rows, size = sgb_block / sgb_parts;
    return part * size + (row * SGB_WIDTH + index - part) % size;
}
uint sgb_item(uint row) { return (row * SGB_WIDTH - row / sgb_rows) % SGB_ITEMS; }

// Moves item i + by to i, a bit of `by` at a time, since an index that varies would put the items in memory.
void sgb_rotate(inout SgbElement items[SGB_ITEMS], uint by) {
    SGB_UNROLL for (uint bit = 0u; bit < SGB_ITEM_BITS; ++bit) {
        SgbElement old[SGB_ITEMS] = items;
        SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i)
            items[i] = SGB_CHOOSE((by & (1u << bit)) != 0u, old[(i + (1u << bit)) % SGB_ITEMS], old[i]);
    }
}
