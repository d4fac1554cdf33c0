// A textbook scan of any type, with or without segments: each step shuffles a value, and whether it has met a head.
#define SGB_NAME mine
#define SGB_OP (SGB_PLUS + SCAN_OP - SCAN_PLUS)
#define SGB_KIND SGB_INCLUSIVE
#define SGB_TYPE (SGB_U32 + SCAN_TYPE - SCAN_U32)
#include "sgb_scan.h"
#define SGB_NAME mine

Element combined(Element a, Element b) { return sgb_combine(a, b); }
Element loaded(Element a) { return a; }
Element shuffled(Element a, uint source) { return sgb_shuffle(a, source); }

void scan(inout Element items[ITEMS], bool heads[ITEMS], uint lane) {
    for (uint k = 0; k < ITEMS; ++k) items[k] = loaded(items[k]);
    heads[0] = or(heads[0], lane == 0);
    Element total = items[0];
    bool has_head = heads[0];
    for (uint i = 1; i < ITEMS; ++i) {
        total = select(heads[i], items[i], combined(total, items[i]));
        has_head = or(has_head, heads[i]);
    }
    [unroll] for (uint distance = 1; distance < SUBGROUP_SIZE; distance *= 2) {
        const uint source = lane - min(lane, distance);
        const Element below = shuffled(total, source);
        const bool below_has_head = WaveReadLaneAt(uint(has_head), source) != 0;
        total = select(has_head, total, combined(below, total));
        has_head = or(has_head, below_has_head);
    }
    Element before = shuffled(total, lane - min(lane, 1u));
    for (uint j = 0; j < ITEMS; ++j) {
        const Element through = select(heads[j], items[j], combined(before, items[j]));
        items[j] = SCAN_KIND == SCAN_INCLUSIVE ? through : select(heads[j], sgb_identity(), before);
        before = through;
    }
}

#if SCAN_SEGMENTS
void custom_scan(inout Element items[ITEMS], bool heads[ITEMS], uint lane) { scan(items, heads, lane); }
#else
void custom_scan(inout Element items[ITEMS], uint lane) { scan(items, (bool[ITEMS])false, lane); }
#endif
