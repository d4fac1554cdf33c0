// What shaderc's prefix intrinsics come out as; see sgb_for_shaderc.h.
#ifndef SCAN_SHADERC_HLSLI
#define SCAN_SHADERC_HLSLI

#include "scan_primitives.hlsli"

#ifndef SCAN_WAVE_PREFIX_IS
#define SCAN_WAVE_PREFIX_IS (SCAN_INCLUSIVE + SGB_WAVE_PREFIX_IS - SGB_INCLUSIVE)
#endif
#ifndef SCAN_WAVE_COUNT_IS
#define SCAN_WAVE_COUNT_IS (SCAN_INCLUSIVE + SGB_WAVE_COUNT_IS - SGB_INCLUSIVE)
#endif

#endif
