#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Keys { int keys[]; };
layout(push_constant) uniform Push { uint run; uint gap; };

void main() {
    const uint own = gl_GlobalInvocationID.x, low = 2u * own - own % gap;
    const int a = keys[low], b = keys[low + gap];
    const bool rises = (low & run) == 0u;
    keys[low] = rises ? min(a, b) : max(a, b);
    keys[low + gap] = rises ? max(a, b) : min(a, b);
}
