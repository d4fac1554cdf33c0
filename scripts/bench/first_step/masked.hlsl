// The library's: lane 0 multiplies an undefined value by zero.
#define FIRST_STEP value = sgb_step_in_peak(value, 1u, lane)
#include "scan.hlsli"
