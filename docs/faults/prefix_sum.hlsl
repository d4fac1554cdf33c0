// An exclusive scan by HLSL's definition. shaderc compiles it to an inclusive one.
void custom_scan(inout Element items[ITEMS], uint lane) { items[0] = WavePrefixSum(items[0]); }
