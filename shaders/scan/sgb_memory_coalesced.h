// Memory order from coalesced accesses, for full subgroups. It needs no shared memory.
//
// A subgroup's block is accessed in rows, with one element for each lane, and shuffles then pass
// each element to the lane that scans it. One shuffle moves item r of every lane, so those items
// must be held by different lanes. Where SGB_ITEMS and the width share a factor they wouldn't be,
// so the block is split into that many parts, and part p is turned round by p elements.
#undef SGB_PARTS
#undef SGB_PART_ROWS
#undef SGB_PART_LANES
#undef SGB_BLOCK
#undef SGB_HELD
#define SGB_PARTS (((SGB_ITEMS) | SGB_MOST_LANES) & -((SGB_ITEMS) | SGB_MOST_LANES))
#define SGB_PART_ROWS uint((SGB_ITEMS) / SGB_PARTS)
#define SGB_PART_LANES uint(SGB_MOST_LANES / SGB_PARTS)
#define SGB_BLOCK uint((SGB_ITEMS) * SGB_MOST_LANES)

// The element that a lane accesses in `row`, from the start of the block.
uint sgb_place(uint row, SgbLane lane) {
    const uint part = row / SGB_PART_ROWS;
    const uint size = SGB_PART_ROWS * uint(SGB_MOST_LANES);
    return part * size + (row * uint(SGB_MOST_LANES) + lane.index - part) % size;
}

// Which item that element is, for lane 0. For each further lane it is one more, modulo SGB_ITEMS.
#define SGB_HELD(row) (((row) * uint(SGB_MOST_LANES) - (row) / SGB_PART_ROWS) % uint(SGB_ITEMS))

// Moves item i + by to i, modulo SGB_ITEMS. Indexing by `by` would put the items in memory, so it
// goes through the bits of `by` instead.
void sgb_rotate_if(inout SgbElement items[SGB_ITEMS], uint by, uint bit) {
    SgbElement old[SGB_ITEMS] = items;
    SGB_EACH_ITEM(items[i] = SGB_SELECT((by & bit) != 0u, old[(i + bit) % uint(SGB_ITEMS)], old[i]))
}
void sgb_rotate(inout SgbElement items[SGB_ITEMS], uint by) {
    SGB_TIMES_8(0, if ((1u << i) < uint(SGB_ITEMS)) sgb_rotate_if(items, by, 1u << i))
}

#ifdef SGB_READ
void sgb_load(out SgbElement items[SGB_ITEMS], uint first, uint end, SgbLane lane) {
    const uint start = first + lane.subgroup * SGB_BLOCK;
    if (start + SGB_BLOCK <= end) {
        SGB_EACH_ITEM(items[SGB_HELD(i)] = sgb_read(start + sgb_place(i, lane)))
    } else if (start < end) {
        SGB_EACH_ITEM(items[SGB_HELD(i)] = sgb_read_before(end, start + sgb_place(i, lane)))
    } else {
        SGB_EACH_ITEM(items[i] = sgb_identity())
    }
    sgb_rotate(items, (SGB_BLOCK - lane.index) % uint(SGB_ITEMS));
    const uint holder = lane.index * uint(SGB_ITEMS) + lane.index / SGB_PART_LANES;
    SGB_EACH_ITEM(items[i] = sgb_shuffle(items[i], (holder + i) % uint(SGB_MOST_LANES)))
}
#endif

#ifdef SGB_WRITE
// The lane whose `item` this lane stores: the one for which sgb_load's shuffle reads this lane.
uint sgb_owner(uint item, SgbLane lane) {
    // Two steps of Newton's method invert an odd number modulo 4096.
    const uint guess = SGB_PART_ROWS * (2u - SGB_PART_ROWS * SGB_PART_ROWS);
    const uint inverse = guess * (2u - SGB_PART_ROWS * guess);
    const uint holder = (lane.index - item) % uint(SGB_MOST_LANES);
    return holder % uint(SGB_PARTS) * SGB_PART_LANES + holder / uint(SGB_PARTS) * inverse % SGB_PART_LANES;
}

void sgb_store(SgbElement items[SGB_ITEMS], uint first, uint end, SgbLane lane) {
    SGB_EACH_ITEM(items[i] = sgb_shuffle(items[i], sgb_owner(i, lane)))
    sgb_rotate(items, lane.index % uint(SGB_ITEMS));
    const uint start = first + lane.subgroup * SGB_BLOCK;
    if (start + SGB_BLOCK <= end) {
        SGB_EACH_ITEM(sgb_write(start + sgb_place(i, lane), items[SGB_HELD(i)]))
    } else {
        SGB_EACH_ITEM(
            const uint at = start + sgb_place(i, lane);
            if (at < end) sgb_write(at, items[SGB_HELD(i)]))
    }
}
#endif
