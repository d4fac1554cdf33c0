// What the operator's subgroup arithmetic is called in GLSL, HLSL and SPIR-V. WGSL has GLSL's names.

#if SGB_OP <= SGB_BALLOT
#define SGB_GLSL_REDUCE subgroupAdd
#define SGB_GLSL_INCLUSIVE subgroupInclusiveAdd
#define SGB_GLSL_EXCLUSIVE subgroupExclusiveAdd
#define SGB_WAVE_REDUCE WaveActiveSum
#define SGB_WAVE_PREFIX WavePrefixSum
#if SGB_IS_FLOAT
#define SGB_OP_NAME OpGroupNonUniformFAdd
#define SGB_OP_NUMBER 350
#else
#define SGB_OP_NAME OpGroupNonUniformIAdd
#define SGB_OP_NUMBER 349
#endif

#elif SGB_OP == SGB_MUL
#define SGB_GLSL_REDUCE subgroupMul
#define SGB_GLSL_INCLUSIVE subgroupInclusiveMul
#define SGB_GLSL_EXCLUSIVE subgroupExclusiveMul
#define SGB_WAVE_REDUCE WaveActiveProduct
#define SGB_WAVE_PREFIX WavePrefixProduct
#if SGB_IS_FLOAT
#define SGB_OP_NAME OpGroupNonUniformFMul
#define SGB_OP_NUMBER 352
#else
#define SGB_OP_NAME OpGroupNonUniformIMul
#define SGB_OP_NUMBER 351
#endif

#elif SGB_OP == SGB_MIN
#define SGB_GLSL_REDUCE subgroupMin
#define SGB_GLSL_INCLUSIVE subgroupInclusiveMin
#define SGB_GLSL_EXCLUSIVE subgroupExclusiveMin
#define SGB_WAVE_REDUCE WaveActiveMin
#if SGB_IS_FLOAT
#define SGB_OP_NAME OpGroupNonUniformFMin
#define SGB_OP_NUMBER 355
#elif SGB_TYPE == SGB_I32
#define SGB_OP_NAME OpGroupNonUniformSMin
#define SGB_OP_NUMBER 353
#else
#define SGB_OP_NAME OpGroupNonUniformUMin
#define SGB_OP_NUMBER 354
#endif

#elif SGB_OP == SGB_MAX
#define SGB_GLSL_REDUCE subgroupMax
#define SGB_GLSL_INCLUSIVE subgroupInclusiveMax
#define SGB_GLSL_EXCLUSIVE subgroupExclusiveMax
#define SGB_WAVE_REDUCE WaveActiveMax
#if SGB_IS_FLOAT
#define SGB_OP_NAME OpGroupNonUniformFMax
#define SGB_OP_NUMBER 358
#elif SGB_TYPE == SGB_I32
#define SGB_OP_NAME OpGroupNonUniformSMax
#define SGB_OP_NUMBER 356
#else
#define SGB_OP_NAME OpGroupNonUniformUMax
#define SGB_OP_NUMBER 357
#endif

#elif SGB_OP == SGB_AND
#define SGB_GLSL_REDUCE subgroupAnd
#define SGB_GLSL_INCLUSIVE subgroupInclusiveAnd
#define SGB_GLSL_EXCLUSIVE subgroupExclusiveAnd
#define SGB_WAVE_REDUCE WaveActiveBitAnd
#define SGB_OP_NAME OpGroupNonUniformBitwiseAnd
#define SGB_OP_NUMBER 359

#elif SGB_OP == SGB_OR
#define SGB_GLSL_REDUCE subgroupOr
#define SGB_GLSL_INCLUSIVE subgroupInclusiveOr
#define SGB_GLSL_EXCLUSIVE subgroupExclusiveOr
#define SGB_WAVE_REDUCE WaveActiveBitOr
#define SGB_OP_NAME OpGroupNonUniformBitwiseOr
#define SGB_OP_NUMBER 360

#elif SGB_OP == SGB_XOR
#define SGB_GLSL_REDUCE subgroupXor
#define SGB_GLSL_INCLUSIVE subgroupInclusiveXor
#define SGB_GLSL_EXCLUSIVE subgroupExclusiveXor
#define SGB_WAVE_REDUCE WaveActiveBitXor
#define SGB_OP_NAME OpGroupNonUniformBitwiseXor
#define SGB_OP_NUMBER 361
#endif
