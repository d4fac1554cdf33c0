// Like the later steps.
#define FIRST_STEP value = sgb_step_predicated_in_peak(value, 1u, lane)
#include "scan.hlsli"
