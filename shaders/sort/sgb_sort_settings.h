// The further settings of a sort, their defaults and their checks. It also takes those of a scan over a whole buffer.

// SGB_SORT: the type of the keys.

#if SGB_SORT < SGB_U32 || SGB_SORT > SGB_U64
#error "SGB_SORT must be SGB_U32, SGB_I32, SGB_F32 or SGB_U64"
#elif !defined(SGB_DEVICE) || !defined(SGB_DEVICE_ROWS) || !defined(SGB_SUBGROUP_SIZE) || !defined(SGB_WORKGROUP_SIZE)
#error "SGB_SORT needs SGB_DEVICE, SGB_DEVICE_ROWS, SGB_SUBGROUP_SIZE and SGB_WORKGROUP_SIZE"
#elif defined(SGB_OP) || defined(SGB_KIND) || defined(SGB_TYPE) || defined(SGB_ITEMS) || defined(SGB_COMPACT)
#error "SGB_SORT takes no SGB_OP, SGB_KIND, SGB_TYPE, SGB_ITEMS or SGB_COMPACT"
#elif SGB_WORKGROUP_SIZE < 32 || SGB_WORKGROUP_SIZE * SGB_DEVICE_ROWS > 32768
#error "SGB_SORT needs an SGB_WORKGROUP_SIZE of at least 32, and tiles of at most 32,768 keys"
#endif

// Its scan adds up the counts of digits.

#define SGB_OP SGB_PLUS
#define SGB_KIND SGB_INCLUSIVE
#define SGB_TYPE SGB_U32
#ifndef SGB_ACTIVE
#define SGB_ACTIVE SGB_ACTIVE_ALL
#endif

// SGB_VALUES: set to 1 to move a uint with each key.

#if SGB_VALUES && !(defined(SGB_READ_VALUE) && defined(SGB_WRITE_VALUE))
#error "SGB_VALUES needs SGB_READ_VALUE(index) and SGB_WRITE_VALUE(index, value)"
#endif

#ifndef SGB_RANK
#define SGB_RANK SGB_RANK_BALLOTS
#elif SGB_RANK < SGB_RANK_ATOMICS || SGB_RANK > SGB_RANK_PARTITION
#error "SGB_RANK must be one of the SGB_RANK_ values in sgb_base.h"
#endif

#if defined(SGB_GLSL) && SGB_RANK == SGB_RANK_PARTITION
#extension GL_NV_shader_subgroup_partitioned : require
#endif
