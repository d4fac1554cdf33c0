#version 450
// check transpose.comp --groups 3,2 --set width=48 --set height=32
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer Source { float data[]; } source;
layout(binding = 1) writeonly buffer Target { float data[]; } target;
layout(binding = 2) uniform Sizes { uint width, height; };
shared float tile[16][17];

void main() {
    const uvec2 own = gl_LocalInvocationID.xy, corner = gl_WorkGroupID.xy * 16u;
    tile[own.y][own.x] = source.data[(corner.y + own.y) * width + corner.x + own.x];
    barrier();
    target.data[(corner.x + own.y) * height + corner.y + own.x] = tile[own.x][own.y];
}
