#version 450
// check halves.comp
// Neighbours write the two halves of one word, and the four bytes of another.
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Depths { float depths[]; };
layout(binding = 1) writeonly buffer Halves { float16_t halves[]; };
layout(binding = 2) writeonly buffer Bytes { uint8_t bytes[]; };

void main() {
    const uint id = gl_GlobalInvocationID.x;
    halves[id] = float16_t(depths[id]);
    bytes[id] = uint8_t(uint(depths[id] * 256.0));
}
