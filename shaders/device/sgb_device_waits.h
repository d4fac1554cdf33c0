// How long a single pass waits for another workgroup.

// How often an invocation asks again for the totals that it lacks before a tile.
uint sgb_patience() {
#ifdef SGB_PATIENCE
    return SGB_PATIENCE;
#else
    return 256u;
#endif
}

// For tests: where it is true, a tile's own workgroup never publishes its total.
bool sgb_withholds(uint sgb_tile) {
#ifdef SGB_WITHHOLDS
    return SGB_WITHHOLDS(sgb_tile);
#else
    return false;
#endif
}
