#version 460
// check addressed_sum.comp --set count=250
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(buffer_reference, scalar) readonly buffer Points { vec3 at[]; };
layout(buffer_reference, std430) buffer Total { uint above; };
layout(push_constant) uniform Push { Points points; uint count; };
layout(binding = 0) uniform Outputs { Total total; };

void main() {
    const uint id = gl_GlobalInvocationID.x;
    const uint above = subgroupAdd(id < count && points.at[id].z > 0.5 ? 1u : 0u);
    if (subgroupElect()) {
        atomicAdd(total.above, above);
    }
}
