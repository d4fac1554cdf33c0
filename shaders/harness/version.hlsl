// Proves that DXC can emit SPIR-V, and carries its version out in the name of a buffer.
#define VERSION_JOIN(a, b, c, d) dxc_version_##a##_##b##_##c##_##d
#define VERSION_NAME(a, b, c, d) VERSION_JOIN(a, b, c, d)
#define VERSION VERSION_NAME(__DXC_VERSION_MAJOR, __DXC_VERSION_MINOR, __DXC_VERSION_RELEASE, __DXC_VERSION_COMMITS)

RWStructuredBuffer<uint> VERSION;

[numthreads(1, 1, 1)]
void main() { VERSION[0] = WaveGetLaneIndex(); }
