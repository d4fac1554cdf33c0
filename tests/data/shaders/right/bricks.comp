#version 450
// check bricks.comp --groups 2,3,2
// The largest density in each brick of a volume.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0) readonly buffer Voxels { float voxels[]; };
layout(binding = 1) writeonly buffer Bricks { float bricks[]; };
shared float largest[32];

uint flat_(uvec3 at, uvec3 size) { return (at.z * size.y + at.y) * size.x + at.x; }

void main() {
    const float own = subgroupMax(voxels[flat_(gl_GlobalInvocationID, gl_NumWorkGroups * gl_WorkGroupSize)]);
    if (subgroupElect()) largest[gl_SubgroupID] = own;
    barrier();
    if (gl_LocalInvocationID != uvec3(7, 3, 3)) return;
    float all_ = 0.0;
    for (uint i = 0u; i < 128u / gl_SubgroupSize; i++) all_ = max(all_, largest[i]);
    bricks[flat_(gl_WorkGroupID, gl_NumWorkGroups)] = all_;
}
