// The total of a tile: of each lane's elements, then of each subgroup's lanes, then of the subgroups.
#undef SGB_SUBGROUPS
#define SGB_SUBGROUPS ((SGB_WORKGROUP_SIZE) / SGB_MOST_LANES)

// 1 for an element that a compaction keeps, else 0.
#if defined(SGB_COMPACT) && defined(SGB_KEEP)
uint sgb_kept(SgbValue sgb_value) { return SGB_SELECT(SGB_KEEP(sgb_value), 1u, 0u); }
#elif defined(SGB_COMPACT)
uint sgb_kept(SgbValue value) { return SGB_VALUE_BITS(value) & 1u; }
#endif

// What an element adds to a total. Only a reduction needs the true total of the last tile.
SgbElement sgb_addend(SgbValue value, bool is_inside) {
#if defined(SGB_COMPACT)
    return sgb_kept(value);
#else
#if SGB_OP == SGB_BALLOT
    value &= sgb_from_word(1u);
#endif
    SgbElement nothing = sgb_identity();
    return SGB_KIND == SGB_REDUCE ? SGB_SELECT(is_inside, value, nothing) : value;
#endif
}

// `left` is how many elements the buffer has from the row's first on.
SgbElement sgb_row_total(SgbValue row[SGB_ITEMS], int left) {
    SgbElement total = sgb_identity();
    SGB_EACH_ITEM(total = sgb_combine(total, sgb_addend(row[i], int(i) < left)))
    return total;
}

int sgb_left(uint tile, uint count, SgbLane lane) { return int(count - sgb_first(tile, lane.subgroup, lane)); }

SgbElement sgb_lane_total(SgbValue rows[SGB_DEVICE_ROWS][SGB_ITEMS], uint tile, uint count, SgbLane lane) {
    const int left = sgb_left(tile, count, lane);
    SgbElement total = sgb_identity();
    SGB_EACH_ROW(total = sgb_combine(total, sgb_row_total(rows[i], left - int(i * SGB_ROW_SIZE))))
    return total;
}

// Four boards, each with a slot for every subgroup. A workgroup that takes turns between two needs
// one barrier for each use.
SGB_GROUPSHARED SgbElement sgb_boards[4 * SGB_SUBGROUPS];

// Puts the total of the subgroup's values on a board.
void sgb_post(uint board, SgbElement value, SgbLane lane) {
    SgbElement total = sgb_lanes_reduce(value, lane);
    if (lane.index == 0u) sgb_boards[board * uint(SGB_SUBGROUPS) + lane.subgroup] = total;
}

// After a barrier: the total of what the subgroups below `limit` posted.
SgbElement sgb_posted(uint board, uint limit, SgbLane lane) {
    SgbElement nothing = sgb_identity();
    SgbElement part = nothing;
    for (uint first = 0u; first < uint(SGB_SUBGROUPS); first += uint(SGB_MOST_LANES)) {
        const uint slot = first + lane.index;
        SgbElement posted = sgb_boards[board * uint(SGB_SUBGROUPS) + min(slot, uint(SGB_SUBGROUPS - 1))];
        part = sgb_combine(part, SGB_SELECT(slot < limit, posted, nothing));
    }
    return sgb_lanes_reduce(part, lane);
}

SgbElement sgb_all_posted(uint board, SgbLane lane) { return sgb_posted(board, uint(SGB_SUBGROUPS), lane); }

// What a subgroup needs to know of the rest of the buffer.
struct SgbTotals {
    SgbElement earlier; // of the tiles before its own
    SgbElement before;  // of the subgroups before it in its tile
    SgbElement own;     // of its tile
};

SgbTotals sgb_no_totals() {
    SgbTotals totals;
    totals.earlier = sgb_identity();
    totals.before = sgb_identity();
    totals.own = sgb_identity();
    return totals;
}

// A whole tile's total, by one subgroup alone. It combines in the same order as the tile's own
// workgroup, so that floats round alike. Unrolled, it would set the whole kernel's register count.
SgbElement sgb_total_again(uint tile, SgbLane lane) {
    SgbElement part = sgb_identity();
    SGB_ROLLED for (uint subgroup = 0u; subgroup < uint(SGB_SUBGROUPS); ++subgroup) {
        const uint first = sgb_first(tile, subgroup, lane) / uint(SGB_ITEMS);
        SgbElement total = sgb_identity();
        SGB_ROLLED for (uint at = 0u; at < uint(SGB_DEVICE_ROWS); ++at) {
            SgbValue row[SGB_ITEMS];
            sgb_read_row(row, first + at * uint(SGB_MOST_LANES));
            total = sgb_combine(total, sgb_row_total(row, SGB_ITEMS));
        }
        SgbElement more = sgb_combine(part, sgb_lanes_reduce(total, lane));
        part = SGB_SELECT(lane.index == subgroup % uint(SGB_MOST_LANES), more, part);
    }
    return sgb_lanes_reduce(part, lane);
}
