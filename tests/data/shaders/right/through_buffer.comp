#version 450
// check through_buffer.comp
// A workgroup's invocations pass values through a buffer, as GLSL's manual has it.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Heights { uint heights[]; };
layout(binding = 1) buffer Scratch { uint scratch[]; };
layout(binding = 2) writeonly buffer Slopes { uint slopes[]; };

void main() {
    const uint id = gl_GlobalInvocationID.x;
    scratch[id] = heights[id] * 3u + 1u;
    memoryBarrierBuffer();
    barrier();
    slopes[id] = scratch[id ^ 33u] - scratch[id];
}
