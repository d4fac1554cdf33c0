// The defines that select a scan, with their defaults. Set them before any include.
#ifndef SCAN_CONFIG_HLSLI
#define SCAN_CONFIG_HLSLI

// SUBGROUP_SIZE: the width that the pipeline really runs at. Every lane must be active.
#ifndef SUBGROUP_SIZE
#error "define SUBGROUP_SIZE: 4, 8, 16, 32, 64 or 128"
#endif

// ITEMS: consecutive elements of the scan that each invocation holds, 1 to 64.
#ifndef ITEMS
#define ITEMS 1
#endif

// SCAN_OP. A ballot scan counts the elements whose lowest bit is set.
#define SCAN_PLUS 1
#define SCAN_BALLOT 2
#define SCAN_MUL 3
#define SCAN_MIN 4
#define SCAN_MAX 5
#define SCAN_AND 6
#define SCAN_OR 7
#define SCAN_XOR 8
#ifndef SCAN_OP
#define SCAN_OP SCAN_PLUS
#endif

// SCAN_KIND. A reduction leaves the total in every element.
#define SCAN_INCLUSIVE 1
#define SCAN_EXCLUSIVE 2
#define SCAN_REDUCE 3
#ifndef SCAN_KIND
#define SCAN_KIND SCAN_INCLUSIVE
#endif

// SCAN_TYPE.
#define SCAN_U32 1
#define SCAN_I32 2
#define SCAN_F32 3
#define SCAN_U64 4
#ifndef SCAN_TYPE
#define SCAN_TYPE SCAN_U32
#endif

// SCAN_VARIANT.
#define SCAN_NATIVE 1
#define SCAN_EMULATED 2
#define SCAN_TUNED 3
#ifndef SCAN_VARIANT
#define SCAN_VARIANT SCAN_TUNED
#endif

// The tuned variant has three parameters, whose best values depend on the GPU.

// SCAN_LANES: how the lanes of a subgroup are combined.
#define SCAN_LANES_PREDICATED 1 // shuffles, each followed by a multiply-add under a predicate
#define SCAN_LANES_MASKED 2     // shuffles, with no select where the operator allows
#define SCAN_LANES_SELECT 3     // shuffles, each followed by a select
#define SCAN_LANES_NATIVE 4     // the driver's subgroup arithmetic
#define SCAN_LANES_BALLOTS 5    // ballot scans only: one ballot for each bit of a lane's count
#if SCAN_VARIANT == SCAN_NATIVE
#undef SCAN_LANES
#define SCAN_LANES SCAN_LANES_NATIVE
#elif SCAN_VARIANT == SCAN_EMULATED
#undef SCAN_LANES
#define SCAN_LANES SCAN_LANES_SELECT
#elif !defined(SCAN_LANES)
#define SCAN_LANES SCAN_LANES_PREDICATED
#endif

// SCAN_ORDER: what a lane does with its items before it knows its prefix.
#define SCAN_ORDER_SCAN_FIRST 1  // scan them; apply the prefix to each afterwards
#define SCAN_ORDER_TOTAL_FIRST 2 // total them; scan them afterwards, starting from the prefix
#define SCAN_ORDER_BALANCED 3    // total first, with the adds spread over two kinds of unit
#define SCAN_ORDER_PAIRS 4       // balanced, and keeping every other sum for shorter chains
#if SCAN_VARIANT != SCAN_TUNED
#undef SCAN_ORDER
#define SCAN_ORDER SCAN_ORDER_SCAN_FIRST
#elif !defined(SCAN_ORDER)
#define SCAN_ORDER SCAN_ORDER_TOTAL_FIRST
#endif

// SCAN_ACROSS: how a subgroup combines the totals of the subgroups before it.
#define SCAN_ACROSS_TREE 1   // a lane for each total, then a tree of shuffles
#define SCAN_ACROSS_NATIVE 2 // a lane for each total, then a native reduction
#define SCAN_ACROSS_RAKE 3   // a lane for each four totals, then a shorter tree; 32-bit types
#ifndef SCAN_ACROSS
#define SCAN_ACROSS SCAN_ACROSS_TREE
#endif

// SCAN_SHUFFLE_UP: set to 0 for a device without relative shuffles.
#ifndef SCAN_SHUFFLE_UP
#define SCAN_SHUFFLE_UP 1
#endif

#if SCAN_TYPE == SCAN_U32
typedef uint Element;
#elif SCAN_TYPE == SCAN_I32
typedef int Element;
#elif SCAN_TYPE == SCAN_F32
typedef float Element;
#elif SCAN_TYPE == SCAN_U64
typedef uint64_t Element;
#else
#error "SCAN_TYPE must be SCAN_U32, SCAN_I32, SCAN_F32 or SCAN_U64"
#endif

// Whether the operator is a 32-bit integer add, which the fastest forms are written for.
#define SCAN_ADDS_WORDS (SCAN_OP <= SCAN_BALLOT && SCAN_TYPE <= SCAN_I32)

// A cast to Element: shaderc converts to 64 bits only by assignment.
#if SCAN_TYPE == SCAN_U64
Element scan_element(uint value) {
    Element wide = value;
    return wide;
}
#else
#define scan_element(value) Element(value)
#endif

// A choice without a branch. From HLSL 2021 on, `?:` short-circuits.
#if defined(__HLSL_VERSION) && __HLSL_VERSION >= 2021
#define SCAN_SELECT(condition, a, b) select(condition, a, b)
#else
#define SCAN_SELECT(condition, a, b) ((condition) ? (a) : (b))
#endif

#endif
