// Your buffers. SgbValue is what the input holds; in a compaction, SgbElement is a count, and SgbKept is what is
// written. A part is a lane's SGB_ITEMS elements of one row.

#ifndef SGB_COMPACT
#define SgbValue SgbElement
#define SGB_VALUE_WORDS SGB_ELEMENT_WORDS
#define SGB_VALUE_FROM_BITS SGB_FROM_BITS
#elif SGB_COMPACT == SGB_F32
#define SgbValue float
#define SGB_VALUE_WORDS 1
#define SGB_VALUE_TO_BITS SGB_FLOAT_BITS
#define SGB_VALUE_FROM_BITS SGB_BITS_FLOAT
#else
#if SGB_COMPACT == SGB_U64
#define SgbValue uint64_t
#define SGB_VALUE_WORDS 2
#elif SGB_COMPACT == SGB_I32
#define SgbValue int
#define SGB_VALUE_WORDS 1
#else
#define SgbValue uint
#define SGB_VALUE_WORDS 1
#endif
#define SGB_VALUE_TO_BITS uint
#define SGB_VALUE_FROM_BITS SgbValue
#endif

#if SGB_INDICES
#define SgbKept uint
#else
#define SgbKept SgbValue
#endif

// SGB_PART_VECTORS is how many vectors of four words a part fills, or 0 if it doesn't fill them.
#if SGB_IS_16_BIT
#define SGB_VALUE_BYTES 2
#else
#define SGB_VALUE_BYTES (4 * SGB_VALUE_WORDS)
#endif
#if SGB_ITEMS * SGB_VALUE_BYTES % 16 != 0
#define SGB_PART_VECTORS 0
#elif SGB_ITEMS * SGB_VALUE_BYTES == 16
#define SGB_PART_VECTORS 1
#else
#define SGB_PART_VECTORS (SGB_ITEMS * SGB_VALUE_BYTES / 16)
#endif

// Your macros expand only where every local name has the prefix, and so hides none of yours.
SgbValue sgb_read(uint sgb_index) { return SGB_READ(sgb_index); }
void sgb_write(uint sgb_index, SgbKept sgb_value) { SGB_WRITE(sgb_index, sgb_value); }

#if SGB_PART_VECTORS && defined(SGB_READ_WORDS)
SgbWords sgb_read_words(uint sgb_index) { return SGB_READ_WORDS(sgb_index); }
#endif

// A part is what one lane has of one row.
void sgb_read_part(out SgbValue row[SGB_ITEMS], uint part) {
#if SGB_PART_VECTORS && defined(SGB_READ_WORDS)
#if SGB_PART_VECTORS == 1
    const SgbWords words = sgb_read_words(part);
#else
    uint words[4 * SGB_PART_VECTORS];
    SGB_UNROLL for (uint at = 0u; at < SGB_PART_VECTORS; ++at) {
        const SgbWords four = sgb_read_words(part * SGB_PART_VECTORS + at);
        SGB_UNROLL for (uint k = 0u; k < 4u; ++k) words[4u * at + k] = four[k];
    }
#endif
#if SGB_COMPACT == SGB_U64
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        const SgbValue low = words[2u * i]; // shaderc converts to 64 bits only by assignment
        const SgbValue high = words[2u * i + 1u];
        row[i] = (high << 32) | low;
    }
#elif SGB_IS_16_BIT
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = SGB_FROM_BITS(words[i / 2u] >> (i % 2u * 16u));
#elif SGB_IS_WORD
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = SGB_VALUE_FROM_BITS(words[i]);
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        uint own[SGB_ELEMENT_WORDS];
        SGB_UNROLL for (uint j = 0u; j < SGB_ELEMENT_WORDS; ++j) own[j] = words[i * SGB_ELEMENT_WORDS + j];
        row[i] = sgb_unpack(own);
    }
#endif
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = sgb_read(part * SGB_ITEMS + i);
#endif
}

#if defined(SGB_COMPACT)
void sgb_write_count(uint sgb_length) { SGB_WRITE_COUNT(sgb_length); }
#elif SGB_SEGMENTS && SGB_KIND == SGB_TOTAL
void sgb_write_count(uint sgb_length) {
#ifdef SGB_WRITE_COUNT
    SGB_WRITE_COUNT(sgb_length);
#endif
}
#endif
