// What a user's kernel is given, and what lets a whole shader of theirs serve as one.

// The values of SCAN_OP, SCAN_KIND and SCAN_TYPE, which the host sets.
#define SCAN_PLUS 1
#define SCAN_BALLOT 2
#define SCAN_MUL 3
#define SCAN_MIN 4
#define SCAN_MAX 5
#define SCAN_AND 6
#define SCAN_OR 7
#define SCAN_XOR 8
#define SCAN_AFFINE 10
#define SCAN_INCLUSIVE 1
#define SCAN_EXCLUSIVE 2
#define SCAN_REDUCE 3
#define SCAN_U32 1
#define SCAN_I32 2
#define SCAN_F32 3
#define SCAN_U64 4
#define SCAN_U16 5
#define SCAN_F16 6
#define SCAN_U32X2 7
#define SCAN_F32X2 8
#define SCAN_F32X3 9
#define SCAN_F32X4 10

#ifdef SGB_GLSL
#define Element BenchElement
#elif defined(__hlsl_dx_compiler)
typedef BenchElement Element;
#else
// A folder that 0.1's `init` wrote declares Element too, which only DXC lets pass. A macro of its own renames that one.
#define Element SGB_JOIN(Element_, SCAN_TUNED)
typedef BenchElement Element;
#endif

// Its own entry point, workgroup size and push constants are set aside.
#define main bench_unused_main
#ifdef SGB_GLSL
#define push_constant binding = 9
#define gl_WorkGroupSize uvec3(WORKGROUP_SIZE, 1, 1)
#else
#define push_constant bench_unused
#endif
