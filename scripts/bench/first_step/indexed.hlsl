// Lane 0 reads the last lane.
#define FIRST_STEP value += WaveReadLaneAt(value, (index - 1) % SUBGROUP_SIZE) * MASK(index >= 1)
#include "scan.hlsli"
