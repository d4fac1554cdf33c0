// The inline SPIR-V of sgb_for_dxc_spirv.h.
#ifndef SCAN_DXC_HLSLI
#define SCAN_DXC_HLSLI

#include "scan_primitives.hlsli"

#define SCAN_SPIRV_SUBGROUP SGB_SPIRV_SUBGROUP
#define SCAN_SPIRV_REDUCE SGB_SPIRV_REDUCE
#define SCAN_SPIRV_INCLUSIVE SGB_SPIRV_INCLUSIVE
#define SCAN_SPIRV_EXCLUSIVE SGB_SPIRV_EXCLUSIVE

#define scan_spirv_arithmetic sgb_arithmetic_in_scan_basic
#define scan_spirv_bit_count sgb_spirv_bit_count
#define scan_spirv_shuffle_xor sgb_spirv_shuffle_xor
#define scan_spirv_shuffle_up sgb_spirv_shuffle_up
#define scan_spirv_barrier sgb_spirv_barrier
#define scan_spirv_subgroup_id sgb_spirv_subgroup_id

#endif
