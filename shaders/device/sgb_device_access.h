// Your buffers. SgbValue is what the input holds; in a compaction, SgbElement is a count, and SgbKept is what is
// written. A part is a lane's SGB_ITEMS elements of one row.

#ifdef SGB_COMPACT
#define SGB_VALUE_TYPE SGB_COMPACT
#else
#define SGB_VALUE_TYPE SGB_TYPE
#endif

#if SGB_VALUE_TYPE == SGB_U64
#define SGB_VALUE_WORDS 2
#else
#define SGB_VALUE_WORDS 1
#endif

#if SGB_VALUE_TYPE == SGB_F32
#define SgbValue float
#define SGB_VALUE_TO_BITS SGB_FLOAT_BITS
#define SGB_VALUE_FROM_BITS SGB_BITS_FLOAT
#else
#if SGB_VALUE_TYPE == SGB_U64
#define SgbValue uint64_t
#elif SGB_VALUE_TYPE == SGB_I32
#define SgbValue int
#else
#define SgbValue uint
#endif
#define SGB_VALUE_TO_BITS uint
#define SGB_VALUE_FROM_BITS SgbValue
#endif

#if SGB_INDICES
#define SgbKept uint
#else
#define SgbKept SgbValue
#endif

#define SGB_PART_IS_WORDS (SGB_ITEMS * SGB_VALUE_WORDS == 4)

// Your macros expand only where every local name has the prefix, and so hides none of yours.
SgbValue sgb_read(uint sgb_index) { return SGB_READ(sgb_index); }
void sgb_write(uint sgb_index, SgbKept sgb_value) { SGB_WRITE(sgb_index, sgb_value); }

#if SGB_PART_IS_WORDS && defined(SGB_READ_WORDS)
SgbWords sgb_read_words(uint sgb_index) { return SGB_READ_WORDS(sgb_index); }
#endif

// A part is what one lane has of one row.
void sgb_read_part(out SgbValue row[SGB_ITEMS], uint part) {
#if SGB_PART_IS_WORDS && defined(SGB_READ_WORDS)
    const SgbWords words = sgb_read_words(part);
#if SGB_VALUE_WORDS == 2
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) {
        const SgbValue low = words[2u * i]; // shaderc converts to 64 bits only by assignment
        const SgbValue high = words[2u * i + 1u];
        row[i] = (high << 32) | low;
    }
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = SGB_VALUE_FROM_BITS(words[i]);
#endif
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) row[i] = sgb_read(part * SGB_ITEMS + i);
#endif
}

#ifndef SGB_COMPACT

#if SGB_PART_IS_WORDS && defined(SGB_WRITE_WORDS)
void sgb_write_words(uint sgb_index, SgbWords sgb_words) { SGB_WRITE_WORDS(sgb_index, sgb_words); }
#endif

void sgb_write_part(SgbValue row[SGB_ITEMS], uint part) {
#if SGB_PART_IS_WORDS && defined(SGB_WRITE_WORDS)
#if SGB_VALUE_WORDS == 2
    sgb_write_words(part, SgbWords(uint(row[0]), uint(row[0] >> 32), uint(row[1]), uint(row[1] >> 32)));
#else
    sgb_write_words(part, SgbWords(SGB_TO_BITS(row[0]), SGB_TO_BITS(row[1]), SGB_TO_BITS(row[2]), SGB_TO_BITS(row[3])));
#endif
#else
    SGB_UNROLL for (uint i = 0u; i < SGB_ITEMS; ++i) sgb_write(part * SGB_ITEMS + i, row[i]);
#endif
}

#endif
