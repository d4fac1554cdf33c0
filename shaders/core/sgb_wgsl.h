// What sgb_lane.h gives, for WGSL. src/shader/wgsl turns the library into that, and says what it takes.
//
// SGB_NO_SUBGROUPS is for a browser that has none. Its value is the most invocations that a workgroup has. Each run of
// SGB_SUBGROUP_SIZE invocations then acts as a subgroup, through shared memory.

#define SGB_SELECT select

// What the entry point is told of one invocation.
struct SgbInvocation {
    [[builtin(local_invocation_index)]] uint index;
#ifndef SGB_NO_SUBGROUPS
    [[builtin(subgroup_invocation_id)]] uint lane;
    [[builtin(subgroup_id)]] uint subgroup;
#endif
};

// What it is told of the whole workgroup. A barrier may depend on this, and not on a struct with anything else in it.
struct SgbWorkgroup {
    [[builtin(num_workgroups)]] uint3 grid;
#ifndef SGB_NO_SUBGROUPS
    [[builtin(num_subgroups)]] uint subgroups;
    [[builtin(subgroup_size)]] uint most_lanes; // a driver may run fewer than it reports
#endif
};

uniform SgbWorkgroup workgroup;

// Where an invocation stands.
struct SgbLane {
    uint index;     // of this lane
    uint last;      // the index of the last lane in its subgroup
    uint one;       // 1, from a uniform buffer; a literal is right too, but slower
    uint subgroup;  // its subgroup's index
#ifdef SGB_NO_SUBGROUPS
    uint subgroups; // how many the workgroup has; beside a subgroup scan, the most that it may have
#else
    uint subgroups; // how many the workgroup has
#endif
    uint width;     // the lanes of each subgroup, but for a last one that is partly filled
};

static uint sgb_own_index; // in the workgroup
static uint sgb_own_lane;

#ifdef SGB_NO_SUBGROUPS

static const uint sgb_most_lanes = SGB_SUBGROUP_SIZE;
// A word for each invocation to pass on. Those that a workgroup has no invocation for stay zero.
groupshared uint sgb_passed[SGB_NO_SUBGROUPS];

// The value of another lane. The whole workgroup must call it together.
uint sgb_read_lane(uint value, uint source) {
    sgb_passed[sgb_own_index] = value;
    workgroupBarrier();
    const uint found = sgb_passed[sgb_own_index - sgb_own_lane + source % sgb_most_lanes];
    workgroupBarrier();
    return found;
}

// A bit for each lane whose value is `wanted`. The whole workgroup must call it together.
uint4 sgb_lanes_with(uint value, uint wanted) {
    sgb_passed[sgb_own_index] = value;
    workgroupBarrier();
    const uint first = sgb_own_index - sgb_own_lane;
    uint4 lanes;
    SGB_UNROLL for (uint other = 0u; other < sgb_most_lanes; ++other) {
        lanes[other / 32u] |= SGB_SELECT(sgb_passed[first + other] == wanted, 1u << (other % 32u), 0u);
    }
    workgroupBarrier();
    return lanes;
}

uint4 sgb_ballot(bool is_set) { return sgb_lanes_with(uint(is_set), 1u); }

#else

static uint sgb_most_lanes;

uint sgb_read_lane(uint value, uint source) { return subgroupShuffle(value, source); }
uint4 sgb_ballot(bool is_set) { return subgroupBallot(is_set); }

#endif

// How many lanes a ballot has below `limit`.
uint sgb_count_up_to(uint4 lanes, uint limit) {
    const uint4 bits = min(uint4(limit), uint4(32u, 64u, 96u, 128u)) - min(uint4(limit), uint4(0u, 32u, 64u, 96u));
    const uint4 counts = countOneBits(lanes & ~(~uint4(0u) << bits / 2u << (bits - bits / 2u)));
    return counts.x + counts.y + counts.z + counts.w;
}

bool sgb_is_first_lane() { return sgb_count_up_to(sgb_ballot(true), sgb_own_lane) == 0u; }

groupshared uint sgb_agreed;

// For a value that the whole workgroup has: the same, in a form that a barrier may depend on.
uint sgb_uniform(uint value) {
    if (sgb_own_index == 0u) sgb_agreed = value;
    return workgroupUniformLoad(sgb_agreed);
}

// Call it once, at the top of the shader, from every invocation.
SgbLane sgb_lane(SgbInvocation invocation, SgbWorkgroup workgroup, uint one) {
    sgb_own_index = invocation.index;
#ifdef SGB_NO_SUBGROUPS
    sgb_own_lane = invocation.index % sgb_most_lanes;
    const uint lanes = sgb_count_up_to(sgb_ballot(true), 128u);
    const uint subgroups = SGB_NO_SUBGROUPS / sgb_most_lanes;
    SgbLane lane = { sgb_own_lane, lanes - 1u, one, invocation.index / sgb_most_lanes, subgroups, sgb_most_lanes };
#else
    sgb_own_lane = invocation.lane;
    sgb_most_lanes = workgroup.most_lanes;
#ifdef SGB_LANE_COUNT
    const uint lanes = SGB_LANE_COUNT;
#else
    const uint lanes = sgb_count_up_to(sgb_ballot(true), 128u);
#endif
    SgbLane lane = { invocation.lane, lanes - 1u, one, invocation.subgroup, workgroup.subgroups, lanes };
    if (lanes != sgb_most_lanes && lane.subgroup > 0u) lane.width = (invocation.index - lane.index) / lane.subgroup;
#endif
    return lane;
}
