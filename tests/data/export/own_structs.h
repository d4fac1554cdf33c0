// Two structs of a user's, in what HLSL, GLSL and Slang have in common. WORDS(index) reads the input.

#ifdef BOXES
// The bounds of some points, of which the input has three floats each.
struct Item {
    Point low, high;
};

Item item_of(Point low, Point high) {
    Item box = { low, high };
    return box;
}

Item read_item(uint index) {
    const Point at = Point(TO_FLOAT(WORDS(3u * index)), TO_FLOAT(WORDS(3u * index + 1u)), TO_FLOAT(WORDS(3u * index + 2u)));
    return item_of(at, at);
}

void pack_item(Item box, out uint words[6]) {
    for (uint i = 0u; i < 3u; ++i) {
        words[i] = TO_BITS(box.low[i]);
        words[3u + i] = TO_BITS(box.high[i]);
    }
}

Item unpack_item(uint words[6]) {
    return item_of(Point(TO_FLOAT(words[0]), TO_FLOAT(words[1]), TO_FLOAT(words[2])),
                   Point(TO_FLOAT(words[3]), TO_FLOAT(words[4]), TO_FLOAT(words[5])));
}

#define ITEM_WORDS 6
#define SGB_IDENTITY item_of(Point(1e30, 1e30, 1e30), Point(-1e30, -1e30, -1e30))
#define SGB_COMBINE(a, b) item_of(min(a.low, b.low), max(a.high, b.high))
#else
// A product of 2 x 2 matrices, and how many went into it.
struct Item {
    uint a, b, c, d;
    float factors;
};

Item item_of(uint a, uint b, uint c, uint d, float factors) {
    Item item = { a, b, c, d, factors };
    return item;
}

Item product(Item x, Item y) {
    return item_of(x.a * y.a + x.b * y.c, x.a * y.b + x.b * y.d, x.c * y.a + x.d * y.c, x.c * y.b + x.d * y.d, x.factors + y.factors);
}

// Its determinant is -1, so that no product comes to zero.
Item read_item(uint index) { return item_of(WORDS(index), 1u, 1u, 0u, 1.0); }

void pack_item(Item item, out uint words[5]) {
    words[0] = item.a;
    words[1] = item.b;
    words[2] = item.c;
    words[3] = item.d;
    words[4] = TO_BITS(item.factors);
}

Item unpack_item(uint words[5]) { return item_of(words[0], words[1], words[2], words[3], TO_FLOAT(words[4])); }

#define ITEM_WORDS 5
#define SGB_IDENTITY item_of(1u, 0u, 0u, 1u, 0.0)
#define SGB_COMBINE(a, b) product(a, b)
#endif

void write_item(uint index, Item item) {
    uint words[ITEM_WORDS];
    pack_item(item, words);
    for (uint i = 0u; i < ITEM_WORDS; ++i) outputs[ITEM_WORDS * index + i] = words[i];
}

#define SGB_STRUCT_TYPE Item
#define SGB_PACK(value, words) pack_item(value, words)
#define SGB_UNPACK(words) unpack_item(words)
#define SGB_READ(index) read_item(index)
#define SGB_WRITE(index, value) write_item(index, value)
