// The further settings of a scan over a whole buffer, their defaults and their checks.

// SGB_DEVICE: the algorithm.

#if SGB_DEVICE < SGB_DEVICE_TWO_PASS || SGB_DEVICE > SGB_DEVICE_LAST_GROUP
#error "SGB_DEVICE must be one of the SGB_DEVICE_ values in sgb_base.h"
#elif SGB_KIND == SGB_REDUCE && SGB_DEVICE != SGB_DEVICE_TWO_PASS
#error "a reduction of a whole buffer needs SGB_DEVICE_TWO_PASS"
#elif SGB_DEVICE != SGB_DEVICE_TWO_PASS && (SGB_KIND == SGB_TOTAL && !SGB_SEGMENTS) != (SGB_DEVICE == SGB_DEVICE_LAST_GROUP)
#error "SGB_TOTAL without segments needs SGB_DEVICE_TWO_PASS, or SGB_DEVICE_LAST_GROUP, which does nothing else"
#elif SGB_ACTIVE != SGB_ACTIVE_ALL || !defined(SGB_WORKGROUP_SIZE)
#error "SGB_DEVICE needs SGB_ACTIVE_ALL, SGB_SUBGROUP_SIZE and SGB_WORKGROUP_SIZE"
#elif !defined(SGB_READ) || !defined(SGB_WRITE) || !defined(SGB_STATE)
#error "SGB_DEVICE needs SGB_READ(index), SGB_WRITE(index, value) and SGB_STATE(word)"
#endif

// SGB_DEVICE_ROWS: how many times each invocation holds SGB_ITEMS elements. One subgroup scan
// covers a row. Rows of 16 bytes for each lane are the fastest.
#ifndef SGB_DEVICE_ROWS
#define SGB_DEVICE_ROWS 4
#elif SGB_DEVICE_ROWS < 1 || SGB_DEVICE_ROWS > 64
#error "SGB_DEVICE_ROWS must be a number from 1 to 64 that the preprocessor can see"
#endif

// SGB_COMPACT: makes it a compaction, of elements of this type. The scan counts those that are kept.
// SGB_KEEP(value): which those are. The default keeps the elements whose lowest bit is set.
// SGB_INDICES: set to 1 to write the index of each, as a uint, in place of the element.

#ifdef SGB_COMPACT
#if SGB_ITEMS > 32
#error "SGB_COMPACT needs SGB_ITEMS to be at most 32"
#elif SGB_COMPACT < SGB_U32 || SGB_COMPACT > SGB_U64
#error "SGB_COMPACT must be SGB_U32, SGB_I32, SGB_F32 or SGB_U64"
#elif SGB_OP != SGB_PLUS || SGB_KIND != SGB_EXCLUSIVE || SGB_TYPE != SGB_U32 || SGB_SEGMENTS
#error "SGB_COMPACT needs SGB_PLUS, SGB_EXCLUSIVE and SGB_U32, and no segments"
#elif !defined(SGB_WRITE_COUNT)
#error "SGB_COMPACT needs SGB_WRITE_COUNT(kept)"
#endif
#endif

// Where segments start; see sgb_device_heads.h.

#if SGB_SEGMENTS
#if SGB_ITEMS > 32
#error "SGB_SEGMENTS needs SGB_ITEMS to be at most 32 over a whole buffer"
#endif
#if defined(SGB_READ_HEADS) + defined(SGB_READ_OFFSET) + defined(SGB_READ_KEY) + defined(SGB_ROW_LENGTH) != 1
#error "segments need one of SGB_READ_HEADS(word), SGB_READ_OFFSET(segment), SGB_READ_KEY(index) and SGB_ROW_LENGTH"
#elif defined(SGB_READ_OFFSET) && !defined(SGB_SEGMENT_COUNT)
#error "SGB_READ_OFFSET(segment) needs SGB_SEGMENT_COUNT"
#endif
#endif

// SGB_PATIENCE and SGB_WITHHOLDS(tile) are for single passes; see sgb_device_waits.h.
