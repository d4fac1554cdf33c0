#version 450
// check blur.toml
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) readonly buffer Source { vec4 source[]; };
layout(binding = 1) writeonly buffer Target { vec4 target[]; };
layout(push_constant) uniform Push { ivec2 size; float sigma; };
shared vec4 tile[10][18];

void main() {
    const ivec2 corner = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) - 1;
    for (int i = int(gl_LocalInvocationIndex); i < 180; i += 128) {
        const ivec2 from = clamp(corner + ivec2(i % 18, i / 18), ivec2(0), size - 1);
        tile[i / 18][i % 18] = source[from.y * size.x + from.x];
    }
    barrier();
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), own = ivec2(gl_LocalInvocationID.xy);
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            const float weight = exp(-float(x * x + y * y) / (2.0 * sigma * sigma));
            sum += weight * tile[own.y + 1 + y][own.x + 1 + x];
            weights += weight;
        }
    }
    target[pixel.y * size.x + pixel.x] = sum / weights;
}
